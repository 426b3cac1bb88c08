"""How many rules each combination of thresholds leaves, from one run at the loosest."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from sqlmine.arguments import Names, Number, exact, names, one_of, several
from sqlmine.association.api import association_rules
from sqlmine.association.measures import MEASURES, Least, reaches
from sqlmine.association.mining import mine
from sqlmine.association.request import Request
from sqlmine.association.result import Sweep
from sqlmine.association.search import Threshold
from sqlmine.association.selection.filters import with_groups
from sqlmine.engines.connect import Connection
from sqlmine.engines.queries import Node, all_of, case, column, columns, query, sql
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError, suggest
from sqlmine.results.output import connection_for
from sqlmine.results.result import Run, recorded
from sqlmine.sources.columns import refuse_collisions

Numbers: TypeAlias = Number | Iterable[Number] | None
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
# What these keep would change with the thresholds, so one run could not stand for the others.
_UNFIT = ("top", "max_p")


def sweep(
    source: object,
    *,
    con: Connection = None,
    into: str | None = None,
    min_support: Numbers = None,
    min_count: int | Iterable[int] | None = None,
    min_confidence: Numbers = 0.5,
    min_lift: Numbers = 1,
    min_interest: Numbers = None,
    interest: Names = "conviction",
    **others: Any,
) -> Sweep:
    """Count the rules at every combination of the thresholds. Each takes one value or a list.

    The classic rules reach the support and the confidence. The kept ones reach the lift and the interest too.
    It takes the other arguments of `association_rules`, and also publishes the classic rules of the loosest setting.
    """
    swept = {name: value for name, value in locals().items() if name != "others"}
    run = Run("sweep", recorded(swept | others))
    if any(others.get(name) is not None for name in _UNFIT) or others.get("only") == "maximal":
        raise SqlmineError(
            "A sweep takes no `top`, `max_p` or `only='maximal'`: they depend on the thresholds."
        )
    signature = inspect.signature(association_rules)
    for unknown in others.keys() - signature.parameters.keys():
        raise SqlmineError(f"A sweep has no argument {unknown!r}.{suggest(unknown, signature.parameters)}")
    supports = [Threshold.of(*pair) for pair in product(several(min_support), several(min_count))]
    confidences = [exact("min_confidence", each, most=1) for each in several(min_confidence)]
    lifts = [exact("min_lift", each) for each in several(min_lift)]
    measures = [one_of("interest", name, MEASURES) for name in names(interest)]
    interests = [
        each if each is None else exact("min_interest", each, least=-1) for each in several(min_interest)
    ]
    if not 0 < len(supports) * len(confidences) * len(lifts) * len(measures) * len(interests) <= MAX_SETTINGS:
        raise SqlmineError(f"A sweep must have between 1 and {MAX_SETTINGS:,} settings.")
    settings = [
        (
            number,
            0 if min_count is None else support.count,
            name,
            *_cells("support", support.share),
            *_cells("confidence", confidence),
            *_cells("lift", lift),
            *_cells(name, least),
        )
        for number, (support, confidence, lift, name, least) in enumerate(
            product(supports, confidences, lifts, measures, interests), 1
        )
    ]
    support = {
        "min_support": min(each.share for each in supports) or None,
        "min_count": None if min_count is None else min(each.count for each in supports),
    }
    call = signature.bind(source, min_confidence=min(confidences), **support, **others)
    call.apply_defaults()
    request = Request.of(call.arguments)

    with open_workspace(connection_for(source, con), into, [*request.keys, "sweep"]) as workspace:
        baskets, rules = mine(workspace, request, run)
        refuse_collisions(
            baskets.lines.by,
            {*(each.name for each in _SETTINGS), "classic_rules", "kept_rules", "improvement"},
        )
        by = [each.name for each in baskets.lines.by]
        counts = query(
            "association/sweep/sweep",
            rules=rules,
            settings=workspace.values("settings", _SETTINGS, settings),
            groups=with_groups(baskets, baskets.groups, []),
            by=columns(by, "g"),
            same_group=all_of(
                sql("$a IS NOT DISTINCT FROM $b", a=column(name, "g"), b=column(name, "r")) for name in by
            ),
            is_classic=all_of(_reaches(name, f"min_{name}") for name in ("support", "confidence")),
            is_kept=all_of([_reaches("lift", "min_lift"), _is_interesting(measures, reverse=False)]),
            holds_reversed=all_of(
                [
                    _reaches("confidence", "min_confidence", reverse=True),
                    _is_interesting(measures, reverse=True),
                ]
            ),
        )
        workspace.stage("sweep", counts)
        run.summary["settings"] = len(settings)
        return Sweep.publish(workspace, run)


def _cells(measure: str, threshold: Fraction | None) -> tuple[object, ...]:
    if threshold is None:
        return None, None, None
    value, p, q = Least.of(measure, threshold)
    return value, Decimal(str(p)), Decimal(str(q))


def _reaches(measure: str, threshold: str, *, reverse: bool = False) -> Node:
    least = Least(*(column(f"{threshold}{part}", "s") for part in ("", "_p", "_q")))
    return reaches(measure, least, reverse=reverse, is_stored=True)


def _is_interesting(measures: list[str], *, reverse: bool) -> Node:
    tests = (
        (sql("s.interest = $name", name=name), _reaches(name, "min_interest", reverse=reverse))
        for name in measures
    )
    return sql("COALESCE($test, TRUE)", test=case(tests))
