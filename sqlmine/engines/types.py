"""Column types, reduced to the few kinds that mining tells apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from sqlglot import exp

_Type = exp.DataType.Type


class Kind(StrEnum):
    TEXT = "text"
    BOOLEAN = "boolean"
    INTEGER = "integer"
    DECIMAL = "decimal"
    FLOAT = "float"
    DATE = "date"
    TIMESTAMP = "timestamp"
    LIST = "list"
    OTHER = "other"

    @property
    def is_number(self) -> bool:
        return self in (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT)

    @property
    def is_moment(self) -> bool:
        return self in (Kind.DATE, Kind.TIMESTAMP)


_KINDS = {
    Kind.TEXT: {*exp.DataType.TEXT_TYPES, _Type.ENUM, _Type.BPCHAR},
    Kind.BOOLEAN: {_Type.BOOLEAN},
    Kind.INTEGER: exp.DataType.INTEGER_TYPES - {_Type.BIT, _Type.BIGNUM},
    Kind.DECIMAL: {_Type.DECIMAL},
    Kind.FLOAT: exp.DataType.FLOAT_TYPES,
    Kind.DATE: {_Type.DATE},
    Kind.TIMESTAMP: {known for known in exp.DataType.TEMPORAL_TYPES if "TIMESTAMP" in known.name},
    Kind.LIST: {_Type.ARRAY},
}
_PORTABLE = {_Type[name] for name in ("BOOLEAN", "INT", "DECIMAL", "FLOAT", "DOUBLE", "DATE")}
_ZONED_NANOSECONDS = "TIMESTAMPTZ_NS"  # DuckDB 2 has it, and sqlglot does not


@dataclass(frozen=True)
class Column:
    name: str
    type: exp.DataType

    @classmethod
    def parse(cls, name: str, type_name: str, dialect: str = "duckdb") -> Column:
        # sqlglot would take a list of a type that it does not know for another such.
        if type_name.endswith("[]"):
            return cls.parse(name, type_name[:-2], dialect).listed()
        return cls(name, exp.DataType.build(type_name, dialect=dialect, udt=True))

    @classmethod
    def from_json(cls, stored: Mapping[str, str]) -> Column:
        return cls(stored["name"], type_named(stored["type"]))

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "type": self.type.sql("duckdb")}

    @property
    def kind(self) -> Kind:
        if self.type.args.get("kind") == _ZONED_NANOSECONDS:
            return Kind.TIMESTAMP
        return next((kind for kind, types in _KINDS.items() if self.type.this in types), Kind.OTHER)

    @property
    def is_zoned(self) -> bool:
        zoned = (_Type.TIMESTAMPTZ, _Type.TIMESTAMPLTZ)
        return self.type.this in zoned or self.type.args.get("kind") == _ZONED_NANOSECONDS

    @property
    def has_nanoseconds(self) -> bool:
        return self.type.this is _Type.TIMESTAMP_NS or self.type.args.get("kind") == _ZONED_NANOSECONDS

    @property
    def is_duration(self) -> bool:
        """Spark's intervals of months have no length."""
        spelt = self.type.sql() if isinstance(self.type.this, exp.Interval) else ""
        return self.type.this is _Type.INTERVAL or bool(
            spelt and "YEAR" not in spelt and "MONTH" not in spelt
        )

    @property
    def is_untyped(self) -> bool:
        """It has no values, and nothing else told its type."""
        return str(self.type.args.get("kind")) in ('"NULL"', "void")

    @property
    def is_single(self) -> bool:
        """A float of single precision."""
        return self.type.this is _Type.FLOAT

    @property
    def is_unbounded(self) -> bool:
        """A decimal of any precision."""
        return self.kind is Kind.DECIMAL and not self.type.expressions

    @property
    def places(self) -> int:
        """After the point, in a bounded decimal."""
        return int(self.type.expressions[1].name) if self.type.expressions[1:] else 0

    @property
    def exceeds_bigint(self) -> bool:
        return self.type.this in (_Type.UBIGINT, _Type.INT128, _Type.UINT128)

    @property
    def element(self) -> Column:
        """What a list column holds. Any other column is its own element."""
        return Column(self.name, self.type.expressions[0]) if self.kind is Kind.LIST else self

    def listed(self) -> Column:
        """A column of lists of these."""
        return Column(self.name, exp.DataType(this=_Type.ARRAY, expressions=[self.type.copy()], nested=True))

    def portable(self) -> Column:
        """This column in the nearest type that every engine has."""
        if self.kind is Kind.LIST:
            return self.element.portable().listed()
        if self.type.this in _PORTABLE:
            return self
        nearest = {Kind.INTEGER: "BIGINT", Kind.TIMESTAMP: "TIMESTAMPTZ" if self.is_zoned else "TIMESTAMP"}
        return Column.parse(self.name, nearest.get(self.kind, "TEXT"))


def schema(**types: str) -> list[Column]:
    """Columns of our own, with their types as DuckDB spells them."""
    return [Column(name, type_named(type_name)) for name, type_name in types.items()]


@cache
def type_named(name: str) -> exp.DataType:
    """As DuckDB spells it. Only PostgreSQL has a DECIMAL of any precision, which DuckDB would read as (18, 3)."""
    return Column.parse("", name, "postgres" if name == "DECIMAL" else "duckdb").type
