"""One run from end to end: baskets, then itemsets, then rules, then selection, then the tables."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlmine.association.advice import small_groups, thin_rules, ties, unmatched_lookup, why_nothing
from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.explosions import refuse_an_explosion
from sqlmine.association.itemsets.finding import find_itemsets
from sqlmine.association.request import Request
from sqlmine.association.rules.generation import find_rules
from sqlmine.association.search import OverBudget, RuleSearch, Search, within_budget
from sqlmine.association.selection.filters import Found, select_answers
from sqlmine.association.selection.options import Having, Selection, check_selection
from sqlmine.association.selection.sums import with_sums
from sqlmine.association.selection.top import seek_threshold
from sqlmine.association.tables import stage_popular, stage_tables
from sqlmine.engines.queries import Table, select_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.packings.two_counts import TWO_COUNTS
from sqlmine.results.job import Job
from sqlmine.results.result import Result
from sqlmine.sources.baskets.coding import Baskets, Wanted, gather_baskets
from sqlmine.sources.baskets.lookups import read_hierarchy, read_names, with_categories
from sqlmine.sources.baskets.misreading import signs_of_a_misreading
from sqlmine.sources.baskets.shapes import open_lines


class Mined(NamedTuple):
    baskets: Baskets
    #: The staged rules and itemsets, by key.
    tables: dict[str, Table]
    notes: list[str]

    def publish[AnyResult: Result](self, job: Job, result: type[AnyResult], **more: object) -> AnyResult:
        sizes = {key: job.workspace.size(table) for key, table in self.tables.items()}
        summary = {**self.baskets.summary, **sizes, **more}
        return job.publish(result, self.baskets.reading, summary, self.notes, by=self.baskets.lines.by_names)


class Prepared(NamedTuple):
    """The baskets, and the parts of a request that have been set against them."""

    baskets: Baskets
    search: Search
    constraints: Constraints
    names: Table | None
    categories: Table | None
    having: Having
    notes: list[str]


def mine(workspace: Workspace, request: Request, prepared: Prepared | None = None) -> Mined:
    selection, rule_search = request.selection, request.rule_search
    prepared = prepared or prepare(workspace, request)
    baskets, search, constraints, _, categories, having, notes = prepared
    find = partial(_find, workspace, prepared, selection)
    if selection.top and selection.seeks_threshold:
        found = within_budget(seek_threshold(workspace, baskets, search, rule_search, selection.top, find))
    else:
        found = within_budget(find(search, rule_search))
    lacks_sums = baskets.lines.sums and not having.needs_sums
    answers = with_sums(workspace, found.itemsets, found.answers) if lacks_sums else found.answers
    tables = stage_tables(workspace, found, answers, selection)
    if rule_search:
        stage_popular(workspace, found.itemsets, constraints, categories)
        notes += thin_rules(workspace, tables["rules"], baskets, search.threshold)
    if misread := signs_of_a_misreading(workspace, baskets):
        notes += misread
    elif not workspace.size(tables[found.key]):
        notes.append(why_nothing(workspace, found, search.threshold, selection, constraints))
    notes += small_groups(workspace, baskets, search.threshold.count)
    if selection.top and workspace.size(tables[found.key]):
        notes += ties(workspace, found.answers, selection.top)
    return Mined(baskets, tables, notes)


def _find(
    workspace: Workspace,
    given: Prepared,
    selection: Selection,
    search: Search,
    rule_search: RuleSearch | None,
) -> Found | OverBudget:
    itemsets = find_itemsets(workspace, given.baskets, search)
    if isinstance(itemsets, OverBudget):
        return itemsets
    rules = (
        find_rules(workspace, itemsets, rule_search, given.constraints, given.names) if rule_search else None
    )
    if isinstance(rules, OverBudget):
        return rules
    return select_answers(workspace, itemsets, rules, selection, given.having)


def prepare(workspace: Workspace, request: Request, *, keeps_all: bool = False) -> Prepared:
    """With `keeps_all` the baskets stay apart and whole, so that any itemset can be looked for in them."""
    lines = open_lines(workspace, request.source, request.layout)
    names = None if request.names is None else read_names(workspace, request.names)
    hierarchy = None if request.hierarchy is None else read_hierarchy(workspace, request.hierarchy, lines)
    if hierarchy:
        lines = with_categories(workspace, lines, hierarchy.categories)
        workspace.stage("hierarchy", select_all(hierarchy.categories))
    constraints = Constraints(workspace, lines, *request.constraints)
    having = check_selection(request.selection, lines, workspace.dialect)
    related = hierarchy.related if hierarchy else None
    search = replace(request.search, required=constraints.required, related=related)
    wanted = Wanted(constraints.is_usable, constraints.marks(), weight=search.weight)
    wanted = wanted if keeps_all else replace(wanted, fewest=search.fewest_lines)
    baskets = gather_baskets(workspace, lines, wanted, keyed=keeps_all)
    baskets.refuse_if_empty(workspace)
    if constraints.required and baskets.count >= (most := TWO_COUNTS.unit):
        raise SqlmineError(f"Required items work with fewer than {most:,} baskets. Use `having` instead.")
    if not (constraints.required or hierarchy or search.min_customers):
        shortest = max(request.selection.min_length, 2 if request.rule_search else 1)
        all_rules = None if constraints.given else request.rule_search
        refuse_an_explosion(workspace, baskets, request.search, all_rules, shortest)
    notes = constraints.unmatched(baskets.items)
    notes += unmatched_lookup(workspace, baskets, "hierarchy", hierarchy.categories) if hierarchy else []
    notes += unmatched_lookup(workspace, baskets, "names", names) if names else []
    categories = hierarchy.categories if hierarchy else None
    return Prepared(baskets, search, constraints, names, categories, having, notes)
