"""Are the rules mutually exclusive? Exhaustive? Does their order matter? Each "no" has a counter-example."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from sqlmine.classification.model.conditions import IS_NULL, Condition, spelt_conjunction
from sqlmine.classification.model.rule_list import RuleList
from sqlmine.errors import BudgetError

MAX_STEPS = 1_000_000

#: The cases that a rule covers: for each attribute that it tests, the positions of the values that pass.
type _Box = dict[str, frozenset[int]]


@dataclass(frozen=True)
class Case:
    """Values of the attributes that matter, and the ids of the rules that they were chosen to match."""

    values: dict[str, Any]
    rule_ids: tuple[int, ...] = ()

    def __str__(self) -> str:
        conditions = (
            Condition(name, IS_NULL if value is None else "=", value) for name, value in self.values.items()
        )
        matched = "rules {} and {}".format(*self.rule_ids) if self.rule_ids else "no rule"
        return f"{spelt_conjunction(tuple(conditions)) if self.values else 'any row'} matches {matched}"


@dataclass(frozen=True)
class Check:
    """Each field is a counter-example, or None if there is none."""

    #: Matches two rules.
    overlap: Case | None
    #: Matches no rule but the default.
    gap: Case | None
    #: Matches two rules with different classes, so the first one decides.
    conflict: Case | None

    @property
    def exclusive(self) -> bool:
        return self.overlap is None

    @property
    def exhaustive(self) -> bool:
        return self.gap is None

    @property
    def order_matters(self) -> bool:
        return self.conflict is not None

    @property
    def needs_default(self) -> bool:
        return self.gap is not None

    def answers(self) -> list[tuple[str, bool, Case | None]]:
        return [
            ("Mutually exclusive?", self.exclusive, self.overlap),
            ("Exhaustive?", self.exhaustive, self.gap),
            ("Does their order matter?", self.order_matters, self.conflict),
            ("Is a default needed?", self.needs_default, self.gap),
        ]

    def __repr__(self) -> str:
        return "\n".join(
            f"{question} {'Yes' if answer else 'No'}{f': {case}' if case else ''}."
            for question, answer, case in self.answers()
        )


def check(rule_list: RuleList, domains: Mapping[str, Sequence[Any]]) -> Check:
    boxes: dict[int, _Box] = {}
    for rule_id, rule in enumerate(rule_list.rules[:-1], 1):
        box: _Box = {}
        for each in rule.conditions:
            passing = frozenset(
                position for position, value in enumerate(domains[each.attribute]) if each.holds(value)
            )
            box[each.attribute] = box.get(each.attribute, passing) & passing
        if all(box.values()):
            boxes[rule_id] = box

    def labels(case: Case) -> set[int]:
        return {rule_list.rules[rule_id - 1].label for rule_id in case.rule_ids}

    conflicts = (case for case in _overlaps(boxes, domains) if len(labels(case)) > 1)
    conflict = None if rule_list.is_vote else next(conflicts, None)
    return Check(next(_overlaps(boxes, domains), None), _gap(list(boxes.values()), domains), conflict)


def _overlaps(boxes: dict[int, _Box], domains: Mapping[str, Sequence[Any]]) -> Iterator[Case]:
    for ids in combinations(boxes, 2):
        first, second = boxes[ids[0]], boxes[ids[1]]
        if not any(first[name].isdisjoint(second[name]) for name in first.keys() & second.keys()):
            common = (
                first | second | {name: first[name] & second[name] for name in first.keys() & second.keys()}
            )
            yield Case({name: domains[name][min(positions)] for name, positions in common.items()}, ids)


def _gap(boxes: list[_Box], domains: Mapping[str, Sequence[Any]]) -> Case | None:
    """Fix one attribute at a time, the most tested first, until no rule can match or one must."""
    open_cases: list[tuple[dict[str, Any], list[_Box]]] = [({}, boxes)]
    for _ in range(MAX_STEPS):
        if not open_cases:
            return None
        values, possible = open_cases.pop()
        if not possible:
            return Case(values)
        untested = [[name for name in box if name not in values] for box in possible]
        if all(untested):
            ((name, _),) = Counter(name for names in untested for name in names).most_common(1)
            branches = {
                tuple(
                    number for number, box in enumerate(possible) if name not in box or position in box[name]
                ): value
                for position, value in reversed(list(enumerate(domains[name])))
            }
            for kept in sorted(branches, key=len, reverse=True):
                open_cases.append((values | {name: branches[kept]}, [possible[number] for number in kept]))
    raise BudgetError(f"Whether these rules are exhaustive is not settled after {MAX_STEPS:,} steps.")
