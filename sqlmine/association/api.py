"""The public functions for itemsets and rules."""

from __future__ import annotations

from sqlmine.arguments import Names, Number
from sqlmine.association.constraints import Items
from sqlmine.association.mining import mine
from sqlmine.association.request import Request
from sqlmine.association.result import AssociationRules, FrequentItemsets
from sqlmine.engines.connect import Connection
from sqlmine.engines.workspace import open_workspace
from sqlmine.results.output import connection_for
from sqlmine.results.result import Run, recorded

MAX_ITEMSETS = 5_000_000
MAX_RULES = 10_000_000


def frequent_itemsets(
    source: object,
    *,
    con: Connection = None,
    into: str | None = None,
    basket: Names = None,
    item: Names = None,
    columns: Names = None,
    exclude: Names = None,
    shape: str | None = None,
    by: Names = None,
    hierarchy: object = None,
    sums: Names = None,
    min_support: Number | None = None,
    min_count: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    allow: Items = None,
    require: Items = None,
    forbid: Items = None,
    only: str | None = None,
    having: str | None = None,
    top: int | None = None,
    rank_by: str = "support",
    trace: bool = False,
    max_itemsets: int = MAX_ITEMSETS,
) -> FrequentItemsets:
    """Find every set of items that enough baskets hold, by Apriori.

    Args:
        source: A table's name, a SELECT, a file's path or a DataFrame.
        con: The database to mine in. Left out: a private DuckDB in memory.
        into: The prefix of the result tables. Left out: they are temporary.
        basket: The column or columns that identify a basket.
        item: The column that holds an item or a list of items; several make `course=grade`.
        columns: The columns to mine, where each row is a basket.
        exclude: The columns to leave out, where each row is a basket.
        shape: "wide", "one-hot" or "ragged", where the arguments and types do not tell.
        by: Columns whose groups are each mined on their own.
        hierarchy: A source whose rows are an item and then its categories, which are mined too.
        sums: Columns, such as revenue, to add up over the baskets and the items of each answer.
        min_support: The least share of the baskets, inclusive. The default is 0.01, or none with `top`.
        min_count: The least number of baskets. It replaces the default share; with `min_support`, both must hold.
        min_length: The fewest items in an itemset.
        max_length: The most items in an itemset.
        allow: The only items to use. In a wide table, a column's name stands for all its items.
        require: Items that must all be there.
        forbid: Items that must not.
        only: "closed" or "maximal".
        having: A SQL condition on the result's columns, in the engine's dialect.
        top: Keep this many of the best in each group, and any that tie with the last.
        rank_by: The column that `top` goes by.
        trace: Also publish every candidate with its count and fate.
        max_itemsets: The budget: a job with more frequent itemsets is refused.
    """
    request = Request.of(dict(locals()))
    run = Run("frequent_itemsets", recorded(request.given))
    with open_workspace(connection_for(source, con), into, request.keys) as workspace:
        mine(workspace, request, run)
        return FrequentItemsets.publish(workspace, run)


def association_rules(
    source: object,
    *,
    con: Connection = None,
    into: str | None = None,
    basket: Names = None,
    item: Names = None,
    columns: Names = None,
    exclude: Names = None,
    shape: str | None = None,
    by: Names = None,
    hierarchy: object = None,
    sums: Names = None,
    min_support: Number | None = None,
    min_count: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    allow: Items = None,
    require: Items = None,
    forbid: Items = None,
    only: str | None = None,
    having: str | None = None,
    top: int | None = None,
    rank_by: str = "support",
    trace: bool = False,
    max_itemsets: int = MAX_ITEMSETS,
    min_confidence: Number = 0.5,
    min_lift: Number = 0,
    min_interest: Number | None = None,
    interest: str = "conviction",
    max_rhs: int | None = None,
    lhs_allow: Items = None,
    lhs_require: Items = None,
    lhs_forbid: Items = None,
    rhs_allow: Items = None,
    rhs_require: Items = None,
    rhs_forbid: Items = None,
    prune: bool = False,
    p_values: bool = False,
    correction: str = "bonferroni",
    max_p: Number | None = None,
    names: object = None,
    max_rules: int = MAX_RULES,
) -> AssociationRules:
    """Find the rules `lhs => rhs` among the frequent itemsets.

    It takes the arguments of `frequent_itemsets`, where `having`, `top` and `sums` now apply to the rules, and:

    Args:
        min_confidence: The least share of the left side's baskets that hold the right side too.
        min_lift: The least lift.
        min_interest: The least value of the measure `interest`.
        interest: Any measure of `_rules`, such as "conviction" or "cosine".
        max_rhs: The most items on the right.
        lhs_allow, lhs_require, lhs_forbid, rhs_allow, rhs_require, rhs_forbid: Constraints on one side.
        prune: Drop a rule if a simpler one is at least as confident.
        p_values: Add each rule's p-value by Fisher's exact test.
        correction: How it is adjusted for the number of tests: "bonferroni" or "fdr".
        max_p: The greatest adjusted p-value.
        names: A source whose rows are an item and its name, for the column `rule`.
        max_rules: The budget: a job with more confident rules is refused.
    """
    request = Request.of(dict(locals()))
    run = Run("association_rules", recorded(request.given))
    with open_workspace(connection_for(source, con), into, request.keys) as workspace:
        mine(workspace, request, run)
        return AssociationRules.publish(workspace, run)
