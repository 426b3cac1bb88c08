"""LEM2 (Grzymala-Busse, 1992): a few minimal rules that cover a concept.

A rule is grown until its goal is one record, and then cut back to where LEM2 would have stopped.
That gives the same rule, without a look at the outsiders after each condition.

In a small table a concept's first rules are found one by one, as in the paper. Then the records that are left
are cut into more and more goals, whose rules grow side by side.
"""

from collections.abc import Iterator
from itertools import groupby

from sqlmine.classification.counting.questions import Question, count_cells
from sqlmine.engines.expressions import column, named
from sqlmine.engines.queries import Relation, Sql, Table, query, select, sql, where
from sqlmine.engines.types import schema
from sqlmine.packings import cells
from sqlmine.rough.rules.patterns import Pattern, Patterns

# In a small table so many rules come one by one. After those, each few more earn another goal.
_ONE_BY_ONE, _RULES_A_GOAL = 100, 5


class Lem2:
    def __init__(self, patterns: Patterns, largeness: float) -> None:
        self._one_by_one = round(_ONE_BY_ONE * (1 - largeness))
        self._patterns, self._workspace = patterns, patterns.workspace
        outputs = [sql("*"), named(patterns.codes(), "codes")]
        self._records = select("list_codes", outputs, patterns.records.rows)
        self._sizes = self._workspace.store(query("rough/rules/count_codes", records=self._records))

    def rules(self, is_inside: Sql) -> Iterator[Pattern]:
        patterns, workspace, found = self._patterns, self._workspace, 0
        outsiders = workspace.store(
            where("outsiders", patterns.records.rows, sql("NOT $test", test=is_inside))
        )
        goals = self._goals(where("goal", self._records, is_inside), self._goals_after(0))
        while records := workspace.size(goals):
            grown = self._grown(goals, min(records, self._goals_after(found)))
            rules = list(dict.fromkeys(patterns.shortened(grown, outsiders)))
            yield from rules
            found += len(rules)
            left = query(
                "rough/rules/keep_uncovered",
                records=goals,
                rules=patterns.table(rules),
                covers=patterns.covers(),
            )
            spent, goals = goals, self._goals(left, self._goals_after(found))
            workspace.drop(spent)
        workspace.drop(goals, outsiders)

    def _goals_after(self, rules: int) -> int:
        return min(1 + max(rules - self._one_by_one, 0) // _RULES_A_GOAL, 1 << cells.LABEL_BITS)

    def _goals(self, records: Relation, goals: int) -> Table:
        words = self._patterns.packing.words.columns()
        return self._workspace.store(
            query("rough/rules/cut_goals", records=records, goals=goals, words=words)
        )

    def _grown(self, goals: Table, number: int) -> list[tuple[int, list[int]]]:
        """For each goal, the record that it narrows to, and the order in which its attributes were taken."""
        patterns, width = self._patterns, len(self._patterns.packing.attributes)
        codes: list[dict[int, None]] = [{} for _ in range(number)]
        while growing := [own for own in range(number) if len(codes[own]) < width]:
            rules = patterns.table(
                [patterns.of_codes(codes[own]) for own in growing], schema(goal="INT"), [*zip(growing)]
            )
            rows = query("rough/rules/narrow_goals", goals=goals, rules=rules, covers=patterns.covers())
            counts = count_cells([Question(rows, sql("TRUE"), column("codes"), column("goal"), number)])
            best = query(
                "rough/rules/best_pairs",
                counts=counts,
                sizes=self._sizes,
                label_bits=cells.LABEL_BITS,
                most=width + 1,
            )
            for goal, own in groupby(sorted(self._workspace.fetch(best)), lambda row: row[0]):
                pairs = [(code, count) for _, _, code, count in own]
                # Pairs that the whole goal has do not narrow it, so the next one can be taken from the same counts.
                whole = pairs[0][1] if codes[goal] else None
                for code, count in pairs:
                    codes[goal][code] = None
                    if count != whole:
                        break
        return [
            (patterns.of_codes(own).record, [patterns.of_codes([code]).attributes for code in own])
            for own in codes
        ]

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
