"""How far chance alone could take a rule's class counts."""

from math import erfc, exp, fsum, lgamma, log, sqrt

import numpy as np

from sqlmine.classification.counting.questions import Floats, Integers


def least_share(share: Floats, rows: Floats, bits: Floats | float) -> Floats:
    """The true share at which one rule in 2 ** bits would be lucky enough to show this one.

    It is the low end of Wilson's interval. A few hits among many rows come more easily than that allows, so it is
    no higher than the better of two bounds that hold for them: by the arcsine, and by the hits' own chance.
    """
    luck = log(2) * bits / rows
    wilson = (share + luck - np.sqrt(luck * (2 * share * (1 - share) + luck))) / (1 + 2 * luck)
    arcsine = np.sin(np.maximum(np.arcsin(np.sqrt(share)) - np.sqrt(luck / 2), 0)) ** 2
    by_hits = share * np.exp(((1 - share) * np.log1p(-share) - luck) / share)
    return np.asarray(np.minimum(wilson, np.maximum(arcsine, by_hits)))


def likelihood_ratio(counts: Integers, evidence: Floats, prior: Integers) -> Floats:
    """In real rows, since a class's weight makes it no surer."""
    rows, shares = counts * evidence[:, None], prior * evidence / (prior @ evidence)
    expected = rows.sum(axis=0) * shares[:, None]
    return np.asarray(2 * (rows * np.log(np.maximum(rows, 1e-15) / np.maximum(expected, 1e-15))).sum(axis=0))


def chi_squared_quantile(level: float, degrees: int) -> float:
    """By bisection on the upper tail, which is a finite sum for whole degrees of freedom."""

    def tail(x: float) -> float:
        shapes = (degrees / 2 - step for step in range(degrees // 2))
        terms = fsum(exp((shape - 1) * log(x / 2) - x / 2 - lgamma(shape)) for shape in shapes)
        return terms + (erfc(sqrt(x / 2)) if degrees % 2 else 0)

    low, high = 0.0, 200.0 + 4 * degrees
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if tail(middle) > 1 - level else (low, middle)
    return low
