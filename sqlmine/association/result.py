"""The results of `frequent_itemsets` and `association_rules`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from sqlmine.results import Result

if TYPE_CHECKING:
    import pandas as pd


class FrequentItemsets(Result):
    main = "itemsets"
    headline: ClassVar[tuple[str, ...]] = ("items", "size", "count", "support")
    orders: ClassVar = {
        "itemsets": "count DESC, size, items",
        "levels": "size",
        "trace": "size, items",
        "rules": "lift DESC, count DESC, confidence DESC, lhs, rhs",
    }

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
        return "{itemsets:,} frequent itemsets in {baskets:,} baskets".format(**self.run.summary)


class AssociationRules(FrequentItemsets):
    main = "rules"
    headline = ("rule", "count", "support", "confidence", "lift")

    @property
    def rules(self) -> pd.DataFrame:
        return self.table("rules")

    def title(self) -> str:
        return f"{self.run.summary['rules']:,} rules from {super().title()}"
