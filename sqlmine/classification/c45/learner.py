"""C4.5rules from end to end: a tree, a rule for each leaf, then the simplification that `rule_set` shares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmine.classification.c45.pruning import drop_conditions
from sqlmine.classification.c45.selection import choose_rules
from sqlmine.classification.c45.tree import TreeGrower
from sqlmine.classification.model.conditions import decoded, spelt_conjunction
from sqlmine.classification.model.rule_list import Draft, Rule, majority
from sqlmine.engines.types import Column, schema
from sqlmine.sources.tables.decision_table import Attribute, DecisionTable
from sqlmine.sources.tables.examples import UNIT, Examples

SIMPLIFICATIONS = ("none", "conditions", "rules")


@dataclass(frozen=True)
class C45Rules:
    min_coverage: int
    max_depth: int
    max_leaves: int
    simplify: str
    seed: int

    def __call__(self, table: DecisionTable) -> Draft:
        examples = table.examples
        nodes = list(TreeGrower(table, self.min_coverage, self.max_depth, self.max_leaves).grow().walk())
        paths = decoded(table, (node.path for node in nodes))
        ids = {node.path: number for number, node in enumerate(nodes, 1)}
        tree = [
            (
                ids[node.path],
                ids[node.path[:-1]] if node.path else None,
                len(node.path),
                str(path[-1]) if path else None,
                spelt_conjunction(path),
                not node.children,
                node.counts.total() / UNIT,
                node.errors / UNIT,
                examples.classes[majority(node.counts)],
            )
            for node, path in zip(nodes, paths, strict=True)
        ]
        columns = schema(
            node_id="INT",
            parent_id="INT",
            depth="INT",
            test="TEXT",
            rule="TEXT",
            is_leaf="BOOLEAN",
            weight="DOUBLE",
            errors="DOUBLE",
        )
        examples.workspace.stage(
            "tree",
            examples.workspace.values("tree", [*columns, Column("prediction", examples.target.type)], tree),
        )

        least = 1 if self.simplify == "none" else UNIT
        leaves = [
            Rule(path, majority(node.counts))
            for node, path in zip(nodes, paths, strict=True)
            if path and not node.children and node.counts.total() >= least
        ]
        return simplified(examples, list(table.attributes.values()), Draft(leaves), self.simplify, self.seed)


def simplified(
    examples: Examples, attributes: Sequence[Attribute], draft: Draft, how: str, seed: int
) -> Draft:
    if how == "none" or not draft.rules:
        return draft
    errors = drop_conditions(examples, draft.rules)
    if how == "conditions" or not errors:
        return replace(draft, rules=list(errors))
    return choose_rules(examples, attributes, errors, seed)
