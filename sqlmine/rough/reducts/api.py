"""The public function for reducts: check the arguments, search, publish."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from sqlmine.arguments import Names, Number, exact, one_of, optional_whole, whole
from sqlmine.engines.connect import Connection
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.output import connection_for
from sqlmine.results.result import Run, recorded
from sqlmine.rough.records.keys import local_to
from sqlmine.rough.records.records import Records
from sqlmine.rough.reducts.searches import COMPLETE, greedy
from sqlmine.rough.reducts.sufficiency import Approximate, Budget, Exact
from sqlmine.rough.reducts.tables import stage_attributes, stage_classes, stage_trace
from sqlmine.rough.result import Reducts
from sqlmine.sources.tables.decision_table import (
    DecisionTable,
    key_among,
    profile,
    refuse_if_blank,
    without_identifiers,
)
from sqlmine.sources.tables.examples import Roles, read_examples

MAX_REDUCTS = 10_000
PRESERVED = ("positive-region", "generalised-decision", "accuracy")


def reducts(
    source: object,
    *,
    target: str | None = None,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    method: str = "lazy",
    preserve: str | None = None,
    tolerance: Number = 0,
    shortest: bool = False,
    max_size: int | None = None,
    stop_after: int | None = None,
    key: str | None = None,
    record: object = None,
    trace: bool = False,
    max_reducts: int = MAX_REDUCTS,
) -> Reducts:
    """Find the minimal sets of columns that tell as much about the target as all of them.

    Args:
        target: Left out: find the minimal keys of the distinct rows.
        method: "lazy", "bottom-up" or "top-down" for every reduct; "greedy" for one.
        preserve: "positive-region" (the default), "generalised-decision", or "accuracy" (the default
            with a `tolerance`), which counts the rows in their block's majority.
        tolerance: The share of the positive region, or of the accuracy, that a reduct may lose.
        shortest: Only the reducts of the least size.
        max_size: Only those with at most this many columns.
        stop_after: Only this many.
        key: A column that names the rows, and is not an attribute.
        record: A value of `key`: find the local reducts of that row.
        trace: Also publish each set that was tested, with two records that contradict it.
        max_reducts: The budget: a larger search is refused.
    """
    run = Run("reducts", recorded(locals()))
    one_of("method", method, [*COMPLETE, "greedy"])
    loss = exact("tolerance", tolerance, most=1)
    budget = Budget(whole("max_reducts", max_reducts))
    kept = one_of("preserve", preserve or ("accuracy" if loss else "positive-region"), PRESERVED)
    max_size = optional_whole("max_size", max_size, least=0)
    stop_after = optional_whole("stop_after", stop_after)
    is_exact = not loss and kept != "accuracy"
    if loss and kept == "generalised-decision":
        raise SqlmineError("`tolerance` goes with `preserve='accuracy'` or `preserve='positive-region'`.")
    if record is not None and not (key and is_exact):
        raise SqlmineError("`record` needs `key`, the column to find it by, and takes no `tolerance`.")
    if method == "greedy" and (shortest or max_size is not None):
        raise SqlmineError("`method='greedy'` cannot promise `shortest` or `max_size`.")
    keys = ["reducts", "attributes", "run", *(["classes"] if target else []), *(["trace"] if trace else [])]
    with open_workspace(connection_for(source, con), into, keys) as workspace:
        examples = read_examples(workspace, source, Roles.of(target, columns, exclude, key=key))
        attributes = profile(examples)
        if target:  # with none, keys are what is asked for
            attributes, run.notes = without_identifiers(examples, attributes)
        refuse_if_blank(attributes)
        table, name = DecisionTable(examples, attributes), key_among(examples, attributes)
        # Accuracy depends on the classes within a contradictory block, so all of them must be seen.
        outcome = "identity" if not target else "generalised-decision" if kept == "accuracy" else kept
        records = Records.of(table, outcome, name)
        tested = local_to(table, records, name, record) if name and record is not None else records
        test = (
            Exact(tested, budget)
            if is_exact
            else _approximate(records, budget, kept, loss, has_target=bool(target))
        )

        if method == "greedy":
            found = [greedy(test)]
            core = test.core(found[0])
        else:
            test.assume(core := test.core(test.everything))
            found = _search(
                test, method, core, len(attributes) if max_size is None else max_size, shortest, stop_after
            )
        found.sort(key=lambda each: (each.bit_count(), records.packing.names(each)))
        rows = [
            (number, records.packing.names(each), each.bit_count()) for number, each in enumerate(found, 1)
        ]
        workspace.stage(
            "reducts",
            workspace.values("reducts", schema(reduct_id="INT", attributes="TEXT[]", size="INT"), rows),
        )
        examples.record(run)
        run.summary["dependency"] = stage_attributes(
            table, records, found, core, core if is_exact and tested is records else test.everything
        )
        if target:
            stage_classes(table, records)
        if trace:
            stage_trace(table, records, name, test, found)
        run.notes += records.advice(sum(examples.class_sizes)) if target else []
        run.summary |= {
            "reducts": len(found),
            "core": records.packing.names(core),
            "is_partial": method == "greedy" or shortest or max_size is not None or len(found) == stop_after,
            "sets_tested": len(test.verdicts),
        }
        return Reducts.publish(workspace, run)


def _approximate(
    records: Records, budget: Budget, kept: str, loss: Fraction, *, has_target: bool
) -> Approximate:
    return Approximate(
        records, budget, "majority" if kept == "accuracy" else "positive", loss, of_outcomes=not has_target
    )


def _search(
    test: Exact, method: str, core: int, max_size: int, shortest: bool, stop_after: int | None
) -> list[int]:
    def up_to(size: int) -> Iterator[int]:
        for number, reduct in enumerate(islice(COMPLETE[method](test, core, size), stop_after), 1):
            test.budget.check(number, 1, "reducts")
            yield reduct

    sizes = range(core.bit_count(), max_size + 1) if shortest else [max_size]
    return next(filter(None, (list(up_to(size)) for size in sizes)), [])
