"""LEM2 (Grzymala-Busse, 1992): a few minimal rules that cover a concept.

A rule is grown until its goal is one record, and then cut back to where LEM2 would have stopped.
That gives the same rule, without a look at the outsiders after each condition.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sqlmine.classification.covering import Uncovered, cover
from sqlmine.classification.model.conditions import Conjunction, covers
from sqlmine.engines.expressions import column, named
from sqlmine.engines.queries import Sql, Table, query, select, sql, where
from sqlmine.rough.rules.patterns import Pattern, Patterns


class _Rule(NamedTuple):
    pattern: Pattern
    conditions: Conjunction


class Lem2:
    def __init__(self, patterns: Patterns) -> None:
        self._patterns, self._workspace, packing = patterns, patterns.workspace, patterns.packing
        self._ranks = [
            named(packing.unpacked(member), each.coded) for member, each in packing.attributes.items()
        ]
        self._coded = [column("count"), named(patterns.codes(), "codes")]
        listed = select("list_codes", self._coded, patterns.records.rows)
        self._sizes = self._workspace.store(query("rough/rules/count_codes", records=listed))

    def rules(self, is_inside: Sql) -> Iterator[Pattern]:
        records = self._patterns.records.rows
        goal = self._workspace.store(
            select("goal", self._ranks + self._coded, where("goal", records, is_inside))
        )
        outsiders = self._workspace.store(
            where("outsiders", records, sql("NOT $is_inside", is_inside=is_inside))
        )
        with Uncovered(self._workspace, goal) as uncovered:
            for rule in cover(uncovered, partial(self._rule, uncovered, outsiders), most=None):
                yield rule.pattern
        self._workspace.drop(goal, outsiders)

    def _rule(self, uncovered: Uncovered, outsiders: Table) -> _Rule | None:
        patterns, width = self._patterns, len(self._ranks)
        codes: dict[int, None] = {}
        narrowing: list[int] = []
        while len(codes) < width:
            rule = covers(patterns.conditions(patterns.of_codes(narrowing), missing_is_null=False))
            asked = query(
                "rough/rules/count_pairs", goal=uncovered.rows, covers=rule, sizes=self._sizes, most=width + 1
            )
            pairs = self._workspace.fetch(asked)
            if not pairs:
                return None
            # Pairs that the whole goal has do not narrow it, so the next one can be taken from the same counts.
            whole = pairs[0][1] if narrowing else None
            for code, count in pairs:
                codes[code] = None
                if count != whole:
                    narrowing.append(code)
                    break
        order = [patterns.of_codes([code]).attributes for code in codes]
        (pattern,) = patterns.shortened([(patterns.of_codes(codes).record, order)], outsiders)
        return _Rule(pattern, patterns.conditions(pattern, missing_is_null=False))

    def without_redundant(self, rules: list[Pattern], is_inside: Sql) -> list[Pattern]:
        """Drop each rule, in turn, whose records the others cover."""
        patterns = self._patterns
        asked = query(
            "rough/rules/shared_records",
            rules=patterns.table(rules),
            insiders=where("insiders", patterns.records.rows, is_inside),
            covers=patterns.covers(),
        )
        coverers: dict[int, list[set[int]]] = {position: [] for position in range(len(rules))}
        for (positions,) in self._workspace.fetch(asked):
            shared = set(positions)
            for position in positions:
                coverers[position].append(shared)
        kept = []
        for position, records in coverers.items():
            if any(len(shared) == 1 for shared in records):
                kept.append(rules[position])
            else:
                for shared in records:
                    shared.remove(position)
        return kept
