"""RIPPER's loops: a rule set for each class from the rarest up, built and then optimised.

It differs from JRip in these ways. Splits are dealt once, in seeded blocks of `folds` rows of one class, and each
split draws its pruning row from every block. Classes of equal size go in order of value. A pass grows the versions of
all its rules side by side, against the list as it stood. And the default is the commonest class that no rule takes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random

from sqlmine.classification.counting.buckets import Buckets
from sqlmine.classification.counting.questions import Question
from sqlmine.classification.counting.searches import Search, side_by_side
from sqlmine.classification.covering import Uncovered, cover
from sqlmine.classification.description_length import information_bits
from sqlmine.classification.keywords import RipperOptions
from sqlmine.classification.model.conditions import Conjunction, covers
from sqlmine.classification.model.rule_list import Draft, Rule, decoded
from sqlmine.classification.ripper.costs import Costs, Owned
from sqlmine.classification.ripper.growing import Grower, Kinds, Split, accuracy, laplace, papers_measure
from sqlmine.classification.ripper.trial import RULES_A_TRIAL, try_rules
from sqlmine.engines.expressions import any_of, array, case, first_true
from sqlmine.engines.queries import Sql, query, sql
from sqlmine.progress import log
from sqlmine.sources.chance import PRIME, mixed
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import weigh_classes
from sqlmine.sources.tables.shuffle import shuffled

SLACK_BITS = 64
# With more rules than this, their owners are stored, since every question would work them out again.
_FEW_RULES = 3


def learn_ripper(table: DecisionTable, options: RipperOptions) -> Search[Draft]:
    chance, sizes, weights = Random(options.seed), table.examples.class_sizes, table.examples.class_weights
    grower = Grower(Buckets(table), options)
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
    values = {each.coded: each.size for each in table.attributes.values()}

    order = sorted(range(len(sizes)), key=lambda label: sizes[label])
    learnt: list[Rule] = []
    for position, label in enumerate(order[:-1]):
        left = weigh_classes(table.workspace, uncovered.rows)
        if left[label]:
            expected = weights[label] / sum(weights[later] for later in order[position:])
            costs = Costs(left.total(), left[label], expected, possible, values)
            most = None if options.max_rules is None else options.max_rules - len(learnt)
            one_class = _OneClass(
                options, grower, chance, costs, label, Kinds.of(table.examples, label), most
            )
            for rule in (yield from one_class.learn(uncovered)):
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
    kinds: Kinds
    most_rules: int | None

    def learn(self, start: Uncovered) -> Search[list[Owned]]:
        with start.copy() as uncovered:
            rules = yield from self._add_rules(uncovered, [])
        for _ in range(0 if self.options.pruning == "none" else self.options.optimizations):
            with start.copy() as uncovered:
                versions = yield from self._versions(uncovered, [rule.conditions for rule in rules])
                rules = yield from self._choose(uncovered, versions)
                rules = yield from self._add_rules(uncovered, rules)
            rules = self.costs.reduced(rules)
        return [] if rules and (yield from self._are_chance(start, rules)) else rules

    def _are_chance(self, start: Uncovered, rules: Sequence[Owned]) -> Search[bool]:
        """Whether a large table's rules both fail to double the class's share and tell less than they cost.

        Where two classes are about even, any rule that takes half the rows shortens the exceptions, noise or not.
        """
        if not (largeness := self.grower.buckets.examples.largeness):
            return False
        is_covered = case([(any_of(covers(rule.conditions) for rule in rules), 1)], 0)
        kinds, evidence = self.kinds
        ((keys, weights),) = yield [
            Question(start.rows, sql("TRUE"), array([is_covered]), kinds, len(evidence))
        ]
        covered, whole = weights[:, keys == 1].sum(axis=1) * evidence, weights.sum(axis=1) * evidence
        told = information_bits(covered[0], covered.sum(), whole[0], whole.sum())
        is_weak = covered[0] * whole.sum() < 2 * whole[0] * covered.sum()
        return bool(is_weak and max(told, 0) < largeness * self.costs.in_full(rules))

    def _add_rules(self, uncovered: Uncovered, earlier: list[Owned]) -> Search[list[Owned]]:
        """Building, and mop-up: grow and prune rules until one is too costly or too often wrong."""
        worth, costs = papers_measure if self.options.pruning == "paper" else laplace, list[float]()

        def next_rule(added: Sequence[Owned]) -> Search[Owned | None]:
            costs.append(self.costs.of_rules(rules := [*earlier, *added]))
            log.info("Class %d: %d rules", self.label + 1, len(rules))
            if not self.costs.positives_left(rules):
                return None
            rows = Split(uncovered.rows, sql("TRUE"), self._is_growing(), self.kinds)
            rule = yield from self.grower.grow_and_prune(rows, (), worth, worth)
            is_too_costly = self.costs.of_rules([*rules, rule]) > min(costs) + SLACK_BITS
            return None if is_too_costly or 2 * rule.wrong >= rule.total else rule

        room = None if self.most_rules is None else self.most_rules - len(earlier)
        return earlier + (yield from cover(uncovered, next_rule, most=room))

    def _versions(
        self, uncovered: Uncovered, rules: Sequence[Conjunction]
    ) -> Search[list[list[Conjunction]]]:
        """Each rule, its revision and its replacement. They are pruned on rows that no other rule takes."""
        tests, workspace = list(map(covers, rules)), uncovered.workspace
        last = sql("$end - $later", end=len(rules) - 1, later=first_true(tests[::-1]))
        owned = query(
            "classification/ripper/find_owners", rows=uncovered.rows, first=first_true(tests), last=last
        )
        rows, searches = workspace.store(owned) if len(rules) > _FEW_RULES else owned, []
        for position, rule in enumerate(rules):
            is_growing = self._is_growing()
            is_used = sql(
                "first_owner >= $n AND (last_owner <= $n OR $is_growing)", n=position, is_growing=is_growing
            )
            split = Split(rows, is_used, is_growing, self.kinds)
            searches += [self.grower.grow_and_prune(split, start, accuracy, laplace) for start in (rule, ())]
        grown = [each.conditions for each in (yield from side_by_side(searches))]
        workspace.drop(rows)
        return list(map(list, zip(rules, grown[::2], grown[1::2], strict=True)))

    def _choose(self, uncovered: Uncovered, versions: Sequence[Sequence[Conjunction]]) -> Search[list[Owned]]:
        """Put the cheapest of its versions in each rule's place, in turn."""
        done: list[Owned] = []
        originals = [each[0] for each in versions]
        for start in range(0, len(versions), RULES_A_TRIAL):
            tried = versions[start : (end := start + RULES_A_TRIAL)]
            trial = yield from try_rules(
                uncovered.rows, self.label, list(dict.fromkeys(chain(*tried))), originals[end:]
            )
            for own in tried:
                if not self.costs.positives_left(done):
                    return done
                kept, following = [rule.conditions for rule in done[start:]], originals[len(done) + 1 : end]
                lists = [trial.owned(kept, [version, *following]) for version in dict.fromkeys(own)]
                lists = lists if lists[0][0].total else lists[:1]
                best, *_ = min(lists, key=lambda rules: self.costs.of_version(done + rules, len(done)))
                done.append(best)
                uncovered.remove(best.conditions)
        return done

    def _is_growing(self) -> Sql:
        """A new split."""
        if self.options.pruning == "none":
            return sql("TRUE")
        salt = self.chance.randrange(1, PRIME)
        return sql(
            "(place + noise * $salt % $prime) % $folds <> 0", salt=salt, prime=PRIME, folds=self.options.folds
        )
