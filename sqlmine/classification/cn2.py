"""CN2 (Clark and Niblett, 1989; Clark and Boswell, 1991): sequential covering by beam search.

It differs from the papers in two ways. Of the thresholds on one side of one attribute, only the best enters
the beam, since its neighbours say the same. And a member that cannot beat the best rule so far is not extended.
"""

from collections import Counter
from fractions import Fraction
from functools import partial
from math import erfc, exp, fsum, lgamma, log, sqrt
from typing import NamedTuple

from sqlmine.classification.covering import Uncovered, cover
from sqlmine.classification.keywords import Cn2Options
from sqlmine.classification.model.conditions import Condition, Conjunction, covers, tidied
from sqlmine.classification.model.rule_list import Draft, Rule, decoded, majority
from sqlmine.engines.expressions import case
from sqlmine.engines.queries import Sql, inline, query, sql, union_all
from sqlmine.engines.types import schema
from sqlmine.progress import log as progress
from sqlmine.sources.tables.cuts import PLACES, entropy
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT, weigh_classes


class _Complex(NamedTuple):
    """A conjunction, with the weight of each class among the rows that it covers."""

    conditions: Conjunction
    counts: Counter[int]


def learn_cn2(table: DecisionTable, options: Cn2Options, significance: Fraction) -> Draft:
    listed = inline(
        "list_codes", "SELECT *, $codes AS codes FROM $rows", codes=table.codes(), rows=table.rows
    )
    everything = Uncovered(table.workspace, table.workspace.store(listed))
    search = _BeamSearch(options, significance, table)
    labels = sorted(range(len(table.examples.classes)), key=table.examples.class_sizes.__getitem__)
    learnt: list[Rule] = []
    for label in [None] if options.ordered else labels:
        with everything.copy() as uncovered:
            room = None if options.max_rules is None else options.max_rules - len(learnt)
            for rule in cover(
                uncovered, partial(search.best_complex, uncovered, label), most=room, label=label
            ):
                learnt.append(Rule(rule.conditions, majority(rule.counts) if label is None else label))
                progress.info("%d rules", len(learnt))
    return Draft(decoded(table, learnt), voting=None if options.ordered else "counts")


class _BeamSearch:
    def __init__(self, options: Cn2Options, significance: Fraction, table: DecisionTable) -> None:
        self._options, self._table = options, table
        weights = table.examples.class_weights
        self._shares = [weight / sum(weights) for weight in weights]
        self._priors = table.workspace.values(
            "priors", schema(label="INT", share="DOUBLE"), list(enumerate(self._shares))
        )
        self._critical = chi_squared_quantile(float(significance), len(weights) - 1)
        self._least = (
            options.min_coverage * UNIT if options.min_coverage else max(2 * UNIT, sum(weights) // 1000)
        )
        self._is_ordered = table.is_ordered()

    def best_complex(self, uncovered: Uncovered, label: int | None) -> _Complex | None:
        """The best significant conjunction, for one class or for any, that beats having no conditions."""
        best = _Complex((), weigh_classes(self._table.workspace, uncovered.rows))
        beam, rank = [best], partial(self._rank, label)
        while beam := [member for member in beam if self._is_promising(member, best, label)]:
            extensions = sorted(self._specialise(beam, uncovered, label), key=rank, reverse=True)
            best = max([best, *(each for each in extensions if self._is_significant(each, label))], key=rank)
            # Conjunctions with the same counts are nearly always the same rows, spelt another way.
            different = {frozenset(each.counts.items()): each for each in reversed(extensions)}
            beam = [each for each in extensions if different[frozenset(each.counts.items())] is each]
            del beam[self._options.beam_width :]
        return best if best.conditions else None

    def _rank(self, label: int | None, of: _Complex) -> tuple[float, int]:
        if self._options.quality == "entropy":
            return round(-entropy(of.counts.values()), PLACES), of.counts.total()
        hits = max(of.counts.values()) if label is None else of.counts[label]
        return round(
            (hits + UNIT) / (of.counts.total() + len(self._shares) * UNIT), PLACES
        ), of.counts.total()

    def _quality(self, label: int | None) -> Sql:
        """`_rank` for the shortlist, over a row `s` for each class."""
        if self._options.quality == "entropy":
            return sql("SUM(s.n * LN(CAST(s.n AS DOUBLE))) / SUM(s.n) - LN(CAST(SUM(s.n) AS DOUBLE))")
        hits = sql("s.n") if label is None else case([(sql("s.label = $label", label=label), sql("s.n"))], 0)
        return sql("(MAX($hits) + $one) / (SUM(s.n) + $k)", hits=hits, one=UNIT, k=len(self._shares) * UNIT)

    def _is_promising(self, member: _Complex, best: _Complex, label: int | None) -> bool:
        """At best, more conditions keep all the rows of one class and no others."""
        if len(member.counts) < 2 or len(member.conditions) == self._options.max_conditions:
            return False
        kept = majority(member.counts) if label is None else label
        ideal = _Complex((), Counter({kept: member.counts[kept]}))
        return bool(member.counts[kept]) and self._rank(label, ideal) > self._rank(label, best)

    def _is_significant(self, of: _Complex, wanted: int | None) -> bool:
        total = of.counts.total()
        if wanted is not None and of.counts[wanted] <= max(self._least - 1, total * self._shares[wanted]):
            return False  # it may differ from the prior, but not in this class's favour
        ratio = 2 * fsum(n / UNIT * log(n / total / self._shares[label]) for label, n in of.counts.items())
        return ratio >= self._critical

    def _specialise(self, beam: list[_Complex], uncovered: Uncovered, label: int | None) -> list[_Complex]:
        table = self._table
        template = "SELECT $part AS part, label, weight, codes FROM $rows AS r WHERE $covers"
        parts = [
            inline("beam", template, part=part, rows=uncovered.rows, covers=covers(member.conditions))
            for part, member in enumerate(beam)
        ]
        wholes = [(part, member.counts.total()) for part, member in enumerate(beam)]
        shortlist = query(
            "classification/cn2/shortlist_conditions",
            sides=query(
                "sources/tables/count_sides",
                counts=table.count_values(union_all(parts)),
                is_ordered=self._is_ordered,
            ),
            wholes=table.workspace.values("wholes", schema(part="INT", weight="BIGINT"), wholes),
            priors=self._priors,
            quality=self._quality(label),
            critical=self._critical * UNIT,
            least=self._least,
            width=self._options.beam_width,
            is_ordered=self._is_ordered,
        )
        found: dict[tuple[int, ...], Counter[int]] = {}
        for part, index, rank, side, covered_label, weight in table.workspace.fetch(shortlist):
            found.setdefault((side, part, index, rank), Counter())[covered_label] = weight
        extensions = []
        for (side, part, index, rank), counts in sorted(found.items()):
            attribute = table.attributes[index]
            condition = Condition(
                attribute.coded, (("<=", ">") if attribute.is_ordered else ("=", "<>"))[side], rank
            )
            extensions.append(_Complex(tidied([*beam[part].conditions, condition]), counts))
        return extensions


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
