"""Seeded, stratified cross-validation of any learner."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from random import Random
from typing import Any

import sqlmine
from sqlmine.arguments import Names, one_of, whole
from sqlmine.classification.model.evaluation import EVALUATION_KEYS, Evaluation
from sqlmine.classification.model.result import Model
from sqlmine.classification.model.scoring import confusion, open_with_target
from sqlmine.engines.connect import Connection
from sqlmine.engines.queries import case, cast, inline, named, sql
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.progress import log
from sqlmine.results.output import Output, connection_for
from sqlmine.results.result import Run, recorded
from sqlmine.sources.tables.decision_table import profile, without_identifiers
from sqlmine.sources.tables.examples import UNIT, Roles, read_examples
from sqlmine.sources.tables.shuffle import shuffled

LEARNERS = ("ripper", "cn2", "one_r", "c45_rules", "rough_rules")
# The cross-validation chooses the columns, and a fold's model is never published.
_NOT_OPTIONS = {"source", "target", "con", "into", "columns", "exclude", "weight", "key", "reduct"}


def cross_validate(
    source: object,
    *,
    target: str,
    con: Connection = None,
    into: str | None = None,
    learner: str = "ripper",
    columns: Names = None,
    exclude: Names = None,
    weight: str | None = None,
    folds: int = 10,
    seed: int = 1,
    options: dict[str, Any] | None = None,
) -> Evaluation:
    """Predict each fold from a model of the others, and add up the confusion matrices.

    Args:
        learner: The name of the function that fits a model.
        folds: How many folds. Each holds its share of every class.
        seed: Chooses the folds.
        options: Further keywords for the learner.
    """
    run = Run("cross_validate", recorded(locals()))
    fit: Callable[..., Model] = getattr(sqlmine, one_of("learner", learner, LEARNERS))
    keywords_of_fit = inspect.signature(fit).parameters.keys()
    if unknown := (options or {}).keys() - (keywords_of_fit - _NOT_OPTIONS):
        raise SqlmineError(f"`{learner}` has no option {min(unknown)!r} to set here.")
    if weight and "weight" not in keywords_of_fit:
        raise SqlmineError(f"`{learner}` counts every row once, so it takes no `weight`.")
    folds, chance = whole("folds", folds, least=2), Random(whole("seed", seed, least=0))
    with open_workspace(connection_for(source, con), into, EVALUATION_KEYS) as workspace:
        examples = read_examples(workspace, source, Roles.of(target, columns, exclude, weight))
        if sum(examples.class_sizes) < folds:
            raise SqlmineError(
                f"There are only {sum(examples.class_sizes)} rows, too few for `folds={folds}`."
            )
        attributes, run.notes = without_identifiers(examples, profile(examples))
        values = [examples.value(each.name) for each in attributes]
        starts = accumulate(examples.class_sizes, initial=0)
        by_label = [sql("label = $label", label=label) for label in range(len(examples.classes))]
        outputs = [
            *(named(value, each.name) for value, each in zip(values, attributes, strict=True)),
            named(
                cast(case(zip(by_label, examples.classes, strict=True)), examples.target.type),
                examples.target.name,
            ),
            *([named(sql("weight / $unit", unit=UNIT), weight)] if weight else []),
        ]
        fold_of_row = sql(
            "(place + $start) % $folds", start=case(zip(by_label, starts, strict=False)), folds=folds
        )
        dealt = workspace.store(shuffled(examples.rows, dict(zip(attributes, values, strict=True)), chance))
        keywords = {
            "target": target,
            "columns": [each.name for each in attributes],
            **({"weight": weight} if weight else {}),
        }

        counts, sizes = Counter[tuple[Any, Any]](), []
        for fold in range(folds):
            log.info("Fold %d of %d", fold + 1, folds)
            template = "SELECT $outputs FROM $dealt WHERE ($fold_of_row = $fold) = $held_out"
            training, testing = (
                workspace.store(
                    inline(
                        "fold",
                        template,
                        outputs=outputs,
                        dealt=dealt,
                        fold_of_row=fold_of_row,
                        fold=fold,
                        held_out=held_out,
                    )
                )
                for held_out in (False, True)
            )
            with fit(Output.of_scratch(workspace.engine, training), **keywords, **options or {}) as model:
                held_out_rows = Output.of_scratch(workspace.engine, testing)
                rows = open_with_target(workspace, held_out_rows, model.rule_list)
                counts += confusion(workspace, model.rule_list, rows)
                sizes.append(model.run.summary["rules"])
            workspace.drop(training, testing)
        examples.record(run)
        run.summary["rules"] = sizes
        return Evaluation.publish_counts(workspace, examples.target, counts, run)
