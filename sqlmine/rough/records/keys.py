"""Rows have no order in a database, so a record goes by a `key` column, or else by its values."""

from collections.abc import Collection

from sqlmine.engines.expressions import column
from sqlmine.engines.queries import inline, query
from sqlmine.engines.types import schema
from sqlmine.errors import SqlmineError
from sqlmine.packings.words import joined
from sqlmine.rough.records.records import Records
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.values import to_text, typed


def local_to(table: DecisionTable, records: Records, key: Attribute, value: object) -> Records:
    """The records as seen from the one whose key has this value."""
    packing, workspace = records.packing, table.workspace
    template = "SELECT MAX(rank) FROM $entries AS e WHERE value = $value"
    rank = inline("rank", template, entries=key.entries(), value=typed(value, key.column))
    asked = query(
        "rough/records/find_record",
        records=records.rows,
        rows=table.rows,
        packed=packing.packed(),
        words=packing.words.columns(),
        key=column(key.coded),
        rank=rank,
        same_words=packing.words.equal("k", "r"),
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
    asked = query(
        "rough/records/name_records", words=packing.words.columns(), records=records.rows, wanted=wanted
    )
    rows = table.workspace.fetch(asked)
    if key:
        keys = table.values({(key.index, name) for _, name, *_ in rows if name})
        return {number: to_text(keys.get((key.index, name))) for number, name, *_ in rows}
    ranks = {
        number: [
            (each.index, packing.rank(joined(words), member)) for member, each in packing.attributes.items()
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
