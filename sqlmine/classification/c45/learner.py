"""C4.5rules from end to end: a tree, a rule for each leaf, then the simplification that `rule_set` shares."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmine.classification.c45.pruning import drop_conditions
from sqlmine.classification.c45.selection import choose_rules
from sqlmine.classification.c45.tree import TreeGrower, TreeNode
from sqlmine.classification.keywords import C45Options, SimplifyOptions
from sqlmine.classification.model.conditions import spelt_conjunction
from sqlmine.classification.model.rule_list import Draft, Rule, decoded, majority
from sqlmine.engines.queries import Query
from sqlmine.engines.types import Column, schema
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT, Examples

_TREE_COLUMNS = [
    *schema(node_id="INT", parent_id="INT", depth="INT", test="TEXT", rule="TEXT"),
    *schema(is_leaf="BOOLEAN", weight="DOUBLE", errors="DOUBLE"),
]


def learn_c45_rules(table: DecisionTable, options: C45Options) -> Draft:
    nodes = list(TreeGrower(table, options).grow().walk())
    rules = decoded(table, [Rule(node.path, majority(node.counts)) for node in nodes])
    least = 1 if options.drops == "none" else UNIT
    leaves = [
        rule
        for node, rule in zip(nodes, rules, strict=True)
        if node.path and not node.children and node.counts.total() >= least
    ]
    draft = simplified(table.examples, list(table.attributes.values()), Draft(leaves), options)
    return replace(draft, tables={"tree": _tree(table.examples, nodes, rules)})


def simplified(
    examples: Examples, attributes: Sequence[Attribute], draft: Draft, options: SimplifyOptions
) -> Draft:
    if options.drops == "none" or not draft.rules:
        return draft
    errors = drop_conditions(examples, draft.rules)
    if options.drops == "conditions" or not errors:
        return replace(draft, rules=list(errors))
    return choose_rules(examples, attributes, errors, options.seed)


def _tree(examples: Examples, nodes: Sequence[TreeNode], rules: Sequence[Rule]) -> Query:
    ids = {node.path: number for number, node in enumerate(nodes, 1)}
    rows = [
        (
            ids[node.path],
            ids[node.path[:-1]] if node.path else None,
            len(node.path),
            str(rule.conditions[-1]) if node.path else None,
            spelt_conjunction(rule.conditions),
            not node.children,
            node.counts.total() / UNIT,
            node.errors / UNIT,
            examples.classes[rule.label],
        )
        for node, rule in zip(nodes, rules, strict=True)
    ]
    return examples.workspace.values(
        "tree", [*_TREE_COLUMNS, Column("prediction", examples.target.type)], rows
    )
