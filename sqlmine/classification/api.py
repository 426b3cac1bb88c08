"""The public functions that fit rule classifiers. Each hands a `Learner` to `fit`, as a cross-validation does.

A learner is imported on use, so that loading a stored result waits for none of them, nor for NumPy.
"""

from functools import partial

from sqlmine.arguments import exact, one_of
from sqlmine.classification.fitting import Learner, fit
from sqlmine.classification.keywords import (
    C45Call,
    C45Options,
    Cn2Call,
    Cn2Options,
    OneRCall,
    RipperCall,
    RipperOptions,
)
from sqlmine.classification.model.result import Model
from sqlmine.keywords import takes
from sqlmine.sources.tables.examples import Roles
lazy from sqlmine.classification.c45.learner import learn_c45_rules
lazy from sqlmine.classification.cn2 import learn_cn2
lazy from sqlmine.classification.one_r import learn_one_r
lazy from sqlmine.classification.ripper.learner import learn_ripper


@takes(RipperCall)
def ripper(call: RipperCall) -> Model:
    """Learn a short decision list by RIPPER."""
    return fit("ripper", call, ripper_learner(call))


def ripper_learner(call: RipperCall) -> Learner:
    return Learner(Roles.of(call), partial(learn_ripper, options=call.narrowed(RipperOptions)))


@takes(Cn2Call)
def cn2(call: Cn2Call) -> Model:
    """Learn rules by CN2's beam search."""
    return fit("cn2", call, cn2_learner(call))


def cn2_learner(call: Cn2Call) -> Learner:
    if not call.ordered:
        one_of("quality", call.quality, ["laplace"])
    level = exact("significance", call.significance, most=1)
    return Learner(Roles.of(call), partial(learn_cn2, options=call.narrowed(Cn2Options), significance=level))


@takes(OneRCall)
def one_r(call: OneRCall) -> Model:
    """Find the one attribute that predicts best."""
    return fit("one_r", call, one_r_learner(call))


def one_r_learner(call: OneRCall) -> Learner:
    return Learner(Roles.of(call), partial(learn_one_r, min_bucket=call.min_bucket))


@takes(C45Call)
def c45_rules(call: C45Call) -> Model:
    """Grow a C4.5 tree, make a rule of each leaf, and simplify the rules."""
    return fit("c45_rules", call, c45_learner(call))


def c45_learner(call: C45Call) -> Learner:
    return Learner(Roles.of(call), partial(learn_c45_rules, options=call.narrowed(C45Options)), ["tree"])
