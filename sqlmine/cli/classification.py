"""The commands that fit rule classifiers and cut numbers into bins."""

import json
from contextlib import suppress
from typing import Any

import click

import sqlmine
from sqlmine.cli import options
from sqlmine.cli.running import run

_weight = click.option("--weight", metavar="COLUMN", help="How many rows each row stands for.")
_examples = options.together(
    options.target,
    options.columns,
    _weight,
    options.pairs("--class-weights", "A factor for a class's rows.", "CLASS=FACTOR"),
    click.option("--balanced", is_flag=True, default=None, help="Weigh the classes equally."),
)
_limits = options.together(
    options.whole("--min-coverage", "The fewest rows that a rule may cover."),
    options.whole("--max-rules", "The most rules, beside the default."),
    options.whole("--max-conditions", "The most conditions in a rule."),
)
_simplify = options.choice("--simplify", ["none", "conditions", "rules"], "What may be dropped.")


def _fit(learner: str, given: dict[str, Any]) -> None:
    if given.pop("balanced"):
        if given["class_weights"]:
            raise click.UsageError("Pass --balanced or --class-weights, not both.")
        given["class_weights"] = "balanced"
    run(getattr(sqlmine, learner), given)


@options.miner(
    _examples,
    _limits,
    options.choice("--pruning", ["jrip", "paper", "none"], "The pruning measure. Default: jrip."),
    options.whole("--folds", "One of this many folds is the pruning set. Default: 3."),
    options.whole("--optimizations", "Passes of replacement and revision. Default: 2."),
    options.seed,
)
def ripper(**given: Any) -> None:
    """Learn a short decision list by RIPPER.

    \b
    sqlmine ripper customers --db shop.duckdb --target churned --into churn
    """
    _fit("ripper", given)


@options.miner(
    _examples,
    _limits,
    click.option(
        "--ordered/--no-ordered", default=None, help="Whether the first match decides, or all vote."
    ),
    options.choice("--quality", ["laplace", "entropy"], "How a rule is scored. Default: laplace."),
    options.whole("--beam-width", "How many conjunctions the search keeps. Default: 5."),
    options.number("--significance", "The level of the likelihood-ratio test. Default: 0.99."),
)
def cn2(**given: Any) -> None:
    """Learn rules by CN2's beam search.

    \b
    sqlmine cn2 customers.csv --target churned --no-ordered
    """
    _fit("cn2", given)


@options.miner(
    _examples, options.whole("--min-bucket", "The fewest rows of its class in an interval. Default: 6.")
)
def one_r(**given: Any) -> None:
    """Find the one column that predicts best.

    \b
    sqlmine one-r customers.csv --target churned
    """
    _fit("one_r", given)


@options.miner(
    _examples,
    options.whole("--min-coverage", "The fewest rows in two branches of a test. Default: 2."),
    options.whole("--max-depth", "The most tests from the root to a leaf."),
    options.whole("--max-leaves", "Refuse a larger tree."),
    _simplify,
    options.seed,
)
def c45_rules(**given: Any) -> None:
    """Grow a C4.5 tree and simplify its leaves into rules.

    \b
    sqlmine c45-rules customers.csv --target churned --table tree
    """
    _fit("c45_rules", given)


@options.command()
@options.together(
    click.argument("source", required=False),
    options.database(),
    options.into,
    click.option(
        "--rules", metavar="RULES", required=True, help="Their text, a .txt file of it, or a table."
    ),
    options.target,
    options.columns,
    _weight,
    _simplify,
    options.seed,
    options.file,
    options.output,
)
def rule_set(**given: Any) -> None:
    """Make a model of rules that you wrote, and count them on SOURCE if it is given.

    \b
    sqlmine rule-set customers.csv --target churned --rules "IF visits < 3 THEN yes; ELSE no"
    """
    run(sqlmine.rule_set, given)


@options.miner(
    options.target,
    options.choice("--learner", ["ripper", "cn2", "one-r", "c45-rules", "rough-rules"], "Default: ripper."),
    options.columns,
    _weight,
    options.whole("--folds", "How many folds. Default: 10."),
    options.seed,
    options.pairs("--options", "A keyword for the learner.", "NAME=VALUE"),
)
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


@options.miner(
    options.columns,
    options.choice("--method", ["width", "frequency", "cuts", "mdl"], "How the cuts are chosen."),
    options.listed("--bins", "How many bins, or cut points such as 60,70,80,90.", "N|CUTS"),
    options.listed("--labels", "A name for each bin from the lowest, such as E,D,C,B,A.", "LABELS"),
    click.option("--target", metavar="COLUMN", help="The classes that mdl separates."),
    options.choice("--closed", ["left", "right"], "The end of a bin that holds its cut."),
)
def discretize(**given: Any) -> None:
    """Cut numeric columns into bins. `apply` then gives the binned table.

    \b
    sqlmine discretize marks --db school.duckdb --columns score \\
        --bins 60,70,80,90 --labels E,D,C,B,A --into grades
    """
    if (bins := given["bins"]) and len(bins) == 1 and bins[0].isdecimal() and given["method"] != "cuts":
        given["bins"] = int(bins[0])
    run(sqlmine.discretize, given)
