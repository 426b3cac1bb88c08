"""1R (Holte, 1993), as Weka's OneR has it, except that an unseen value gets the commonest class."""

from collections import Counter, defaultdict
from functools import partial
from itertools import groupby
from math import ceil

from sqlmine.classification.model.conditions import IS_NOT_NULL, IS_NULL, Condition
from sqlmine.classification.model.rule_list import Draft, Rule, decoded, majority
from sqlmine.engines.queries import Table, inline, limited, query
from sqlmine.sources.tables.attributes import MAX_LABELS, Attribute
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT
from sqlmine.sources.values import between

#: A number whose class changes more often than this is cut only between so many cells of neighbouring values.
MAX_RUNS, _CELLS = 50_000, 1_000

#: Class counts for each value, or for each interval by its first value's rank. Rank 0 is missing.
type _Buckets = dict[int, Counter[int]]


def learn_one_r(table: DecisionTable, min_bucket: int) -> Draft:
    counts = table.workspace.store(table.count_values())
    labelled = [
        index for index, each in table.attributes.items() if not each.is_ordered and each.size <= MAX_LABELS
    ]
    asked = "SELECT attribute, rank, label, n FROM $counts WHERE rank = 0 OR attribute IN (-1, $labelled)"
    buckets: dict[int, _Buckets] = {index: defaultdict(Counter) for index in table.attributes}
    for index, rank, label, weight in table.workspace.fetch(
        inline("count_labels", asked, counts=counts, labelled=labelled)
    ):
        buckets[index][rank][label] = weight

    notes = []
    for index, attribute in table.attributes.items():
        if attribute.is_ordered:
            buckets[index].update(_intervals(table, counts, attribute, min_bucket))
        elif index not in labelled:
            del buckets[index]
            notes.append(
                f"Left out {attribute.name!r}, whose {attribute.size:,} labels would each need a rule."
            )
    if not buckets:
        return Draft([], notes=notes)
    best = max(buckets, key=lambda index: sum(max(bucket.values()) for bucket in buckets[index].values()))
    default = majority(Counter(dict(enumerate(table.examples.class_weights))))
    return Draft(_rules(table, table.attributes[best], buckets[best]), default=default, notes=notes)


def _intervals(table: DecisionTable, counts: Table, attribute: Attribute, min_bucket: int) -> _Buckets:
    """Go up through the values, and close a bucket once it has enough of one class and the class changes."""
    count_runs = partial(query, "classification/one_r/count_runs", counts=counts, attribute=attribute.index)
    runs = table.workspace.fetch(limited(count_runs(cell=1), MAX_RUNS + 1))
    if len(runs) > MAX_RUNS:
        runs = table.workspace.fetch(count_runs(cell=ceil(attribute.size / _CELLS)))
    buckets: _Buckets = {}
    bucket: Counter[int] = Counter()
    for rank, rows in groupby(sorted(runs), lambda row: row[0]):
        run = Counter({label: weight for _, label, weight in rows})
        if not bucket or (max(bucket.values()) >= min_bucket * UNIT and majority(run) != majority(bucket)):
            bucket = buckets[rank] = Counter()
        bucket.update(run)
    merged = (list(group) for _, group in groupby(buckets, lambda rank: majority(buckets[rank])))
    return {ranks[0]: sum((buckets[rank] for rank in ranks), Counter()) for ranks in merged}


def _rules(table: DecisionTable, attribute: Attribute, buckets: _Buckets) -> list[Rule]:
    ranks = sorted(buckets.keys() - {0})
    if attribute.is_ordered:
        values = table.values([(attribute.index, rank - step) for rank in ranks[1:] for step in (0, 1)])
        neighbours = [
            (values[attribute.index, rank - 1], values[attribute.index, rank]) for rank in ranks[1:]
        ]
        cuts = [between(low, high, attribute.column, fallback=high) for low, high in neighbours]
        lower = [(), *((Condition(attribute.name, ">=", cut),) for cut in cuts)]
        upper = [*((Condition(attribute.name, "<", cut),) for cut in cuts), ()]
        rules = [
            Rule(low + high or (Condition(attribute.name, IS_NOT_NULL),), majority(buckets[rank]))
            for low, high, rank in zip(lower, upper, ranks, strict=True)
        ]
    else:
        coded = [Rule((Condition(attribute.coded, "=", rank),), majority(buckets[rank])) for rank in ranks]
        rules = decoded(table, coded)
    return rules + (
        [Rule((Condition(attribute.name, IS_NULL),), majority(buckets[0]))] if 0 in buckets else []
    )
