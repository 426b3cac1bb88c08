"""The one model that every learner makes: rules, a default, and the SQL that applies them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from sqlglot import exp

from sqlmine.classification.conditions import Conjunction, matches, spelt, spelt_conjunction, spelt_name
from sqlmine.engines.queries import Node, balanced, case, cast, node, sql
from sqlmine.engines.types import Column

#: Gives the expression for an attribute's value, by name.
ValueOf: TypeAlias = Callable[[str], Node]


def majority(counts: Counter[int]) -> int:
    """The label with the greatest count; the lowest on a tie."""
    return min(counts, key=lambda label: (-counts[label], label))


@dataclass(frozen=True)
class Rule:
    conditions: Conjunction
    label: int
    #: Training rows that it covers, and those of its class among them.
    covered: int = 0
    correct: int = 0
    #: By label: the weight of the rows that it covers, or its vote.
    votes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Draft:
    """What a learner hands over, before the rules are counted on the examples."""

    rules: list[Rule]
    #: Left out, it is the commonest class among the rows that no rule covers.
    default: int | None = None
    #: A rule votes with its counts of every class, or with its support for its own. Left out, the first match decides.
    voting: Literal["counts", "support"] | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class RuleList:
    """The last rule has no conditions and is the default. A rule's id is its position, from 1."""

    target: Column
    classes: list[Any]
    attributes: list[Column]
    rules: list[Rule]
    is_vote: bool

    def prediction(self, value_of: ValueOf) -> Node:
        if self.is_vote:
            return self._by_winner(value_of, lambda label: node(self.classes[label]))
        return self._by_first_match(value_of, [self.classes[rule.label] for rule in self.rules])

    def probability(self, value_of: ValueOf) -> Node:
        """The predicted class's share of the rule's training rows, or of the votes."""
        shares = [
            rule.votes[rule.label] / sum(rule.votes) if any(rule.votes) else None for rule in self.rules
        ]
        if not self.is_vote:
            return cast(self._by_first_match(value_of, shares), "DOUBLE")
        best = exp.Greatest(
            this=node(0),
            expressions=[self.score(value_of, label) for label in self._contenders],
            ignore_nulls=True,
        )
        total = self._add_up(value_of, lambda rule: sum(rule.votes))
        return sql("COALESCE($best / NULLIF($total, 0), $share)", best=best, total=total, share=shares[-1])

    def rule_id(self, value_of: ValueOf) -> Node:
        if not self.is_vote:
            return self._by_first_match(value_of, list(range(1, len(self.rules) + 1)))

        def strongest(label: int) -> Node:
            voters = [(number, rule) for number, rule in enumerate(self.rules[:-1], 1) if rule.votes[label]]
            voters.sort(key=lambda voter: (voter[1].label != label, -voter[1].votes[label]))
            return case(
                ((matches(rule.conditions, value_of), number) for number, rule in voters), len(self.rules)
            )

        return self._by_winner(value_of, strongest)

    def score(self, value_of: ValueOf, label: int) -> Node:
        """The votes that a row gives one class."""
        return self._add_up(value_of, lambda rule: rule.votes[label])

    def _by_first_match(self, value_of: ValueOf, outcomes: Sequence[object]) -> Node:
        tests = (matches(rule.conditions, value_of) for rule in self.rules[:-1])
        return case(zip(tests, outcomes, strict=False), outcomes[-1])

    @property
    def _contenders(self) -> list[int]:
        """The classes that can win a vote, in the order that wins ties: the default first."""
        voted = (
            label for label in range(len(self.classes)) if any(rule.votes[label] for rule in self.rules[:-1])
        )
        return list(dict.fromkeys([self.rules[-1].label, *voted]))

    def _by_winner(self, value_of: ValueOf, outcome: Callable[[int], Node]) -> Node:
        # Each score carries its class in its last digit, so that no score has to be written twice.
        digits = dict(enumerate(reversed(self._contenders)))
        if len(digits) == 1:
            return outcome(digits[0])
        first, *others = (
            sql("$score * $base + $digit", score=self.score(value_of, label), base=len(digits), digit=digit)
            for digit, label in digits.items()
        )
        winner = sql(
            "$best % $base",
            best=exp.Greatest(this=first, expressions=others, ignore_nulls=True),
            base=len(digits),
        )
        return exp.Case(
            this=winner,
            ifs=[exp.If(this=node(digit), true=outcome(label)) for digit, label in digits.items()],
        )

    def _add_up(self, value_of: ValueOf, votes: Callable[[Rule], int]) -> Node:
        voters = [rule for rule in self.rules[:-1] if votes(rule)]
        terms = [
            case([(matches(rule.conditions, value_of), cast(votes(rule), "BIGINT"))], 0) for rule in voters
        ]
        return balanced(exp.Add, terms or [cast(0, "BIGINT")])

    def sentence(self, rule: Rule) -> str:
        outcome = f"{spelt_name(self.target.name)} = {spelt(self.classes[rule.label])}"
        return (
            f"IF {spelt_conjunction(rule.conditions)} THEN {outcome}"
            if rule.conditions
            else f"ELSE {outcome}"
        )

    def __str__(self) -> str:
        lines = ["-- Every rule that matches has a vote."] if self.is_vote else []
        for position, rule in enumerate(self.rules):
            follows = position and rule.conditions and not self.is_vote
            record = (
                f"  -- {rule.covered:,} rows, {rule.correct / rule.covered:.1%} right" if rule.covered else ""
            )
            lines.append(f"{'ELSE ' if follows else ''}{self.sentence(rule)}{record}")
        return "\n".join(lines)


def matching_rules(rules: Sequence[Rule], value_of: ValueOf) -> Node:
    """The list of the positions, from 0, of the rules that a row matches."""
    positions = [
        case([(matches(rule.conditions, value_of), position)]) for position, rule in enumerate(rules)
    ]
    return sql(
        "LIST_FILTER($positions, lambda x: x IS NOT NULL)", positions=node(positions or [cast(None, "INT")])
    )
