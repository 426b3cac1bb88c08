"""Every minimal rule of some concepts, found a condition at a time as Apriori finds itemsets.

A conjunction goes on only while each of its conditions keeps out a record that the others let in.
"""

from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, limited, query
from sqlmine.errors import BudgetError
from sqlmine.progress import log
from sqlmine.rough.keywords import RoughRulesOptions
from sqlmine.rough.rules.patterns import Pattern, Patterns

#: For each rule of the budget, a level may have this many conjunctions, and they may cover this many records.
CONJUNCTIONS_PER_RULE, MEMBERS_PER_RULE = 25, 2_500


def minimal_rules(
    patterns: Patterns, concepts: Relation, is_inside: Sql, options: RoughRulesOptions
) -> list[tuple[int, Pattern]]:
    """Each rule with its concept. `is_inside` compares a record `r` with a row `c` of `concepts`."""
    workspace, rows, max_rules = patterns.workspace, patterns.records.rows, options.max_rules

    def stored(step: Query, per_rule: int) -> Table:
        table = workspace.store(limited(step, per_rule * max_rules + 1))
        if workspace.size(table) > per_rule * max_rules:
            raise too_many_rules(max_rules, "The search for all minimal rules is too large for")
        return table

    records = workspace.store(
        inline("list_codes", "SELECT number, count, $codes AS codes FROM $t", codes=patterns.codes(), t=rows)
    )
    common = {"records": records, "stride": patterns.coding.stride}
    members = workspace.store(
        query("rough/rules/list_concepts", records=rows, concepts=concepts, is_inside=is_inside)
    )
    level = workspace.store(query("rough/rules/empty_conjunctions", members=members))
    rules: list[tuple[int, list[int]]] = []
    size = last_id = 0
    while True:
        closed = inline("rules", "SELECT concept, codes FROM $level WHERE outsiders = 0", level=level)
        rules += workspace.fetch(limited(closed, max_rules + 1))
        log.info("Up to %d conditions: %s rules", size, f"{len(rules):,}")
        if len(rules) > max_rules:
            raise too_many_rules(max_rules)
        if size == options.max_conditions or not workspace.size(level):
            return [(concept, patterns.of_codes(codes)) for concept, codes in sorted(rules)]
        if size:
            growing = inline("growing", "SELECT * FROM $level WHERE outsiders > 0", level=level)
            spent = members
            members = stored(
                query("rough/rules/narrow_members", members=members, conjunctions=growing, **common),
                MEMBERS_PER_RULE,
            )
            workspace.drop(spent)
        size += 1
        extensions = query(
            "rough/rules/extend_conjunctions", members=members, least=options.min_coverage, **common
        )
        needed = query(
            "rough/rules/keep_needed", extensions=extensions, conjunctions=level, size=size, last_id=last_id
        )
        level = stored(needed, CONJUNCTIONS_PER_RULE)
        last_id += workspace.size(level)


def too_many_rules(max_rules: int, opening: str = "There are more rules than") -> BudgetError:
    return BudgetError(
        f"{opening} the budget `max_rules={max_rules}`. Raise it, use fewer `columns`, or with `method='all'` "
        "raise `min_coverage` or set `max_conditions`."
    )
