"""Every kind of result, by the name of the function that makes it, which `_run` keeps."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sqlmine.association.new_baskets.results import Backtest, RecountedRules
from sqlmine.association.result import AssociationRules, Comparison, FrequentItemsets, Substitutes, Sweep
from sqlmine.classification import api
from sqlmine.classification.fitting import Learner
from sqlmine.classification.keywords import C45Call, Cn2Call, OneRCall, RipperCall
from sqlmine.classification.model.evaluation import Evaluation
from sqlmine.classification.model.result import Model
from sqlmine.discretize.result import Bins
from sqlmine.results.result import Result
from sqlmine.rough.keywords import RoughRulesCall
from sqlmine.rough.result import Approximations, Reducts
from sqlmine.rough.rules.api import rough_learner, rough_rules
from sqlmine.sources.tables.keywords import TableCall


class Learning(NamedTuple):
    """A learner's public function, its keywords, and how those become a `Learner`."""

    function: Callable[..., Model]
    keywords: type[TableCall]
    learner: Callable[[Any], Learner]


LEARNERS = {
    "ripper": Learning(api.ripper, RipperCall, api.ripper_learner),
    "cn2": Learning(api.cn2, Cn2Call, api.cn2_learner),
    "one_r": Learning(api.one_r, OneRCall, api.one_r_learner),
    "c45_rules": Learning(api.c45_rules, C45Call, api.c45_learner),
    "rough_rules": Learning(rough_rules, RoughRulesCall, rough_learner),
}
KINDS: dict[str, type[Result]] = {
    "frequent_itemsets": FrequentItemsets,
    "association_rules": AssociationRules,
    "sweep": Sweep,
    "compare": Comparison,
    "substitutes": Substitutes,
    "backtest": Backtest,
    "evaluate_rules": RecountedRules,
    **dict.fromkeys([*LEARNERS, "rule_set"], Model),
    **dict.fromkeys(["evaluate", "cross_validate"], Evaluation),
    "discretize": Bins,
    "approximations": Approximations,
    "reducts": Reducts,
}
