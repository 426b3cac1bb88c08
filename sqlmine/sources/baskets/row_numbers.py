"""The columns beside one-hot ones that number or name the rows, and would be an item of every basket."""

from collections.abc import Sequence
from itertools import batched
from typing import Any

from sqlmine.engines.queries import select, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.flags import FLAGS
from sqlmine.sources.columns import comparable
from sqlmine.sources.identifiers import BASKET_NAME, SHORTEST_SERIAL
from sqlmine.sources.source import Source
from sqlmine.sources.strays import MANY

# From so many rows on, another value in each is a sign.
_ENOUGH_ROWS = 8
_COLUMNS_A_QUERY = 1_000


def text_keys(workspace: Workspace, source: Source, cells: Sequence[Column]) -> list[Column]:
    """One that is named like a key and holds no flag, or stands first and has another value in each row."""
    texts = [each for each in cells if each.kind is Kind.TEXT]
    named = [each for each in texts if BASKET_NAME.search(each.name)]
    least = _measured(workspace, source, named, "MIN(NULLIF($x, ''))")
    first = [each for each in texts if each is cells[0]]
    is_unique = _measured(
        workspace, source, first, f"COUNT(DISTINCT $x) >= GREATEST(COUNT(*), {_ENOUGH_ROWS})"
    )
    return [each for each in texts if is_unique.get(each) or (least.get(each) or "").lower() not in FLAGS]


def number_keys(
    workspace: Workspace, source: Source, cells: Sequence[Column]
) -> tuple[list[Column], list[str]]:
    """Also notes on those that may be keys or measurements, but may be quantities too."""
    numbers = [each for each in cells if each.kind.is_number]
    template = "CASE WHEN MAX($x) > 1 THEN COUNT(CASE WHEN $x > 0 THEN 1 END) + 1 >= 0.9 * COUNT(*) END"
    is_everywhere = _measured(workspace, source, numbers, template)
    suspects = [each for each in numbers if is_everywhere[each]]
    sizes = _measured(workspace, source, suspects, "COUNT(DISTINCT $x)")
    known = _measured(workspace, source, suspects, "COUNT($x)")
    named = [each for each in suspects if BASKET_NAME.search(each.name)]
    quantities = [each for each in numbers if is_everywhere[each] is not None and each not in named]
    enough = _ENOUGH_ROWS if len(quantities) == 1 else SHORTEST_SERIAL
    is_whole = _measured(workspace, source, suspects, "COUNT(CASE WHEN $x <> FLOOR($x) THEN 1 END) = 0")
    keys = [
        each
        for each in suspects
        if each in named or (is_whole[each] and enough <= sizes[each] == known[each])
    ]
    return keys, [
        f"{each.name!r} is above zero in nearly every row, with {sizes[each]:,} different values. "
        "If it is no item, leave it out with `exclude`."
        for each in suspects
        if each not in keys and sizes[each] > MANY
    ]


def _measured(
    workspace: Workspace, source: Source, cells: Sequence[Column], template: str
) -> dict[Column, Any]:
    found: list[Any] = []
    for batch in batched(cells, _COLUMNS_A_QUERY, strict=False):
        facts = [sql(template, x=comparable(each)) for each in batch]
        found += workspace.fetch_row(select("row_numbers", facts, source.relation))
    return dict(zip(cells, found, strict=True))
