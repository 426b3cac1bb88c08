"""Give a file's text cells their types. Every cell is looked at, and nothing ambiguous is guessed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from unicodedata import normalize

from sqlmine import arguments
from sqlmine.engines.expressions import array, cast, column, named
from sqlmine.engines.queries import Query, Relation, Sql, inline, select, sql
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import names_among
from sqlmine.sources.files.dates import Dates
from sqlmine.sources.files.delimited import Text, first_of
from sqlmine.sources.files.numbers import Spelling, as_number, decimal_mark, spellings_of, strays_of
from sqlmine.sources.needs import LISTED, Needs, Rows
from sqlmine.sources.strays import MISSING, are_nearly_all, few_of

_PADDED = r"^([-+]?\p{Sc}?)0+(\d+([.,]\d*)? ?[%\p{Sc}]?)$"


def typed_cells(workspace: Workspace, rows: Rows, needs: Needs, texts: Sequence[Text]) -> Rows:
    (copy, delimiter, _), cells = texts[0], rows.relation
    available, file = workspace.describe(cells), copy.options
    keys, labels = needs.as_written(available)
    keys |= names_among(available, [*copy.labels, *arguments.names(file.categorical)])
    if names_among(available, [LISTED]):
        (keys if needs.wants_text_items else labels).add(LISTED)
    quantities, amounts = needs.quantities(available), names_among(available, needs.amounts)
    open_names = [each.name for each in available if each.name in labels or each.name not in keys]
    spellings = spellings_of(workspace, _unpivoted(cells, open_names), labels - keys) if open_names else {}
    if unread := [name for name in spellings if name in amounts & quantities and not spellings[name].marks]:
        cells = _without_leading_zeros(cells, available, unread)
        spellings |= spellings_of(workspace, _unpivoted(cells, unread), ())
    decimal = file.decimal or decimal_mark(
        [each for name, each in spellings.items() if name not in labels], delimiter
    )

    in_given_format = set[str]()

    def value(name: str) -> Sql:
        spelling, cell = spellings.get(name, Spelling()), column(name)
        if name in labels or name in keys:
            return cast(cell, "BIGINT[]" if name == LISTED else "BIGINT") if spelling.plain_integers else cell
        known = sql("CASE WHEN LOWER($cell) NOT IN ($missing) THEN $cell END", cell=cell, missing=MISSING)
        dates = Dates(workspace, cells, name, known, file.date_format)
        if given := dates.as_given(are_numbers=bool(spelling.marks or spelling.integers)):
            in_given_format.add(name)
            return given
        if spelling.integers or spelling.plain_integers or spelling.truths:
            return cast(
                cell if spelling.plain_integers else known, "BOOLEAN" if spelling.truths else "BIGINT"
            )
        if spelling.marks and (name in quantities or not spelling.signs):
            return as_number(name, known, spelling, decimal)
        is_amount = name in amounts and spelling.different_numbers > 0
        if is_amount or (name in quantities and spelling.is_nearly_numbers):
            strays = strays_of(workspace, _unpivoted(cells, [name]), spelling)
            raise _stray(name, "numbers", *first_of(texts, name, strays), may_be_labels=name not in amounts)
        if 0 < spelling.like_dates == spelling.cells and (usual := dates.as_usual()):
            return usual
        if name in quantities and (others := _few_among_dates(dates, spelling)):
            raise _stray(name, "dates", *first_of(texts, name, others), may_be_labels=True)
        return cell

    notes = [
        note
        for name in open_names
        if name in labels - keys
        for note in _on_labels(name, spellings.get(name, Spelling()))
    ]
    typed = select("typed", [named(value(each.name), each.name) for each in available], cells)
    if file.date_format and quantities and not in_given_format:
        notes.append(f"`date_format={file.date_format!r}` fits none of the columns that were read.")
    return replace(
        rows,
        relation=typed,
        notes=[*rows.notes, *notes],
        missing=arguments.names(file.missing),
        has_own_types=False,
    )


def _on_labels(name: str, spelling: Spelling) -> Iterator[str]:
    """They stay as they are written, which may not be what the writer meant."""
    among = "the items" if name == LISTED else f"the values of {name!r}"
    if mark := spelling.missing_mark:
        yield f"{mark!r} is taken for a label among {among}. If it stands for no value, pass `missing={mark!r}`."
    if spelling.lookalikes:
        first, second = spelling.lookalikes
        spelt = ascii if normalize("NFC", first) == normalize("NFC", second) else repr
        yield f"{spelt(first)} and {spelt(second)} are counted apart among {among}. If they are one, spell them alike."


def _without_leading_zeros(cells: Relation, available: Sequence[Column], amounts: list[str]) -> Relation:
    """In other columns they are the sign of a code."""

    def cell(name: str) -> Sql:
        bare = sql("REGEXP_REPLACE($cell, $padded, $bare)", cell=column(name), padded=_PADDED, bare=r"\1\2")
        return named(bare, name) if name in amounts else column(name)

    return select("cells", [cell(each.name) for each in available], cells)


def _unpivoted(cells: Relation, names: list[str]) -> Query:
    pairs = [
        sql("{'name': $name, 'cell': $cell}", name=name, cell=column(name))
        for name in names
        if name != LISTED
    ]
    listed = array(pairs)
    if LISTED in names:
        items = sql(
            "LIST_TRANSFORM($items, lambda x: {'name': $name, 'cell': x})", items=column(LISTED), name=LISTED
        )
        listed = sql("LIST_CONCAT($listed, $items)", listed=listed, items=items) if pairs else items
    return inline(
        "cells", "SELECT UNNEST($pairs, recursive := TRUE) FROM $cells AS c", pairs=listed, cells=cells
    )


def _few_among_dates(dates: Dates, spelling: Spelling) -> Collection[str]:
    few = few_of(spelling.cells)
    could_be_dates = spelling.cells and (dates.date_format or spelling.like_dates >= spelling.cells - few)
    strays = dates.strays(most=few + 1) if could_be_dates else {}
    is_nearly = are_nearly_all(spelling.different - len(strays), spelling.cells, sum(strays.values()))
    return strays if is_nearly else ()


def _stray(name: str, kind: str, cell: str, place: str, *, may_be_labels: bool) -> SqlmineError:
    return SqlmineError(
        f"The column {name!r} holds {kind}, but also {cell!r} {place}. Delete that line if it is no data, such as "
        f"a row of units; or mend the cell; or pass `missing={cell!r}`."
        + f" If they are all labels, pass `categorical={name!r}`."
        * may_be_labels
    )
