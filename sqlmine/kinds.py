"""Every kind of result, by the name of the function that makes it, which `_run` keeps."""

from collections.abc import Callable

from sqlmine.association.result import AssociationRules, FrequentItemsets, RecountedRules, Sweep
from sqlmine.classification.api import c45_rules, cn2, one_r, ripper
from sqlmine.classification.keywords import C45Call, Cn2Call, OneRCall, RipperCall
from sqlmine.classification.model.evaluation import Evaluation
from sqlmine.classification.model.result import Model
from sqlmine.discretize.result import Bins
from sqlmine.results.result import Result
from sqlmine.rough.keywords import RoughRulesCall
from sqlmine.rough.result import Approximations, Reducts
from sqlmine.rough.rules.api import rough_rules
from sqlmine.sources.tables.keywords import TableCall

#: Each learner's function, and its keywords.
LEARNERS: dict[str, tuple[Callable[..., Model], type[TableCall]]] = {
    "ripper": (ripper, RipperCall),
    "cn2": (cn2, Cn2Call),
    "one_r": (one_r, OneRCall),
    "c45_rules": (c45_rules, C45Call),
    "rough_rules": (rough_rules, RoughRulesCall),
}
KINDS: dict[str, type[Result]] = {
    "frequent_itemsets": FrequentItemsets,
    "association_rules": AssociationRules,
    "sweep": Sweep,
    "evaluate_rules": RecountedRules,
    **dict.fromkeys([*LEARNERS, "rule_set"], Model),
    **dict.fromkeys(["evaluate", "cross_validate"], Evaluation),
    "discretize": Bins,
    "approximations": Approximations,
    "reducts": Reducts,
}
