"""Sets of items as bit masks of any width: the columns w0, w1, ... hold 63 bits each."""

from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.queries import Node, balanced, cast, column, columns, named, sql


@dataclass(frozen=True)
class Mask:
    """The names of a mask's words, and the SQL that works on all of them."""

    names: tuple[str, ...]

    @classmethod
    def of_words(cls, count: int) -> "Mask":
        return cls(tuple(f"w{word}" for word in range(count)))

    @property
    def tail(self) -> "Mask":
        return Mask(self.names[1:])

    def columns(self, table: str | None = None) -> list[Node]:
        return columns(self.names, table)

    def zero(self) -> list[Node]:
        return [named(cast(0, "BIGINT"), name) for name in self.names]

    def with_one_bit(self) -> list[Node]:
        """From the columns `word` and `bit`."""
        bits = (
            sql("CASE WHEN word = $word THEN bit ELSE 0 END", word=word) for word in range(len(self.names))
        )
        return list(map(named, bits, self.names))

    def union(self, table: str) -> list[Node]:
        return [named(sql("BIT_OR($word)", word=column(name, table)), name) for name in self.names]

    def intersection(self, first: str, second: str) -> list[Node]:
        return list(map(named, self._common(first, second), self.names))

    def overlaps(self, first: str, second: str, prefix: str = "") -> Node:
        """Whether two masks share a bit. The second one's words may have been `renamed`."""
        return sql("$common <> 0", common=balanced(exp.BitwiseOr, self._common(first, second, prefix)))

    def renamed(self, table: str, prefix: str) -> list[Node]:
        return [named(column(name, table), prefix + name) for name in self.names]

    def _common(self, first: str, second: str, prefix: str = "") -> list[Node]:
        return [sql("$a & $b", a=column(name, first), b=column(prefix + name, second)) for name in self.names]
