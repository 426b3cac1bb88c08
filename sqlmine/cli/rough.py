"""The commands for rough sets."""

from typing import Any

import sqlmine
from sqlmine.cli import options
from sqlmine.cli.running import run
from sqlmine.rough.keywords import ApproximationsCall, ReductsCall, RoughRulesCall


@options.miner(ApproximationsCall)
def approximations(**given: Any) -> None:
    """Find how far some columns settle the target, and where rows contradict each other.

    \b
    sqlmine approximations patients.csv --target stay --columns age --columns symptom
    """
    run(sqlmine.approximations, given)


@options.miner(ReductsCall)
def reducts(**given: Any) -> None:
    """Find the minimal sets of columns that tell as much as all of them.

    \b
    sqlmine reducts patients.csv --target stay --key name --method bottom-up --trace --table trace
    """
    run(sqlmine.reducts, given)


@options.miner(RoughRulesCall)
def rough_rules(**given: Any) -> None:
    """Describe each class by minimal rules.

    \b
    sqlmine rough-rules patients.csv --target stay --method all
    """
    run(sqlmine.rough_rules, given)
