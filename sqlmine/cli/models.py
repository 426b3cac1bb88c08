"""The commands that put a stored model, rule set or set of bins to use."""

import sys
from typing import Any

from sqlmine.association.keywords import BacktestCall, RecommendCall, RecountCall
from sqlmine.classification.model.keywords import Domains, Export
from sqlmine.cli import options
from sqlmine.cli.running import keywords, print_text, run_method, stored_method

_model = options.stored("--model", text="The stored model.")


@options.command(options.source, _model, options.into_table, options.file, options.rows)
def predict(**given: Any) -> None:
    """Score rows with a stored model.

    \b
    sqlmine predict new_customers --model churn --db shop.duckdb --into scored
    """
    run_method("predict", given)


@options.command(
    options.source,
    options.stored("--model", "--rules", text="The stored model, or association rules."),
    options.of(RecountCall),
    options.file,
    options.output,
)
def evaluate(**given: Any) -> None:
    """Measure a stored model, or recount stored association rules, on other rows.

    \b
    sqlmine evaluate last_month --model churn --db shop.duckdb
    """
    run_method("evaluate", given)


@options.command(
    options.source,
    options.stored("--rules", text="The stored association rules."),
    options.into_table,
    options.of(RecommendCall, without=["into"]),
    options.file,
    options.rows,
)
def recommend(**given: Any) -> None:
    """Offer each basket the items that stored rules lead to.

    \b
    sqlmine recommend open_carts --rules affinity --db shop.duckdb --top 3 --into offers
    """
    run_method("recommend", given)


@options.command(
    options.source,
    options.stored("--rules", text="The stored association rules."),
    options.of(BacktestCall),
    options.file,
    options.output,
)
def backtest(**given: Any) -> None:
    """Hide one item of each basket, and say how often stored rules offer it, beside popularity.

    \b
    sqlmine backtest open_carts --rules affinity --db shop.duckdb
    """
    run_method("backtest", given)


@options.command(
    options.source,
    options.stored("--bins", text="The stored bins."),
    options.into_table,
    options.file,
    options.rows,
)
def apply(**given: Any) -> None:
    """Replace numbers by the labels of stored bins.

    \b
    sqlmine apply marks --bins grades --db school.duckdb --into graded
    """
    run_method("apply", given)


@options.command(options.stored(), options.of(Export))
def to_sql(**given: Any) -> None:
    """Print a stored model as one SQL expression.

    \b
    sqlmine to-sql churn --db shop.duckdb --dialect postgres > churn.sql
    """
    with stored_method("to_sql", given) as export:
        expression = export(**keywords(given))
    # A file gets the very characters of the labels; a terminal must not obey them.
    if sys.stdout.isatty():
        print_text(expression)
    else:
        print(expression)


@options.command(options.stored(), options.of(Domains))
def check(**given: Any) -> None:
    """Say whether a stored model's rules are exclusive and exhaustive, and whether their order matters.

    \b
    sqlmine check churn --db shop.duckdb --domains plan=free,basic,pro
    """
    domains = {name: values.split(",") for name, values in (given["domains"] or {}).items()}
    with stored_method("check", given) as answer:
        print_text(str(answer(domains)))


@options.command(options.stored())
def tree(**given: Any) -> None:
    """Print the tree that a stored c45-rules model began with.

    \b
    sqlmine tree churn --db shop.duckdb
    """
    with stored_method("tree", given) as draw:
        print_text(draw())
