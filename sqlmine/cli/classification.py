"""The commands that fit rule classifiers and cut numbers into bins."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

import sqlmine
from sqlmine.classification.keywords import (
    C45Call,
    Cn2Call,
    CrossValidationCall,
    OneRCall,
    RipperCall,
    RuleSetCall,
)
from sqlmine.cli import options
from sqlmine.cli.running import run
from sqlmine.discretize.keywords import DiscretizeCall

_balanced = options.flag("--balanced", "Weigh the classes equally.")


def _fit(learner: Callable[..., Any], given: dict[str, Any]) -> None:
    if given.pop("balanced"):
        if given["class_weights"]:
            raise click.UsageError("Pass --balanced or --class-weights, not both.")
        given["class_weights"] = "balanced"
    run(learner, given)


@options.miner(RipperCall, _balanced)
def ripper(**given: Any) -> None:
    """Learn a short decision list by RIPPER.

    \b
    sqlmine ripper customers --db shop.duckdb --target churned --into churn
    """
    _fit(sqlmine.ripper, given)


@options.miner(Cn2Call, _balanced)
def cn2(**given: Any) -> None:
    """Learn rules by CN2's beam search.

    \b
    sqlmine cn2 customers.csv --target churned --no-ordered
    """
    _fit(sqlmine.cn2, given)


@options.miner(OneRCall, _balanced)
def one_r(**given: Any) -> None:
    """Find the one column that predicts best.

    \b
    sqlmine one-r customers.csv --target churned
    """
    _fit(sqlmine.one_r, given)


@options.miner(C45Call, _balanced)
def c45_rules(**given: Any) -> None:
    """Grow a C4.5 tree and simplify its leaves into rules.

    \b
    sqlmine c45-rules customers.csv --target churned --table tree
    """
    _fit(sqlmine.c45_rules, given)


@options.miner(RuleSetCall, source=click.argument("source", required=False))
def rule_set(**given: Any) -> None:
    """Make a model of rules that you wrote, and count them on SOURCE if it is given.

    \b
    sqlmine rule-set customers.csv --target churned --rules "IF visits < 3 THEN yes; ELSE no"
    """
    run(sqlmine.rule_set, given)


@options.miner(CrossValidationCall)
def cross_validate(**given: Any) -> None:
    """Estimate a learner's accuracy by stratified cross-validation.

    \b
    sqlmine cross-validate customers.csv --target churned --folds 5 --options max_rules=4
    """
    given["learner"] = given["learner"] and given["learner"].replace("-", "_")
    given["options"] = {
        name.replace("-", "_"): _literal(text) for name, text in (given["options"] or {}).items()
    }
    run(sqlmine.cross_validate, given)


def _literal(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text.lower())
    return text


@options.miner(DiscretizeCall)
def discretize(**given: Any) -> None:
    """Cut numeric columns into bins. `apply` then gives the binned table.

    \b
    sqlmine discretize marks --db school.duckdb --columns score \\
        --bins 60,70,80,90 --labels E,D,C,B,A --into grades
    """
    if (bins := given["bins"]) and len(bins) == 1 and bins[0].isdecimal() and given["method"] != "cuts":
        given["bins"] = int(bins[0])
    run(sqlmine.discretize, given)
