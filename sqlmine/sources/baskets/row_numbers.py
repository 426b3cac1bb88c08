"""The columns beside one-hot ones that number or name the rows, and would be an item of every basket."""

from collections.abc import Sequence
from itertools import batched
from typing import Any, NamedTuple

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
_SIZE_IF_UNIQUE = "CASE WHEN COUNT(DISTINCT $x) = COUNT($x) THEN COUNT($x) ELSE 0 END"


class Keys(NamedTuple):
    columns: list[Column]
    #: Those that are named like keys, but have a value in several rows.
    repeated: list[Column]
    #: On those that may be keys or measurements, but may be quantities too.
    notes: list[str]


def text_keys(workspace: Workspace, source: Source, cells: Sequence[Column]) -> list[Column]:
    """Those that stand first or are named like a key, and have another value in each row."""
    texts = [
        each
        for each in cells
        if each.kind is Kind.TEXT and (each is cells[0] or BASKET_NAME.search(each.name))
    ]
    sizes = _measured(workspace, source, texts, _SIZE_IF_UNIQUE)
    unique = [each for each in texts if sizes[each] >= (1 if BASKET_NAME.search(each.name) else _ENOUGH_ROWS)]
    least = _measured(workspace, source, unique, "MIN($x)")
    return [each for each in unique if least[each].lower() not in FLAGS]


def number_keys(workspace: Workspace, source: Source, cells: Sequence[Column]) -> Keys:
    numbers = [each for each in cells if each.kind.is_number]
    template = "CASE WHEN MAX($x) > 1 THEN COUNT(CASE WHEN $x > 0 THEN 1 END) + 1 >= 0.9 * COUNT(*) END"
    is_everywhere = _measured(workspace, source, numbers, template)
    suspects = [each for each in numbers if is_everywhere[each]]
    named = [each for each in suspects if BASKET_NAME.search(each.name)]
    sizes, unique_sizes, is_whole, is_a_run = (
        _measured(workspace, source, suspects, template)
        for template in (
            "COUNT(DISTINCT $x)",
            _SIZE_IF_UNIQUE,
            "COUNT(CASE WHEN $x <> FLOOR($x) THEN 1 END) = 0",
            "MAX($x) - MIN($x) < COUNT($x)",
        )
    )
    is_among_flags = sum(is_everywhere[each] is not None for each in numbers if each not in named) == 1

    def is_a_key(each: Column) -> bool:
        enough = (_ENOUGH_ROWS if is_a_run[each] else MANY + 1) if is_among_flags else SHORTEST_SERIAL
        return bool(unique_sizes[each] if each in named else is_whole[each] and unique_sizes[each] >= enough)

    keys = [each for each in suspects if is_a_key(each)]
    notes = [
        f"{each.name!r} is above zero in nearly every row, with {sizes[each]:,} different values. "
        "If it is no item, leave it out with `exclude`."
        for each in suspects
        if each not in keys and sizes[each] > MANY
    ]
    return Keys(keys, [each for each in named if each not in keys], notes)


def _measured(
    workspace: Workspace, source: Source, cells: Sequence[Column], template: str
) -> dict[Column, Any]:
    found: list[Any] = []
    for batch in batched(cells, _COLUMNS_A_QUERY, strict=False):
        facts = [sql(template, x=comparable(each)) for each in batch]
        found += workspace.fetch_row(select("row_numbers", facts, source.relation))
    return dict(zip(cells, found, strict=True))
