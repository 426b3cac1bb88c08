"""What a report shows of itemsets, association rules and sweeps."""

from collections.abc import Iterator

from plotly.graph_objects import Bar, Figure, Scatter

from sqlmine.engines.queries import query
from sqlmine.report.drawing import AMBER, BLUE, GREY, figure
from sqlmine.report.published import Reportable
from sqlmine.report.rule_charts import before_and_after, funnel, graph, groups_side_by_side, scatter, sentence
from sqlmine.report.sections import Chart, Listing, Rows

_SETTINGS = 40
_FILTERS = ("count", "customers", "confidence", "lift")
_RULE_COLUMNS = ("count", "support", "confidence", "lift", "lift_low")


def itemsets(result: Reportable) -> Iterator[Chart | Listing]:
    yield funnel(result)
    yield Listing(
        "Itemsets", Rows.of(result, "itemsets"), _led_by("items", result), filters=["size", "count"]
    )


def rules(result: Reportable) -> Iterator[Chart | Listing]:
    rows = Rows.of(result, "rules")
    yield from (
        _mined(result, rows)
        if "levels" in result.run.tables
        else [before_and_after(rows, "old_confidence", "Confidence when mined", "Confidence now")]
    )
    shown = ["rule", *result.by, *_RULE_COLUMNS] if "sweep" in result.run.tables else _led_by("rule", result)
    yield Listing("Rules", rows, shown, sentence, [name for name in _FILTERS if name in shown])


def _mined(result: Reportable, rows: Rows) -> Iterator[Chart]:
    if rows.records:
        yield scatter(rows)
        yield graph(rows)
    yield funnel(result)
    if result.by and rows.records:
        yield groups_side_by_side(result)


def _led_by(name: str, result: Reportable) -> list[str]:
    return list(dict.fromkeys([name, *result.preview(0)[0]]))


def sweep(result: Reportable) -> Iterator[Chart | Listing]:
    totals = result.fetch(query("report/sum_settings", sweep=result.stored("sweep"), most=_SETTINGS))
    ids, classic, kept = ([int(row[n]) for row in totals] for n in range(3))
    removed = [1 - left / before if before else None for before, left in zip(classic, kept, strict=True)]
    drawn: Figure = figure(
        Bar(name="Classic", x=ids, y=classic, marker={"color": GREY}),
        Bar(name="Kept", x=ids, y=kept, marker={"color": BLUE}),
        Scatter(
            name="Improvement",
            x=ids,
            y=removed,
            yaxis="y2",
            mode="markers",
            marker={"color": AMBER, "size": 9},
            cliponaxis=False,
        ),
        x="Setting",
        y="Rules",
        xaxis={"dtick": 1, "showgrid": False},
        yaxis2={
            "overlaying": "y",
            "side": "right",
            "range": [0, 1],
            "tickformat": "~%",
            "tickmode": "auto",
            "showgrid": False,
            "automargin": True,
        },
    )
    caption = (
        f"The improvement is the share that lift and interest remove. Up to {_SETTINGS} settings are drawn."
    )
    yield Chart("sweep", "Rules at each setting", caption, drawn, is_wide=True)
    rows = Rows.of(result, "sweep", 500)
    yield Listing(
        "Settings",
        rows,
        [name for name in result.preview(0)[0] if any(each is not None for each in rows.column(name))],
    )
    yield from rules(result)
