"""The public functions for itemsets and rules."""

from sqlmine.association.keywords import ItemsetsCall, RulesCall
from sqlmine.association.mining import mine
from sqlmine.association.request import Request
from sqlmine.association.result import AssociationRules, FrequentItemsets
from sqlmine.keywords import takes
from sqlmine.results.job import start


@takes(ItemsetsCall)
def frequent_itemsets(call: ItemsetsCall) -> FrequentItemsets:
    """Find every set of items that enough baskets hold, by Apriori."""
    request = Request.for_itemsets(call)
    with start("frequent_itemsets", call, request.tables) as job:
        return mine(job.workspace, request).publish(job, FrequentItemsets)


@takes(RulesCall)
def association_rules(call: RulesCall) -> AssociationRules:
    """Find the rules `lhs => rhs` among the frequent itemsets. `having`, `top` and `sums` apply to the rules."""
    request = Request.for_rules(call)
    with start("association_rules", call, request.tables) as job:
        return mine(job.workspace, request).publish(job, AssociationRules)
