"""The commands for itemsets and association rules."""

from typing import Any

import sqlmine
from sqlmine.association.keywords import CompareCall, ItemsetsCall, RulesCall, SubstitutesCall, SweepCall
from sqlmine.cli import options
from sqlmine.cli.running import run


@options.miner(ItemsetsCall)
def itemsets(**given: Any) -> None:
    """Find the sets of items that often share a basket.

    \b
    sqlmine itemsets orders.csv --basket order_id --item sku --min-count 50
    """
    run(sqlmine.frequent_itemsets, given)


@options.miner(RulesCall)
def rules(**given: Any) -> None:
    """Find association rules, and print first those whose lift is surely high.

    \b
    sqlmine rules orders.csv --basket order_id --item sku --min-support 0.001 \\
        --min-confidence 0.3 --db shop.duckdb --into affinity
    """
    run(sqlmine.association_rules, given)


@options.miner(CompareCall)
def compare(**given: Any) -> None:
    """Say which rules really differ between groups, such as weeks or stores.

    \b
    sqlmine compare orders.csv --basket order_id --item sku --by week --baseline 2 \\
        --min-confidence 0.1 --max-length 2
    """
    run(sqlmine.compare, given)


@options.miner(SubstitutesCall)
def substitutes(**given: Any) -> None:
    """Find the pairs of items that share fewer baskets than chance would give.

    \b
    sqlmine substitutes orders.csv --basket order_id --item sku --min-expected 20
    """
    run(sqlmine.substitutes, given)


@options.miner(SweepCall, hidden=["top", "rank_by", "max_p"])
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
