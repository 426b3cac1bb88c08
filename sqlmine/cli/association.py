"""The commands for itemsets and association rules."""

from typing import Any

import click

import sqlmine
from sqlmine.cli import options
from sqlmine.cli.running import run

_search = options.together(
    options.names("--basket", "The column that identifies a basket."),
    options.names("--item", "The column that holds an item, or a list of items."),
    options.columns,
    options.choice("--shape", ["long", "list", "wide", "one-hot", "ragged"], "How the baskets are laid out."),
    options.names("--by", "A column whose groups are each mined on their own."),
    options.number("--min-support", "The least share of the baskets. Default: 0.01."),
    options.whole("--min-count", "The least number of baskets, in place of --min-support."),
    options.whole("--max-length", "The most items in an itemset."),
    options.whole("--max-itemsets", "Refuse a job with more frequent itemsets."),
    options.flag("--trace", "Also list every candidate with its count and fate."),
)


@options.miner(_search)
def itemsets(**given: Any) -> None:
    """Find the sets of items that often share a basket.

    \b
    sqlmine itemsets orders.csv --basket order_id --item sku --min-count 50
    """
    run(sqlmine.frequent_itemsets, given)


@options.miner(
    _search,
    options.number("--min-confidence", "The least confidence. Default: 0.5."),
    options.number("--min-lift", "The least lift."),
    options.whole("--max-rhs", "The most items on the right."),
    click.option("--having", metavar="SQL", help="A condition on the rules' columns."),
    options.whole("--max-rules", "Refuse a job with more confident rules."),
)
def rules(**given: Any) -> None:
    """Find association rules, and print those with the highest lift.

    \b
    sqlmine rules orders.csv --basket order_id --item sku --min-support 0.001 \\
        --min-confidence 0.3 --db shop.duckdb --into affinity
    """
    run(sqlmine.association_rules, given)
