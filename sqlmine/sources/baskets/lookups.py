"""Tables about the items: their categories, and their names. The first column is the item, matched as text."""

from dataclasses import dataclass, replace
from itertools import combinations

from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, query, sql, union_all
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.columns import as_text, binary_text, find
from sqlmine.sources.needs import Needs
from sqlmine.sources.source import open_source


@dataclass(frozen=True)
class Hierarchy:
    """Both tables have the columns `item` and `category`. A category is the text `column=value`."""

    #: Each item's categories, at every level.
    categories: Table
    #: Each item or category, and any category above it.
    related: Table


def item_column(workspace: Workspace, rows: Relation) -> Column:
    return find(workspace.describe(rows), "item")


def read_hierarchy(workspace: Workspace, source: object, lines: Lines) -> Hierarchy:
    """Each row is an item and its categories from the lowest up; or, in two columns of text, a child and its parent."""
    relation, (leaf, *levels) = _open(workspace, "hierarchy", source)
    path = [
        binary_text(leaf),
        *(sql('($name || $value) COLLATE "C"', name=f"{each.name}=", value=as_text(each)) for each in levels),
    ]

    def pairs(item: Sql, category: Sql) -> Query:
        template = (
            "SELECT DISTINCT $a AS item, $b AS category FROM $t AS t WHERE $a IS NOT NULL AND $b IS NOT NULL"
        )
        return inline("hierarchy", template, a=item, b=category, t=relation)

    related = workspace.store(union_all([pairs(*pair) for pair in combinations(path, 2)]))
    categories = workspace.store(union_all([pairs(path[0], category) for category in path[1:]]))
    if [each.kind for each in (leaf, *levels)] == [Kind.TEXT, Kind.TEXT]:
        text, name = binary_text(item_column(workspace, lines.rows)), f"{levels[0].name}="
        parents = workspace.store(
            query("sources/baskets/list_parents", name=name, related=related, text=text, lines=lines.rows)
        )
        categories = _closure(workspace, categories, parents)
        related = workspace.store(union_all([categories, _closure(workspace, parents, parents)]))
    return Hierarchy(categories, related)


def _closure(workspace: Workspace, reached: Table, parents: Table) -> Table:
    while True:
        further = workspace.store(
            query("sources/baskets/follow_categories", reached=reached, parents=parents)
        )
        if workspace.size(further) == workspace.size(reached):
            return further
        reached = further


def with_categories(workspace: Workspace, lines: Lines, categories: Relation) -> Lines:
    """Every item becomes text, and a basket that holds it holds its categories too."""
    text = binary_text(item_column(workspace, lines.rows))
    common = {"lines": lines.rows, "carried": columns(lines.carried)}
    rows = query("sources/baskets/add_categories", hierarchy=categories, text=text, **common)
    return replace(lines, rows=rows, has_named_items=True)


def is_no_category(item: Sql, categories: Table | None) -> Sql:
    if not categories:
        return sql("TRUE")
    return sql("$item NOT IN (SELECT category FROM $categories AS h)", item=item, categories=categories)


def read_names(workspace: Workspace, source: object) -> Table:
    """The columns `item` and `name`, with one row for each item."""
    relation, (item, name, *others) = _open(workspace, "names", source)
    if others:
        raise SqlmineError(
            "`names` must have just two columns: the item, and its name. Choose them in a SELECT."
        )
    template = "SELECT DISTINCT $item AS item, $name AS name FROM $t AS t WHERE $item IS NOT NULL AND $name IS NOT NULL"
    names = workspace.store(
        inline("names", template, item=binary_text(item), name=binary_text(name), t=relation)
    )
    for (twice,) in workspace.fetch(query("sources/baskets/repeated_items", names=names)):
        raise SqlmineError(f"`names` gives the item {twice!r} more than one name.")
    return names


def _open(workspace: Workspace, keyword: str, source: object) -> tuple[Relation, list[Column]]:
    opened = open_source(workspace, source, Needs(values=(), passes_on=True))
    if len(opened.columns) < 2:
        raise SqlmineError(f"`{keyword}` needs a column of items, and another after it.")
    return opened.relation, opened.columns
