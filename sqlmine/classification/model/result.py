"""A fitted model: its tables, and what one can do with it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from sqlmine.classification.model.checking import Check, check
from sqlmine.classification.model.conditions import Condition, Tests, spelt
from sqlmine.classification.model.domains import Observed, representatives
from sqlmine.classification.model.evaluation import EVALUATION_KEYS, Evaluation
from sqlmine.classification.model.expressions import OUTPUTS, Expressions, exported
from sqlmine.classification.model.rule_list import Rule, RuleList
from sqlmine.classification.model.scoring import open_for, recorded_confusion, unfamiliar_labels
from sqlmine.engines.publishing import WHOLE
from sqlmine.engines.queries import cast, columns, query
from sqlmine.engines.types import Column, schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.results.output import Output
from sqlmine.results.result import Result, Run
from sqlmine.sources.columns import find, refuse_collisions
from sqlmine.sources.tables.examples import UNIT
from sqlmine.sources.values import from_text, normalised, to_text, typed

if TYPE_CHECKING:
    import pandas as pd

MODEL_KEYS = ("rules", "conditions", "run")


class Model(Result):
    """A list of rules. It prints as IF / ELSE IF / ELSE."""

    main = "rules"
    headline = ("rule_id", "rule", "covered", "correct", "accuracy")
    orders: ClassVar = {
        "rules": "position",
        "conditions": "rule_id, position",
        "tree": "node_id",
        "local_reducts": "record, size, attributes",
    }

    @classmethod
    def publish_rules(
        cls, workspace: Workspace, rule_list: RuleList, observed: Mapping[str, Observed], run: Run
    ) -> Model:
        class_sizes = run.summary.get("class_sizes", [0] * len(rule_list.classes))
        rules = [
            (
                number,
                rule_list.sentence(rule),
                number,
                rule_list.classes[rule.label],
                rule.covered,
                rule.correct,
                rule.correct / rule.covered if rule.covered else None,
                rule.correct / class_sizes[rule.label] if class_sizes[rule.label] else None,
                rule.covered == rule.correct > 0,
                len(rule.conditions),
                list(rule.votes),
                list(rule.class_counts),
            )
            for number, rule in enumerate(rule_list.rules, 1)
        ]
        rule_columns = [
            *schema(rule_id="INT", rule="TEXT", position="INT"),
            Column("prediction", rule_list.target.type),
            *schema(covered="BIGINT", correct="BIGINT", accuracy="DOUBLE", coverage="DOUBLE"),
            *schema(is_certain="BOOLEAN", size="INT", votes="BIGINT[]", class_counts="BIGINT[]"),
        ]
        conditions = [
            (number, position, each.attribute, each.operator, to_text(each.value))
            for number, rule in enumerate(rule_list.rules, 1)
            for position, each in enumerate(rule.conditions, 1)
        ]
        condition_columns = schema(
            rule_id="INT", position="INT", attribute="TEXT", operator="TEXT", value="TEXT"
        )
        workspace.stage("rules", workspace.values("rules", rule_columns, rules))
        workspace.stage("conditions", workspace.values("conditions", condition_columns, conditions))
        run.summary |= {
            "rules": len(rules) - 1,
            "is_vote": rule_list.is_vote,
            "target": rule_list.target.to_json(),
            "classes": [to_text(value) for value in rule_list.classes],
            "attributes": [{**each.to_json(), **observed[each.name]} for each in rule_list.attributes],
            "labels": rule_list.all_labels,
        }
        return cls.publish(workspace, run)

    @cached_property
    def rule_list(self) -> RuleList:
        """Read from the tables even straight after a fit, so that a loaded model cannot differ."""
        summary = self.run.summary
        target = Column.from_json(summary["target"])
        attributes = {each["name"]: Column.from_json(each) for each in summary["attributes"]}
        classes = [from_text(text, target) for text in summary["classes"]]
        conditions = defaultdict(list)
        for rule_id, name, operator, text in self.rows(
            "conditions", names=("rule_id", "attribute", "operator", "value")
        )[1]:
            conditions[rule_id].append(Condition(name, operator, from_text(text, attributes[name])))
        header, rows = self.rows("rules")
        rules = [
            Rule(
                tuple(conditions[row["rule_id"]]),
                classes.index(normalised(row["prediction"], target)),
                row["covered"],
                row["correct"],
                tuple(row["votes"]),
                tuple(row.get("class_counts") or self._without_class_weights(row["votes"], row["covered"])),
            )
            for row in (dict(zip(header, cells, strict=True)) for cells in rows)
        ]
        labels = summary.get("labels", {})
        return RuleList(target, classes, list(attributes.values()), rules, summary["is_vote"], labels)

    def _without_class_weights(self, votes: list[int], covered: int) -> list[int]:
        """For a stored model that has no `class_counts`. Rows are whole, unless they have weights of their own."""
        asked, summary = self.run.parameters.get("class_weights"), self.run.summary
        if not asked:
            return votes
        if asked == "balanced":
            factors = [Fraction(1, size) for size in summary["class_sizes"]]
        else:
            factors = [Fraction(str(asked.get(name, 1))) for name in summary["classes"]]
        counts = [vote / factor if factor else 0 for vote, factor in zip(votes, factors, strict=True)]
        rows = (covered or sum(summary["class_sizes"])) * (UNIT if "weight" in self.run.parameters else 1)
        return [round(count * rows / (sum(counts) or 1)) for count in counts]

    @property
    def rules(self) -> pd.DataFrame:
        return self.table("rules")

    @property
    def conditions(self) -> pd.DataFrame:
        return self.table("conditions")

    def predict(self, source: object, *, into: str | None = None) -> Output:
        """Write the source's rows with `prediction`, `probability` and `rule_id`, to the table `into`."""
        rule_list = self.rule_list
        with self.workspace(into, [WHOLE]) as workspace:
            rows = open_for(workspace, source, rule_list.known_attributes(), "as written")
            opened = rows.source
            refuse_collisions(opened.columns, OUTPUTS)
            model = Expressions(rule_list, Tests(rows.value_of, self.engine))
            scored = query(
                "classification/model/predict",
                columns=columns(each.name for each in opened.columns),
                prediction=cast(model.prediction(), rule_list.target.type),
                probability=model.probability(),
                rule_id=model.rule_id(),
                source=model.over(opened.relation),
            )
            return Output.publish(
                workspace, scored, opened.skipped, unfamiliar_labels(workspace, rule_list, rows)
            )

    def to_sql(self, dialect: str | None = None, *, output: str = "prediction") -> str:
        """One expression over the source's columns that gives `prediction`, `probability` or `rule_id`."""
        return exported(self.rule_list, dialect or self.engine.dialect, output)

    def evaluate(self, source: object, *, into: str | None = None) -> Evaluation:
        """The confusion matrix, and precision, recall and F1 by class, on rows that have the target."""
        with self.workspace(into, EVALUATION_KEYS) as workspace:
            run = Run("evaluate", {"into": into, "model": self.run.parameters.get("into")})
            counts = recorded_confusion(workspace, self.rule_list, source, run)
            return Evaluation.publish_counts(workspace, self.rule_list.target, counts, run)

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
