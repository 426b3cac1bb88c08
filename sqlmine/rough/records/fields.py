"""A record's ranks side by side in a few integers, so that "agree on these attributes" is one AND."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from sqlglot import exp

from sqlmine.engines.queries import Node, balanced, cast, column, named, sql
from sqlmine.rough.reducts.hitting_sets import members
from sqlmine.sources.tables.decision_table import Attribute

_WORD_BITS = 63


class Packing:
    """Each attribute has a field in one word, where 0 is missing. The field's top bit stands for the attribute.

    In SQL the words are the columns w0, w1, ...; in Python they are one long integer.
    """

    def __init__(self, attributes: Iterable[Attribute]) -> None:
        self.attributes: dict[int, Attribute] = {}
        self._starts: dict[int, int] = {}
        end = 0
        for each in attributes:
            width = max(each.size.bit_length(), 1)
            start = end if end % _WORD_BITS + width <= _WORD_BITS else end - end % _WORD_BITS + _WORD_BITS
            end = start + width
            self.attributes[1 << end - 1], self._starts[1 << end - 1] = each, start
        self.everything = sum(self.attributes)
        self.words = range(max(-(-end // _WORD_BITS), 1))
        self._low_bits = self.fields(self.everything) ^ self.everything

    def fields(self, attributes: int) -> int:
        return sum(2 * member - (1 << self._starts[member]) for member in members(attributes))

    def differing(self, difference: int) -> int:
        """The attributes whose fields are not zero: adding all ones to the low bits carries into the top one."""
        return ((difference & self._low_bits) + self._low_bits | difference) & self.everything

    def names(self, attributes: int) -> list[str]:
        return sorted(self.attributes[member].name for member in members(attributes))

    def rank(self, record: int, member: int) -> int:
        return (record & 2 * member - 1) >> self._starts[member]

    def placed(self, rank: int, member: int) -> int:
        return rank << self._starts[member]

    def split(self, bits: int, words: Iterable[int] | None = None) -> list[int]:
        return [bits >> word * _WORD_BITS & (1 << _WORD_BITS) - 1 for word in words or self.words]

    def joined(self, words: Sequence[int]) -> int:
        return sum(bits << word * _WORD_BITS for word, bits in enumerate(words))

    def each_word(self, template: str, words: Iterable[int] | None = None) -> list[Node]:
        """Our own template for every word, with the word's number in place of `#`."""
        return [sql(template.replace("#", str(word))) for word in words or self.words]

    def packed(self) -> list[Node]:
        """The words, from the coded table's columns."""
        terms: list[list[Node]] = [[cast(0, "BIGINT")] for _ in self.words]
        for member, each in self.attributes.items():
            word, shift = divmod(self._starts[member], _WORD_BITS)
            terms[word].append(
                sql("CAST(COALESCE($a, 0) AS BIGINT) * $b", a=column(each.coded), b=1 << shift)
            )
        return [named(balanced(exp.Add, each), f"w{word}") for word, each in enumerate(terms)]

    def unpacked(self, member: int) -> Node:
        """One attribute's rank, from the words."""
        word, shift = divmod(self._starts[member], _WORD_BITS)
        most = self.rank(-1, member)
        return sql("CAST(($w >> $shift) & $most AS INT)", w=column(f"w{word}"), shift=shift, most=most)
