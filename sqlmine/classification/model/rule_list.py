"""The one model that every learner makes: rules, a default, and how they read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from sqlmine.classification.model.conditions import (
    IN,
    Condition,
    Conjunction,
    spelt,
    spelt_conjunction,
    spelt_name,
    tidied,
)
from sqlmine.engines.queries import Query
from sqlmine.engines.types import Column
from sqlmine.sources.conforming import Known
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.values import to_text

# In characters.
_LONGEST_SET, _LINE = 80, 100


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
    used = {each for rule in rules for each in rule.conditions}
    values = table.values({(attributes[each.attribute].index, rank) for each in used for rank in each.values})

    def decode(coded: Condition) -> Condition:
        attribute = attributes[coded.attribute]
        return coded.converted(attribute.name, lambda rank: values[attribute.index, rank])

    return [replace(rule, conditions=tuple(map(decode, tidied(rule.conditions)))) for rule in rules]


def mentioned(rules: Iterable[Rule], name: str) -> list[Any]:
    """The values that some rules compare an attribute with."""
    tests = {each for rule in rules for each in rule.conditions if each.attribute == name}
    return sorted({value for each in tests for value in each.values})


@dataclass(frozen=True)
class Draft:
    """What a learner hands over, before the rules are counted. They hold the user's values: see `decoded`."""

    rules: list[Rule]
    #: Left out, it is the commonest class among the rows that no rule covers.
    default: int | None = None
    #: A rule votes with its counts of every class, or with its support for its own. Left out, the first match decides.
    voting: Literal["counts", "support"] | None = None
    notes: list[str] = field(default_factory=list)
    #: More tables to publish with the model, by key.
    tables: Mapping[str, Query] = field(default_factory=dict)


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
    #: The source's own column, for each attribute whose codes were made labels.
    origins: Mapping[str, Column] = field(default_factory=dict)

    def known_attributes(self) -> list[Known]:
        def labels(of: Column) -> set[str]:
            named = (str(to_text(value)) for value in mentioned(self.rules, of.name))
            return {*named, *self.all_labels.get(of.name, ())}

        is_guess = not any(rule.covered for rule in self.rules)
        return [Known(each, partial(labels, each), is_guess) for each in self.attributes]

    def sentence(self, rule: Rule, set_names: Mapping[Condition, str] | None = None) -> str:
        outcome = f"{spelt_name(self.target.name)} = {spelt(self.classes[rule.label])}"
        tests = spelt_conjunction(rule.conditions, set_names)
        return f"IF {tests} THEN {outcome}" if rule.conditions else f"ELSE {outcome}"

    def __str__(self) -> str:
        """A long set gets a name, and its labels come after the rules."""
        sets = dict.fromkeys(each for rule in self.rules for each in rule.conditions if each.operator == IN)
        long_sets = [each for each in sets if len(str(each)) > _LONGEST_SET]
        names = {each: f"set_{number}" for number, each in enumerate(long_sets, 1)}
        lines = ["-- Every rule that matches has a vote."] if self.is_vote else []
        for position, rule in enumerate(self.rules):
            follows = position and rule.conditions and not self.is_vote
            record = (
                f"  -- {rule.covered:,} rows, {rule.correct / rule.covered:.1%} right" if rule.covered else ""
            )
            lines.append(f"{'ELSE ' if follows else ''}{self.sentence(rule, names)}{record}")
        for each, name in names.items():
            lines += ["", f"{name} = (  -- {len(each.value):,} labels", *_in_lines(each.values), ")"]
        return "\n".join(lines)


def _in_lines(labels: Sequence[Any]) -> list[str]:
    """Lines break only between labels."""
    lines = [" "]
    for text in map(spelt, labels):
        if lines[-1].strip() and len(lines[-1]) + len(text) + 2 > _LINE:
            lines.append(" ")
        lines[-1] += f" {text},"
    return [*lines[:-1], lines[-1].removesuffix(",")]
