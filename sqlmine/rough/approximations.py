"""Blocks of rows that cannot be told apart, and each class's lower and upper approximation."""

from __future__ import annotations

from fractions import Fraction

from sqlmine.arguments import Names, Number, exact
from sqlmine.engines.connect import Connection
from sqlmine.engines.queries import at_least, column, inline, named, query, sql
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.output import connection_for
from sqlmine.results.result import Run, recorded
from sqlmine.rough.advice import useless_columns
from sqlmine.rough.result import Approximations
from sqlmine.sources.columns import refuse_collisions
from sqlmine.sources.tables.decision_table import profile, refuse_if_blank, without_identifiers
from sqlmine.sources.tables.examples import Roles, read_examples

_OUR_COLUMNS = ("block_id", "block_size", "block_region", "lower_of", "upper_of", "is_contradictory")


def approximations(
    source: object,
    *,
    target: str,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    precision: Number = 1,
) -> Approximations:
    """Find how far some columns settle the target, and where the rows contradict each other.

    Args:
        columns: The columns that make the blocks. Left out: all but the target, identifiers and `exclude`.
        precision: Above 0.5 and at most 1. A block is in a class's lower approximation if at least this
            share of it has the class, and in the upper one if more than the rest does (Ziarko, 1993).
    """
    run = Run("approximations", recorded(locals()))
    beta = exact("precision", precision, most=1)
    if target is None:
        raise SqlmineError("`target` must name the column whose classes are to be approximated.")
    if beta <= Fraction(1, 2):
        raise SqlmineError(f"`precision` must be above 0.5, not {precision}.")
    with open_workspace(connection_for(source, con), into, ["blocks", "classes", "run"]) as workspace:
        examples = read_examples(workspace, source, Roles.of(target, columns, exclude))
        attributes, run.notes = without_identifiers(examples, profile(examples))
        refuse_if_blank(attributes)
        refuse_collisions([each.column for each in attributes], _OUR_COLUMNS)
        values = [examples.value(each.name) for each in attributes]
        # With no columns there is one block, and every weight is the same.
        keys = values or [column("weight")]
        classes = examples.class_table()
        others = at_least(sql("block_size - count"), sql("block_size"), beta)
        cells = workspace.store(
            query(
                "rough/approximations/count_cells",
                rows=examples.rows,
                columns=keys,
                classes=classes,
                is_in_lower=at_least(sql("count"), sql("block_size"), beta),
                is_in_upper=sql("NOT $others", others=others),
            )
        )
        theirs = [named(value, each.name) for value, each in zip(values, attributes, strict=True)]
        blocks = workspace.stage(
            "blocks",
            query("rough/approximations/blocks", cells=cells, columns=keys, named=theirs, classes=classes),
        )
        totals = workspace.stage("classes", query("rough/approximations/classes", cells=cells))
        (positive,) = workspace.fetch_row(inline("positive", "SELECT SUM(lower_count) FROM $t", t=totals))
        examples.record(run)
        run.notes += useless_columns(attributes, workspace.size(blocks), sum(examples.class_sizes))
        run.summary |= {
            "blocks": workspace.size(blocks),
            "dependency": int(positive) / sum(examples.class_sizes),
        }
        return Approximations.publish(workspace, run)
