"""The results of the functions on baskets."""

from collections.abc import Collection, Sequence
from typing import Any, ClassVar

from sqlmine.arguments import one_of, several
from sqlmine.association.keywords import BacktestCall, RecommendCall, RecountCall
from sqlmine.association.measures import RANKINGS, measure
from sqlmine.association.new_baskets.backtesting import hit_rates, overall
from sqlmine.association.new_baskets.familiarity import absent_groups, unfamiliar_items
from sqlmine.association.new_baskets.reading import read_again
from sqlmine.association.new_baskets.recommending import recommendations
from sqlmine.association.new_baskets.recounting import recounted
from sqlmine.association.new_baskets.results import Backtest, RecountedRules
from sqlmine.association.rules.changes import largest_first, notes_on_steady
from sqlmine.engines.base import Row
from sqlmine.engines.expressions import named
from sqlmine.engines.queries import Sql, sql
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
        "rules": ["-lift_low", "-count", "-confidence", "lhs", "rhs"],
        "popular": ["-count", "recommendation"],
    }
    itemsets = TableAsFrame()
    levels = TableAsFrame()
    trace = TableAsFrame()

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        """With the sums and the measure of interest."""
        given = self.run.parameters
        wanted = {*self.by, *self.headline, "customers", "p_adjusted", given.get("rank_by")}
        wanted |= {given["interest"]} if "min_interest" in given else set()
        shown = [each.name for each in self.describe(self.main) if each.name in wanted or "_of_" in each.name]
        return self.rows(self.main, limit, shown)

    def _order(self, key: str) -> Sequence[str | Sql]:
        """The highest supports of several groups would be those of the smallest."""
        given, answers = self.run.parameters, "rules" if "rules" in self.run.tables else "itemsets"
        is_ranked = key == answers and "top" in given and not (self.by and given["rank_by"] == "support")
        return [*([f"-{given['rank_by']}"] if is_ranked else []), *super()._order(key)]

    def title(self) -> str:
        summary = self.run.summary
        return (
            f"{counted(summary['itemsets'], 'frequent itemset')} in {counted(summary['baskets'], 'basket')}"
        )


class AssociationRules(FrequentItemsets):
    main = "rules"
    headline: ClassVar[tuple[str, ...]] = ("rule", "count", "support", "confidence", "lift", "lift_low")
    rules = TableAsFrame()
    popular = TableAsFrame()

    def recommend(
        self,
        source: object,
        *,
        into: str | None = None,
        top: int = RecommendCall.top,
        rank_by: str = RecommendCall.rank_by,
        fill: str | None = None,
        **layout: Any,
    ) -> Output:
        """Write the `top` items for each basket that it does not hold yet, each with its best rule.

        `fill="popular"` fills a short list with the commonest items of the mined baskets. `layout` takes `basket`,
        `item`, `split`, `columns`, `exclude` and `shape`. Left out, they are as when mining.
        """
        given = {"into": into, "top": top, "rank_by": rank_by, "fill": fill, **layout}
        call = RecommendCall.of("recommend", source, con=self, **given)
        one_of("rank_by", rank_by, RANKINGS)
        with start("recommend", call) as job:
            met = read_again(job.workspace, self, call, with_popular=bool(call.fill))
            notes = met.notes + unfamiliar_items(job.workspace, met.baskets, met.rules, sql("lhs"))
            rows, on_rows = recommendations(job.workspace, met, self.by, call)
            return job.publish_rows(rows, met.baskets.reading.skipped, notes or on_rows)

    def backtest(
        self,
        source: object,
        *,
        into: str | None = None,
        top: int = BacktestCall.top,
        rank_by: str = BacktestCall.rank_by,
        seed: int = BacktestCall.seed,
        **layout: Any,
    ) -> Backtest:
        """Hide one item of each basket, and count how often it is among the `top` offers.

        The rules are tried alone and filled with popular items, beside popularity alone. Pass baskets that were not
        mined, such as later weeks. `rank_by` and `layout` are as for `recommend`.
        """
        given = {"into": into, "top": top, "rank_by": rank_by, "seed": seed, **layout}
        call = BacktestCall.of("backtest", source, con=self, **given)
        one_of("rank_by", rank_by, RANKINGS)
        with start("backtest", call, ["backtest"]) as job:
            workspace = job.workspace
            met = read_again(workspace, self, call, with_popular=True)
            baskets = met.baskets
            baskets.refuse_if_empty(workspace)
            notes = met.notes + unfamiliar_items(workspace, baskets, met.rules, sql("lhs"))
            if (baskets.reading.rows, baskets.count) == (self.run.rows_read, self.run.summary["baskets"]):
                notes.append(
                    "These seem to be the baskets that were mined, which flatters the rules. Try later ones."
                )
            totals = overall(workspace, workspace.stage("backtest", hit_rates(workspace, met, call)))
            return job.publish(Backtest, baskets.reading, baskets.summary | totals, notes, **self._origin)

    def evaluate(self, source: object, *, into: str | None = None, **layout: Any) -> RecountedRules:
        """Count the rules in other baskets, beside their old measures. `layout` is as for `recommend`."""
        call = RecountCall.of("evaluate", source, con=self, into=into, **layout)
        with start("evaluate_rules", call, ["rules"]) as job:
            workspace = job.workspace
            min_customers = self.run.parameters.get("min_customers", 0)
            customer = self.run.parameters["customer"] if min_customers else None
            baskets, rules, _, _, notes = read_again(workspace, self, call, customer=customer)
            baskets.refuse_if_empty(workspace)
            notes += unfamiliar_items(workspace, baskets, rules, sql("LIST_CONCAT(lhs, rhs)"))
            notes = notes or absent_groups(workspace, rules)
            staged = workspace.stage("rules", recounted(workspace, baskets, rules, self.by, min_customers))
            notes = notes or notes_on_steady(workspace, staged, "old_")
            summary = {**baskets.summary, "rules": workspace.size(staged)}
            return job.publish(RecountedRules, baskets.reading, summary, notes, **self._origin)

    @property
    def _origin(self) -> dict[str, object]:
        """What the result of a method records of these rules."""
        return {"by": self.by} | (
            {"model": self.run.parameters["into"]} if "into" in self.run.parameters else {}
        )

    def _lacking(self, key: str, present: Collection[str]) -> list[Sql]:
        return [named(measure(name), name) for name in RANKINGS if key == "rules" and name not in present]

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


class Comparison(AssociationRules):
    main = "changes"
    headline = ("rule", "count", "baseline_confidence", "confidence", "p_adjusted", "change")
    changes = TableAsFrame()

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        customers = ["customers", "lhs_customers"] if "customer" in self.run.parameters else []
        return self.rows("changes", limit, [*self.by, *self.headline, *customers])

    def _order(self, key: str) -> Sequence[str | Sql]:
        return largest_first("baseline_") if key == "changes" else super()._order(key)

    def title(self) -> str:
        summary, baseline = self.run.summary, self.run.parameters.get("baseline")
        against = (
            "the others"
            if baseline is None
            else ", ".join(map("{}={}".format, self.by, several(baseline), strict=True))
        )
        return (
            f"{counted(summary['changed'], 'real change')} among {counted(summary['compared'], 'rule')} "
            f"in {summary['groups']:,} groups, each against {against}"
        )


class Substitutes(Result):
    main = "pairs"
    orders: ClassVar = {"pairs": ["p_value", "-expected", "items"]}
    pairs = TableAsFrame()

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        return self.rows(
            "pairs", limit, [each.name for each in self.describe("pairs") if each.name != "p_value"]
        )

    def title(self) -> str:
        summary = self.run.summary
        return (
            f"{counted(summary['pairs'], 'pair')} of substitutes among {summary['tests']:,} tested, "
            f"in {counted(summary['baskets'], 'basket')}"
        )
