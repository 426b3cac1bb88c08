"""The columns beside flags that number or name the rows, and would be an item of every basket."""

from collections.abc import Callable, Sequence
from itertools import batched, chain
from typing import Any, NamedTuple

from sqlmine.engines.queries import Sql, select, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.flags import is_no_flag
from sqlmine.sources.columns import comparable
from sqlmine.sources.identifiers import BASKET_KEY, SHORTEST_SERIAL, is_named_like_a_key, may_name_a_key
from sqlmine.sources.source import Source
from sqlmine.sources.strays import MANY

# From so many rows on, another value in each is a sign.
_ENOUGH_ROWS = 8
_FACTS_A_QUERY = 1_000
_SIZES = ("COUNT(DISTINCT $x)", "COUNT($x)")


class Suspect(NamedTuple):
    """A column that holds no flags, and may be a key."""

    column: Column
    is_named: bool
    different: int
    known: int
    #: How many values, all different, it takes to be a key whatever its name. None if no number will do.
    enough: int | None

    @property
    def is_a_key(self) -> bool:
        enough = 1 if self.is_named else self.enough
        return enough is not None and self.different == self.known >= enough

    @property
    def may_group_lines(self) -> bool:
        """Unlike a `store_id` or a `customer` with a few values, which are labels."""
        return bool(BASKET_KEY.fullmatch(self.column.name)) or (self.is_named and self.different > MANY)


def text_suspects(workspace: Workspace, source: Source, cells: Sequence[Column]) -> list[Suspect]:
    """Those that stand first, or are named like a key."""
    texts = [
        each for each in cells if each.kind is Kind.TEXT and (each is cells[0] or may_name_a_key(each.name))
    ]

    def facts(of: Column) -> list[Sql]:
        return [*_about(of, *_SIZES), sql("COUNT(CASE WHEN $test THEN 1 END)", test=is_no_flag(of))]

    return [
        Suspect(each, may_name_a_key(each.name), different, known, _ENOUGH_ROWS)
        for each, (different, known, words) in _measured(workspace, source, texts, facts).items()
        if words
    ]


def number_suspects(workspace: Workspace, source: Source, cells: Sequence[Column]) -> list[Suspect]:
    """Those that go above 1, and are above zero in nearly every row. Among quantities a key needs more rows."""
    numbers = [each for each in cells if each.kind.is_number]
    spread = ("MAX($x)", "COUNT(CASE WHEN $x > 0 THEN 1 END) + 1 >= 0.9 * COUNT(*)")
    spreads = _measured(workspace, source, numbers, lambda each: _about(each, *spread))
    quantities = {each: most for each, (most, _) in spreads.items() if (most or 0) > 1}
    suspects = [each for each in quantities if spreads[each][1]]
    # bread_num may well be a quantity, if it stays small.
    named = [
        each
        for each in suspects
        if (may_name_a_key if quantities[each] > MANY else is_named_like_a_key)(each.name)
    ]
    is_among_flags = len(quantities) - len(named) == 1

    def enough(is_whole: bool, is_a_run: bool) -> int | None:
        among_flags = _ENOUGH_ROWS if is_a_run else MANY + 1
        return (among_flags if is_among_flags else SHORTEST_SERIAL) if is_whole else None

    facts = (*_SIZES, "COUNT(CASE WHEN $x <> FLOOR($x) THEN 1 END) = 0", "MAX($x) - MIN($x) < COUNT($x)")
    measured = _measured(workspace, source, suspects, lambda each: _about(each, *facts))
    return [
        Suspect(each, each in named, size, known, enough(*signs))
        for each, (size, known, *signs) in measured.items()
    ]


def _about(of: Column, *templates: str) -> list[Sql]:
    return [sql(template, x=comparable(of)) for template in templates]


def _measured(
    workspace: Workspace, source: Source, cells: Sequence[Column], facts_of: Callable[[Column], list[Sql]]
) -> dict[Column, list[Any]]:
    facts = {each: facts_of(each) for each in cells}
    batches = batched(chain.from_iterable(facts.values()), _FACTS_A_QUERY, strict=False)
    found = chain.from_iterable(
        workspace.fetch_row(select("row_numbers", batch, source.relation)) for batch in batches
    )
    return {each: [next(found) for _ in asked] for each, asked in facts.items()}
