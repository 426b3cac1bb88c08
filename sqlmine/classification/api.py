"""The public functions that fit rule classifiers: check the arguments, and hand a learner to `fit`."""

from __future__ import annotations

from sqlmine.arguments import Names, Number, exact, names, one_of, optional_whole, whole
from sqlmine.classification.c45.learner import SIMPLIFICATIONS, C45Rules
from sqlmine.classification.c45.pruning import MAX_CONDITIONS
from sqlmine.classification.cn2 import QUALITIES, Cn2
from sqlmine.classification.fitting import fit
from sqlmine.classification.model.result import MODEL_KEYS, Model
from sqlmine.classification.one_r import OneR
from sqlmine.classification.ripper.learner import PRUNING, Ripper
from sqlmine.classification.rule_set import model_with_data, model_without_data, read_rules
from sqlmine.engines.connect import Connection
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.output import connection_for
from sqlmine.results.result import Run, recorded
from sqlmine.sources.tables.examples import ClassWeights, Roles, read_examples

MAX_LEAVES = 20_000


def ripper(
    source: object,
    *,
    target: str,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    weight: str | None = None,
    class_weights: ClassWeights = None,
    min_coverage: int = 2,
    max_rules: int | None = None,
    max_conditions: int | None = None,
    pruning: str = "jrip",
    folds: int = 3,
    optimizations: int = 2,
    seed: int = 1,
) -> Model:
    """Learn a short decision list by RIPPER.

    Args:
        source: A table's name, a SELECT, a file's path or a DataFrame.
        target: The column to predict.
        con: The database to learn in. Left out: a private DuckDB in memory.
        into: The prefix of the result tables. Left out: they are temporary.
        columns: The columns to learn from. Left out: all but identifiers and free text.
        exclude: The columns to leave out.
        weight: A column that says how many rows each row stands for.
        class_weights: "balanced", or a factor for each class that is not to count once.
        min_coverage: The fewest positive rows that a condition may leave.
        max_rules: The most rules, beside the default.
        max_conditions: The most conditions in a rule.
        pruning: "jrip" for (p+1)/(p+n+2), "paper" for (p-n)/(p+n), or "none".
        folds: One of this many folds is the pruning set.
        optimizations: How many passes of replacement and revision.
        seed: Chooses the splits.
    """
    run = Run("ripper", recorded(locals()))
    learner = Ripper(
        folds=whole("folds", folds, least=2),
        min_coverage=whole("min_coverage", min_coverage),
        optimizations=whole("optimizations", optimizations, least=0),
        pruning=one_of("pruning", pruning, PRUNING),
        max_rules=optional_whole("max_rules", max_rules),
        max_conditions=optional_whole("max_conditions", max_conditions),
        seed=whole("seed", seed, least=0),
    )
    return fit(learner, source, con, into, Roles.of(target, columns, exclude, weight, class_weights), run)


def cn2(
    source: object,
    *,
    target: str,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    weight: str | None = None,
    class_weights: ClassWeights = None,
    min_coverage: int | None = None,
    max_rules: int | None = None,
    max_conditions: int | None = 5,
    ordered: bool = True,
    quality: str = "laplace",
    beam_width: int = 5,
    significance: Number = 0.99,
) -> Model:
    """Learn rules by CN2's beam search. It takes the first arguments of `ripper`, and:

    Args:
        min_coverage: The fewest rows that a rule may cover. Left out: a thousandth of them, and at least 2.
        ordered: Whether the first matching rule decides. Otherwise all matching rules vote.
        quality: "laplace" or, for ordered rules, "entropy".
        beam_width: How many conjunctions the search keeps.
        significance: The level of the likelihood-ratio test; 0 turns it off.
    """
    run = Run("cn2", recorded(locals()))
    learner = Cn2(
        ordered=ordered,
        quality=one_of("quality", quality, QUALITIES if ordered else ["laplace"]),
        beam_width=whole("beam_width", beam_width),
        significance=exact("significance", significance, most=1),
        min_coverage=optional_whole("min_coverage", min_coverage),
        max_conditions=optional_whole("max_conditions", max_conditions),
        max_rules=optional_whole("max_rules", max_rules),
    )
    return fit(learner, source, con, into, Roles.of(target, columns, exclude, weight, class_weights), run)


def one_r(
    source: object,
    *,
    target: str,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    weight: str | None = None,
    class_weights: ClassWeights = None,
    min_bucket: int = 6,
) -> Model:
    """Find the one attribute that predicts best. It takes the first arguments of `ripper`, and:

    Args:
        min_bucket: The fewest rows of its own class in an interval of a number.
    """
    run = Run("one_r", recorded(locals()))
    learner = OneR(whole("min_bucket", min_bucket))
    return fit(learner, source, con, into, Roles.of(target, columns, exclude, weight, class_weights), run)


def c45_rules(
    source: object,
    *,
    target: str,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    weight: str | None = None,
    class_weights: ClassWeights = None,
    min_coverage: int = 2,
    max_depth: int = MAX_CONDITIONS,
    max_leaves: int = MAX_LEAVES,
    simplify: str | bool = "rules",
    seed: int = 1,
) -> Model:
    """Grow a C4.5 tree and simplify its leaves into rules. It takes the first arguments of `ripper`, and:

    Args:
        min_coverage: The fewest rows in each of two branches of a test.
        max_depth: The most tests from the root to a leaf.
        max_leaves: The budget: a larger tree is refused.
        simplify: "none" for one rule a leaf, "conditions" to drop conditions, or "rules" to drop rules too.
        seed: Chooses where the search for a subset of the rules starts.
    """
    run = Run("c45_rules", recorded(locals()))
    learner = C45Rules(
        min_coverage=whole("min_coverage", min_coverage),
        max_depth=whole("max_depth", max_depth),
        max_leaves=whole("max_leaves", max_leaves),
        simplify=_simplification(simplify),
        seed=whole("seed", seed, least=0),
    )
    return fit(
        learner, source, con, into, Roles.of(target, columns, exclude, weight, class_weights), run, ["tree"]
    )


def rule_set(
    source: object = None,
    *,
    rules: object,
    target: str,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    weight: str | None = None,
    simplify: str | bool = "none",
    seed: int = 1,
) -> Model:
    """Make a model of rules that you wrote. The first rule that matches decides.

    Args:
        source: Rows to count the rules on, and to simplify them against. It may be left out.
        rules: Text such as "IF a = 'x' AND b <= 2 THEN yes", a .txt file of it, or a table with the
            columns `position` and `rule`.
        simplify: As for `c45_rules`.
    """
    run = Run("rule_set", recorded(locals()))
    how, seed = _simplification(simplify), whole("seed", seed, least=0)
    if source is None and how != "none":
        raise SqlmineError("`simplify` needs a source: rules are simplified against data.")
    with open_workspace(connection_for(source, con), into, MODEL_KEYS) as workspace:
        written = read_rules(workspace, rules)
        if source is None:
            return model_without_data(workspace, written, target, run)
        # Only the choice of a subset looks at attributes that the rules do not test.
        used = names(each.attribute for rule in written for each in rule.conditions)
        roles = Roles.of(target, used if columns is None and how != "rules" else columns, exclude, weight)
        return model_with_data(read_examples(workspace, source, roles), written, how, seed, run)


def _simplification(simplify: str | bool) -> str:
    return (
        ("none", "rules")[simplify]
        if isinstance(simplify, bool)
        else one_of("simplify", simplify, SIMPLIFICATIONS)
    )
