"""The public function for rough-set rules. They make the same kind of model as every other learner."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import islice

from sqlmine.arguments import Names, names, one_of, optional_whole, whole
from sqlmine.classification.fitting import fit
from sqlmine.classification.model.conditions import decoded
from sqlmine.classification.model.result import Model
from sqlmine.classification.model.rule_list import Draft, Rule
from sqlmine.engines.connect import Connection
from sqlmine.engines.queries import Node, Query, all_of, column, inline, limited, query, select_all, sql
from sqlmine.engines.types import schema
from sqlmine.errors import SqlmineError
from sqlmine.progress import log
from sqlmine.results.result import Run, recorded
from sqlmine.rough.records.records import Records
from sqlmine.rough.reducts.hitting_sets import members
from sqlmine.rough.rules.lem2 import Lem2
from sqlmine.rough.rules.minimal_rules import minimal_rules, too_many_rules
from sqlmine.rough.rules.patterns import Pattern, Patterns, in_approximation
from sqlmine.sources.tables.decision_table import Attribute, DecisionTable, key_among
from sqlmine.sources.tables.examples import Roles

MAX_RULES = 20_000


def rough_rules(
    source: object,
    *,
    target: str,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    method: str | None = None,
    kind: str = "certain",
    reduct: Names = None,
    shorten: bool = False,
    min_coverage: int = 1,
    max_conditions: int | None = None,
    key: str | None = None,
    max_rules: int = MAX_RULES,
) -> Model:
    """Describe each class's approximation by rules of the form `column = value AND ...`. Matching rules vote.

    Args:
        method: "lem2" (the default) for a few minimal rules that cover it, "all" for every minimal rule,
            or "reduct" (the default with `reduct`) for one rule a block.
        kind: "certain" for the lower approximations, or "possible" for the upper ones.
        reduct: The columns whose blocks become rules.
        shorten: Drop the conditions that a block's rule does not need.
        min_coverage: With "all": the fewest rows that a rule may cover.
        max_conditions: With "all": the most conditions in a rule.
        key: With "all": a column that names the rows. Their local reducts are published too.
        max_rules: The budget: a larger job is refused.
    """
    run = Run("rough_rules", recorded(locals()))
    learner = _RoughRules(
        method=one_of(
            "method", method or ("lem2" if reduct is None else "reduct"), ["lem2", "all", "reduct"]
        ),
        kind=one_of("kind", kind, ["certain", "possible"]),
        shorten=shorten,
        min_coverage=whole("min_coverage", min_coverage),
        max_conditions=optional_whole("max_conditions", max_conditions),
        max_rules=whole("max_rules", max_rules),
    )
    if (learner.method == "reduct") != (reduct is not None) or (reduct is None and shorten):
        raise SqlmineError("`method='reduct'` and `shorten` go with `reduct`, the columns to make rules of.")
    if reduct is not None and columns is not None:
        raise SqlmineError("Pass `reduct` or `columns`, not both.")
    if learner.method != "all" and (key or max_conditions or min_coverage > 1):
        raise SqlmineError("`key`, `min_coverage` and `max_conditions` go with `method='all'`.")
    roles = Roles.of(target, columns if reduct is None else names(reduct), exclude, key=key)
    return fit(learner, source, con, into, roles, run, ["local_reducts"] if key else [])


@dataclass(frozen=True)
class _RoughRules:
    method: str
    kind: str
    shorten: bool
    min_coverage: int
    max_conditions: int | None
    max_rules: int

    def __call__(self, table: DecisionTable) -> Draft:
        key = key_among(table.examples, list(table.attributes.values()))
        patterns = Patterns(Records.of(table, "identity", key))
        labels = range(len(table.examples.classes))
        if self.method == "all":
            concepts = table.workspace.values(
                "concepts", schema(concept="INT"), [(label,) for label in labels]
            )
            found = self._all(patterns, concepts, in_approximation(self.kind, column("concept", "c")))
        else:
            found = []
            learn = (
                partial(self._lem2, Lem2(patterns))
                if self.method == "lem2"
                else partial(self._blocks, patterns)
            )
            for label in labels:
                found += [
                    (label, rule)
                    for rule in learn(in_approximation(self.kind, label), self.max_rules - len(found))
                ]
        if key:
            self._stage_local_reducts(table, patterns, key)
        # A concept that holds every row has a rule with no conditions, which says no more than the default.
        found = [(label, pattern) for label, pattern in found if pattern.attributes]
        conditions = decoded(table, (patterns.conditions(pattern) for _, pattern in found))
        rules = [Rule(each, label) for each, (label, _) in zip(conditions, found, strict=True)]
        return Draft(rules, voting="support", notes=patterns.records.advice(sum(table.examples.class_sizes)))

    def _all(self, patterns: Patterns, concepts: Query, is_inside: Node) -> list[tuple[int, Pattern]]:
        return minimal_rules(
            patterns,
            concepts,
            is_inside,
            least=self.min_coverage,
            max_conditions=self.max_conditions,
            max_rules=self.max_rules,
        )

    def _lem2(self, lem2: Lem2, is_inside: Node, room: int) -> list[Pattern]:
        rules = []
        for rule in islice(lem2.rules(is_inside), room + 1):
            rules.append(rule)
            log.info("%s rules", f"{self.max_rules - room + len(rules):,}")
        if len(rules) > room:
            raise too_many_rules(self.max_rules)
        return lem2.without_redundant(rules, is_inside)

    def _blocks(self, patterns: Patterns, is_inside: Node, room: int) -> list[Pattern]:
        packing = patterns.packing
        asked = inline(
            "blocks",
            "SELECT DISTINCT $words FROM $t AS r",
            words=packing.each_word("w#"),
            t=patterns.where(is_inside),
        )
        blocks = sorted(map(packing.joined, patterns.workspace.fetch(limited(asked, room + 1))))
        if len(blocks) > room:
            raise too_many_rules(self.max_rules)
        if not self.shorten:
            return [Pattern(packing.everything, record) for record in blocks]
        order = list(members(packing.everything))
        outsiders = patterns.where(sql("NOT $test", test=is_inside))
        return list(dict.fromkeys(patterns.shortened([(record, order) for record in blocks], outsiders)))

    def _stage_local_reducts(self, table: DecisionTable, patterns: Patterns, key: Attribute) -> None:
        """A row's concept is all the records whose class is one that the row's own block has."""
        workspace, packing, records = table.workspace, patterns.packing, patterns.records.rows
        template = "SELECT CAST(ROW_NUMBER() OVER () AS INT) AS concept, labels FROM $t GROUP BY labels"
        concepts = select_all(workspace.store(inline("concepts", template, t=records)))
        found = self._all(patterns, concepts, sql("ARRAY_CONTAINS(c.labels, r.label)"))
        cells = [
            (concept, packing.names(rule.attributes), rule.attributes.bit_count()) for concept, rule in found
        ]
        listed = query(
            "rough/rules/local_reducts",
            rows=table.rows,
            names=key.entries(),
            rank=column(key.coded, "e"),
            packed=packing.packed(),
            records=records,
            same_words=all_of(packing.each_word("k.w# = r.w#")),
            concepts=concepts,
            rules=patterns.table(
                [rule for _, rule in found], schema(concept="INT", attributes="TEXT[]", size="INT"), cells
            ),
            covers=patterns.covers(),
        )
        workspace.stage("local_reducts", listed)
