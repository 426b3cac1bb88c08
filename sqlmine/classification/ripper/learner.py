"""RIPPER's loops: a rule set for each class from the rarest up, built and then optimised.

It differs from JRip in three ways. Splits are dealt once, in seeded blocks of `folds` rows of one class,
and each split draws its pruning row from every block. Classes of equal size go in order of value.
And the default is the commonest class among the rows that no rule takes.
"""

from dataclasses import dataclass
from random import Random

from sqlmine.classification.covering import Uncovered, cover
from sqlmine.classification.keywords import RipperOptions
from sqlmine.classification.model.rule_list import Draft, Rule, decoded
from sqlmine.classification.ripper.buckets import Buckets, GrowingSet
from sqlmine.classification.ripper.costs import Costs
from sqlmine.classification.ripper.growing import Grower
from sqlmine.classification.ripper.trial import Owned, accuracy, laplace, papers_measure, try_rules
from sqlmine.engines.queries import query, sql
from sqlmine.progress import log
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import weigh_classes
from sqlmine.sources.tables.shuffle import PRIME, mixed, shuffled

SLACK_BITS = 64


def learn_ripper(table: DecisionTable, options: RipperOptions) -> Draft:
    chance, sizes, weights = Random(options.seed), table.examples.class_sizes, table.examples.class_weights
    grower = Grower(Buckets.of(table), options.min_coverage, options.max_conditions)
    dealt = query(
        "classification/ripper/deal_rows",
        rows=shuffled(table.rows, dict(zip(table.attributes.values(), table.columns, strict=True)), chance),
        columns=table.columns,
        codes=grower.buckets.codes,
        # A number for each block of each class: there are fewer classes than this prime.
        noise=mixed(sql("CAST(place AS BIGINT) // $folds * 1009 + label", folds=options.folds), chance),
    )
    uncovered = Uncovered(table.workspace, table.workspace.store(dealt))
    possible = sum(each.size * (2 if each.is_ordered else 1) for each in table.attributes.values())

    order = sorted(range(len(sizes)), key=lambda label: sizes[label])
    learnt: list[Rule] = []
    for position, label in enumerate(order[:-1]):
        left = weigh_classes(table.workspace, uncovered.rows)
        if left[label]:
            expected = weights[label] / sum(weights[later] for later in order[position:])
            costs = Costs(left.total(), left[label], expected, possible)
            most = None if options.max_rules is None else options.max_rules - len(learnt)
            for rule in _OneClass(options, grower, chance, costs, label, most).learn(uncovered):
                learnt.append(Rule(rule.conditions, label))
                uncovered.remove(rule.conditions)
    return Draft(decoded(table, learnt))


@dataclass(frozen=True)
class _OneClass:
    options: RipperOptions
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
            rows = self._split(uncovered)
            worth = papers_measure if self.options.pruning == "paper" else laplace
            trial = try_rules(uncovered.workspace, rows, self.grower.grow(rows, [()]))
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
            rows = self._split(uncovered)
            revision, replacement = self.grower.grow(rows, [original, ()])
            trial = try_rules(uncovered.workspace, rows, [revision, replacement], later)
            versions = [trial.owned(0, original)]  # it is a prefix of the revision
            if versions[0][0].total:
                versions += [trial.owned(each, trial.pruned(each, accuracy, laplace)) for each in (0, 1)]
            best, *rules = min(versions, key=lambda version: self.costs.of_version(done + version, len(done)))
            done.append(best)
            uncovered.remove(best.conditions)
        return done

    def _split(self, uncovered: Uncovered) -> GrowingSet:
        if self.options.pruning == "none":
            return GrowingSet(uncovered.rows, sql("TRUE"), self.label)
        template = "(place + noise * $salt % $prime) % $folds <> 0"
        is_growing = sql(
            template, salt=self.chance.randrange(1, PRIME), prime=PRIME, folds=self.options.folds
        )
        return GrowingSet(uncovered.rows, is_growing, self.label)
