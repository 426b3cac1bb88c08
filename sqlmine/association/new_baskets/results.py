"""The results of `evaluate` and `backtest` on rules."""

from collections.abc import Sequence

from sqlmine.association.rules.changes import largest_first
from sqlmine.engines.base import Row
from sqlmine.engines.expressions import bytewise
from sqlmine.engines.queries import Sql, sql
from sqlmine.errors import counted
from sqlmine.results.handle import TableAsFrame
from sqlmine.results.result import Result


class RecountedRules(Result):
    main = "rules"
    headline = ("rule", "count", "old_confidence", "confidence", "old_lift", "lift", "change")
    rules = TableAsFrame()

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        return self.rows("rules", limit, self.by + self.headline[: None if self._is_tested else -1])

    def _order(self, key: str) -> Sequence[str | Sql]:
        untested = ["-old_lift", "-old_count", "-old_confidence", "lhs", "rhs"]
        return () if key != "rules" else largest_first("old_") if self._is_tested else untested

    @property
    def _is_tested(self) -> bool:
        """Format 1 has no tests."""
        return any(each.name == "p_adjusted" for each in self.describe("rules"))

    def title(self) -> str:
        summary = self.run.summary
        return f"{counted(summary['rules'], 'rule')} counted again in {counted(summary['baskets'], 'basket')}"


class Backtest(Result):
    main = "backtest"
    backtest = TableAsFrame()

    def _order(self, key: str) -> Sequence[str | Sql]:
        methods = sql("CASE method WHEN 'rules' THEN 1 WHEN 'filled' THEN 2 ELSE 3 END")
        groups = [bytewise(each) for each in self.describe(key) if each.name in self.by]
        return ["-baskets", *groups, methods] if key == "backtest" else ()

    def remarks(self) -> list[str]:
        return [*super().remarks(), "The test is fair only on baskets that were not mined."]

    def title(self) -> str:
        tried, hits = self.run.summary["tried"], self.run.summary["hits"]
        rules, filled, popular = (f"{hits[method] / tried:.1%}" for method in ("rules", "filled", "popular"))
        return (
            f"The rules find the hidden item in {rules} of {counted(tried, 'basket')}, {filled} when filled, "
            f"and popularity alone in {popular}"
        )
