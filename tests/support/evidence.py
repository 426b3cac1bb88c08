"""Made-up sales with shops and customers, and scipy's answers about them."""

from random import Random
from typing import NamedTuple

import pandas as pd
import pytest
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact

from tests.support.faults import watching

COUNTS = ("count", "lhs_count", "rhs_count", "baskets")
CATEGORY = {"a": "x", "b": "x", "c": "x", "d": "y", "e": "y", "f": None}


class Sale(NamedTuple):
    shop: str | None
    who: int | None
    #: One letter for each line, so an item may repeat.
    items: str


sales = st.lists(
    st.builds(
        Sale,
        st.sampled_from(["n", "s", None]),
        st.sampled_from([1, 2, 3, 4, None]),
        st.text("abcdef", min_size=1, max_size=5),
    ),
    min_size=8,
    max_size=40,
).map(lambda drawn: [Sale("n", 1, "ab"), Sale("s", 2, "ab"), *drawn])


def made_up(seed, baskets, customers=6):
    chance = Random(seed)
    return [
        Sale(
            chance.choice(["n", "s", None]),
            chance.choice([None, *range(customers)]),
            "".join(chance.choices("aabbcdef", k=chance.randint(1, 5))),
        )
        for _ in range(baskets)
    ]


def lines_of(sales):
    return [
        (shop, who, basket, item, CATEGORY.get(item))
        for basket, (shop, who, items) in enumerate(sales)
        for item in items
    ]


def as_frame(sales):
    return pd.DataFrame(lines_of(sales), columns=["shop", "who", "basket", "item", "kind"])


def create(db, sales, name="sales"):
    return db.create(
        name, {"shop": "TEXT", "who": "INT", "basket": "INT", "item": "TEXT", "kind": "TEXT"}, lines_of(sales)
    )


def holding(sales, items):
    return [each for each in sales if set(items) <= set(each.items)]


def customers(sales):
    return len({each.who for each in sales} - {None})


def in_groups(sales, by):
    return (
        {shop: [each for each in sales if each.shop == shop] for shop, *_ in sales} if by else {None: sales}
    )


def records(result, key):
    header, rows = result.rows(key)
    return [dict(zip(header, row, strict=True)) for row in rows]


def lift_low(count, lhs_count, rhs_count, baskets):
    return binomtest(count, lhs_count).proportion_ci(method="wilson").low * baskets / rhs_count


def two_sided(count, lhs_count, other_count, other_lhs_count):
    return fisher_exact([[count, lhs_count - count], [other_count, other_lhs_count - other_count]]).pvalue


def nearly(row):
    """Its floats, to six digits however small they are."""
    return {
        name: pytest.approx(each, rel=1e-6, abs=1e-290) if isinstance(each, float) else each
        for name, each in row.items()
    }


def statements(run):
    steps = []
    with watching(steps.append):
        run()
    return len(steps)
