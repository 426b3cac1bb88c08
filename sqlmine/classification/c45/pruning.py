"""C4.5rules, step 1: drop each rule's conditions while its pessimistic error does not rise."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

from sqlmine.classification.keywords import MAX_CONDITIONS
from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.rule_list import Rule
from sqlmine.engines.expressions import array, case, cast, combined
from sqlmine.engines.queries import Sql, query
from sqlmine.engines.types import schema
from sqlmine.errors import SqlmineError
from sqlmine.progress import log
from sqlmine.sources.tables.examples import UNIT, Examples

_BATCH = 2 ** (62 - MAX_CONDITIONS)
_CONFIDENCE = 0.25
_Z = 0.6925  # what C4.5's table of the normal distribution gives for that confidence
_HOPELESS = 0.7


def pessimistic_error(rows: float, errors: float) -> float:
    """The upper confidence limit of the error rate."""
    if rows <= 0:
        return 1
    if errors < 1:
        none: float = 1 - _CONFIDENCE ** (1 / rows)
        return none + errors * (pessimistic_error(rows, 1) - none) if errors else none
    if errors + 0.5 >= rows:
        return (errors + 0.67 * (rows - errors)) / rows
    high = errors + 0.5
    return (high + _Z**2 / 2 + _Z * sqrt(high * (1 - high / rows) + _Z**2 / 4)) / (rows + _Z**2)


def drop_conditions(examples: Examples, rules: Sequence[Rule]) -> dict[Rule, float]:
    """The shortened rules that are worth keeping, without repeats, each with its pessimistic error."""
    if any(len(rule.conditions) > MAX_CONDITIONS for rule in rules):
        raise SqlmineError(f"A rule with more than {MAX_CONDITIONS} conditions cannot be simplified.")
    total = sum(examples.class_weights)
    kept: dict[object, tuple[Rule, float]] = {}
    for start in range(0, len(rules), _BATCH):
        log.info("Shortening rule %s of %s", f"{start + 1:,}", f"{len(rules):,}")
        for rule, error in _shorten(examples, rules[start : start + _BATCH]):
            baseline = 1 - (examples.class_weights[rule.label] + UNIT) / (total + 2 * UNIT)
            if rule.conditions and error < baseline and error <= _HOPELESS:
                kept.setdefault((frozenset(rule.conditions), rule.label), (rule, error))
    return dict(kept.values())


def _shorten(examples: Examples, rules: Sequence[Rule]) -> list[tuple[Rule, float]]:
    """The rows are read once. Each round then drops one condition from every rule that can spare one."""
    workspace = examples.workspace
    tests = Tests(examples.values)
    listed = array(_failure(tests, rule, position) for position, rule in enumerate(rules))
    failures = workspace.store(
        query("classification/c45/count_failures", rows=examples.rows, failures=listed, rules=_BATCH)
    )
    open_rules = {position: 2 ** len(rule.conditions) - 1 for position, rule in enumerate(rules)}
    done: dict[int, tuple[Rule, float]] = {}
    while open_rules:
        kept = [(position, mask, rules[position].label) for position, mask in open_rules.items()]
        masks = workspace.values("kept", schema(rule="INT", conditions="BIGINT", label="INT"), kept)
        counts: dict[tuple[int, int], tuple[float, float]] = defaultdict(lambda: (0, 0))
        for position, failed, weight, errors in workspace.fetch(
            query("classification/c45/leave_one_out", failures=failures, kept=masks)
        ):
            counts[position, failed] = (weight / UNIT, errors / UNIT)
        for position, mask, label in kept:
            bits = [1 << place for place in range(mask.bit_length()) if mask >> place & 1]
            if bit := _spare_condition(counts[position, 0], {bit: counts[position, bit] for bit in bits}):
                open_rules[position] ^= bit
                continue
            conditions = tuple(
                each for place, each in enumerate(rules[position].conditions) if mask >> place & 1
            )
            done[position] = (Rule(conditions, label), pessimistic_error(*counts[position, 0]))
            del open_rules[position]
    workspace.drop(failures)
    return [done[position] for position in sorted(done)]


def _spare_condition(covered: tuple[float, float], extra: dict[int, tuple[float, float]]) -> int | None:
    """`extra` has the rows and errors that leaving out each condition would add."""
    rows, errors = covered
    without = {
        bit: (rows + more_rows, errors + more_errors) for bit, (more_rows, more_errors) in extra.items()
    }
    limits = {bit: pessimistic_error(*counts) for bit, counts in without.items()}
    now = pessimistic_error(rows, errors)
    if any(limits[bit] <= now or (rows and f * rows <= errors * n) for bit, (n, f) in without.items()):
        return min(limits, key=limits.__getitem__)
    return None


def _failure(tests: Tests, rule: Rule, position: int) -> Sql:
    """One BIGINT for a row and a rule: | a bit for each condition that fails | the rule's position, 8 bits |"""
    bits = [case([(tests((each,)), 0)], _BATCH << place) for place, each in enumerate(rule.conditions)]
    return combined("|", [cast(position, "BIGINT"), *bits])
