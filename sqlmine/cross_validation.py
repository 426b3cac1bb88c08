"""Seeded, stratified cross-validation of any learner."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any

from sqlmine.arguments import one_of
from sqlmine.classification.keywords import CrossValidationCall
from sqlmine.classification.model.evaluation import EVALUATION_TABLES, Evaluation, stage_evaluation
from sqlmine.classification.model.scoring import confusion, open_with_target
from sqlmine.engines.expressions import case, cast, named
from sqlmine.engines.queries import Table, inline, sql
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


@takes(CrossValidationCall)
def cross_validate(call: CrossValidationCall) -> Evaluation:
    """Predict each fold from a model of the others, and add up the confusion matrices."""
    (learn, declared), options = LEARNERS[one_of("learner", call.learner, LEARNERS)], call.options or {}
    if unknown := options.keys() - (set(declared.keywords()) - _NOT_OPTIONS):
        raise SqlmineError(f"`{call.learner}` has no option {min(unknown)!r} to set here.")
    if call.weight and not issubclass(declared, WeightedCall):
        raise SqlmineError(f"`{call.learner}` counts every row once, so it takes no `weight`.")
    with start("cross_validate", call, EVALUATION_TABLES) as job:
        workspace = job.workspace
        examples = read_examples(workspace, call.source, Roles.of(call))
        if examples.count < call.folds:
            raise SqlmineError(f"There are only {examples.count} rows, too few for `folds={call.folds}`.")
        attributes, notes = usable_attributes(examples)
        keywords = {"target": call.target, "columns": [each.name for each in attributes], **options}
        keywords |= {"weight": call.weight} if call.weight else {}
        counts, sizes = Counter[tuple[Any, Any]](), []
        for training, testing in _folds(examples, attributes, call.folds, Random(call.seed)):
            with learn(training, con=workspace, **keywords) as model:
                counts += confusion(
                    workspace, model.rule_list, open_with_target(workspace, testing, model.rule_list)
                )
                sizes.append(model.run.summary["rules"])
            workspace.drop(training, testing)
        summary = {
            "class_sizes": examples.class_sizes,
            "rules": sizes,
            **stage_evaluation(workspace, examples.target, counts),
        }
        return job.publish(Evaluation, examples.reading, summary, notes)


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
    for fold in range(folds):
        log.info("Fold %d of %d", fold + 1, folds)
        yield [workspace.store(part(fold=fold, held_out=held_out)) for held_out in (False, True)]
