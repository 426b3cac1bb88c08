"""C4.5rules, steps 2 to 6: choose each class's rules by description length, order them, and polish."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from math import fsum, log2
from random import Random

from sqlmine.classification.c45.subsets import best_subset, log2_factorial
from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.expressions import matching_rules
from sqlmine.classification.model.rule_list import Draft, Rule
from sqlmine.engines.queries import Table, limited, query
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import Workspace
from sqlmine.progress import log as progress
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.cuts import entropy
from sqlmine.sources.tables.examples import Examples

#: The most sets of rules, each matched by some rows, that one search for a subset may fetch.
MAX_PATTERNS = 200_000


def choose_rules(
    examples: Examples, attributes: Sequence[Attribute], errors: Mapping[Rule, float], seed: int
) -> Draft:
    """Rules go by their positions, in order of rising error."""
    workspace, rules, chance = examples.workspace, sorted(errors, key=errors.__getitem__), Random(seed)
    matching = matching_rules(rules, Tests(examples.values))
    matches = workspace.store(query("classification/c45/list_matches", rows=examples.rows, matching=matching))
    bits, chosen = _prices(examples, attributes, rules), {}
    for label in sorted({rule.label for rule in rules}):
        progress.info("Choosing the rules of class %d", label + 1)
        candidates = {position: bits[position] for position, rule in enumerate(rules) if rule.label == label}
        chosen[label] = _best_of_class(examples, matches, label, candidates, chance)
    kept, default = _polish(examples, matches, _order_classes(workspace, matches, chosen))
    return Draft([rules[position] for position in kept], default=default)


def _best_of_class(
    examples: Examples, matches: Table, label: int, bits: dict[int, float], chance: Random
) -> list[int]:
    """Many rules make a pattern of nearly every row. Then each half of them is searched, and the winners meet."""

    def best_of(rules: Sequence[int]) -> list[int]:
        candidates = {rule: bits[rule] for rule in rules}
        return _best_of_class(examples, matches, label, candidates, chance) if rules else []

    asked = query("classification/c45/count_patterns", matches=matches, rules=list(bits), label=label)
    patterns = examples.workspace.fetch(limited(asked, MAX_PATTERNS + 1))
    if len(patterns) <= MAX_PATTERNS:
        total = sum(examples.class_weights)
        return best_subset(patterns, (total, total - examples.class_weights[label]), bits, chance)
    winners = sorted(best_of([*bits][::2]) + best_of([*bits][1::2]))
    return best_of(winners) if len(winners) < len(bits) else winners


def _prices(examples: Examples, attributes: Sequence[Attribute], rules: Sequence[Rule]) -> list[float]:
    """The bits to send each rule: each condition's attribute and value, less the order of the conditions."""
    sizes: dict[int, list[int]] = defaultdict(list)
    labelled = [each for each in attributes if not each.is_ordered]
    for dictionary in {each.dictionary for each in labelled}:
        indexes = [each.index for each in labelled]
        asked = query("classification/c45/value_entropy", dictionary=dictionary, attributes=indexes)
        for index, rows, values in examples.workspace.fetch(asked):
            sizes[index] += [rows] * values
    value_bits = {
        each.name: 1 + log2(max(each.size, 1)) / 2 if each.is_ordered else entropy(sizes[each.index])
        for each in attributes
    }
    attribute_bits = entropy(value_bits.values())
    return [
        fsum(
            attribute_bits + value_bits[each.attribute] * max(len(each.values), 1) for each in rule.conditions
        )
        + log2(len(rule.conditions))
        - log2_factorial(len(rule.conditions))
        for rule in rules
    ]


def _order_classes(workspace: Workspace, matches: Table, chosen: dict[int, list[int]]) -> dict[int, int]:
    """Next comes the class with the fewest false positives. Returns each rule's label, in the order of the list."""
    waiting, order = [label for label in chosen if chosen[label]], dict[int, int]()
    labelled = [(rule, label) for label in waiting for rule in chosen[label]]
    rules = workspace.values("rules", schema(rule="INT", label="INT"), labelled)
    while waiting:
        asked = query(
            "classification/c45/count_false_positives", matches=matches, rules=rules, placed=list(order)
        )
        false_positives = Counter(workspace.lookup(asked) if waiting[1:] else {})
        waiting.remove(label := min(waiting, key=false_positives.__getitem__))
        order |= dict.fromkeys(chosen[label], label)
    return order


def _polish(examples: Examples, matches: Table, order: dict[int, int]) -> tuple[list[int], int]:
    """The default is the commonest class of the uncovered rows. Then remove the first rule whose removal lowers
    the errors, until there is none. Returns the rules that stay, and the default."""
    workspace, weights, kept = examples.workspace, examples.class_weights, list(order)
    placed = [(rule, label, place) for place, (rule, label) in enumerate(order.items())]
    rules = workspace.values("rules", schema(rule="INT", label="INT", place="INT"), placed)
    count_claims = partial(query, "classification/c45/count_claims", matches=matches, rules=rules)
    claims, uncovered = workspace.fetch(count_claims(kept=kept)), list(weights)
    for _, label, weight, *_ in claims:
        uncovered[label] -= weight
    default = max(range(len(weights)), key=lambda label: (uncovered[label], weights[label]))
    while True:
        gain = Counter[int]()
        for rule, label, weight, right_without, left_without in claims:
            gain[rule] += right_without + left_without * (label == default) - weight * (label == order[rule])
        harmful = next((rule for rule in kept if gain[rule] > 0), None)
        if harmful is None:
            return kept, default
        kept = [rule for rule in kept if rule != harmful]
        claims = workspace.fetch(count_claims(kept=kept))
