"""The results of `frequent_itemsets`, `association_rules` and `sweep`, and rules that were counted again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from sqlglot import exp

from sqlmine.arguments import one_of, whole
from sqlmine.association.measures import MEASURES
from sqlmine.association.new_baskets.familiarity import absent_groups, unfamiliar_items
from sqlmine.association.new_baskets.reading import read_again, recommendations, recounted
from sqlmine.engines.base import Row
from sqlmine.engines.publishing import WHOLE
from sqlmine.engines.queries import Node, column, sql
from sqlmine.errors import counted
from sqlmine.results.output import Output
from sqlmine.results.result import Result, Run, recorded

if TYPE_CHECKING:
    import pandas as pd


class FrequentItemsets(Result):
    main = "itemsets"
    headline: ClassVar[tuple[str, ...]] = ("items", "size", "count", "support")
    orders: ClassVar = {
        "itemsets": "count DESC, size, items",
        "levels": "size",
        "trace": "size, items",
        "sweep": "setting_id",
        "rules": "lift DESC, count DESC, confidence DESC, lhs, rhs",
    }

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        """With the sums and the measure of interest."""
        header, given = [each.name for each in self.describe(self.main)], self.run.parameters
        interest = given["interest"] if "min_interest" in given else ""
        wanted = {
            *self.by,
            *self.headline,
            "p_adjusted",
            given.get("rank_by"),
            interest if self.headline else "",
        }
        shown = [name for name in header if not self.headline or name in wanted or "_of_" in name]
        return self.rows(self.main, limit, tuple(shown))

    def order(self, key: str) -> list[Node]:
        ranked = (
            [exp.Ordered(this=column(self.run.parameters["rank_by"]), desc=True, nulls_first=False)]
            if "top" in self.run.parameters
            else []
        )
        return [*(ranked if key == self.main else []), *super().order(key)]

    @property
    def itemsets(self) -> pd.DataFrame:
        return self.table("itemsets")

    @property
    def levels(self) -> pd.DataFrame:
        return self.table("levels")

    @property
    def trace(self) -> pd.DataFrame:
        return self.table("trace")

    def title(self) -> str:
        summary = self.run.summary
        return (
            f"{counted(summary['itemsets'], 'frequent itemset')} in {counted(summary['baskets'], 'basket')}"
        )


class AssociationRules(FrequentItemsets):
    main = "rules"
    headline: ClassVar[tuple[str, ...]] = ("rule", "count", "support", "confidence", "lift")

    @property
    def rules(self) -> pd.DataFrame:
        return self.table("rules")

    def recommend(
        self,
        source: object,
        *,
        into: str | None = None,
        top: int = 5,
        rank_by: str = "confidence",
        **layout: Any,
    ) -> Output:
        """Write the `top` items for each basket that it does not hold yet, each with its best rule.

        `layout` takes `basket`, `item`, `columns`, `exclude` and `shape`. Left out, they are as when mining.
        """
        top, rank_by = whole("top", top), one_of("rank_by", rank_by, MEASURES)
        with self.workspace(into, [WHOLE]) as workspace:
            baskets, rules, notes = read_again(workspace, self, source, layout)
            notes += unfamiliar_items(workspace, baskets, rules, sql("lhs"))
            rows = recommendations(workspace, baskets, rules, list(self.by), top, rank_by)
            return Output.publish(workspace, rows, baskets.rows_skipped, notes)

    def evaluate(self, source: object, *, into: str | None = None, **layout: Any) -> RecountedRules:
        """Count the rules in other baskets, beside their old measures. `layout` is as for `recommend`."""
        run = Run(
            "evaluate_rules", recorded({"into": into, "model": self.run.parameters.get("into"), **layout})
        )
        with self.workspace(into, ["rules", "run"]) as workspace:
            baskets, rules, notes = read_again(workspace, self, source, layout)
            baskets.refuse_if_empty(workspace)
            notes += unfamiliar_items(workspace, baskets, rules, sql("LIST_CONCAT(lhs, rhs)"))
            run.notes = notes or absent_groups(workspace, rules)
            staged = workspace.stage("rules", recounted(workspace, baskets, rules, list(self.by)))
            baskets.record(run)
            run.parameters["by"], run.summary["rules"] = self.by, workspace.size(staged)
            return RecountedRules.publish(workspace, run)

    def title(self) -> str:
        rules, baskets = (counted(self.run.summary[f"{noun}s"], noun) for noun in ("rule", "basket"))
        return (
            f"The top {rules} in {baskets}"
            if "top" in self.run.parameters
            else f"{rules} from {super().title()}"
        )


class Sweep(AssociationRules):
    main = "sweep"
    headline = ()

    @property
    def sweep(self) -> pd.DataFrame:
        return self.table("sweep")

    def title(self) -> str:
        return f"{counted(self.run.summary['settings'], 'setting')}; the loosest has {super().title()}"


class RecountedRules(Result):
    main = "rules"
    headline = ("rule", "count", "old_confidence", "confidence", "old_lift", "lift")
    orders: ClassVar = {"rules": "old_lift DESC, old_count DESC, old_confidence DESC, lhs, rhs"}

    @property
    def rules(self) -> pd.DataFrame:
        return self.table("rules")

    def title(self) -> str:
        summary = self.run.summary
        return f"{counted(summary['rules'], 'rule')} counted again in {counted(summary['baskets'], 'basket')}"
