"""Examples coded as integers: each value is replaced by its rank among its attribute's values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmine.engines.expressions import array, column, columns
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.value_codes import ValueCodes
from sqlmine.progress import log
from sqlmine.sources.tables.attributes import BATCH, Attribute, batches, look_up
from sqlmine.sources.tables.examples import Examples


@dataclass(frozen=True)
class DecisionTable:
    """`rows` has a column of ranks for each attribute, then `label` and `weight`."""

    workspace: Workspace
    examples: Examples
    #: By index.
    attributes: dict[int, Attribute]
    rows: Table
    coding: ValueCodes

    @classmethod
    def of(cls, examples: Examples, attributes: Sequence[Attribute]) -> DecisionTable:
        log.info("Coding %d attributes", len(attributes))
        rows = _coded(examples.workspace, examples.rows, attributes)
        coding = ValueCodes(1 + max((each.size for each in attributes), default=0))
        return cls(examples.workspace, examples, {each.index: each for each in attributes}, rows, coding)

    @property
    def columns(self) -> list[Sql]:
        return columns(each.coded for each in self.attributes.values())

    def codes(self) -> Sql:
        """The expression for a row's list of codes."""
        return array(self.coding.of({index: column(each.coded) for index, each in self.attributes.items()}))

    def is_ordered(self) -> Sql:
        """Whether the column `attribute` names a number or a date."""
        ordered = [index for index, each in self.attributes.items() if each.is_ordered]
        return sql("attribute IN (-1, $ordered)", ordered=ordered)

    def count_values(self, rows: Relation | None = None) -> Query:
        """See count_values.sql. By default the whole table is part 0."""
        whole = "SELECT 0 AS part, label, weight, $codes AS codes FROM $rows"
        rows = rows or inline("rows", whole, codes=self.codes(), rows=self.rows)
        return query("sources/tables/count_values", rows=rows, stride=self.coding.stride)

    def values(self, wanted: Collection[tuple[int, int]]) -> dict[tuple[int, int], Any]:
        """The user's value for each (attribute, rank)."""
        return look_up(self.workspace, [(self.attributes[index], rank) for index, rank in wanted])


def _coded(workspace: Workspace, rows: Table, attributes: Sequence[Attribute]) -> Table:
    """A wide table is coded in strips, which are joined again by a number for each row."""
    if len(attributes) <= BATCH:
        return workspace.store(_ranks(rows, attributes, ["label", "weight"]))
    numbered = workspace.store(inline("number_rows", "SELECT *, ROW_KEY() AS row_id FROM $rows", rows=rows))
    strips = [workspace.store(_ranks(numbered, batch, ["row_id"])) for batch in batches(attributes)]
    aliases = columns(f"strip_{n}" for n in range(len(strips)))
    ranks = columns(each.coded for each in attributes)
    coded = workspace.store(
        query("sources/tables/join_strips", rows=numbered, strips=strips, aliases=aliases, ranks=ranks)
    )
    workspace.drop(numbered, *strips)
    return coded


def _ranks(rows: Table, attributes: Sequence[Attribute], carried: list[str]) -> Query:
    return query(
        "sources/tables/code_rows",
        rows=rows,
        names=columns(each.coded for each in attributes),
        entries=[each.entries() for each in attributes],
        values=columns(f"v{each.index}" for each in attributes),
        carried=columns(carried),
    )
