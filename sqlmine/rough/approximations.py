"""Blocks of rows that cannot be told apart, and each class's lower and upper approximation."""

from fractions import Fraction

from sqlmine.arguments import exact
from sqlmine.engines.expressions import column, named
from sqlmine.engines.queries import inline, query, sql
from sqlmine.engines.ratios import at_least
from sqlmine.errors import SqlmineError
from sqlmine.keywords import takes
from sqlmine.results.job import start
from sqlmine.rough.advice import useless_columns
from sqlmine.rough.keywords import ApproximationsCall
from sqlmine.rough.result import Approximations
from sqlmine.sources.columns import refuse_collisions
from sqlmine.sources.tables.attributes import Attribute, usable_attributes
from sqlmine.sources.tables.examples import Examples, Roles, read_examples

_OUR_COLUMNS = ("block_id", "block_size", "block_region", "lower_of", "upper_of", "is_contradictory")


@takes(ApproximationsCall)
def approximations(call: ApproximationsCall) -> Approximations:
    """Find how far some columns settle the target, and where the rows contradict each other.

    A block is in a class's upper approximation if more than 1 - `precision` of it has the class (Ziarko, 1993).
    """
    precision = exact("precision", call.precision, most=1)
    if call.target is None:
        raise SqlmineError("`target` must name the column whose classes are to be approximated.")
    if precision <= Fraction(1, 2):
        raise SqlmineError(f"`precision` must be above 0.5, not {call.precision}.")
    with start("approximations", call, ["blocks", "classes"]) as job:
        examples = read_examples(job.workspace, call.source, Roles.of(call))
        attributes, notes = usable_attributes(examples)
        refuse_collisions([each.column for each in attributes], _OUR_COLUMNS)
        blocks, positive = _stage_blocks(examples, attributes, precision)
        summary = {
            "class_sizes": examples.class_sizes,
            "blocks": blocks,
            "dependency": positive / examples.count,
        }
        notes += useless_columns(attributes, blocks, examples.count)
        return job.publish(Approximations, examples.reading, summary, notes)


def _stage_blocks(examples: Examples, attributes: list[Attribute], precision: Fraction) -> tuple[int, int]:
    """Returns the number of blocks, and of the rows in the positive region."""
    workspace, classes = examples.workspace, examples.class_table()
    # With no columns there is one block, and every weight is the same.
    keys = [examples.values[each.name] for each in attributes] or [column("weight")]
    others = at_least(sql("block_size - count"), sql("block_size"), precision)
    counted = query(
        "rough/approximations/count_cells",
        rows=examples.rows,
        columns=keys,
        classes=classes,
        is_in_lower=at_least(sql("count"), sql("block_size"), precision),
        is_in_upper=sql("NOT $others", others=others),
    )
    cells = workspace.store(counted)
    theirs = [named(examples.values[each.name], each.name) for each in attributes]
    listed = query("rough/approximations/blocks", cells=cells, columns=keys, named=theirs, classes=classes)
    blocks = workspace.stage("blocks", listed)
    totals = workspace.stage("classes", query("rough/approximations/classes", cells=cells))
    (positive,) = workspace.fetch_row(inline("positive", "SELECT SUM(lower_count) FROM $t", t=totals))
    return workspace.size(blocks), int(positive)
