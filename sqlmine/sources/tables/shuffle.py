"""Seeded splits: the same on every engine, in any order of rows or columns."""

from collections.abc import Iterable, Mapping
from random import Random

from sqlmine.engines.queries import Query, Sql, Table, query, sql
from sqlmine.sources.chance import mixed
from sqlmine.sources.tables.attributes import Attribute


def in_order_of_name(attributes: Iterable[Attribute]) -> list[Attribute]:
    return sorted(attributes, key=lambda each: (each.name.casefold(), each.name))


def shuffled(rows: Table, columns: Mapping[Attribute, Sql], chance: Random) -> Query:
    """The rows, with their `place` in a seeded order of each class."""
    return query(
        "sources/tables/shuffle_rows",
        rows=rows,
        columns=list(columns.values()),
        keys=[columns[each] for each in in_order_of_name(columns)],
        mixed=mixed(sql("CAST(number AS BIGINT)"), chance),
    )
