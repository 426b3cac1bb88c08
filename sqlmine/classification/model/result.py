"""A fitted model: its tables, and what one can do with it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from sqlmine.classification.model.checking import Check, check
from sqlmine.classification.model.conditions import spelt
from sqlmine.classification.model.domains import representatives
from sqlmine.classification.model.evaluation import EVALUATION_TABLES, Evaluation, stage_evaluation
from sqlmine.classification.model.expressions import Expressions, exported
from sqlmine.classification.model.keywords import OUTPUTS, Export
from sqlmine.classification.model.rule_list import RuleList
from sqlmine.classification.model.scoring import (
    confusion,
    open_with_target,
    unfamiliar_classes,
    unfamiliar_labels,
)
from sqlmine.classification.model.tables import read_model
from sqlmine.engines.expressions import cast, columns
from sqlmine.engines.queries import query
from sqlmine.errors import counted
from sqlmine.keywords import Call
from sqlmine.results.handle import TableAsFrame
from sqlmine.results.job import start
from sqlmine.results.output import Output
from sqlmine.results.result import Result
from sqlmine.sources.columns import find, is_missing, refuse_collisions
from sqlmine.sources.tables.new_rows import open_for
from sqlmine.sources.values import typed


class Model(Result):
    """A list of rules. It prints as IF / ELSE IF / ELSE."""

    main = "rules"
    headline = ("rule_id", "rule", "covered", "correct", "accuracy")
    orders: ClassVar = {
        "rules": ["position"],
        "conditions": ["rule_id", "position", "value"],
        "tree": ["node_id"],
        "local_reducts": ["record", "size", "attributes"],
    }
    rules = TableAsFrame()
    conditions = TableAsFrame()

    @cached_property
    def rule_list(self) -> RuleList:
        """Read from the tables even straight after a fit, so that a loaded model cannot differ."""
        return read_model(self)

    def predict(self, source: object, *, into: str | None = None) -> Output:
        """Write the source's rows with `prediction`, `probability` and `rule_id`, to the table `into`."""
        rule_list = self.rule_list
        with start("predict", Call(source, con=self, into=into)) as job:
            rows = open_for(job.workspace, source, rule_list.known_attributes(), "as written")
            refuse_collisions(rows.source.columns, OUTPUTS)
            model = Expressions(rule_list, rows.values)
            scored = query(
                "classification/model/predict",
                columns=columns(each.name for each in rows.source.columns),
                prediction=cast(model.prediction(), rule_list.target.type),
                probability=model.probability(),
                rule_id=model.rule_id(),
                source=model.over(rows.source.relation),
            )
            return job.publish_rows(
                scored, rows.source.skipped, unfamiliar_labels(job.workspace, rule_list, rows)
            )

    def to_sql(self, dialect: str | None = None, *, output: str = Export.output) -> str:
        """One expression over the source's columns that gives `prediction`, `probability` or `rule_id`."""
        return exported(self.rule_list, Export(dialect=dialect or self.engine.dialect, output=output))

    def evaluate(self, source: object, *, into: str | None = None) -> Evaluation:
        """The confusion matrix, and precision, recall and F1 by class, on rows that have the target."""
        rule_list = self.rule_list
        with start("evaluate", Call(source, con=self, into=into), EVALUATION_TABLES) as job:
            workspace = job.workspace
            rows = open_with_target(workspace, source, rule_list)
            has_no_target = is_missing(rows.source.column(rule_list.target.name))
            with workspace.snapshot():
                reading = rows.source.count_rows(workspace, {"no target": has_no_target})
                counts = confusion(workspace, rule_list, rows)
            notes = unfamiliar_classes(rule_list, counts) + unfamiliar_labels(workspace, rule_list, rows)
            summary = stage_evaluation(workspace, rule_list.target, counts)
            model = self.run.parameters.get("into")
            return job.publish(Evaluation, reading, summary, notes, into=into, model=model)

    def check(self, domains: Mapping[str, Sequence[Any]] | None = None) -> Check:
        """Whether the rules are exclusive and exhaustive, and whether their order matters.

        Labels range over those in the training rows, numbers and dates over all values, and NULL counts
        where it occurred. `domains` lists the values of any attribute instead.
        """
        rule_list = self.rule_list
        values = {
            each.name: representatives(each, rule_list.rules, observed)
            for each, observed in zip(rule_list.attributes, self.run.summary["attributes"], strict=True)
        }
        for name, given in (domains or {}).items():
            of = find(rule_list.attributes, name)
            values[of.name] = [typed(value, of) for value in given]
        return check(rule_list, values)

    def tree(self) -> str:
        """The tree that `c45_rules` began with. Each leaf shows its class, its rows and its errors."""
        _, nodes = self.rows("tree", names=("depth", "test", "is_leaf", "prediction", "weight", "errors"))
        return "\n".join(
            "|   " * (depth - 1)
            + (test or "all")
            + (f": {spelt(label)} ({rows:g}, {errors:g} wrong)" if is_leaf else "")
            for depth, test, is_leaf, label, rows, errors in nodes
            if depth or is_leaf
        )

    def title(self) -> str:
        rules = counted(self.run.summary["rules"], "rule")
        target = self.run.summary["target"]["name"]
        return f"{rules} and a default for {target!r}, by {self.run.kind}"

    def text(self) -> str:
        return str(self.rule_list)
