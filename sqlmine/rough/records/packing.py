"""A record's ranks side by side in a few integers, so that "agree on these attributes" is one AND.

Each attribute has a field in one word, where 0 is missing. The field's top bit stands for the attribute.
With attributes of 2, 5 and 1 values:

    fields             | c | b b b | a a |
    ranks (2, 3, 1)    | 1 | 0 1 1 | 1 0 |
    the set {a, b}     | 0 | 1 0 0 | 1 0 |
"""

from collections.abc import Iterable

from sqlmine.engines.expressions import cast, column, combined
from sqlmine.engines.queries import Sql, sql
from sqlmine.packings.words import WORD_BITS, Words, members
from sqlmine.sources.tables.attributes import Attribute


class Packing:
    def __init__(self, attributes: Iterable[Attribute]) -> None:
        self.attributes: dict[int, Attribute] = {}
        self._starts: dict[int, int] = {}
        end = 0
        for each in attributes:
            width = max(each.size.bit_length(), 1)
            start = end if end % WORD_BITS + width <= WORD_BITS else end - end % WORD_BITS + WORD_BITS
            end = start + width
            self.attributes[1 << end - 1], self._starts[1 << end - 1] = each, start
        self.everything = sum(self.attributes)
        self.words = Words.holding(end)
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

    def packed(self) -> list[Sql]:
        """The words, from the coded table's columns."""
        terms: list[list[Sql]] = [[cast(0, "BIGINT")] for _ in self.words.numbers]
        for member, each in self.attributes.items():
            word, shift = divmod(self._starts[member], WORD_BITS)
            terms[word].append(
                sql("CAST(COALESCE($a, 0) AS BIGINT) * $b", a=column(each.coded), b=1 << shift)
            )
        return [combined("+", each) for each in terms]

    def unpacked(self, member: int) -> Sql:
        """One attribute's rank, from the words."""
        word, shift = divmod(self._starts[member], WORD_BITS)
        most = self.rank(-1, member)
        return sql(
            "CAST(($w >> $shift) & $most AS INT)", w=self.words.columns()[word], shift=shift, most=most
        )
