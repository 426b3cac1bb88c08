"""The keywords of the rule learners. A learner is handed its `Options`, and its `Call` adds the table's."""

from dataclasses import field
from typing import Any

from sqlmine.arguments import Number
from sqlmine.keywords import About, Keywords, choice, integer, number, pairs, switch, text
from sqlmine.sources.tables.keywords import LearnerCall, WeightedCall

#: The failed conditions of a rule that is being simplified, and its place in a batch, share one BIGINT.
MAX_CONDITIONS = 54
_RULES = "Text such as IF a = 'x' AND b <= 2 THEN yes; a .txt file of it; or a table of position and rule."
_LABEL_SETS = "Whether a condition may name several labels, as in zip IN (...)."
_SIMPLIFICATIONS = ("none", "conditions", "rules")


class RipperOptions(Keywords):
    min_coverage: int = integer(2, "The fewest positive rows that a condition may leave.")
    max_rules: int | None = integer(None, "The most rules, beside the default.")
    max_conditions: int | None = integer(None, "The most conditions in a rule.")
    label_sets: bool = switch(True, _LABEL_SETS)
    pruning: str = choice(
        "jrip", ["jrip", "paper", "none"], "By JRip's (p+1)/(p+n+2), or the paper's (p-n)/(p+n)."
    )
    folds: int = integer(3, "One of this many folds is the pruning set.", least=2)
    optimizations: int = integer(2, "How many passes of replacement and revision.", least=0)
    seed: int = integer(1, "Chooses the splits.", least=0)


class RipperCall(RipperOptions, LearnerCall): ...


class Cn2Options(Keywords):
    min_coverage: int | None = integer(
        None, "The fewest rows that a rule may cover. Left out: 0.1%, and at least 2."
    )
    max_rules: int | None = integer(None, "The most rules, beside the default.")
    max_conditions: int | None = integer(5, "The most conditions in a rule.", or_none=True)
    label_sets: bool = switch(True, _LABEL_SETS)
    ordered: bool = switch(
        True, "Whether the first matching rule decides. Otherwise all matching rules vote."
    )
    quality: str = choice(
        "laplace", ["laplace", "entropy"], "How a rule is scored. Entropy is for ordered rules."
    )
    beam_width: int = integer(5, "How many conjunctions the search keeps.")
    significance: Number = number(0.99, "The level of the likelihood-ratio test; 0 turns it off.")


class Cn2Call(Cn2Options, LearnerCall): ...


class OneRCall(LearnerCall):
    min_bucket: int = integer(6, "The fewest rows of its own class in an interval of a number.")


class SimplifyOptions(Keywords):
    simplify: str | bool = choice("rules", _SIMPLIFICATIONS, "What may be dropped.", also=(True, False))
    seed: int = integer(1, "Chooses where the search for a subset of the rules starts.", least=0)

    @property
    def drops(self) -> str:
        return ("none", "rules")[self.simplify] if isinstance(self.simplify, int) else self.simplify


class C45Options(SimplifyOptions):
    min_coverage: int | None = integer(
        None,
        "The fewest rows in each of two branches of a test. Left out: 2, rising to 0.1% in a large table.",
    )
    max_depth: int = integer(MAX_CONDITIONS, "The most tests from the root to a leaf.")
    max_leaves: int = integer(20_000, "The budget: a larger tree is refused.")


class C45Call(C45Options, LearnerCall): ...


class RuleSetCall(SimplifyOptions, WeightedCall):
    source: object = field(
        default=None, kw_only=False, metadata={About: About("private", "Rows to count them on.")}
    )
    rules: object = field(metadata={About: About("private", _RULES, "RULES")})
    simplify: str | bool = choice("none", _SIMPLIFICATIONS, "What may be dropped.", also=(True, False))


class CrossValidationCall(WeightedCall):
    learner: str = text("ripper", "The name of any learner, such as cn2 or one_r.", "NAME")
    folds: int = integer(10, "How many folds. Each holds its share of every class.", least=2)
    seed: int = integer(1, "Chooses the folds.", least=0)
    options: dict[str, Any] | None = pairs("Further keywords for the learner.", "NAME=VALUE")
