"""One run from end to end: baskets, then itemsets, then rules, then selection, then the tables."""

from dataclasses import replace
from typing import NamedTuple

from sqlmine.association.advice import ties, unmatched_lookup, why_nothing
from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.explosions import refuse_an_explosion
from sqlmine.association.itemsets.finding import find_itemsets
from sqlmine.association.request import Request
from sqlmine.association.rules.generation import find_rules
from sqlmine.association.search import OverBudget, RuleSearch, Search, within_budget
from sqlmine.association.selection.filters import Found, select_answers
from sqlmine.association.selection.options import checked_having
from sqlmine.association.selection.sums import with_sums
from sqlmine.association.selection.top import seek_threshold
from sqlmine.association.tables import stage_tables
from sqlmine.engines.queries import Table, select_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.packings.two_counts import TWO_COUNTS
from sqlmine.results.job import AnyResult, Job
from sqlmine.sources.baskets.coding import Baskets, gather_baskets
from sqlmine.sources.baskets.lookups import read_hierarchy, read_names, with_categories
from sqlmine.sources.baskets.shapes import open_lines


class Mined(NamedTuple):
    baskets: Baskets
    #: The staged rules and itemsets, by key.
    tables: dict[str, Table]
    notes: list[str]

    def publish(self, job: Job, result: type[AnyResult], **more: object) -> AnyResult:
        sizes = {key: job.workspace.size(table) for key, table in self.tables.items()}
        summary = {**self.baskets.summary, **sizes, **more}
        return job.publish(result, self.baskets.reading, summary, self.notes, by=self.baskets.lines.by_names)


def mine(workspace: Workspace, request: Request) -> Mined:
    selection = request.selection
    lines = open_lines(workspace, request.source, request.layout)
    names = None if request.names is None else read_names(workspace, request.names)
    hierarchy = None if request.hierarchy is None else read_hierarchy(workspace, request.hierarchy, lines)
    if hierarchy:
        lines = with_categories(workspace, lines, hierarchy.categories)
        workspace.stage("hierarchy", select_all(hierarchy.categories))
    constraints = Constraints(workspace, lines, *request.constraints)
    having = checked_having(selection, lines, workspace.dialect)
    baskets = gather_baskets(workspace, lines, is_usable=constraints.is_usable, marks=constraints.marks())
    search = replace(
        request.search, required=constraints.required, related=hierarchy.related if hierarchy else None
    )
    _refuse_if_hopeless(workspace, baskets, search, request, constraints)
    notes = constraints.unmatched(baskets.items)
    notes += unmatched_lookup(workspace, baskets, "hierarchy", hierarchy.categories) if hierarchy else []
    notes += unmatched_lookup(workspace, baskets, "names", names) if names else []

    def find(search: Search, rule_search: RuleSearch | None) -> Found | OverBudget:
        itemsets = find_itemsets(workspace, baskets, search)
        if isinstance(itemsets, OverBudget):
            return itemsets
        rules = find_rules(workspace, itemsets, rule_search, constraints, names) if rule_search else None
        if isinstance(rules, OverBudget):
            return rules
        return select_answers(workspace, itemsets, rules, selection, having)

    found = within_budget(
        seek_threshold(workspace, baskets, search, request.rule_search, selection.top, find)
        if selection.top and selection.seeks_threshold
        else find(search, request.rule_search)
    )
    lacks_sums = lines.sums and not having.needs_sums
    answers = with_sums(workspace, found.itemsets, found.answers) if lacks_sums else found.answers
    tables = stage_tables(workspace, found, answers, selection)
    if not workspace.size(tables["rules" if found.rules else "itemsets"]):
        notes.append(why_nothing(workspace, found, request.search.threshold, selection, constraints))
    elif selection.top:
        notes += ties(workspace, found.answers, selection.top)
    return Mined(baskets, tables, notes)


def _refuse_if_hopeless(
    workspace: Workspace, baskets: Baskets, search: Search, request: Request, constraints: Constraints
) -> None:
    baskets.refuse_if_empty(workspace)
    if search.required and baskets.count >= TWO_COUNTS.unit:
        raise SqlmineError(
            f"Required items work with fewer than {TWO_COUNTS.unit:,} baskets. Use `having` instead."
        )
    if not (search.required or search.related):
        shortest = max(request.selection.min_length, 2 if request.rule_search else 1)
        refuse_an_explosion(
            workspace, baskets, search, None if constraints.given else request.rule_search, shortest
        )
