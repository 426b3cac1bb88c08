"""Column types, reduced to the few kinds that mining tells apart."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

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


_KINDS = {
    Kind.TEXT: {*exp.DataType.TEXT_TYPES, _Type.ENUM, _Type.BPCHAR},
    Kind.BOOLEAN: {_Type.BOOLEAN},
    Kind.INTEGER: exp.DataType.INTEGER_TYPES - {_Type.BIT},
    Kind.DECIMAL: {_Type.DECIMAL},
    Kind.FLOAT: exp.DataType.FLOAT_TYPES,
    Kind.DATE: {_Type.DATE},
    Kind.TIMESTAMP: {known for known in exp.DataType.TEMPORAL_TYPES if "TIMESTAMP" in known.name},
    Kind.LIST: {_Type.ARRAY},
}
_PORTABLE = {_Type[name] for name in ("BOOLEAN", "INT", "DECIMAL", "FLOAT", "DOUBLE", "DATE", "TIMESTAMPTZ")}


@dataclass(frozen=True)
class Column:
    name: str
    type: exp.DataType

    @classmethod
    def parse(cls, name: str, type_name: str, dialect: str = "duckdb") -> Column:
        return cls(name, exp.DataType.build(type_name, dialect=dialect, udt=True))

    @classmethod
    def from_json(cls, stored: Mapping[str, str]) -> Column:
        return cls.parse(stored["name"], stored["type"])

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "type": self.type.sql("duckdb")}

    @property
    def kind(self) -> Kind:
        return next((kind for kind, types in _KINDS.items() if self.type.this in types), Kind.OTHER)

    @property
    def element(self) -> Column:
        """What a list column holds."""
        return Column(self.name, self.type.expressions[0])

    def portable(self) -> Column:
        """This column in the nearest type that every engine has."""
        if self.kind is Kind.LIST:
            return Column(
                self.name,
                exp.DataType(this=_Type.ARRAY, expressions=[self.element.portable().type], nested=True),
            )
        if self.type.this in _PORTABLE:
            return self
        return Column.parse(
            self.name, {Kind.INTEGER: "BIGINT", Kind.TIMESTAMP: "TIMESTAMP"}.get(self.kind, "TEXT")
        )


def schema(**types: str) -> list[Column]:
    """Columns of our own, with their types as DuckDB spells them."""
    return [Column.parse(name, type_name) for name, type_name in types.items()]
