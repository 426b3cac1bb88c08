"""The one model that every learner makes: rules, a default, and how they read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from sqlmine.classification.model.conditions import (
    Condition,
    Conjunction,
    spelt,
    spelt_conjunction,
    spelt_name,
    tidied,
)
from sqlmine.engines.types import Column
from sqlmine.sources.conforming import Known
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.values import to_text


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
    #: The same without `class_weights`, which is what a probability is made of.
    class_counts: tuple[int, ...] = ()


def decoded(table: DecisionTable, rules: Sequence[Rule]) -> list[Rule]:
    """Rules on the coded table, in the user's names and values."""
    attributes = {each.coded: each for each in table.attributes.values()}
    used = {(attributes[each.attribute].index, each.value) for rule in rules for each in rule.conditions}
    values = table.values([(index, rank) for index, rank in used if rank is not None])

    def decode(coded: Condition) -> Condition:
        attribute = attributes[coded.attribute]
        return replace(coded, attribute=attribute.name, value=values.get((attribute.index, coded.value)))

    return [replace(rule, conditions=tuple(map(decode, tidied(rule.conditions)))) for rule in rules]


def mentioned(rules: Iterable[Rule], name: str) -> list[Any]:
    """The values that some rules compare an attribute with."""
    return sorted(
        {each.value for rule in rules for each in rule.conditions if each.attribute == name} - {None}
    )


@dataclass(frozen=True)
class Draft:
    """What a learner hands over, before the rules are counted. They hold the user's values: see `decoded`."""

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
    #: Every label in the training rows, for the attributes that have few enough.
    all_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def known_attributes(self) -> list[Known]:
        def labels(of: Column) -> set[str]:
            named = (str(to_text(value)) for value in mentioned(self.rules, of.name))
            return {*named, *self.all_labels.get(of.name, ())}

        is_guess = not any(rule.covered for rule in self.rules)
        return [Known(each, partial(labels, each), is_guess) for each in self.attributes]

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
