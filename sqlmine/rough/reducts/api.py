"""The public function for reducts: check the arguments, search, publish."""

from sqlmine.arguments import exact
from sqlmine.errors import SqlmineError
from sqlmine.keywords import takes
from sqlmine.results.job import start
from sqlmine.rough.keywords import ReductsCall, ReductsOptions
from sqlmine.rough.records.keys import local_to
from sqlmine.rough.records.records import Records
from sqlmine.rough.reducts.searches import find_reducts
from sqlmine.rough.reducts.sufficiency import Budget, Goal
from sqlmine.rough.reducts.tables import stage_attributes, stage_classes, stage_reducts, stage_trace
from sqlmine.rough.result import Reducts
from sqlmine.sources.tables.attributes import key_among, profile, refuse_if_blank, without_identifiers
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import Roles, read_examples


@takes(ReductsCall)
def reducts(call: ReductsCall) -> Reducts:
    """Find the minimal sets of columns that tell as much about the target as all of them."""
    goal = _goal(call)
    tables = ["reducts", "attributes", *["classes"] * goal.has_target, *["trace"] * bool(call.trace)]
    with start("reducts", call, tables) as job:
        examples = read_examples(job.workspace, call.source, Roles.of(call, key=call.key))
        attributes, notes = profile(examples), list[str]()
        if goal.has_target:  # with none, keys are what is asked for
            attributes, notes = without_identifiers(examples, attributes)
        refuse_if_blank(attributes)
        table, key = DecisionTable.of(examples, attributes), key_among(examples, attributes)
        records = Records.of(table, goal.outcome, key)
        tested = local_to(table, records, key, call.record) if key and call.record is not None else records
        test = goal.test(tested, Budget(call.max_reducts))
        found, core = find_reducts(test, call.narrowed(ReductsOptions))

        stage_reducts(records, found)
        significant = core if goal.is_exact and tested is records else test.everything
        summary = {
            "class_sizes": examples.class_sizes,
            "dependency": stage_attributes(table, records, found, core, significant),
            "reducts": len(found),
            "core": records.packing.names(core),
            "is_partial": call.method == "greedy"
            or call.shortest
            or call.max_size is not None
            or len(found) == call.stop_after,
            "sets_tested": len(test.verdicts),
        }
        if goal.has_target:
            stage_classes(table, records)
            notes += records.advice(examples.count)
        if call.trace:
            stage_trace(table, records, key, test, found)
        return job.publish(Reducts, examples.reading, summary, notes)


def _goal(call: ReductsCall) -> Goal:
    loss = exact("tolerance", call.tolerance, most=1)
    goal = Goal(call.preserve or ("accuracy" if loss else "positive-region"), loss, bool(call.target))
    if loss and goal.preserve == "generalised-decision":
        raise SqlmineError("`tolerance` goes with `preserve='accuracy'` or `preserve='positive-region'`.")
    if call.record is not None and not (call.key and goal.is_exact):
        raise SqlmineError("`record` needs `key`, the column to find it by, and takes no `tolerance`.")
    if call.method == "greedy" and (call.shortest or call.max_size is not None):
        raise SqlmineError("`method='greedy'` cannot promise `shortest` or `max_size`.")
    return goal
