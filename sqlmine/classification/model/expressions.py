"""A rule list as SQL expressions: the same ones for `predict`, `evaluate` and `to_sql`."""

from collections.abc import Callable, Mapping, Sequence

from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.keywords import OUTPUTS, Export
from sqlmine.classification.model.rule_list import Rule, RuleList
from sqlmine.engines.binder import laid_out
from sqlmine.engines.dialects import DIALECTS
from sqlmine.engines.expressions import case, cast, column, combined, constant, named
from sqlmine.engines.queries import Query, Relation, Sql, select, sql
from sqlmine.sources.conforming import read_as


class Expressions:
    """A vote needs each class's score several times. With `are_shared`, those are columns of `over`."""

    def __init__(self, model: RuleList, values: Mapping[str, Sql], *, are_shared: bool = True) -> None:
        self._model, self._tests, self._are_shared = model, Tests(values), are_shared
        *self._rules, self._default = model.rules
        #: For the amounts that a score adds up: its column, and its expression.
        self._shared: dict[tuple[int, ...], tuple[str, Sql]] = {}
        voted = (
            label for label in range(len(model.classes)) if any(rule.votes[label] for rule in self._rules)
        )
        #: The classes that can win a vote, in the order that wins ties: the default first.
        self._contenders = list(dict.fromkeys([self._default.label, *voted]))

    def over(self, rows: Relation) -> Query:
        """The rows, with the columns that the expressions made so far refer to."""
        return select(
            "predict", [sql("*"), *(named(total, name) for name, total in self._shared.values())], rows
        )

    def prediction(self) -> Sql:
        classes = self._model.classes
        if self._model.is_vote:
            return self._by_winner(lambda label: constant(classes[label]))
        return self._by_first_match([classes[rule.label] for rule in self._model.rules])

    def probability(self) -> Sql:
        """The predicted class's share of the rule's training rows, or of those of all the rules that vote."""
        shares = [
            rule.class_counts[rule.label] / sum(rule.class_counts) if any(rule.class_counts) else None
            for rule in self._model.rules
        ]
        if not self._model.is_vote:
            return cast(self._by_first_match(shares), "DOUBLE")
        labels = range(len(self._model.classes))
        rows = [self._sum([rule.class_counts[label] for rule in self._rules]) for label in labels]
        won, total = self._by_winner(rows.__getitem__), combined("+", rows)
        return sql("COALESCE($won / NULLIF($total, 0), $share)", won=won, total=total, share=shares[-1])

    def rule_id(self) -> Sql:
        if not self._model.is_vote:
            return self._by_first_match(range(1, len(self._rules) + 2))

        def strongest(label: int) -> Sql:
            voters = [(number, rule) for number, rule in enumerate(self._rules, 1) if rule.votes[label]]
            voters.sort(key=lambda voter: (voter[1].label != label, -voter[1].votes[label]))
            return case(
                ((self._tests(rule.conditions), number) for number, rule in voters), len(self._rules) + 1
            )

        return self._by_winner(strongest)

    def score(self, label: int) -> Sql:
        """The votes that a row gives one class."""
        return self._sum([rule.votes[label] for rule in self._rules])

    def _sum(self, amounts: Sequence[int]) -> Sql:
        """Of the amounts of the rules that a row matches."""
        if (key := tuple(amounts)) not in self._shared:
            terms = [
                case([(self._tests(rule.conditions), cast(amount, "BIGINT"))], 0)
                for rule, amount in zip(self._rules, amounts, strict=True)
                if amount
            ]
            self._shared[key] = (
                f"sqlmine_score_{len(self._shared)}",
                combined("+", terms or [cast(0, "BIGINT")]),
            )
        name, total = self._shared[key]
        return column(name) if self._are_shared else total

    def _by_first_match(self, outcomes: Sequence[object]) -> Sql:
        return case(
            zip((self._tests(rule.conditions) for rule in self._rules), outcomes, strict=False), outcomes[-1]
        )

    def _by_winner(self, outcome: Callable[[int], Sql]) -> Sql:
        # Each score carries its class in its last digit, so that no score has to be written twice.
        digits = dict(enumerate(reversed(self._contenders)))
        if len(digits) == 1:
            return outcome(digits[0])
        first, *others = (
            sql("$score * $base + $digit", score=self.score(label), base=len(digits), digit=digit)
            for digit, label in digits.items()
        )
        return sql(
            "CASE GREATEST($first, $others) % $base WHEN $digits THEN $outcomes END",
            first=first,
            others=others,
            base=len(digits),
            digits=list(digits),
            outcomes=list(map(outcome, digits.values())),
        )


def exported(model: RuleList, asked: Export) -> str:
    """One expression over the source's own columns."""
    binder = DIALECTS["postgres" if asked.dialect == "postgresql" else asked.dialect or "duckdb"]
    values = {
        known.column.name: read_as(known, model.origins.get(known.column.name, known.column))
        for known in model.known_attributes()
    }
    outputs = dict(
        zip(OUTPUTS, (Expressions.prediction, Expressions.probability, Expressions.rule_id), strict=True)
    )
    return laid_out(
        binder.render(outputs[asked.output](Expressions(model, values, are_shared=False))), binder.dialect
    )


def matching_rules(rules: Sequence[Rule], tests: Tests) -> Sql:
    """The list of the positions, from 0, of the rules that a row matches."""
    positions = [case([(tests(rule.conditions), position)]) for position, rule in enumerate(rules)]
    return sql(
        "LIST_FILTER([$positions], lambda x: x IS NOT NULL)", positions=positions or [cast(None, "INT")]
    )
