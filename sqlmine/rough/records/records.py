"""The distinct rows of a decision table, and the questions that one GROUP BY answers for many sets of attributes.

A `record_id` is | outcome, 31 bits | number, 32 bits |. So a block's MIN and MAX name two records, and their
outcomes differ if any two of the block's do.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import NamedTuple

from sqlmine.engines.expressions import cast, column
from sqlmine.engines.queries import Query, Table, inline, query, sql
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.words import Words, joined
from sqlmine.rough.advice import useless_columns
from sqlmine.rough.records.packing import Packing
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.decision_table import DecisionTable

#: What a set of attributes must tell of each record.
OUTCOMES = {
    "positive-region": "CASE WHEN ARRAY_LENGTH(labels) = 1 THEN label + 1 ELSE 0 END",
    "generalised-decision": "DENSE_RANK() OVER (ORDER BY labels)",
    "identity": "number",
}
# A query groups about this many records, for all its sets together.
_GROUPED = 2_000_000
_MOST_SETS, _SAMPLES = 4_000, 61


class Conflict(NamedTuple):
    """The numbers of two records with different outcomes, and the attributes in which they differ."""

    first: int
    second: int
    difference: int


class Measures(NamedTuple):
    """See measure_sets.sql."""

    positive: int = 0
    majority: int = 0
    unresolved: int = 0


@dataclass(frozen=True)
class Records:
    workspace: Workspace
    packing: Packing
    rows: Table

    @classmethod
    def of(cls, table: DecisionTable, outcome: str, key: Attribute | None = None) -> Records:
        packing = Packing(each for each in table.attributes.values() if each is not key)
        merged = query(
            "rough/records/merge_rows",
            rows=table.rows,
            packed=packing.packed(),
            words=packing.words.columns(),
            same_words=packing.words.equal("m", "r"),
            name=column(key.coded) if key else cast(None, "INT"),
            outcome=sql(OUTCOMES[outcome]),
        )
        return cls(table.workspace, packing, table.workspace.store(merged))

    def advice(self, rows: int) -> list[str]:
        template = "SELECT COUNT(*) FROM (SELECT DISTINCT $words FROM $records) AS blocks"
        asked = inline("count_blocks", template, words=self.packing.words.columns(), records=self.rows)
        return useless_columns(self.packing.attributes.values(), self.workspace.fetch_row(asked)[0], rows)

    def conflicts(self, sets: Sequence[int]) -> dict[int, list[Conflict]]:
        """Some conflicts for each set that has any."""
        found, packing = defaultdict(list), self.packing
        for batch, touched in self._batches(sets):
            asked = self._grouped(
                "find_conflicts", batch, touched, words=packing.words.columns(), samples=_SAMPLES
            )
            for position, first, second, *difference in sorted(self.workspace.fetch(asked)):
                found[batch[position]].append(Conflict(first, second, packing.differing(joined(difference))))
        return found

    def measures(self, sets: Sequence[int], *, of_outcomes: bool = False) -> dict[int, Measures]:
        """How well each set tells the classes, or else the outcomes."""
        found = dict.fromkeys(sets, Measures())
        label = sql("r.record_id >> 32" if of_outcomes else "r.label")
        for batch, touched in self._batches(sets):
            for position, *counts in self.workspace.fetch(
                self._grouped("measure_sets", batch, touched, label=label)
            ):
                found[batch[position]] = Measures(*counts)
        return found

    def unresolved_by(self, attributes: int) -> Records:
        """Fewer records, which give the same conflicts for any set that holds these attributes."""
        ((batch, touched),) = self._batches([attributes])
        kept = self._grouped("keep_unresolved", batch, touched, words=self.packing.words.columns())
        return replace(self, rows=self.workspace.store(kept))

    def opposed_to(self, number: int, labels: list[int]) -> Records:
        """Records whose reducts are the local reducts of one of them."""
        words = self.packing.words.columns()
        kept = query(
            "rough/records/oppose_record", records=self.rows, words=words, number=number, labels=labels
        )
        return replace(self, rows=self.workspace.store(kept))

    def _batches(self, sets: Sequence[int]) -> Iterator[tuple[Sequence[int], Words]]:
        """A few sets at a time, with the words that they touch."""
        size = min(_GROUPED // (self.workspace.size(self.rows) + 1) + 1, _MOST_SETS)
        for start in range(0, len(sets), size):
            batch = sets[start : start + size]
            touched = self.packing.words.split(reduce(or_, batch))
            yield batch, Words([word for word, bits in enumerate(touched) if bits] or [0])

    def _grouped(self, step: str, sets: Sequence[int], touched: Words, /, **others: object) -> Query:
        masks = [(position, *touched.split(self.packing.fields(each))) for position, each in enumerate(sets)]
        listed = self.workspace.values("sets", [*schema(set_id="INT"), *touched.schema()], masks)
        return query(
            f"rough/records/{step}", records=self.rows, sets=listed, touched=touched.columns(), **others
        )
