"""RIPPER's loops: a rule set for each class from the rarest up, built and then optimised.

It differs from JRip in three ways. Splits are dealt once, in seeded blocks of `folds` rows of one class,
and each split draws its pruning row from every block. Classes of equal size go in order of value.
And the default is the commonest class among the rows that no rule takes.
"""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from sqlmine.classification.covering import Uncovered, cover
from sqlmine.classification.model.conditions import Conjunction, decoded
from sqlmine.classification.model.rule_list import Draft, Rule
from sqlmine.classification.ripper.costs import Costs
from sqlmine.classification.ripper.growing import Grower
from sqlmine.classification.ripper.trial import Owned, Trial, accuracy, laplace, papers_measure
from sqlmine.engines.queries import Query, inline, query, sql
from sqlmine.progress import log
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.shuffle import PRIME, mixed, shuffled

SLACK_BITS = 64
PRUNING = {"jrip": laplace, "paper": papers_measure, "none": laplace}


@dataclass(frozen=True)
class Ripper:
    folds: int
    min_coverage: int
    optimizations: int
    pruning: str
    max_rules: int | None
    max_conditions: int | None
    seed: int

    def __call__(self, table: DecisionTable) -> Draft:
        chance = Random(self.seed)
        sizes = table.examples.class_sizes
        weights = table.examples.class_weights
        grower = Grower(table, self.min_coverage, self.max_conditions)
        dealt = query(
            "classification/ripper/deal_rows",
            rows=shuffled(
                table.rows, dict(zip(table.attributes.values(), table.columns, strict=True)), chance
            ),
            columns=table.columns,
            codes=grower.buckets.codes(),
            noise=mixed(sql("CAST(place AS BIGINT) // $folds * 1009 + label", folds=self.folds), chance),
        )
        uncovered = Uncovered(table.workspace, table.workspace.store(dealt))
        possible = sum(each.size * (2 if each.is_ordered else 1) for each in table.attributes.values())

        order = sorted(range(len(sizes)), key=lambda label: sizes[label])
        learnt: list[tuple[Conjunction, int]] = []
        for position, label in enumerate(order[:-1]):
            rows, positives = table.workspace.fetch_row(
                query("classification/ripper/count_rows", rows=uncovered.rows, label=label)
            )
            if positives:
                expected = weights[label] / sum(weights[later] for later in order[position:])
                costs = Costs(rows, positives, expected, possible)
                most = None if self.max_rules is None else self.max_rules - len(learnt)
                for rule in _OneClass(self, grower, chance, costs, label, most).learn(uncovered):
                    learnt.append((rule.conditions, label))
                    uncovered.remove(rule.conditions)
        conditions = decoded(table, (conditions for conditions, _ in learnt))
        return Draft([Rule(rule, label) for rule, (_, label) in zip(conditions, learnt, strict=True)])


@dataclass(frozen=True)
class _OneClass:
    options: Ripper
    grower: Grower
    chance: Random
    costs: Costs
    label: int
    most_rules: int | None

    def learn(self, start: Uncovered) -> list[Owned]:
        with start.copy() as uncovered:
            rules = self._add_rules(uncovered, [])
        for _ in range(0 if self.options.pruning == "none" else self.options.optimizations):
            with start.copy() as uncovered:
                rules = self._add_rules(uncovered, self._optimise(uncovered, rules))
            rules = self.costs.reduced(rules)
        return rules

    def _add_rules(self, uncovered: Uncovered, earlier: list[Owned]) -> list[Owned]:
        """Building, and mop-up: grow and prune rules until one is too costly or too often wrong."""
        rules, least = list(earlier), self.costs.of_rules(earlier)

        def grow_and_prune() -> Owned | None:
            if not self.costs.positives_left(rules):
                return None
            is_growing, worth = self._split(), PRUNING[self.options.pruning]
            trial = Trial(
                uncovered,
                is_growing,
                self.label,
                self.grower.grow(uncovered.rows, is_growing, self.label, [()]),
            )
            (rule,) = trial.owned(0, trial.pruned(0, worth, worth))
            is_too_costly = self.costs.of_rules([*rules, rule]) > least + SLACK_BITS
            return None if is_too_costly or 2 * rule.wrong >= rule.total else rule

        room = None if self.most_rules is None else self.most_rules - len(rules)
        for rule in cover(uncovered, grow_and_prune, most=room):
            rules.append(rule)
            least = min(least, self.costs.of_rules(rules))
            log.info("Class %d: %d rules", self.label + 1, len(rules))
        return rules

    def _optimise(self, uncovered: Uncovered, rules: list[Owned]) -> list[Owned]:
        """Put the best of the original, a revision and a replacement in each rule's place."""
        done: list[Owned] = []
        while rules and self.costs.positives_left(done):
            original, *later = (rule.conditions for rule in rules)
            is_growing = self._split()
            revision, replacement = self.grower.grow(uncovered.rows, is_growing, self.label, [original, ()])
            trial = Trial(uncovered, is_growing, self.label, [revision, replacement], later)
            versions = [trial.owned(0, original)]  # it is a prefix of the revision
            if versions[0][0].total:
                versions += [trial.owned(each, trial.pruned(each, accuracy, laplace)) for each in (0, 1)]
            best, *rules = min(versions, key=lambda version: self.costs.of_version(done + version, len(done)))
            done.append(best)
            uncovered.remove(best.conditions)
        return done

    def _split(self) -> Query:
        """Whether a row is in a new growing set."""
        if self.options.pruning == "none":
            return inline("split", "TRUE")
        template = "(place + noise * $salt % $prime) % $folds <> 0"
        return inline(
            "split", template, salt=self.chance.randrange(1, PRIME), prime=PRIME, folds=self.options.folds
        )
