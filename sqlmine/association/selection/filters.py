"""From one search to the itemsets and rules that the user asked for, in the order that the filters apply."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.arguments import one_of
from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.apriori import Apriori
from sqlmine.association.measures import COUNTS, MEASURES, all_measures, ranking, reaches
from sqlmine.association.request import ABSORBS, Request, RuleRequest
from sqlmine.association.rules.generation import Rules
from sqlmine.association.rules.significance import with_p_values
from sqlmine.association.search import has_marks
from sqlmine.association.selection.sums import sum_columns, with_sums
from sqlmine.engines.names import users_expression
from sqlmine.engines.queries import Node, Query, Table, all_of, columns, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, suggest
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.baskets.shapes import Lines

ITEMSET_COLUMNS = ("itemset_id", "items", "size", "count", "support")
RULE_COLUMNS = ("rule_id", "rule", "lhs", "rhs", "itemset_id", "size", *COUNTS, *MEASURES, "both_ways")
P_COLUMNS = ("p_value", "p_adjusted", "tests")
# A p-value is good to about seven digits, and one that equals `max_p` must pass.
_P_SLACK = 1 + 1e-7


@dataclass(frozen=True)
class Found:
    apriori: Apriori
    rules: Rules | None
    #: The itemsets that meet the constraints.
    itemsets: Query
    #: The rules, or else the itemsets, as the user will see them, after `sqlmine_group`.
    answers: Table | Query


class Selection:
    def __init__(self, workspace: Workspace, request: Request, lines: Lines, names: Table | None) -> None:
        self.workspace, self.request, self._names = workspace, request, names
        self.constraints = Constraints(workspace, lines, request.given)
        rules = request.rules
        own = [*RULE_COLUMNS, *(P_COLUMNS if rules.correction else ())] if rules else ITEMSET_COLUMNS
        self.columns = [*own, *sum_columns(lines)]
        having = request.given["having"]
        self._having = (
            sql("TRUE") if having is None else self._checked(having, [each.name for each in lines.by])
        )
        one_of(
            "rank_by",
            request.rank_by,
            [name for name in self.columns if name in ("count", *MEASURES, *sum_columns(lines))],
        )

    def _checked(self, having: str, by: list[str]) -> Node:
        """Checked now, so that a slip of the pen does not cost a whole search."""
        verbatim, tree = users_expression("having", having, self.workspace.engine.dialect)
        known = {name.lower() for name in (*self.columns, *by)}
        for used in tree.find_all(exp.Column):
            if used.name.lower() not in known and not used.find_ancestor(exp.Query):
                nearest = suggest(used.name, [*self.columns, *by])
                raise SqlmineError(f"`having` uses {used.name!r}, which is no column of the result.{nearest}")
        return verbatim

    def apply(self, apriori: Apriori, request: Request) -> Found:
        baskets, everything = apriori.baskets, apriori.itemsets()
        itemsets = _where(
            everything,
            all_of([has_marks("r", self.constraints.required), sql("size >= $n", n=request.min_length)]),
        )
        if request.only:
            absorbs, subsets = sql(ABSORBS[request.only]), apriori.subsets()
            itemsets = query(
                "association/selection/closed_or_maximal",
                itemsets=itemsets,
                everything=everything,
                subsets=subsets,
                absorbs=absorbs,
            )
        described = query("association/selection/describe", itemsets=itemsets, groups=baskets.groups)
        rules = Rules(apriori, request.rules.search, self.constraints, self._names) if request.rules else None
        rows = self._rules(apriori, rules, request.rules, described) if rules and request.rules else described
        answers = with_groups(
            baskets, with_sums(apriori, rows) if baskets.amounts else rows, self.columns, self._having
        )
        if request.given["having"] is not None:
            self.workspace.protect(query=answers)
        if not request.top:
            return Found(apriori, rules, described, answers)
        best = query(
            "association/selection/top", rows=answers, score=ranking(request.rank_by), top=request.top
        )
        return Found(apriori, rules, described, self.workspace.store(best))

    def _rules(self, apriori: Apriori, rules: Rules, asked: RuleRequest, itemsets: Query) -> Query:
        store = self.workspace.store
        confident = store(rules.counted()) if asked.prune or asked.correction else rules.counted()
        rows = confident
        if self.request.only or self.request.min_length > 2:
            template = "SELECT r.* FROM $rules AS r SEMI JOIN $itemsets AS i ON i.itemset_id = r.itemset_id"
            rows = inline("rules", template, rules=rows, itemsets=itemsets)
        if asked.correction:  # among the rules of the very itemsets that give the number of tests
            rows = with_p_values(
                rows, itemsets, asked.correction, longest=len(apriori.levels), max_rhs=asked.search.max_rhs
            )
        if asked.prune:
            rows = rules.without_redundant(rows if isinstance(rows, Table) else store(rows), confident)
        passes = [reaches(name, least) for _, name, least in asked.thresholds]
        passes += (
            [] if asked.max_p is None else [sql("p_adjusted <= $most", most=float(asked.max_p) * _P_SLACK)]
        )
        least_values = [("confidence", asked.search.min_confidence), *(each[1:] for each in asked.thresholds)]
        return inline(
            "measure",
            "SELECT *, CAST(ROW_KEY() AS BIGINT) AS rule_id, $measures, $both_ways AS both_ways"
            " FROM $rules AS r WHERE $passes",
            measures=all_measures(),
            both_ways=all_of(reaches(name, least, reverse=True) for name, least in least_values),
            rules=rows,
            passes=all_of(passes),
        )


def with_groups(
    baskets: Baskets, rows: Table | Query, names: Sequence[str], having: Node | bool = True
) -> Query:
    return query(
        "association/selection/with_groups",
        rows=rows,
        columns=columns(names, "r"),
        groups=baskets.groups,
        by=baskets.group_columns(),
        having=having,
    )


def _where(rows: Query, test: Node) -> Query:
    return inline(rows.step, "SELECT * FROM $rows AS r WHERE $test", rows=rows, test=test)
