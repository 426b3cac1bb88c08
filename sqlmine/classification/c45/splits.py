"""A test at a node of C4.5's tree: its branches, its gain, and what it tells beyond chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import e, fsum, inf, log2

from sqlmine.classification.model.conditions import Condition
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.cuts import PLACES, entropy, mean_entropy
from sqlmine.sources.tables.examples import UNIT

#: Akaike's charge for a degree of freedom, in bits.
DEGREE_BITS = log2(e)
#: A parity shows no gain at first, so a test of so few labels is never taken for chance until its subtree is grown.
FEW_LABELS = 10
# A label may have to tell this many bits by itself to join a class's pool.
_STANDING_OUT = (0, 4, 12)


@dataclass(frozen=True)
class Split:
    attribute: Attribute
    #: Class counts of the known rows, by the outcomes that lead there: labels' ranks, or 0 and 1 for a cut's sides.
    branches: Mapping[tuple[int, ...], Counter[int]]
    #: What it takes to name the cut, or each label's pool.
    bits: float
    cut: int | None = None

    def gain(self, total: int) -> float:
        known = _added(self.branches.values())
        gain = known.total() / total * (entropy(known.values()) - mean_entropy(self.branches.values()))
        return round(gain - self.bits * UNIT / total, PLACES)

    def gain_ratio(self, total: int) -> float:
        sizes = [branch.total() for branch in self.branches.values()]
        return round(self.gain(total) / entropy([*sizes, total - sum(sizes)]), PLACES)

    def told(self, evidence: Sequence[float]) -> float:
        """The bits that it tells of the real rows' classes."""

        def bits(counts: Counter[int]) -> float:
            rows = _in_rows(counts, evidence).values()
            return fsum(rows) * entropy(rows)

        return bits(_added(self.branches.values())) - fsum(map(bits, self.branches.values()))

    @property
    def charge(self) -> float:
        """The bits that it must tell to be more than chance."""
        classes = set().union(*self.branches.values())
        return self.bits + (len(self.branches) - 1) * (len(classes) - 1) * DEGREE_BITS

    def condition(self, outcomes: tuple[int, ...]) -> Condition:
        if self.cut is None:
            return Condition.among(self.attribute.coded, outcomes)
        return Condition(self.attribute.coded, ">" if outcomes == (1,) else "<=", self.cut)


def poolings(
    attribute: Attribute, labels: Mapping[int, Counter[int]], small: float, evidence: Sequence[float]
) -> Iterator[Split]:
    """Ways to pool the labels of fewer than `small` rows, or else all of many, by the class that each favours."""
    whole = _in_rows(_added(labels.values()), evidence)
    rows = {rank: _in_rows(counts, evidence) for rank, counts in labels.items()}
    leanings = [(rank, fsum(own.values()), *_leaning(own, whole)) for rank, own in rows.items()]
    is_many = small > 0 and len(labels) > FEW_LABELS
    for least_alone, least_bits in product((small, inf), _STANDING_OUT) if is_many else [(small, 0)]:
        alone, pools = [], defaultdict(list)
        for rank, size, label, bits in leanings:
            if size >= least_alone:
                alone.append((rank,))
            else:
                pools[label if bits >= least_bits else None].append(rank)
        branches = {
            ranks: _added(map(labels.__getitem__, ranks))
            for ranks in sorted([*alone, *map(tuple, pools.values())])
        }
        sizes = list(map(len, pools.values()))
        yield Split(attribute, branches, sum(sizes) * entropy(sizes))


def _leaning(own: Mapping[int, float], whole: Mapping[int, float]) -> tuple[int, float]:
    """The class whose excess among a label's rows tells most, and the bits that those rows tell."""
    scale = fsum(whole.values()) / fsum(own.values())
    bits = {label: rows * log2(rows * scale / whole[label]) for label, rows in own.items()}
    return max(bits, key=bits.__getitem__), max(fsum(bits.values()), 0)


def _in_rows(counts: Counter[int], evidence: Sequence[float]) -> dict[int, float]:
    return {label: weight * evidence[label] for label, weight in sorted(counts.items()) if weight}


def _added(parts: Iterable[Counter[int]]) -> Counter[int]:
    total = Counter[int]()
    for each in parts:
        total.update(each)
    return total
