"""Association rules as sentences and as charts."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from statistics import fmean
from typing import Any

from plotly.graph_objects import Bar, Scatter

from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import query
from sqlmine.report.drawing import AMBER, BLUE, BLUES, GREY, figure, heatmap, hover, label, rows_down, ticks
from sqlmine.report.published import Reportable
from sqlmine.report.sections import Chart, Record, Rows
from sqlmine.report.values import readable

_GRAPH_RULES, _GRAPH_ITEMS = 15, 10
_GROUPS, _COMPARED_RULES = 12, 8


def sides(rule: Record) -> tuple[list[str], list[str]]:
    """From the readable rule, which may have names in place of the items, unless an item holds its marks."""
    spelt = [side.split(", ") for side in rule["rule"][1:-1].split("} => {")]
    is_clear = [len(side) for side in spelt] == [len(rule["lhs"]), len(rule["rhs"])]
    return (spelt[0], spelt[1]) if is_clear else ([*map(str, rule["lhs"])], [*map(str, rule["rhs"])])


def sentence(rule: Record) -> str:
    lhs, rhs = (" and ".join(side) for side in sides(rule))
    if not rule["lhs_count"]:
        return f"No basket holds {lhs}."
    return (
        f"Of the {rule['lhs_count']:,} baskets with {lhs}, {rule['count']:,} ({rule['confidence']:.0%}) "
        f"also hold {rhs}, against {rule['rhs_count'] / rule['baskets']:.1%} of all {rule['baskets']:,}."
    )


def _hover_text(rule: Record) -> str:
    return f"{hover(rule['rule'])}<br>lift {rule['lift']:.3g}"


def scatter(rows: Rows) -> Chart:
    weakest_first = sorted(rows.records, key=lambda rule: rule["lift"])
    points = Scatter(
        x=[rule["support"] for rule in weakest_first],
        y=[rule["confidence"] for rule in weakest_first],
        text=[_hover_text(rule) for rule in weakest_first],
        mode="markers",
        hoverinfo="text",
        marker={
            "color": [rule["lift"] for rule in weakest_first],
            "colorscale": BLUES,
            "size": 7,
            "colorbar": {"title": {"text": "Lift"}, "thickness": 10, "outlinewidth": 0},
        },
    )
    drawn = figure(
        points, x="Support", y="Confidence", xaxis={"tickformat": "~%"}, yaxis={"tickformat": "~%"}
    )
    caption = "Each rule of the table below. Darker is a higher lift."
    return Chart("scatter", "Support against confidence", caption, drawn)


def graph(rows: Rows) -> Chart:
    """In three columns, since items that many rules share would pull a free layout into a knot."""
    strongest = list({rule["rule"]: rule for rule in rows.records}.values())[:_GRAPH_RULES]
    strongest.sort(key=lambda rule: sides(rule)[::-1])
    heights = _spread(range(len(strongest)))
    traces, axes = [], list[dict[str, Any]]()
    for side, x in ((0, -1), (1, 1)):
        links = [
            (item, heights[number])
            for number, rule in enumerate(strongest)
            for item in sides(rule)[side][:_GRAPH_ITEMS]
        ]
        items = dict.fromkeys(item for item, _ in links)
        places = _spread(sorted(items, key=lambda item: fmean(y for other, y in links if other == item)))
        lines = {
            "x": [x, 0, None] * len(links),
            "y": [*chain.from_iterable((places[item], y, None) for item, y in links)],
        }
        traces.append(Scatter(**lines, mode="lines", line={"color": GREY, "width": 1}, hoverinfo="skip"))
        traces.append(_column_of_dots(x, places, marker={"color": BLUE}, hoverinfo="skip"))
        axes.append({"tickvals": [*places.values()], "ticktext": [label(item, 18) for item in places]})
    lifts = [rule["lift"] for rule in strongest]
    dots = {"color": AMBER, "size": lifts, "sizeref": max(rows.column("lift")) / 14, "opacity": 1}
    texts = [_hover_text(rule) for rule in strongest]
    traces.append(_column_of_dots(0, heights, yaxis="y2", marker=dots, text=texts, hoverinfo="text"))
    common = {
        "range": [1, 0],
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "tickfont": {"size": 11},
    }
    drawn = figure(
        *traces,
        showlegend=False,
        xaxis={"visible": False, "range": [-1.1, 1.1]},
        yaxis=axes[0] | common,
        yaxis2=axes[1] | common | {"overlaying": "y", "side": "right"},
        height=max(340, 15 * max(len(axis["tickvals"]) for axis in axes)),
    )
    caption = "Each dot is a rule, from its left side to its right. Larger is a higher lift."
    return Chart("graph", "The strongest rules", caption, drawn)


def _column_of_dots(x: int, heights: dict[Any, float], **more: Any) -> Scatter:
    return Scatter(x=[x] * len(heights), y=[*heights.values()], mode="markers", **more)


def _spread(things: Sequence[Any]) -> dict[Any, float]:
    return {each: (position + 0.5) / len(things) for position, each in enumerate(things)}


def funnel(result: Reportable) -> Chart:
    levels = result.fetch(query("report/sum_levels", levels=result.stored("levels")))
    sizes = [level[0] for level in levels]
    bars = (
        Bar(name=name, x=sizes, y=[int(level[n]) for level in levels], marker={"color": colour})
        for n, name, colour in [(1, "Joined", GREY), (2, "Counted", BLUES[1]), (3, "Frequent", BLUES[2])]
    )
    axes: dict[str, Any] = {"xaxis": {"dtick": 1, "showgrid": False}, "yaxis": {"type": "log", "dtick": 1}}
    drawn = figure(*bars, x="Items in the set", y="Sets", **axes)
    return Chart(
        "levels", "The search, level by level", "Candidates are joined, pruned, counted and kept.", drawn
    )


def groups_side_by_side(result: Reportable) -> Chart:
    rules, by = result.stored("rules"), columns(result.by)
    asked = query("report/compare_groups", rules=rules, by=by, groups=_GROUPS, most=_COMPARED_RULES)
    lifts: dict[str, dict[str, float]] = defaultdict(dict)
    for rule, lift, *group in result.fetch(asked):
        lifts[rule][", ".join("NULL" if value is None else readable(value) for value in group)] = lift
    groups = sorted({group for each in lifts.values() for group in each})
    matrix = [[each.get(group) for group in groups] for each in lifts.values()]
    texts = [[hover(rule)] * len(groups) for rule in lifts]
    cells = heatmap(matrix, BLUES, text=texts, texttemplate="%{z:.3~r}", hoverinfo="text")
    drawn = figure(cells, xaxis=ticks(groups, 14) | {"side": "top"}, yaxis=rows_down(list(lifts))["yaxis"])
    drawn.update_yaxes(
        ticktext=["<br>⇒ ".join(map(label, rule.split(" => ", 1))) for rule in lifts], tickfont={"size": 11}
    )
    caption = f"The lift of the rules that the most groups share, in up to {_GROUPS} of the largest groups."
    return Chart("groups", f"By {', '.join(result.by)}", caption, drawn)


def before_and_after(rows: Rows, before: str, x: str, y: str) -> Chart:
    """`before` is the column of the confidence to compare with."""
    points = Scatter(
        x=rows.column(before),
        y=rows.column("confidence"),
        text=[*map(hover, rows.column("rule"))],
        mode="markers",
        marker={
            "color": [BLUE if each.get("change", "steady") == "steady" else AMBER for each in rows.records],
            "opacity": 0.6,
        },
        hoverinfo="text",
    )
    same = Scatter(x=[0, 1], y=[0, 1], mode="lines", line={"color": GREY}, hoverinfo="skip")
    caption = "Each rule of the table below. Under the line it is weaker; in amber, by more than chance."
    return Chart("scatter", "Do the rules hold?", caption, figure(same, points, x=x, y=y, showlegend=False))
