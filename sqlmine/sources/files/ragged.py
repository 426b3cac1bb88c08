"""Delimited text with one basket a line, and any number of cells in it."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from sqlmine import arguments
from sqlmine.engines.expressions import all_of, array, column, columns, named
from sqlmine.engines.queries import Query, Sql, inline, query, select, select_all, sql, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.columns import find, names_among, trimmed, unless_among
from sqlmine.sources.files.delimited import LONGEST_LINE, Text, check_categorical, open_quote, rows_of
from sqlmine.sources.files.layout import HINT, SEPARATORS, Layout
from sqlmine.sources.files.transcoding import Copy
from sqlmine.sources.identifiers import BASKET_KEY, filled_in, is_given, is_named_like_an_item
from sqlmine.sources.needs import LISTED, Needs, Rows, untyped
from sqlmine.sources.slots import Headings, keys_among
from sqlmine.sources.strays import MANY

_HEAD_LINES = 10_000
_HINT_OF_EXCEL = r"sep=(.)\n"


def read_baskets(workspace: Workspace, copies: list[Copy], needs: Needs) -> tuple[Rows, list[Text]]:
    """The columns with a role, and a list of each line's other cells, even those beyond the header."""
    heads = [_head(copy) for copy in copies]
    delimiter = copies[0].options.delimiter or _delimiter("".join(heads))
    texts = [_laid_out(copy, delimiter, head, needs) for copy, head in zip(copies, heads, strict=True)]
    texts = [text for text in texts if text.layout.names] or texts[:1]
    check_categorical(texts[0])
    rows = _without_keys(workspace, texts, needs)
    return _with_whole_numbers(workspace, rows, "".join(heads)), texts


def _with_whole_numbers(workspace: Workspace, rows: Rows, head: str) -> Rows:
    """pandas writes the integer 3 as 3.0 in those slots that have a blank. But 250.0 and 250 may be two codes."""
    if ".0" not in head:
        return rows
    cells = set(re.findall(r"[\w.]+", head))
    twins = sorted(cell for cell in cells if re.fullmatch(r"\d+\.0", cell) and cell[:-2] in cells)[:1]
    items, bare = column(LISTED), sql("REGEXP_REPLACE(x, $pattern, '')", pattern=r"\.0$")
    template = "SELECT 1 FROM (SELECT UNNEST($items) AS x FROM $rows AS r) WHERE NOT REGEXP_MATCHES(x, $whole) LIMIT 1"
    if workspace.fetch(inline("whole", template, items=items, rows=rows.relation, whole=r"^\d+(\.0)?$")):
        relation, fate = rows.relation, "counted apart. If they are one, spell them alike"
    else:
        template = "SELECT * REPLACE (LIST_TRANSFORM($items, lambda x: $bare) AS $items) FROM $rows AS r"
        relation = inline("whole", template, items=items, bare=bare, rows=rows.relation)
        fate = "taken for one item, since all are whole numbers"
    return replace(
        rows, relation=relation, notes=[*rows.notes, *(f"{x!r} and {x[:-2]!r} are {fate}." for x in twins)]
    )


def _head(copy: Copy) -> str:
    with copy.path.open(encoding="utf-8") as text:
        return "".join(islice(text, skip := copy.options.skip or 0, skip + _HEAD_LINES))


def _laid_out(copy: Copy, delimiter: str, head: str, needs: Needs) -> Text:
    """To name a column is to say that the file has a header."""
    file, skip = copy.options, (copy.options.skip or 0) + bool(re.match(_HINT_OF_EXCEL, head))
    with rows_of(copy.path, delimiter) as reader:
        lines = islice(reader, skip, skip + _HEAD_LINES)
        rows = [[cell.strip() for cell in row if cell or delimiter != " "] for row in lines]
    first = next((position for position, row in enumerate(rows) if any(row)), 0)
    is_named = bool(needs.with_a_role or needs.exclude or needs.values)
    is_named |= bool(needs.slots.headings and rows) and _is_headed_as_before(
        rows[first:], needs.slots.headings
    )
    if file.header is None and not is_named:
        _check_is_a_basket(rows[first:])
    has_header = bool(rows) and (is_named if file.header is None else file.header)
    header = rows[first] if has_header else [""] * max(map(len, rows), default=0)
    names = filled_in(header)
    return Text(copy, delimiter, Layout(names, skip + (first + 1) * has_header, 0))


def _is_headed_as_before(rows: list[list[str]], headings: Sequence[str]) -> bool:
    """A blank first cell is a saved index's heading only above a different value in every row."""
    starts = [row[0] for row in rows[1:] if any(row)]
    has_an_index = bool(starts) and all(starts) and len(set(starts)) == len(starts)
    return bool(names_among(untyped(filled_in(rows[0]) if has_an_index else rows[0]), headings))


def _delimiter(head: str) -> str:
    """A sniffer looks for rows of equal width, which baskets do not have."""
    if hint := re.match(_HINT_OF_EXCEL, head):
        return hint[1]
    marks = Counter(re.sub(r'"[^"]*"', "", head))
    found = [mark for mark in SEPARATORS if marks[mark]] or [mark for mark in " " if marks[mark]]
    if len(found) > 1 or (found == [" "] and not re.fullmatch(r"[\d\s]*", head)):
        raise SqlmineError(f"It is unclear whether {listing(found)} separates the items. Pass `delimiter`.")
    return found[0] if found else ","


def _check_is_a_basket(rows: list[list[str]]) -> None:
    """A header names a key or numbers its slots, as in Item 1, Item 2; and no basket below has items like those."""
    if not rows[1:]:
        return
    numbers = defaultdict[str, list[int]](list)
    for cell in rows[0]:
        numbers[_form(cell)] += map(int, re.findall(r"\d{1,9}", cell)[-1:])
    series = {form for form, own in numbers.items() if _is_a_series(form, own, len(rows))}
    headings = [cell for cell in rows[0] if _form(cell) in series or BASKET_KEY.fullmatch(cell)]
    if not headings:
        return
    below = set(map(_form, {cell for row in rows[1:] for cell in row[not rows[0][0] :]}))
    for cell in headings:
        if _form(cell) not in below:
            raise SqlmineError(
                f"The file's first line has {cell!r}, which looks like a column's name and not an item. "
                "Pass `header=True`, and `exclude` for any column that holds no items; or else `header=False`."
            )


def _form(cell: str) -> str:
    return re.sub(r"\d+", "#", cell)


def _is_a_series(form: str, numbers: list[int], lines: int) -> bool:
    """Two numbered items are common, such as iPhone 14 and iPhone 15, or a textbook's I1 and I2."""
    if len(numbers) < 2 or min(numbers) > 2 or not form.endswith("#"):
        return False
    is_named = lines > MANY or re.fullmatch(r"(|[VX]|.{2,})#", form)
    return len(numbers) > 2 or is_named_like_an_item(form) or bool(is_named and numbers[1] == numbers[0] + 1)


def _without_keys(workspace: Workspace, texts: Sequence[Text], needs: Needs) -> Rows:
    """The headings that may be keys are columns at first. Those that prove to be slots join the list."""
    names: list[str] = []
    for text in texts:
        names += [name for name in text.layout.names if not names_among(untyped(names), [name])]
    for name in (*needs.exclude, *(needs.values or ())):
        find(untyped(names), name, HINT)
    taken = names_among(untyped(names), [*needs.with_a_role, *needs.exclude, *needs.ignored])
    headings = Headings.of(untyped([] if needs.values else [name for name in names if name not in taken]))
    apart = [*headings.keys, *headings.suspects]
    stored = workspace.store(union_all([_baskets(text, needs, apart) for text in texts]))
    if not apart:
        return Rows(select_all(stored))
    described = workspace.describe(stored)
    slots = [each for each in described if each.name in (*apart, LISTED)]
    keys, notes = keys_among(workspace, stored, slots, headings, needs.slots)
    items = column(LISTED)
    if returned := [name for name in apart if name not in keys]:
        items = sql("LIST_CONCAT($returned, $items)", returned=array(columns(returned)), items=items)
    with_a_role = columns(each.name for each in described if each not in slots)
    return Rows(select("baskets", [*with_a_role, named(items, LISTED)], stored), notes=notes, left_out=keys)


def _baskets(text: Text, needs: Needs, apart: Sequence[str]) -> Query:
    names, file = text.layout.names, text.copy.options
    header = untyped(names)

    def places(wanted: Iterable[str]) -> dict[str, int]:
        found = [find(header, name, HINT).name for name in wanted]
        return {name: names.index(name) + 1 for name in found}

    carried = places(needs.with_a_role)
    for name in apart:  # another file may have it and this one not; no line has a cell 0
        carried[name] = min(places(names_among(header, [name])).values(), default=0)
    taken = [*carried.values(), *places(names_among(header, [*needs.exclude, *needs.ignored])).values()]
    is_slot = sql("i NOT IN ($taken)", taken=taken or [0])
    if needs.values:
        slots = sorted(places(names_among(header, needs.values)).values()) or [-1]
        last = max((place for place, name in enumerate(names, 1) if is_given(name)), default=0)
        is_named = sql("i IN ($slots) OR i > $last AND $last IN ($slots)", slots=slots, last=last)
        is_slot = all_of([is_slot, is_named])
    items = (
        sql("LIST_FILTER(cells, lambda x, i: $test)", test=is_slot) if taken or needs.values else sql("cells")
    )
    outputs = [
        named(sql("LIST_EXTRACT(cells, $place)", place=place), name) for name, place in carried.items()
    ]
    item = unless_among(trimmed(sql("x")), arguments.names(file.missing))
    return select("baskets", [*outputs, named(items, LISTED)], _lines(text, item))


def _lines(text: Text, item: Sql) -> Query:
    """DuckDB splits lines fast, but reads quotes only in rows of equal width. So Python turns those into JSON."""
    path, skip = text.copy.path, text.layout.start
    cells = sql("STRING_SPLIT(line, $delimiter)", delimiter=text.delimiter)
    if text.delimiter == " ":
        cells = sql("LIST_FILTER($cells, lambda x: x <> '')", cells=cells)
    if _has_quotes(path):
        path, cells = _as_json(text), sql("""FROM_JSON(line, '["TEXT"]')""")
    form = {"skip": skip, "longest": LONGEST_LINE, "cells": cells, "item": item}
    return query("sources/files/read_lines", path=str(path), **form)


def _has_quotes(path: Path) -> bool:
    with path.open("rb") as file:
        return any(b'"' in part for part in iter(lambda: file.read(1 << 22), b""))


def _as_json(text: Text) -> Path:
    path, delimiter = text.copy.path.with_suffix(".json"), text.delimiter
    mark, spaces = re.escape(delimiter), " \t".replace(delimiter, "")
    padded = re.compile(rf'(^|{mark})[{spaces}]*+("(?:[^"]|"")*+")[{spaces}]*(?={mark}|$)')
    with text.copy.path.open(encoding="utf-8", newline="") as lines, path.open("w", encoding="utf-8") as out:
        unpadded = (padded.sub(r"\1\2", line) if '" ' in line or "\t" in line else line for line in lines)
        skipped = text.copy.options.skip or 0
        out.writelines("[]\n" for _ in islice(unpadded, skipped))
        rows, start = csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=True), 0
        try:
            for row in rows:
                out.write(f"{json.dumps(row) if row else ''}\n")
                start = rows.line_num
        except csv.Error:
            raise open_quote(line=skipped + start + 1) from None
    return path
