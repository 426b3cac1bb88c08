"""The public function for rough-set rules. They make the same kind of model as every other learner."""

from dataclasses import replace
from functools import partial

from sqlmine.arguments import names
from sqlmine.classification.fitting import Learner, fit
from sqlmine.classification.model.result import Model
from sqlmine.errors import SqlmineError
from sqlmine.keywords import takes
from sqlmine.rough.keywords import RoughRulesCall, RoughRulesOptions
from sqlmine.sources.tables.examples import Roles
lazy from sqlmine.rough.rules.learner import learn_rough_rules


@takes(RoughRulesCall)
def rough_rules(call: RoughRulesCall) -> Model:
    """Describe each class's approximation by rules of the form `column = value AND ...`. Matching rules vote."""
    return fit("rough_rules", call, rough_learner(call))


def rough_learner(call: RoughRulesCall) -> Learner:
    has_reduct, roles = call.reduct is not None, Roles.of(call, key=call.key)
    method = call.method or ("reduct" if has_reduct else "lem2")
    if (method == "reduct") != has_reduct or (call.shorten and not has_reduct):
        raise SqlmineError("`method='reduct'` and `shorten` go with `reduct`, the columns to make rules of.")
    if has_reduct and call.columns is not None:
        raise SqlmineError("Pass `reduct` or `columns`, not both.")
    if method != "all" and (call.key or call.max_conditions or call.min_coverage > 1):
        raise SqlmineError("`key`, `min_coverage` and `max_conditions` go with `method='all'`.")
    roles = replace(roles, columns=names(call.reduct)) if has_reduct else roles
    learn = partial(learn_rough_rules, method=method, options=call.narrowed(RoughRulesOptions))
    return Learner(roles, learn, ["local_reducts"] if call.key else [])
