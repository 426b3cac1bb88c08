"""Rows have no order in a database, so a record goes by a `key` column, or else by its values."""

from __future__ import annotations

from collections.abc import Collection

from sqlmine.engines.queries import all_of, column, inline, sql
from sqlmine.engines.types import schema
from sqlmine.errors import SqlmineError
from sqlmine.rough.records.records import Records
from sqlmine.sources.tables.decision_table import Attribute, DecisionTable
from sqlmine.sources.values import to_text, typed


def local_to(table: DecisionTable, records: Records, key: Attribute, value: object) -> Records:
    """The records as seen from the one whose key has this value."""
    packing, workspace = records.packing, table.workspace
    rank = inline(
        "rank",
        "SELECT MAX(rank) FROM $d AS d WHERE value = $value",
        d=key.entries(),
        value=typed(value, key.column),
    )
    asked = inline(
        "find_record",
        "SELECT r.number, r.labels FROM $records AS r JOIN (SELECT $packed, label FROM $rows WHERE $is_it) AS k"
        " ON k.label = r.label AND $same_words LIMIT 2",
        records=records.rows,
        packed=packing.packed(),
        rows=table.rows,
        is_it=sql("$key = $rank", key=column(key.coded), rank=rank),
        same_words=all_of(packing.each_word("k.w# = r.w#")),
    )
    found = workspace.fetch(asked)
    if len(found) != 1:
        raise SqlmineError(
            f"`record` must name one row, but {'several have' if found else 'none has'} the {key.name!r} {value!r}."
        )
    return records.opposed_to(*found[0])


def record_names(
    table: DecisionTable, records: Records, key: Attribute | None, numbers: Collection[int]
) -> dict[int, str | None]:
    packing, examples = records.packing, table.examples
    wanted = table.workspace.values(
        "wanted", schema(number="BIGINT"), [(number,) for number in sorted(numbers)]
    )
    asked = inline(
        "name_records",
        "SELECT r.number, r.name, r.label, $words FROM $records AS r JOIN $wanted AS w ON w.number = r.number",
        words=packing.each_word("w#"),
        records=records.rows,
        wanted=wanted,
    )
    rows = table.workspace.fetch(asked)
    if key:
        keys = table.values({(key.index, name) for _, name, *_ in rows if name})
        return {number: to_text(keys.get((key.index, name))) for number, name, *_ in rows}
    ranks = {
        number: [
            (each.index, packing.rank(packing.joined(words), member))
            for member, each in packing.attributes.items()
        ]
        for number, _, _, *words in rows
    }
    values = table.values({pair for pairs in ranks.values() for pair in pairs})

    def name(number: int, label: int) -> str:
        cells = ", ".join(
            f"{table.attributes[pair[0]].name}={to_text(values.get(pair, 'NULL'))}" for pair in ranks[number]
        )
        return f"{cells} => {to_text(examples.classes[label])}" if examples.roles.target else cells

    return {number: name(number, label) for number, _, label, *_ in rows}
