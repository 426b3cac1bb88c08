"""Other baskets, read in the words of some stored rules."""

from dataclasses import replace
from typing import NamedTuple

from sqlmine.arguments import names
from sqlmine.association.keywords import RecountCall
from sqlmine.association.new_baskets.familiarity import unfamiliar_groups
from sqlmine.engines.expressions import all_of, bytewise, column, columns, named
from sqlmine.engines.queries import Relation, Table, inline, query, select, sql, union_all
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.result import Result
from sqlmine.results.run import Run
from sqlmine.sources.baskets.coding import Baskets, Wanted, gather_baskets
from sqlmine.sources.baskets.keywords import BasketKeywords
from sqlmine.sources.baskets.layout import BasketColumns
from sqlmine.sources.baskets.lookups import with_categories
from sqlmine.sources.baskets.shapes import open_lines
from sqlmine.sources.baskets.vocabulary import Vocabulary
from sqlmine.sources.columns import binary_text, find, items_of, plain_column
from sqlmine.sources.conforming import Known
from sqlmine.sources.identifiers import BASKET_KEY, is_given


class Meeting(NamedTuple):
    baskets: Baskets
    #: The stored rules and, if they are wanted, the popular items, with the `sqlmine_group` that each has here.
    rules: Table
    popular: Table | None
    #: The stored hierarchy, whose categories the baskets hold too.
    categories: Table | None
    notes: list[str]


def read_again(
    workspace: Workspace,
    result: Result,
    call: RecountCall,
    *,
    with_popular: bool = False,
    customer: str | None = None,
) -> Meeting:
    if with_popular and "popular" not in result.run.tables:
        raise SqlmineError("These rules were stored without their baskets' commonest items. Mine them again.")
    with result.reading():
        layout = BasketColumns.of(_layout(call, result.run), result.by)
        layout = _like_the_mined(replace(layout, customer=customer), result.run)
        lines = open_lines(workspace, call.source, layout, _vocabulary(workspace, result))
        categories = None
        if "hierarchy" in result.run.tables:
            texts = [named(bytewise(each), each.name) for each in result.describe("hierarchy")]
            categories = workspace.store(select("hierarchy", texts, result.stored("hierarchy")))
            lines = with_categories(workspace, lines, categories)
        baskets = gather_baskets(workspace, lines, Wanted(), keyed=True)
        rules = _placed(workspace, result, "rules", baskets)
        popular = _placed(workspace, result, "popular", baskets) if with_popular else None
        levels = _placed(workspace, result, "levels", baskets) if result.by else None
        notes = unfamiliar_groups(workspace, baskets, levels) if levels else []
    return Meeting(baskets, rules, popular, categories, notes)


def _layout(call: RecountCall, run: Run) -> BasketKeywords:
    """That of the mined rows, unless the call has its own. Other rows might not tell the shape as those did."""
    given = {name: value for name in BasketKeywords.keywords() if (value := getattr(call, name))}
    if isinstance(call.source, list | tuple) and not given:
        return BasketKeywords()
    if given.keys() <= {"split"}:
        given = {
            name: run.parameters.get(name) for name in BasketKeywords.keywords() if name != "exclude"
        } | given
    shape = run.parameters.get("shape", run.summary["shape"])
    is_open = not (given.get("shape") or given.get("item")) and shape in ("wide", "one-hot", "ragged")
    return BasketKeywords(**given | ({"shape": shape} if is_open else {}))


def _like_the_mined(layout: BasketColumns, run: Run) -> BasketColumns:
    """Columns that made no items make none now. A basket's key, or a column with no name, is told afresh."""
    named = [name for role in ("customer", "sums", "exclude") for name in names(run.parameters.get(role))]
    left_out = run.summary.get("left_out", [])
    keys = [name for name in left_out if is_given(name) and not BASKET_KEY.fullmatch(name)]
    headings = [*named, *left_out] if run.parameters.get("shape") == "ragged" else []
    return replace(layout, ignored=[*named, *keys], headings=headings)


def _vocabulary(workspace: Workspace, result: Result) -> Vocabulary:
    def known(of: Column, rows: Relation) -> Known:
        template = "SELECT DISTINCT $text FROM $rows AS t WHERE $text IS NOT NULL"
        asked = inline("labels", template, text=binary_text(of), rows=rows)
        return Known(plain_column(of), lambda: [text for (text,) in workspace.fetch(asked)])

    described = result.describe("rules")
    items = [
        inline("items", "SELECT UNNEST(LIST_CONCAT(lhs, rhs)) AS item FROM $t", t=result.stored("rules"))
    ]
    for key, name in {"hierarchy": "item", "popular": "recommendation"}.items():
        if key in result.run.tables:
            items.append(select("items", [named(column(name), "item")], result.stored(key)))
    return Vocabulary(
        known(items_of(described, "lhs"), union_all(items)),
        [known(find(described, name), result.stored("levels")) for name in result.by],
    )


def _placed(workspace: Workspace, result: Result, key: str, baskets: Baskets) -> Table:
    """A copy of one of the result's tables, with each row's group among the new baskets."""
    described, theirs = result.describe(key), workspace.describe(baskets.groups)
    cells = {
        each.name: bytewise(each) if each.name in ("lhs", "rhs", "recommendation") else column(each.name)
        for each in described
    }
    aliases = columns(f"sqlmine_{name}" for name in baskets.lines.groups)
    texts = [binary_text(find(theirs, name)) for name in baskets.lines.groups]
    template = "SELECT group_id AS sqlmine_group, baskets AS sqlmine_baskets, $texts AS $aliases FROM $groups"
    groups = inline("groups", template, texts=texts, aliases=aliases, groups=baskets.groups)
    same_group = all_of(
        sql("$old IS NOT DISTINCT FROM $new", old=binary_text(find(described, name)), new=alias)
        for name, alias in zip(result.by, aliases, strict=True)
    )
    stored = {"rules": result.complete(key), "columns": [named(value, name) for name, value in cells.items()]}
    return workspace.store(
        query("association/new_baskets/place_rules", groups=groups, same_group=same_group, **stored)
    )
