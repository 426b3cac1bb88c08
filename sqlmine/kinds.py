"""Every kind of result, by the name of the function that makes it, which `_run` keeps."""

from collections.abc import Callable
from typing import NamedTuple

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


class Learner(NamedTuple):
    fit: Callable[..., Model]
    call: type[TableCall]


class ResultKind(NamedTuple):
    result: type[Result]
    learner: Learner | None = None


KINDS = {
    "frequent_itemsets": ResultKind(FrequentItemsets),
    "association_rules": ResultKind(AssociationRules),
    "sweep": ResultKind(Sweep),
    "evaluate_rules": ResultKind(RecountedRules),
    "ripper": ResultKind(Model, Learner(ripper, RipperCall)),
    "cn2": ResultKind(Model, Learner(cn2, Cn2Call)),
    "one_r": ResultKind(Model, Learner(one_r, OneRCall)),
    "c45_rules": ResultKind(Model, Learner(c45_rules, C45Call)),
    "rough_rules": ResultKind(Model, Learner(rough_rules, RoughRulesCall)),
    "rule_set": ResultKind(Model),
    "evaluate": ResultKind(Evaluation),
    "cross_validate": ResultKind(Evaluation),
    "discretize": ResultKind(Bins),
    "approximations": ResultKind(Approximations),
    "reducts": ResultKind(Reducts),
}
LEARNERS = {name: kind.learner for name, kind in KINDS.items() if kind.learner}
