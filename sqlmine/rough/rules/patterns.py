"""Conjunctions of `attribute = value` over packed records, and concepts for them to describe."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlmine.classification.model.conditions import IS_NULL, Condition, Conjunction
from sqlmine.engines.expressions import all_of, array
from sqlmine.engines.queries import Query, Relation, Sql, query, sql
from sqlmine.engines.types import Column, schema
from sqlmine.packings.value_codes import ValueCodes
from sqlmine.packings.words import joined, members
from sqlmine.rough.records.records import Records

# A query compares about this many pairs of a rule and a record, and returns at most this many samples.
_PAIRS, _SAMPLES = 50_000_000, 1_000


class Pattern(NamedTuple):
    """Some attributes, and a packed record that has their values."""

    attributes: int
    record: int


class Patterns:
    def __init__(self, records: Records) -> None:
        self.records, self.packing, self.workspace = records, records.packing, records.workspace
        self._members = list(self.packing.attributes)
        self.coding = ValueCodes(1 + max(each.size for each in self.packing.attributes.values()))

    def codes(self) -> Sql:
        """The expression for a record's list of codes. Each is one condition."""
        return array(self.coding.of(dict(enumerate(map(self.packing.unpacked, self._members)))))

    def of_codes(self, codes: Iterable[int]) -> Pattern:
        pairs = [(self._members[position], rank) for position, rank in map(self.coding.split, codes)]
        return Pattern(
            sum(member for member, _ in pairs),
            sum(self.packing.placed(rank, member) for member, rank in pairs),
        )

    def conditions(self, pattern: Pattern) -> Conjunction:
        ranks = {
            self.packing.attributes[member].coded: self.packing.rank(pattern.record, member)
            for member in members(pattern.attributes)
        }
        return tuple(
            Condition(name, "=", rank) if rank else Condition(name, IS_NULL) for name, rank in ranks.items()
        )

    def table(
        self,
        patterns: Sequence[Pattern],
        more: Sequence[Column] = (),
        cells: Sequence[tuple[object, ...]] = (),
    ) -> Query:
        """Each with its position as `rule_id`, the masks m0, m1, ..., the words w0, w1, ..., and any more cells."""
        words, fields = self.packing.words, self.packing.fields
        rows = [
            (
                position,
                *words.split(fields(attributes)),
                *words.split(record),
                *(cells[position] if more else ()),
            )
            for position, (attributes, record) in enumerate(patterns)
        ]
        return self.workspace.values(
            "patterns", [*schema(rule_id="INT"), *words.schema("m"), *words.schema(), *more], rows
        )

    def covers(self) -> Sql:
        """Whether a row `u` of that table matches a record `r`."""
        pairs = zip(self.packing.words.columns(), self.packing.words.columns("m"), strict=True)
        return all_of(
            sql("(r.$word & u.$mask) = (u.$word & u.$mask)", word=word, mask=mask) for word, mask in pairs
        )

    def shortened(self, rules: Sequence[tuple[int, Sequence[int]]], outsiders: Relation) -> list[Pattern]:
        """Each rule is a record and attributes in order. Cut it to the shortest start that covers no outsider,
        and then drop each attribute that is not needed.

        That is decided on the outsiders met so far, and then put to all of them, until it holds.
        """
        differences: list[set[int]] = [set() for _ in rules]
        shortest = [Pattern(0, record) for record, _ in rules]
        size = _PAIRS // self.workspace.size(self.records.rows) + 1
        doubtful = list(range(len(rules)))
        while batch := doubtful[:size]:
            asked = query(
                "rough/rules/find_outsiders",
                rules=self.table([shortest[position] for position in batch]),
                outsiders=outsiders,
                covers=self.covers(),
                samples=_SAMPLES // len(batch) + 7,
                words=self.packing.words.columns(),
            )
            failed = set()
            for place, *words in self.workspace.fetch(asked):
                failed.add(batch[place])
                differences[batch[place]].add(self.packing.differing(joined(words)))
            for position in failed:
                record, order = rules[position]
                shortest[position] = Pattern(_needed(order, differences[position]), record)
            doubtful[:size] = sorted(failed)
        return [Pattern(kept, record & self.packing.fields(kept)) for kept, record in shortest]


def _needed(order: Sequence[int], differences: set[int]) -> int:
    kept, unmet = 0, list(differences)
    for member in order:
        kept |= member if unmet else 0
        unmet = [each for each in unmet if not each & member]
    for member in order:
        if kept & member and all(each & (kept ^ member) for each in differences):
            kept ^= member
    return kept


def in_approximation(kind: str, label: object) -> Sql:
    """Whether a record `r` is in a class's lower approximation, for certain rules, or else in its upper one."""
    template = "ARRAY_CONTAINS(r.labels, $label)" + (
        " AND ARRAY_LENGTH(r.labels) = 1" if kind == "certain" else ""
    )
    return sql(template, label=label)
