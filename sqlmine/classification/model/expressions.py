"""A rule list as SQL expressions: the same ones for `predict`, `evaluate` and `to_sql`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sqlglot import exp

from sqlmine.arguments import one_of
from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.rule_list import Rule, RuleList
from sqlmine.engines.dialects import DIALECTS
from sqlmine.engines.queries import Node, Query, Table, balanced, case, cast, column, inline, named, node, sql
from sqlmine.sources.conforming import read_as

OUTPUTS = ("prediction", "probability", "rule_id")


class Expressions:
    """A vote needs each class's score several times. With `are_shared`, those are columns of `over`."""

    def __init__(self, model: RuleList, tests: Tests, *, are_shared: bool = True) -> None:
        self._model, self._tests, self._are_shared = model, tests, are_shared
        *self._rules, self._default = model.rules
        self._shared: dict[tuple[int, ...], Node] = {}
        voted = (
            label for label in range(len(model.classes)) if any(rule.votes[label] for rule in self._rules)
        )
        #: The classes that can win a vote, in the order that wins ties: the default first.
        self._contenders = list(dict.fromkeys([self._default.label, *voted]))

    def over(self, rows: Table | Query) -> Query:
        """The rows, with the columns that the expressions made so far refer to."""
        shared = list(self._shared.values())
        return inline("predict", "SELECT *, $shared FROM $rows AS s", shared=shared, rows=rows)

    def prediction(self) -> Node:
        classes = self._model.classes
        if self._model.is_vote:
            return self._by_winner(lambda label: node(classes[label]))
        return self._by_first_match([classes[rule.label] for rule in self._model.rules])

    def probability(self) -> Node:
        """The predicted class's share of the rule's training rows, or of those of all the rules that vote."""
        shares = [
            rule.class_counts[rule.label] / sum(rule.class_counts) if any(rule.class_counts) else None
            for rule in self._model.rules
        ]
        if not self._model.is_vote:
            return cast(self._by_first_match(shares), "DOUBLE")
        labels = range(len(self._model.classes))
        rows = [self._sum([rule.class_counts[label] for rule in self._rules]) for label in labels]
        won, total = self._by_winner(lambda label: rows[label].copy()), balanced(exp.Add, rows)
        return sql("COALESCE($won / NULLIF($total, 0), $share)", won=won, total=total, share=shares[-1])

    def rule_id(self) -> Node:
        if not self._model.is_vote:
            return self._by_first_match(range(1, len(self._rules) + 2))

        def strongest(label: int) -> Node:
            voters = [(number, rule) for number, rule in enumerate(self._rules, 1) if rule.votes[label]]
            voters.sort(key=lambda voter: (voter[1].label != label, -voter[1].votes[label]))
            return case(
                ((self._tests(rule.conditions), number) for number, rule in voters), len(self._rules) + 1
            )

        return self._by_winner(strongest)

    def score(self, label: int) -> Node:
        """The votes that a row gives one class."""
        return self._sum([rule.votes[label] for rule in self._rules])

    def _sum(self, amounts: Sequence[int]) -> Node:
        """Of the amounts of the rules that a row matches."""
        if (key := tuple(amounts)) not in self._shared:
            terms = [
                case([(self._tests(rule.conditions), cast(amount, "BIGINT"))], 0)
                for rule, amount in zip(self._rules, amounts, strict=True)
                if amount
            ]
            total = balanced(exp.Add, terms or [cast(0, "BIGINT")])
            self._shared[key] = named(total, f"sqlmine_score_{len(self._shared)}")
        return column(self._shared[key].alias) if self._are_shared else node(self._shared[key].this)

    def _by_first_match(self, outcomes: Sequence[object]) -> Node:
        return case(
            zip((self._tests(rule.conditions) for rule in self._rules), outcomes, strict=False), outcomes[-1]
        )

    def _by_winner(self, outcome: Callable[[int], Node]) -> Node:
        # Each score carries its class in its last digit, so that no score has to be written twice.
        digits = dict(enumerate(reversed(self._contenders)))
        if len(digits) == 1:
            return outcome(digits[0])
        marked = [
            sql("$score * $base + $digit", score=self.score(label), base=len(digits), digit=digit)
            for digit, label in digits.items()
        ]
        winner = sql("$best % $base", best=_greatest(marked), base=len(digits))
        return exp.Case(
            this=winner,
            ifs=[exp.If(this=node(digit), true=outcome(label)) for digit, label in digits.items()],
        )


def _greatest(values: list[Node]) -> Node:
    first, *others = map(node, values)
    return exp.Greatest(this=first, expressions=others, ignore_nulls=True)


def exported(model: RuleList, dialect: str, output: str) -> str:
    """One expression over the source's own columns."""
    name = one_of("dialect", "postgres" if dialect == "postgresql" else dialect, DIALECTS)
    values = {known.column.name: read_as(known, known.column) for known in model.known_attributes()}
    expressions = Expressions(model, Tests(lambda attribute: values[attribute].copy()), are_shared=False)
    return DIALECTS[name].render(getattr(expressions, one_of("output", output, OUTPUTS))(), pretty=True)


def matching_rules(rules: Sequence[Rule], tests: Tests) -> Node:
    """The list of the positions, from 0, of the rules that a row matches."""
    positions = [case([(tests(rule.conditions), position)]) for position, rule in enumerate(rules)]
    return sql(
        "LIST_FILTER($positions, lambda x: x IS NOT NULL)", positions=node(positions or [cast(None, "INT")])
    )
