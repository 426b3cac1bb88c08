"""Rules for each class's approximation, by one of three methods, and each row's local reducts."""

from functools import partial
from itertools import islice

from sqlmine.classification.model.rule_list import Draft, Rule, decoded
from sqlmine.engines.expressions import column
from sqlmine.engines.queries import Sql, inline, limited, query, sql, where
from sqlmine.engines.types import schema
from sqlmine.packings.words import joined, members
from sqlmine.progress import log
from sqlmine.rough.keywords import RoughRulesOptions
from sqlmine.rough.records.records import Records
from sqlmine.rough.rules.lem2 import Lem2
from sqlmine.rough.rules.minimal_rules import minimal_rules, too_many_rules
from sqlmine.rough.rules.patterns import Pattern, Patterns, in_approximation
from sqlmine.sources.tables.attributes import Attribute, key_among
from sqlmine.sources.tables.decision_table import DecisionTable


def learn_rough_rules(table: DecisionTable, method: str, options: RoughRulesOptions) -> Draft:
    key = key_among(table.examples, list(table.attributes.values()))
    patterns, labels = Patterns(Records.of(table, "identity", key)), range(len(table.examples.classes))
    if method == "all":
        concepts = table.workspace.values("concepts", schema(concept="INT"), [(label,) for label in labels])
        found = minimal_rules(
            patterns, concepts, in_approximation(options.kind, column("concept", "c")), options
        )
    else:
        found = []
        learn = (
            partial(_by_lem2, Lem2(patterns, table.examples.largeness))
            if method == "lem2"
            else partial(_by_blocks, patterns)
        )
        for label in labels:
            rules = learn(in_approximation(options.kind, label), options.max_rules - len(found), options)
            found += [(label, rule) for rule in rules]
    if key:
        _stage_local_reducts(table, patterns, key, options)
    # A concept that holds every row has a rule with no conditions, which says no more than the default.
    coded = [Rule(patterns.conditions(pattern), label) for label, pattern in found if pattern.attributes]
    return Draft(decoded(table, coded), voting="support", notes=patterns.records.advice(table.examples.count))


def _by_lem2(lem2: Lem2, is_inside: Sql, room: int, options: RoughRulesOptions) -> list[Pattern]:
    rules = []
    for rule in islice(lem2.rules(is_inside), room + 1):
        rules.append(rule)
        log.info("%s rules", f"{options.max_rules - room + len(rules):,}")
    if len(rules) > room:
        raise too_many_rules(options.max_rules)
    return lem2.without_redundant(rules, is_inside)


def _by_blocks(patterns: Patterns, is_inside: Sql, room: int, options: RoughRulesOptions) -> list[Pattern]:
    packing, records = patterns.packing, patterns.records.rows
    template = "SELECT DISTINCT $words FROM $records AS r WHERE $is_inside"
    asked = inline("blocks", template, words=packing.words.columns(), records=records, is_inside=is_inside)
    blocks = sorted(map(joined, patterns.workspace.fetch(limited(asked, room + 1))))
    if len(blocks) > room:
        raise too_many_rules(options.max_rules)
    if not options.shorten:
        return [Pattern(packing.everything, record) for record in blocks]
    order = list(members(packing.everything))
    outsiders = where("outsiders", records, sql("NOT $test", test=is_inside))
    return list(dict.fromkeys(patterns.shortened([(record, order) for record in blocks], outsiders)))


def _stage_local_reducts(
    table: DecisionTable, patterns: Patterns, key: Attribute, options: RoughRulesOptions
) -> None:
    """A row's concept is all the records whose class is one that the row's own block has."""
    workspace, packing, records = table.workspace, patterns.packing, patterns.records.rows
    concepts = workspace.store(query("rough/rules/number_concepts", records=records))
    found = minimal_rules(patterns, concepts, sql("ARRAY_CONTAINS(c.labels, r.label)"), options)
    cells = [
        (concept, packing.names(rule.attributes), rule.attributes.bit_count()) for concept, rule in found
    ]
    listed = query(
        "rough/rules/local_reducts",
        rows=table.rows,
        names=key.entries(),
        rank=column(key.coded, "e"),
        packed=packing.packed(),
        words=packing.words.columns(),
        records=records,
        same_words=packing.words.equal("k", "r"),
        concepts=concepts,
        rules=patterns.table(
            [rule for _, rule in found], schema(concept="INT", attributes="TEXT[]", size="INT"), cells
        ),
        covers=patterns.covers(),
    )
    workspace.stage("local_reducts", listed)
