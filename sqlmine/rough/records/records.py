"""The distinct rows of a decision table, and the questions that one GROUP BY answers for many sets of attributes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import NamedTuple

from sqlmine.engines.queries import Query, Table, all_of, cast, column, inline, query, sql
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import Workspace
from sqlmine.rough.advice import useless_columns
from sqlmine.rough.records.fields import Packing
from sqlmine.sources.tables.decision_table import Attribute, DecisionTable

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
            words=packing.each_word("w#"),
            order=packing.each_word("r.w#"),
            same_words=all_of(packing.each_word("m.w# = r.w#")),
            name=column(key.coded) if key else cast(None, "INT"),
            outcome=sql(OUTCOMES[outcome]),
        )
        return cls(table.workspace, packing, table.workspace.store(merged))

    def advice(self, rows: int) -> list[str]:
        template = "SELECT COUNT(*) FROM (SELECT DISTINCT $words FROM $records) AS blocks"
        asked = inline("count_blocks", template, words=self.packing.each_word("w#"), records=self.rows)
        return useless_columns(self.packing.attributes.values(), self.workspace.fetch_row(asked)[0], rows)

    def conflicts(self, sets: Sequence[int]) -> dict[int, list[Conflict]]:
        """Some conflicts for each set that has any."""
        found, packing = defaultdict(list), self.packing
        differences = packing.each_word("XOR(x.w#, y.w#) AS w#")
        for batch, words in self._batches(sets):
            asked = self._grouped("find_conflicts", batch, words, differences=differences, samples=_SAMPLES)
            for position, first, second, *difference in sorted(self.workspace.fetch(asked)):
                found[batch[position]].append(
                    Conflict(first, second, packing.differing(packing.joined(difference)))
                )
        return found

    def measures(self, sets: Sequence[int], *, of_outcomes: bool = False) -> dict[int, Measures]:
        """How well each set tells the classes, or else the outcomes."""
        found, each_word = dict.fromkeys(sets, Measures()), self.packing.each_word
        label = sql("r.record_id >> 32" if of_outcomes else "r.label")
        for batch, words in self._batches(sets):
            keys = {"named_keys": each_word("r.w# & s.w# AS w#", words), "words": each_word("w#", words)}
            for position, *counts in self.workspace.fetch(
                self._grouped("measure_sets", batch, words, label=label, **keys)
            ):
                found[batch[position]] = Measures(*counts)
        return found

    def unresolved_by(self, attributes: int) -> Records:
        """Fewer records, which give the same conflicts for any set that holds these attributes."""
        ((batch, words),) = self._batches([attributes])
        kept = self._grouped("keep_unresolved", batch, words, words=self.packing.each_word("w#"))
        return replace(self, rows=self.workspace.store(kept))

    def opposed_to(self, number: int, labels: list[int]) -> Records:
        """Records whose reducts are the local reducts of one of them."""
        words = self.packing.each_word("w#")
        kept = query(
            "rough/records/oppose_record", records=self.rows, words=words, number=number, labels=labels
        )
        return replace(self, rows=self.workspace.store(kept))

    def _batches(self, sets: Sequence[int]) -> Iterator[tuple[Sequence[int], list[int]]]:
        """A few sets at a time, with the words that they touch."""
        size = min(_GROUPED // (self.workspace.size(self.rows) + 1) + 1, _MOST_SETS)
        for start in range(0, len(sets), size):
            batch = sets[start : start + size]
            touched = self.packing.split(reduce(or_, batch))
            yield batch, [word for word, bits in enumerate(touched) if bits] or [0]

    def _grouped(self, step: str, sets: Sequence[int], touched: list[int], /, **others: object) -> Query:
        packing = self.packing
        columns = schema(set_id="INT", **{f"w{word}": "BIGINT" for word in touched})
        masks = [
            (position, *packing.split(packing.fields(each), touched)) for position, each in enumerate(sets)
        ]
        return query(
            f"rough/records/{step}",
            records=self.rows,
            sets=self.workspace.values("sets", columns, masks),
            keys=packing.each_word("r.w# & s.w#", touched),
            **others,
        )
