"""How many rules each combination of thresholds leaves, from one run at the loosest."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from sqlmine.arguments import exact, names, one_of, several, whole
from sqlmine.association.keywords import SweepCall
from sqlmine.association.measures import MEASURES, Least, reaches
from sqlmine.association.mining import mine
from sqlmine.association.request import Request
from sqlmine.association.result import Sweep
from sqlmine.association.search import Threshold
from sqlmine.association.selection.filters import with_groups
from sqlmine.engines.expressions import all_of, case, column, columns
from sqlmine.engines.queries import Query, Sql, Table, query, sql
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.keywords import takes
from sqlmine.results.job import start
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.columns import refuse_collisions

MAX_SETTINGS = 10_000
_THRESHOLDS = ("min_support", "min_confidence", "min_lift", "min_interest")
_SETTINGS = schema(
    setting_id="INT",
    min_count="BIGINT",
    interest="TEXT",
    **{
        f"{name}{part}": kind
        for name in _THRESHOLDS
        for part, kind in (("", "DOUBLE"), ("_p", "DECIMAL(38, 0)"), ("_q", "DECIMAL(38, 0)"))
    },
)


@takes(SweepCall)
def sweep(call: SweepCall) -> Sweep:
    """Count the rules at every combination of the thresholds. Each takes one value or a list.

    The classic rules reach the support and the confidence. The kept ones reach the lift and the interest too.
    It also publishes the classic rules of the loosest setting. `top` and `max_p` are refused.
    """
    # What these keep would change with the thresholds, so one run could not stand for the others.
    if call.top is not None or call.max_p is not None or call.only == "maximal":
        raise SqlmineError(
            "A sweep takes no `top`, `max_p` or `only='maximal'`: they depend on the thresholds."
        )
    settings = _settings(call)
    loosest = replace(
        call,
        min_support=min(each.min_support for each in settings) or None,
        min_count=min(each.min_count for each in settings) or None,
        min_confidence=min(each.min_confidence for each in settings),
        min_lift=0,
        min_interest=None,
        interest=settings[0].interest,
    )
    request = Request.for_rules(loosest)
    with start("sweep", call, [*request.tables, "sweep"]) as job:
        mined = mine(job.workspace, request)
        job.workspace.stage(
            "sweep", _count_rules(job.workspace, mined.baskets, mined.tables["rules"], settings)
        )
        return mined.publish(job, Sweep, settings=len(settings))


class _Setting(NamedTuple):
    """A support or a count that is not swept is 0."""

    min_support: Fraction
    min_count: int
    min_confidence: Fraction
    min_lift: Fraction
    interest: str
    min_interest: Fraction | None


def _settings(call: SweepCall) -> list[_Setting]:
    counts = [each if each is None else whole("min_count", each) for each in several(call.min_count)]
    thresholds = (
        Threshold.of(*pair, has_groups=bool(call.by)) for pair in product(several(call.min_support), counts)
    )
    supports = [
        (each.share, 0 if call.min_count is None and each.count == 1 else each.count) for each in thresholds
    ]
    others: list[list[Any]] = [
        [exact("min_confidence", each, most=1) for each in several(call.min_confidence)],
        [exact("min_lift", each) for each in several(call.min_lift)],
        [one_of("interest", name, MEASURES) for name in names(call.interest)],
        [
            each if each is None else exact("min_interest", each, least=-1)
            for each in several(call.min_interest)
        ],
    ]
    if not 0 < len(supports) * prod(map(len, others)) <= MAX_SETTINGS:
        raise SqlmineError(f"A sweep must have between 1 and {MAX_SETTINGS:,} settings.")
    return [_Setting(*support, *rest) for support, *rest in product(supports, *others)]


def _count_rules(workspace: Workspace, baskets: Baskets, rules: Table, settings: list[_Setting]) -> Query:
    refuse_collisions(
        baskets.lines.by, {*(each.name for each in _SETTINGS), "classic_rules", "kept_rules", "improvement"}
    )
    rows = [
        (
            number,
            each.min_count,
            each.interest,
            *_cells("support", each.min_support),
            *_cells("confidence", each.min_confidence),
            *_cells("lift", each.min_lift),
            *_cells(each.interest, each.min_interest),
        )
        for number, each in enumerate(settings, 1)
    ]
    by, measures = baskets.lines.by_names, names(each.interest for each in settings)
    is_confident_reversed = _reaches("confidence", "min_confidence", reverse=True)
    return query(
        "association/sweep/sweep",
        rules=rules,
        settings=workspace.values("settings", _SETTINGS, rows),
        groups=with_groups(baskets, baskets.groups, []),
        by=columns(by, "g"),
        same_group=all_of(sql("g.$name IS NOT DISTINCT FROM r.$name", name=name) for name in columns(by)),
        is_classic=all_of(_reaches(name, f"min_{name}") for name in ("support", "confidence")),
        is_kept=all_of([_reaches("lift", "min_lift"), _is_interesting(measures, reverse=False)]),
        holds_reversed=all_of([is_confident_reversed, _is_interesting(measures, reverse=True)]),
    )


def _cells(measure: str, threshold: Fraction | None) -> tuple[object, ...]:
    if threshold is None:
        return None, None, None
    value, p, q = Least.of(measure, threshold)
    return value, Decimal(str(p)), Decimal(str(q))


def _reaches(measure: str, threshold: str, *, reverse: bool = False) -> Sql:
    least = Least(*(column(f"{threshold}{part}", "s") for part in ("", "_p", "_q")))
    return reaches(measure, least, reverse=reverse, is_stored=True)


def _is_interesting(measures: list[str], *, reverse: bool) -> Sql:
    tests = (
        (sql("s.interest = $name", name=name), _reaches(name, "min_interest", reverse=reverse))
        for name in measures
    )
    return sql("COALESCE($test, TRUE)", test=case(tests))
