"""Rows from one engine into another: from the DuckDB that reads files and frames, or from an output."""

from contextlib import closing
from itertools import chain
from typing import Any

from sqlmine.engines.base import Engine, Row
from sqlmine.engines.expressions import cast, column, named
from sqlmine.engines.queries import Relation, Sql, Table, inline, select, select_all, sql
from sqlmine.engines.travel import holds_moments, moment_text, packed, unpacked
from sqlmine.engines.types import Column, Kind
from sqlmine.errors import SqlmineError
from sqlmine.progress import log

# In a table this wide, integers take the fewest bytes that hold them, since PostgreSQL limits a row to 8 kB.
_WIDE = 500
_INTEGERS = {"SMALLINT": 2**15, "INT": 2**31, "BIGINT": 2**63}


def transfer(origin: Engine, relation: Relation, destination: Engine, table: Table, comment: str) -> None:
    theirs = origin.describe(select_all(relation))
    surveys = [_survey(each, is_wide=len(theirs) > _WIDE) for each in theirs]
    asked = inline("survey", "SELECT COUNT(*), $facts FROM $t AS t", facts=[*chain(*surveys)], t=relation)
    facts = iter(origin.run(asked.step, asked)[0][1:] if any(surveys) else ())
    ours = [
        _landing(each, [next(facts) for _ in survey], destination)
        for each, survey in zip(theirs, surveys, strict=True)
    ]
    cells = [
        named(packed(each) if holds_moments(each) else cast(column(each.name), landing.type), each.name)
        for each, landing in zip(theirs, ours, strict=True)
    ]
    rows = select("read", cells, relation)
    with closing(origin.batches(rows)) as batches:
        timed = [(position, each) for position, each in enumerate(theirs) if holds_moments(each)]
        destination.load(table, ours, (_without_eras(batch, timed) for batch in batches), comment)


def _without_eras(rows: list[Row], timed: list[tuple[int, Column]]) -> list[Row]:
    """Each engine has its own way to write BC, so such dates go as ISO's years from 0 down."""
    for position, of in timed:
        for number, row in enumerate(rows):
            if row[position] and "BC" in str(row[position]):
                value = unpacked(row[position], of)
                text = [each and str(each) for each in value] if of.kind is Kind.LIST else str(value)
                rows[number] = (*row[:position], text, *row[position + 1 :])
    return rows


def _survey(of: Column, *, is_wide: bool) -> list[Sql]:
    """What must be known of a column's values to choose its type."""
    value = column(of.name)
    if of.kind is Kind.INTEGER and (is_wide or of.exceeds_bigint):
        return [sql("MIN($x)", x=value), sql("MAX($x)", x=value)]
    if of.is_unbounded:
        return [sql("MAX(LENGTH(SPLIT_PART(CAST($x AS TEXT), '.', 2)))", x=value)]
    if not of.kind.is_moment:
        return []
    ends = [moment_text(of, sql(end, x=value)) for end in ("MIN($x)", "MAX($x)")]
    if not of.has_nanoseconds:
        return ends
    coarse = cast(value, of.portable().type)
    merged = sql("COUNT(DISTINCT $x) - COUNT(DISTINCT $coarse)", x=value, coarse=coarse)
    return [*ends, merged, sql("BOOL_OR(EPOCH_NS($x) % 1000 <> 0)", x=value)]


def _landing(of: Column, facts: list[Any], destination: Engine) -> Column:
    if not facts:
        return Column.parse(of.name, "INTERVAL") if of.is_duration else of.portable()
    if of.kind is Kind.INTEGER:
        low, high = (end or 0 for end in facts)
        fitting = (name for name, bound in _INTEGERS.items() if -bound <= low and high < bound)
        usable = (name for name in fitting if name == "BIGINT" or not of.exceeds_bigint)
        return Column.parse(of.name, next(usable, "DECIMAL(38, 0)"))
    if of.is_unbounded:
        return of if destination.has_infinities else Column.parse(of.name, f"DECIMAL(38, {facts[0] or 0})")
    first, last, merged, is_fine = [*facts, 0, False][:4]
    if not destination.has_infinities and {"-infinity", "infinity"} & {first, last}:
        raise SqlmineError(
            f"The column {of.name!r} holds infinity, which {destination.name} cannot. Put a far date in its place."
        )
    if of.has_nanoseconds and destination.has_nanoseconds:
        return of
    if merged:
        raise SqlmineError(
            f"The column {of.name!r} has times that differ by less than a microsecond, which {destination.name} "
            "would merge. Round them, or turn them into integers."
        )
    if is_fine:
        log.warning(f"{destination.name} keeps the times of {of.name!r} to a microsecond.")
    return of.portable()
