"""The keywords of one run, divided among its steps. What needs no source is checked here, before any work."""

from dataclasses import dataclass, replace

from sqlmine.arguments import exact, one_of
from sqlmine.association.constraints import ItemLists
from sqlmine.association.keywords import ItemsetsCall, RulesCall
from sqlmine.association.measures import MEASURES
from sqlmine.association.search import RuleSearch, Search, Threshold
from sqlmine.association.selection.options import Floor, RuleFilters, Selection
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.layout import BasketColumns


@dataclass(frozen=True)
class Request:
    source: object
    layout: BasketColumns
    hierarchy: object
    names: object
    #: For the whole itemset, the left side and the right side.
    constraints: tuple[ItemLists, ItemLists, ItemLists]
    search: Search
    rule_search: RuleSearch | None
    selection: Selection

    @classmethod
    def for_itemsets(cls, call: ItemsetsCall, rule_filters: RuleFilters | None = None) -> Request:
        if call.min_length > (call.max_length or call.min_length):
            raise SqlmineError("`min_length` must not be above `max_length`.")
        if call.min_customers and (call.trace or not call.customer):
            raise SqlmineError(
                "`min_customers` needs `customer`, the column that says whose basket it is, and no `trace`."
            )
        layout = replace(BasketColumns.of(call, call.by, call.sums), customer=call.customer)
        selection = Selection(
            call.min_length, call.only, call.having, call.top, call.rank_by, bool(call.customer), rule_filters
        )
        threshold = Threshold.of(call.min_support, call.min_count, has_groups=bool(layout.by))
        if selection.seeks_threshold and call.min_support is None:
            threshold = Threshold(count=threshold.count)
        min_customers = (call.min_customers or 0) if call.customer else None
        return cls(
            source=call.source,
            layout=layout,
            hierarchy=call.hierarchy,
            names=None,
            constraints=(ItemLists.of("", call.allow, call.require, call.forbid), ItemLists(), ItemLists()),
            search=Search(threshold, call.max_length, call.max_itemsets, call.trace, min_customers),
            rule_search=None,
            selection=selection,
        )

    @classmethod
    def for_rules(cls, call: RulesCall) -> Request:
        itemsets = cls.for_itemsets(call, _rule_filters(call))
        lhs = ItemLists.of("lhs_", call.lhs_allow, call.lhs_require, call.lhs_forbid)
        rhs = ItemLists.of("rhs_", call.rhs_allow, call.rhs_require, call.rhs_forbid)
        return replace(
            itemsets,
            names=call.names,
            constraints=(itemsets.constraints[0], lhs, rhs),
            search=replace(itemsets.search, max_rules=call.max_rules),
            rule_search=RuleSearch(
                exact("min_confidence", call.min_confidence, most=1), call.max_rhs, call.max_rules
            ),
        )

    @property
    def tables(self) -> list[str]:
        optional = {
            "trace": self.search.trace,
            "rules": self.rule_search,
            "popular": self.rule_search,
            "hierarchy": self.hierarchy is not None,
        }
        return ["itemsets", "levels", *(key for key, is_wanted in optional.items() if is_wanted)]


def _rule_filters(call: RulesCall) -> RuleFilters:
    interest, lift = one_of("interest", call.interest, MEASURES), exact("min_lift", call.min_lift)
    floors = [Floor("min_lift", "lift", lift)] if lift else []
    if call.min_interest is not None:
        floors.append(Floor("min_interest", interest, exact("min_interest", call.min_interest, least=-1)))
    max_p = None if call.max_p is None else exact("max_p", call.max_p, most=1)
    return RuleFilters(
        floors, call.prune, call.correction if call.p_values or max_p is not None else None, max_p
    )
