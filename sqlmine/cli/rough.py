"""The commands for rough sets."""

from typing import Any

import click

import sqlmine
from sqlmine.cli import options
from sqlmine.cli.running import run

_key = click.option("--key", metavar="COLUMN", help="A column that names the rows.")


@options.miner(
    options.target,
    options.columns,
    options.number("--precision", "The share of a block that must agree. Default: 1."),
)
def approximations(**given: Any) -> None:
    """Find how far some columns settle the target, and where rows contradict each other.

    \b
    sqlmine approximations patients.csv --target stay --columns age --columns symptom
    """
    run(sqlmine.approximations, given)


@options.miner(
    click.option("--target", metavar="COLUMN", help="The column to tell. Left out: find minimal keys."),
    options.columns,
    options.choice("--method", ["lazy", "bottom-up", "top-down", "greedy"], "Default: lazy."),
    options.choice(
        "--preserve", ["positive-region", "generalised-decision", "accuracy"], "What a reduct keeps."
    ),
    options.number("--tolerance", "The share of it that a reduct may lose."),
    options.flag("--shortest", "Only the reducts of the least size."),
    options.whole("--max-size", "Only those with at most N columns."),
    options.whole("--stop-after", "Only this many."),
    _key,
    click.option("--record", metavar="VALUE", help="A value of the key: find that row's local reducts."),
    options.flag("--trace", "Also list each set that was tested."),
    options.whole("--max-reducts", "Refuse a larger search."),
)
def reducts(**given: Any) -> None:
    """Find the minimal sets of columns that tell as much as all of them.

    \b
    sqlmine reducts patients.csv --target stay --key name --method bottom-up --trace --table trace
    """
    run(sqlmine.reducts, given)


@options.miner(
    options.target,
    options.columns,
    options.choice("--method", ["lem2", "all", "reduct"], "A cover, every minimal rule, or one a block."),
    options.choice("--kind", ["certain", "possible"], "From the lower or the upper approximations."),
    options.names("--reduct", "A column of the reduct whose blocks become rules."),
    options.flag("--shorten", "Drop the conditions that a block's rule does not need."),
    options.whole("--min-coverage", "The fewest rows that a minimal rule may cover."),
    options.whole("--max-conditions", "The most conditions in a minimal rule."),
    _key,
    options.whole("--max-rules", "Refuse a larger job."),
)
def rough_rules(**given: Any) -> None:
    """Describe each class by minimal rules.

    \b
    sqlmine rough-rules patients.csv --target stay --method all
    """
    run(sqlmine.rough_rules, given)
