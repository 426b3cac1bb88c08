"""What a report shows of comparisons, substitutes and backtests."""

from collections.abc import Iterator

from plotly.graph_objects import Bar

from sqlmine.report.drawing import BLUE, GREY, figure, rows_down
from sqlmine.report.published import Reportable
from sqlmine.report.rule_charts import before_and_after, sides
from sqlmine.report.sections import Chart, Listing, Record, Rows
from sqlmine.report.values import readable

_PAIRS = 12
_METHODS = {"rules": "The rules", "filled": "Filled", "popular": "Popularity"}


def changes(result: Reportable) -> Iterator[Chart | Listing]:
    rows = Rows.of(result, "changes")
    yield before_and_after(
        rows, "baseline_confidence", "Confidence in the baseline", "Confidence in the group"
    )
    shown = list(dict.fromkeys(["rule", *result.preview(0)[0], "baseline_lift", "lift"]))
    yield Listing("Changes", rows, shown, _change, ["count"])


def _change(rule: Record) -> str:
    lhs, rhs = (" and ".join(side) for side in sides(rule))
    if not (rule["lhs_count"] and rule["baseline_lhs_count"]):
        return f"No basket of the {'baseline' if rule['lhs_count'] else 'group'} holds {lhs}."
    return (
        f"Of the group's {rule['lhs_count']:,} baskets with {lhs}, {rule['confidence']:.0%} also hold {rhs}, "
        f"against {rule['baseline_confidence']:.0%} of the baseline's {rule['baseline_lhs_count']:,}."
    )


def substitutes(result: Reportable) -> Iterator[Chart | Listing]:
    rows = Rows.of(result, "pairs")
    if first := rows.records[:_PAIRS]:
        bars = (
            Bar(name=name, x=[pair[key] for pair in first], orientation="h", marker={"color": colour})
            for name, key, colour in [("By chance", "expected", GREY), ("In fact", "count", BLUE)]
        )
        labels = [" / ".join(readable(item)[:28] for item in pair["items"]) for pair in first]
        drawn = figure(*bars, x="Baskets with both", **rows_down(labels, 60))
        yield Chart(
            "pairs",
            "The surest substitutes",
            "Chance is reckoned by the size of a basket.",
            drawn,
            is_wide=True,
        )
    yield Listing("Pairs", rows, list(dict.fromkeys(["items", *result.preview(0)[0]])), _pair, ["expected"])


def _pair(pair: Record) -> str:
    one, other = pair["items"]
    return f"Chance would put {one} with {other} in {pair['expected']:,.0f} baskets; {pair['count']:,} hold both."


def backtest(result: Reportable) -> Iterator[Chart | Listing]:
    summary = result.run.summary
    rates = [summary["hits"][method] / summary["tried"] for method in _METHODS]
    bars = Bar(x=[*_METHODS.values()], y=rates, marker={"color": [BLUE, BLUE, GREY]})
    caption = f"How often a hidden item was among {result.run.parameters['top']} offers."
    yield Chart("backtest", "Hit rate", caption, figure(bars, yaxis={"tickformat": "~%"}, showlegend=False))
    yield Listing(
        "Methods", Rows.of(result, "backtest"), list(dict.fromkeys(["method", *result.preview(0)[0]]))
    )
