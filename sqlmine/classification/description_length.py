"""The bits needed to send a set of rules and its exceptions (Quinlan, 1995), for RIPPER and C4.5rules."""

from math import log2


def subset_bits(total: float, chosen: float, chance: float) -> float:
    """To name `chosen` of `total` things, each expected with probability `chance`."""
    chance = min(chance, 1 - 1e-12)
    hits = chosen * log2(chance) if chosen > 0 and chance > 0 else 0
    return -hits - ((total - chosen) * log2(1 - chance) if total > chosen else 0)


def theory_bits(conditions: int, possible: int) -> float:
    """To send one rule. Halved, since many conditions say much the same."""
    if not conditions:
        return 0
    length = log2(conditions) + (2 * log2(log2(conditions)) if conditions > 1 else 0)
    return (length + subset_bits(possible, conditions, conditions / possible)) / 2


def exception_bits(
    rows: float, covered: float, false_positives: float, false_negatives: float, expected: float
) -> float:
    """To name the errors of a set of rules. `expected` is the share of them expected to be false positives."""
    uncovered, errors = rows - covered, false_positives + false_negatives
    if covered > uncovered:
        chances = expected * errors / covered, false_negatives / uncovered if uncovered else 0
    else:
        chances = (
            false_positives / covered if covered else 0,
            (1 - expected) * errors / uncovered if uncovered else 0,
        )
    return (
        log2(rows + 1)
        + subset_bits(covered, false_positives, chances[0])
        + subset_bits(uncovered, false_negatives, chances[1])
    )
