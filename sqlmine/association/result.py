"""The results of `frequent_itemsets`, `association_rules` and `sweep`, and rules that were counted again."""

from collections.abc import Sequence
from typing import Any, ClassVar

from sqlmine.arguments import one_of
from sqlmine.association.keywords import RecommendCall, RecountCall
from sqlmine.association.measures import MEASURES
from sqlmine.association.new_baskets.familiarity import absent_groups, unfamiliar_items
from sqlmine.association.new_baskets.reading import read_again
from sqlmine.association.new_baskets.recommending import recommendations
from sqlmine.association.new_baskets.recounting import recounted
from sqlmine.engines.base import Row
from sqlmine.engines.queries import sql
from sqlmine.errors import counted
from sqlmine.results.handle import TableAsFrame
from sqlmine.results.job import start
from sqlmine.results.output import Output
from sqlmine.results.result import Result


class FrequentItemsets(Result):
    main = "itemsets"
    headline: ClassVar[tuple[str, ...]] = ("items", "size", "count", "support")
    orders: ClassVar = {
        "itemsets": ["-count", "size", "items"],
        "levels": ["size"],
        "trace": ["size", "items"],
        "sweep": ["setting_id"],
        "rules": ["-lift", "-count", "-confidence", "lhs", "rhs"],
    }
    itemsets = TableAsFrame()
    levels = TableAsFrame()
    trace = TableAsFrame()

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        """With the sums and the measure of interest."""
        given = self.run.parameters
        wanted = {*self.by, *self.headline, "p_adjusted", given.get("rank_by")}
        wanted |= {given["interest"]} if "min_interest" in given else set()
        shown = [each.name for each in self.describe(self.main) if each.name in wanted or "_of_" in each.name]
        return self.rows(self.main, limit, shown)

    def _order(self, key: str) -> Sequence[str]:
        is_ranked = key == self.main and "top" in self.run.parameters
        return [*([f"-{self.run.parameters['rank_by']}"] if is_ranked else []), *super()._order(key)]

    def title(self) -> str:
        summary = self.run.summary
        return (
            f"{counted(summary['itemsets'], 'frequent itemset')} in {counted(summary['baskets'], 'basket')}"
        )


class AssociationRules(FrequentItemsets):
    main = "rules"
    headline: ClassVar[tuple[str, ...]] = ("rule", "count", "support", "confidence", "lift")
    rules = TableAsFrame()

    def recommend(
        self,
        source: object,
        *,
        into: str | None = None,
        top: int = RecommendCall.top,
        rank_by: str = RecommendCall.rank_by,
        **layout: Any,
    ) -> Output:
        """Write the `top` items for each basket that it does not hold yet, each with its best rule.

        `layout` takes `basket`, `item`, `columns`, `exclude` and `shape`. Left out, they are as when mining.
        """
        call = RecommendCall.of("recommend", source, con=self, into=into, top=top, rank_by=rank_by, **layout)
        one_of("rank_by", rank_by, MEASURES)
        with start("recommend", call) as job:
            baskets, rules, notes = read_again(job.workspace, self, call)
            notes += unfamiliar_items(job.workspace, baskets, rules, sql("lhs"))
            rows = recommendations(job.workspace, baskets, rules, self.by, call.top, rank_by)
            return job.publish_rows(rows, baskets.reading.skipped, notes)

    def evaluate(self, source: object, *, into: str | None = None, **layout: Any) -> RecountedRules:
        """Count the rules in other baskets, beside their old measures. `layout` is as for `recommend`."""
        call = RecountCall.of("evaluate", source, con=self, into=into, **layout)
        with start("evaluate_rules", call, ["rules"]) as job:
            workspace = job.workspace
            baskets, rules, notes = read_again(workspace, self, call)
            baskets.refuse_if_empty(workspace)
            notes += unfamiliar_items(workspace, baskets, rules, sql("LIST_CONCAT(lhs, rhs)"))
            notes = notes or absent_groups(workspace, rules)
            staged = workspace.stage("rules", recounted(workspace, baskets, rules, self.by))
            summary = {**baskets.summary, "rules": workspace.size(staged)}
            model = {"model": self.run.parameters["into"]} if "into" in self.run.parameters else {}
            return job.publish(RecountedRules, baskets.reading, summary, notes, by=self.by, **model)

    def title(self) -> str:
        rules, baskets = (counted(self.run.summary[f"{noun}s"], noun) for noun in ("rule", "basket"))
        is_top = "top" in self.run.parameters
        return f"The top {rules} in {baskets}" if is_top else f"{rules} from {super().title()}"


class Sweep(AssociationRules):
    main = "sweep"
    sweep = TableAsFrame()

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        return self.rows(self.main, limit)

    def title(self) -> str:
        return f"{counted(self.run.summary['settings'], 'setting')}; the loosest has {super().title()}"


class RecountedRules(Result):
    main = "rules"
    headline = ("rule", "count", "old_confidence", "confidence", "old_lift", "lift")
    orders: ClassVar = {"rules": ["-old_lift", "-old_count", "-old_confidence", "lhs", "rhs"]}
    rules = TableAsFrame()

    def title(self) -> str:
        summary = self.run.summary
        return f"{counted(summary['rules'], 'rule')} counted again in {counted(summary['baskets'], 'basket')}"
