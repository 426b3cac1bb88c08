"""The public functions that fit rule classifiers. Each hands its learner to `fit`.

RIPPER and C4.5 are imported on use, since NumPy takes longer to load than a small fit does to run.
"""

from functools import partial

from sqlmine.arguments import exact, one_of
from sqlmine.classification.cn2 import learn_cn2
from sqlmine.classification.fitting import fit
from sqlmine.classification.keywords import C45Call, Cn2Call, LearnerCall, OneRCall, RipperCall
from sqlmine.classification.model.result import Model
from sqlmine.classification.one_r import learn_one_r
from sqlmine.keywords import takes
from sqlmine.sources.tables.examples import Roles


@takes(RipperCall)
def ripper(call: RipperCall) -> Model:
    """Learn a short decision list by RIPPER."""
    from sqlmine.classification.ripper.learner import learn_ripper

    return fit("ripper", call, _roles(call), partial(learn_ripper, options=call))


@takes(Cn2Call)
def cn2(call: Cn2Call) -> Model:
    """Learn rules by CN2's beam search."""
    if not call.ordered:
        one_of("quality", call.quality, ["laplace"])
    level = exact("significance", call.significance, most=1)
    return fit("cn2", call, _roles(call), partial(learn_cn2, options=call, significance=level))


@takes(OneRCall)
def one_r(call: OneRCall) -> Model:
    """Find the one attribute that predicts best."""
    return fit("one_r", call, _roles(call), partial(learn_one_r, min_bucket=call.min_bucket))


@takes(C45Call)
def c45_rules(call: C45Call) -> Model:
    """Grow a C4.5 tree, make a rule of each leaf, and simplify the rules."""
    from sqlmine.classification.c45.learner import learn_c45_rules

    return fit(
        "c45_rules", call, _roles(call), partial(learn_c45_rules, growth=call, simplification=call), ["tree"]
    )


def _roles(call: LearnerCall) -> Roles:
    return Roles.of(call, class_weights=call.class_weights)
