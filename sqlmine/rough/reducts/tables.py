"""The tables that a search for reducts publishes."""

from collections import Counter

from sqlmine.engines.queries import query
from sqlmine.engines.types import schema
from sqlmine.packings.words import members
from sqlmine.rough.records.keys import record_names
from sqlmine.rough.records.records import Records
from sqlmine.rough.reducts.sufficiency import Exact
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.decision_table import DecisionTable


def stage_reducts(records: Records, found: list[int]) -> None:
    rows = [(number, records.packing.names(each), each.bit_count()) for number, each in enumerate(found, 1)]
    records.workspace.stage_rows("reducts", schema(reduct_id="INT", attributes="TEXT[]", size="INT"), rows)


def stage_attributes(
    table: DecisionTable, records: Records, found: list[int], core: int, significant: int
) -> float:
    """Only the `significant` attributes can lower the dependency degree, which is returned."""
    everything, examples = records.packing.everything, table.examples
    sets = [everything, *(everything ^ member for member in members(significant))]
    measures = records.measures(sets, of_outcomes=not examples.roles.target)
    total = examples.count
    uses = Counter(member for each in found for member in members(each))
    positive = measures[everything].positive
    rows = [
        (
            each.name,
            bool(member & core),
            (positive - measures.get(everything ^ member, measures[everything]).positive) / total,
            uses[member],
            uses[member] / len(found) if found else None,
        )
        for member, each in records.packing.attributes.items()
    ]
    columns = schema(
        attribute="TEXT", is_core="BOOLEAN", significance="DOUBLE", reducts="INT", share="DOUBLE"
    )
    table.workspace.stage_rows("attributes", columns, rows)
    return positive / total


def stage_trace(
    table: DecisionTable, records: Records, key: Attribute | None, test: Exact, found: list[int]
) -> None:
    pairs = {each: sorted(conflict[:2]) for each, conflict in test.witnesses.items()}
    minimal = set(found)
    called = record_names(table, records, key, {number for pair in pairs.values() for number in pair})
    rows = [
        (
            number,
            records.packing.names(each),
            each.bit_count(),
            "reduct" if each in minimal else "sufficient" if is_sufficient else "insufficient",
            *([called[number] for number in pairs[each]] if each in pairs else (None, None)),
        )
        for number, (each, is_sufficient) in enumerate(test.verdicts.items(), 1)
    ]
    columns = schema(
        test_id="INT", attributes="TEXT[]", size="INT", fate="TEXT", first_record="TEXT", second_record="TEXT"
    )
    table.workspace.stage_rows("trace", columns, rows)


def stage_classes(table: DecisionTable, records: Records) -> None:
    words, classes = records.packing.words.columns(), table.examples.class_table()
    cells = query("rough/reducts/count_cells", records=records.rows, words=words, classes=classes)
    table.workspace.stage("classes", query("rough/approximations/classes", cells=cells))
