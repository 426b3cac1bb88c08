"""The keywords of `frequent_itemsets` and `association_rules`, checked before any work starts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sqlmine.arguments import exact, one_of, optional_whole, whole
from sqlmine.association.measures import MEASURES
from sqlmine.association.rules.generation import RuleSearch
from sqlmine.association.rules.significance import CORRECTIONS
from sqlmine.association.search import Search, Threshold
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.shapes import BasketColumns

#: When a frequent superset takes an itemset's place.
ABSORBS = {"closed": "superset.count = subset.count", "maximal": "TRUE"}


@dataclass(frozen=True)
class RuleRequest:
    search: RuleSearch
    #: The least value of some measures, beside confidence.
    thresholds: list[tuple[str, str, Fraction]]
    prune: bool
    correction: str | None
    max_p: Fraction | None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> RuleRequest:
        search = RuleSearch(
            exact("min_confidence", given["min_confidence"], most=1),
            optional_whole("max_rhs", given["max_rhs"]),
            whole("max_rules", given["max_rules"]),
        )
        interest = one_of("interest", given["interest"], MEASURES)
        thresholds = [("min_lift", "lift", lift)] if (lift := exact("min_lift", given["min_lift"])) else []
        if given["min_interest"] is not None:
            thresholds.append(
                ("min_interest", interest, exact("min_interest", given["min_interest"], least=-1))
            )
        max_p = None if given["max_p"] is None else exact("max_p", given["max_p"], most=1)
        correction = one_of("correction", given["correction"], CORRECTIONS)
        return cls(
            search,
            thresholds,
            given["prune"],
            correction if given["p_values"] or max_p is not None else None,
            max_p,
        )


@dataclass(frozen=True)
class Request:
    given: Mapping[str, Any]
    layout: BasketColumns
    search: Search
    min_length: int
    only: str | None
    top: int | None
    rank_by: str
    #: Whether the support threshold is to be found, and the one in `search` is only a floor.
    seeks_threshold: bool
    rules: RuleRequest | None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Request:
        rules = RuleRequest.of(given) if "min_confidence" in given else None
        only = given["only"] and one_of("only", given["only"], ABSORBS)
        top, rank_by = optional_whole("top", given["top"]), given["rank_by"]
        # Being maximal, and the number of tests, mean something only at a stated threshold.
        seeks = (
            bool(top)
            and rank_by in ("support", "count")
            and only != "maximal"
            and not (rules and rules.correction)
        )
        is_free = seeks and given["min_support"] is None and given["min_count"] is None
        search = Search(
            Threshold() if is_free else Threshold.of(given["min_support"], given["min_count"]),
            optional_whole("max_length", given["max_length"], least=2 if rules else 1),
            whole("max_itemsets", given["max_itemsets"]),
            given["trace"],
            max_rules=rules.search.max_rules if rules else None,
        )
        min_length = whole("min_length", given["min_length"])
        if min_length > (search.max_length or min_length):
            raise SqlmineError("`min_length` must not be above `max_length`.")
        return cls(given, BasketColumns.of(given), search, min_length, only, top, rank_by, seeks, rules)

    @property
    def keys(self) -> list[str]:
        """The tables that it publishes."""
        optional = {
            "trace": self.search.trace,
            "rules": self.rules,
            "hierarchy": self.given["hierarchy"] is not None,
        }
        return ["itemsets", "levels", "run", *(key for key, is_wanted in optional.items() if is_wanted)]
