"""Seeded, stratified cross-validation of any learner."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, islice
from random import Random
from typing import Any

from sqlmine.arguments import one_of
from sqlmine.classification.counting.searches import Search, run, side_by_side
from sqlmine.classification.fitting import Learner, learn_from
from sqlmine.classification.keywords import CrossValidationCall
from sqlmine.classification.model.evaluation import EVALUATION_TABLES, Evaluation, stage_evaluation
from sqlmine.classification.model.scoring import confusion, open_with_target
from sqlmine.engines.expressions import case, cast, named
from sqlmine.engines.queries import Table, inline, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.keywords import takes
from sqlmine.kinds import LEARNERS
from sqlmine.progress import log
from sqlmine.results.job import start
from sqlmine.sources.tables.attributes import Attribute, usable_attributes
from sqlmine.sources.tables.examples import UNIT, Examples, Roles, read_examples
from sqlmine.sources.tables.keywords import WeightedCall
from sqlmine.sources.tables.shuffle import shuffled

# The cross-validation chooses the columns, and a fold's model is never published.
_NOT_OPTIONS = {*WeightedCall.keywords(), "key", "reduct"}
# Folds share their statements, but each keeps a few copies of its rows.
_FOLDS_AT_ONCE, _ROWS_AT_ONCE = 10, 1_000_000

#: A fold's confusion matrix, and its number of rules.
type _Outcome = tuple[Counter[tuple[Any, Any]], int]


@takes(CrossValidationCall)
def cross_validate(call: CrossValidationCall) -> Evaluation:
    """Predict each fold from a model of the others, and add up the confusion matrices."""
    learning, options = LEARNERS[one_of("learner", call.learner, LEARNERS)], call.options or {}
    if unknown := options.keys() - (set(learning.keywords.keywords()) - _NOT_OPTIONS):
        raise SqlmineError(f"`{call.learner}` has no option {min(unknown)!r} to set here.")
    if call.weight and not issubclass(learning.keywords, WeightedCall):
        raise SqlmineError(f"`{call.learner}` counts every row once, so it takes no `weight`.")
    learner = learning.learner(learning.keywords.of(call.learner, None, target=call.target, **options))
    with start("cross_validate", call, EVALUATION_TABLES) as job:
        workspace = job.workspace
        examples = read_examples(workspace, call.source, Roles.of(call))
        if examples.count < call.folds:
            raise SqlmineError(f"There are only {examples.count} rows, too few for `folds={call.folds}`.")
        attributes, notes = usable_attributes(examples)
        roles = replace(learner.roles, columns=[each.name for each in attributes], weight=call.weight)
        folds = _folds(examples, attributes, call.folds, Random(call.seed))
        at_once = min(_ROWS_AT_ONCE // examples.count + 1, _FOLDS_AT_ONCE)
        outcomes, kept = list[_Outcome](), workspace.scratch()
        for first in range(0, call.folds, at_once):
            log.info("Fold %d of %d", first + 1, call.folds)
            searches = [
                _test(workspace, learner._replace(roles=roles), *fold) for fold in islice(folds, at_once)
            ]
            outcomes += run(workspace, side_by_side(searches))
            workspace.drop(*workspace.scratch() - kept)
        counts, sizes = zip(*outcomes, strict=True)
        evaluation = stage_evaluation(workspace, examples.target, sum(counts, Counter()))
        summary = {"class_sizes": examples.class_sizes, "rules": list(sizes), **evaluation}
        return job.publish(Evaluation, examples.reading, summary, notes)


def _test(workspace: Workspace, learner: Learner, training: Table, testing: Table) -> Search[_Outcome]:
    rule_list = (yield from learn_from(workspace, training, learner)).rule_list()
    held_out = open_with_target(workspace, testing, rule_list)
    return confusion(workspace, rule_list, held_out), len(rule_list.rules) - 1


def _folds(
    examples: Examples, attributes: list[Attribute], folds: int, chance: Random
) -> Iterator[list[Table]]:
    """For each fold, the rows to learn from and the rows to test on, under the user's names."""
    workspace, target, weight = examples.workspace, examples.target, examples.roles.weight
    values = {each: examples.values[each.name] for each in attributes}
    by_label = [sql("label = $label", label=label) for label in range(len(examples.classes))]
    outputs = [
        *(named(value, each.name) for each, value in values.items()),
        named(cast(case(zip(by_label, examples.classes, strict=True)), target.type), target.name),
        *([named(sql("weight / $unit", unit=UNIT), weight)] if weight else []),
    ]
    first_place = case(zip(by_label, accumulate(examples.class_sizes, initial=0), strict=False))
    template = "SELECT $outputs FROM $dealt WHERE ((place + $first_place) % $folds = $fold) = $held_out"
    dealt = workspace.store(shuffled(examples.rows, values, chance))
    part = partial(
        inline, "fold", template, outputs=outputs, dealt=dealt, first_place=first_place, folds=folds
    )
    return (
        [workspace.store(part(fold=fold, held_out=held_out)) for held_out in (False, True)]
        for fold in range(folds)
    )
