"""The commands for itemsets and association rules."""

from typing import Any

import click

import sqlmine
from sqlmine.cli import options
from sqlmine.cli.running import run


def _constraints(prefix: str, where: str) -> options.Decorator:
    return options.together(
        options.names(f"--{prefix}allow", f"One of the only items to use{where}.", "ITEM"),
        options.names(f"--{prefix}require", f"An item that must be there{where}.", "ITEM"),
        options.names(f"--{prefix}forbid", f"An item that must not be there{where}.", "ITEM"),
    )


_search = options.together(
    options.baskets,
    options.names("--by", "A column whose groups are each mined on their own."),
    click.option("--hierarchy", metavar="SOURCE", help="Items and their categories, which are mined too."),
    options.names("--sums", "A column to add up, such as revenue."),
    options.whole("--min-length", "The fewest items in an itemset."),
    options.whole("--max-length", "The most items in an itemset."),
    _constraints("", ""),
    options.choice("--only", ["closed", "maximal"], "Keep only such itemsets."),
    click.option("--having", metavar="SQL", help="A condition on the result's columns."),
    options.flag("--trace", "Also list every candidate with its count and fate."),
    options.whole("--max-itemsets", "Refuse a job with more frequent itemsets."),
)
_support = options.together(
    options.number("--min-support", "The least share of the baskets. Default: 0.01."),
    options.whole("--min-count", "The least number of baskets. With --min-support, both must hold."),
    options.whole("--top", "Keep the best N. No threshold is then needed."),
    click.option("--rank-by", metavar="COLUMN", help="What --top goes by. Default: support."),
)
_rules = options.together(
    options.whole("--max-rhs", "The most items on the right."),
    _constraints("lhs-", " on the left"),
    _constraints("rhs-", " on the right"),
    options.flag("--prune", "Drop a rule if a simpler one is at least as confident."),
    options.flag("--p-values", "Add Fisher's exact test."),
    options.choice("--correction", ["bonferroni", "fdr"], "How p-values are adjusted. Default: bonferroni."),
    click.option("--names", metavar="SOURCE", help="Items and their names, for the readable rule."),
    options.whole("--max-rules", "Refuse a job with more confident rules."),
)


@options.miner(_support, _search)
def itemsets(**given: Any) -> None:
    """Find the sets of items that often share a basket.

    \b
    sqlmine itemsets orders.csv --basket order_id --item sku --min-count 50
    """
    run(sqlmine.frequent_itemsets, given)


@options.miner(
    _support,
    options.number("--min-confidence", "The least confidence. Default: 0.5."),
    options.number("--min-lift", "The least lift."),
    options.number("--min-interest", "The least value of --interest."),
    click.option("--interest", metavar="MEASURE", help="Such as cosine. Default: conviction."),
    options.number("--max-p", "The greatest adjusted p-value."),
    _search,
    _rules,
)
def rules(**given: Any) -> None:
    """Find association rules, and print those with the highest lift.

    \b
    sqlmine rules orders.csv --basket order_id --item sku --min-support 0.001 \\
        --min-confidence 0.3 --db shop.duckdb --into affinity
    """
    run(sqlmine.association_rules, given)


_SWEPT = ("min_support", "min_count", "min_confidence", "min_lift", "min_interest", "interest")


@options.miner(
    *(options.listed(f"--{name.replace('_', '-')}", "The values to try.", "A,B,...") for name in _SWEPT),
    _search,
    _rules,
)
def sweep(**given: Any) -> None:
    """Count the rules that each combination of thresholds leaves.

    \b
    sqlmine sweep orders.csv --basket order_id --item sku --min-support 0.001,0.005 \\
        --min-confidence 0.2,0.4 --min-interest 1,1.2
    """
    given["min_count"] = given["min_count"] and [
        int(each) if each.isdecimal() else each for each in given["min_count"]
    ]
    run(sqlmine.sweep, given)
