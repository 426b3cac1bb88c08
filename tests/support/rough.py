"""Rough sets from their definitions. A row is its attributes' values, then its class."""

from collections import Counter, defaultdict
from itertools import combinations

from hypothesis import strategies as st


@st.composite
def decision_tables(draw, widest=5):
    width = draw(st.integers(2, widest))
    cell = st.sampled_from([0, 1, 2, None])
    return draw(st.lists(st.tuples(*[cell] * width, st.sampled_from("pqr")), min_size=4, max_size=16))


def names_of(rows):
    return [f"c{position}" for position in range(len(rows[0]) - 1)]


def create(db, rows):
    """With a column `id` that numbers the rows from 0."""
    columns = {"id": "INT", **dict.fromkeys(names_of(rows), "INT"), "y": "TEXT"}
    return db.create("t", columns, [(number, *row) for number, row in enumerate(rows)])


def blocks(rows, chosen):
    """For each row, the classes in its block."""
    found = defaultdict(Counter)
    keys = [tuple(row[int(name[1:])] for name in chosen) for row in rows]
    for key, row in zip(keys, rows, strict=True):
        found[key][row[-1]] += 1
    return [found[key] for key in keys]


def positive(rows, chosen):
    return sum(len(block) == 1 for block in blocks(rows, chosen))


def majority(rows, chosen):
    return sum(max(block.values()) for block in {id(each): each for each in blocks(rows, chosen)}.values())


def decisions(rows, chosen):
    return [set(block) for block in blocks(rows, chosen)]


def minimal_sets(names, is_enough):
    found = []
    for size in range(len(names) + 1):
        for chosen in combinations(names, size):
            if not any(set(smaller) <= set(chosen) for smaller in found) and is_enough(chosen):
                found.append(chosen)
    return found


def reducts_of(result):
    return [tuple(names) for (names,) in result.rows("reducts", names=("attributes",))[1]]
