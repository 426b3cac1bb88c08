"""What the charts have in common."""

from html import escape
from textwrap import wrap
from typing import Any

from plotly.graph_objects import Bar, Figure, Heatmap

from sqlmine.report.values import readable

BLUE, AMBER, GREY = "#2b6cb0", "#dd8a1e", "#cbd2d9"
BLUES = ["#bcd7f0", "#5b9bd5", "#12355b"]


def label(value: object, most: int = 28) -> str:
    """Plotly reads tags in text, and templates in hover text."""
    text = readable(value) if value is not None else "NULL"
    return escape(text if len(text) <= most else f"{text[: most - 1]}…", quote=False).replace("%{", "%&#123;")


def hover(text: str) -> str:
    return "<br>".join(label(line, 60) for line in wrap(text, 48, max_lines=8))


def figure(*traces: Any, x: str = "", y: str = "", height: int = 340, **layout: Any) -> Figure:
    axis = {"gridcolor": "#edf0f3", "zeroline": False, "automargin": True}
    drawn = Figure(
        traces,
        {
            "template": "none",
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
            "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#323f4b"},
            "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0},
            "dragmode": False,
            "xaxis": {"title": {"text": x, "standoff": 8}, **axis},
            "yaxis": {"title": {"text": y, "standoff": 8}, **axis},
        },
    )
    return drawn.update_layout(layout)


def ticks(values: list[Any], most: int = 28) -> dict[str, Any]:
    """Marks go by position, since two long labels may be cut to the same text."""
    return {
        "tickvals": list(range(len(values))),
        "ticktext": [label(each, most) for each in values],
        "showgrid": False,
    }


def rows_down(values: list[Any], most: int = 28) -> dict[str, Any]:
    """The layout of a chart with one row for each value, from the top."""
    axis = ticks(values, most) | {
        "range": [len(values) - 0.5, -0.5],
        "ticksuffix": " ",
        "ticks": "outside",
        "tickcolor": "white",
    }
    return {"yaxis": axis, "height": 110 + 24 * len(values)}


def stacked_bars(labels: list[Any], x: str, *series: tuple[str, str, list[Any]], **common: Any) -> Figure:
    """A row for each label, with a bar from each series: its name, its colour and its lengths."""
    bars = (
        Bar(name=name, x=lengths, marker={"color": colour}, orientation="h", **common)
        for name, colour, lengths in series
    )
    return figure(*bars, x=x, barmode="stack", legend={"traceorder": "normal"}, **rows_down(labels, 18))


def heatmap(z: list[list[Any]], colours: list[str], **more: Any) -> Heatmap:
    return Heatmap(z=z, colorscale=colours, showscale=False, xgap=2, ygap=2, **more)
