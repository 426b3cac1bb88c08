"""What a report shows of reducts and approximations."""

from __future__ import annotations

from collections.abc import Iterator

from plotly.graph_objects import Bar, Heatmap

from sqlmine.report.drawing import AMBER, BLUE, GREY, figure, rows_down
from sqlmine.report.sections import Chart, Listing, Rows
from sqlmine.rough.result import Approximations, Reducts

_DRAWN = 40


def reducts(result: Reducts) -> Iterator[Chart | Listing]:
    found, attributes = Rows.of(result, "reducts"), Rows.of(result, "attributes")
    sets, used = found.column("attributes")[:_DRAWN], attributes.records[:_DRAWN]
    cells = Heatmap(
        x=list(range(1, len(sets) + 1)),
        z=[[(each["attribute"] in names) * (1 + each["is_core"]) for names in sets] for each in used],
        colorscale=["#f0f3f6", BLUE, AMBER],
        zmin=0,
        zmax=2,
        showscale=False,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    names = [("★ " if each["is_core"] else "") + each["attribute"] for each in used]
    drawn = figure(
        cells,
        x="Reduct",
        xaxis={"showgrid": False, "dtick": 1 if len(sets) < 15 else 5},
        **rows_down(names, 20),
    )
    caption = (
        f"A filled cell is in that reduct. The core (★) is in all of them. Up to {_DRAWN} of each are drawn."
    )
    yield Chart("reducts", "Reducts against attributes", caption, drawn)
    if "classes" in result.run.tables:
        yield _approximations(Rows.of(result, "classes"))
    yield Listing("Reducts", found, ["attributes", "reduct_id", "size"])
    yield Listing("Attributes", attributes, ["attribute", "is_core", "significance", "reducts", "share"])


def approximations(result: Approximations) -> Iterator[Chart | Listing]:
    classes, blocks = Rows.of(result, "classes"), Rows.of(result, "blocks", 200)
    yield _approximations(classes)
    yield Listing("Classes", classes, result.preview(0)[0])
    yield Listing("Blocks", blocks, [each.name for each in result.describe("blocks")])


def _approximations(classes: Rows) -> Chart:
    first = classes.records[:_DRAWN]
    drawn = figure(
        Bar(
            name="Lower approximation",
            x=[each["lower_count"] for each in first],
            orientation="h",
            marker={"color": BLUE},
        ),
        Bar(
            name="Boundary",
            x=[each["boundary_count"] for each in first],
            orientation="h",
            marker={"color": GREY},
        ),
        x="Rows",
        barmode="stack",
        legend={"traceorder": "normal"},
        **rows_down([each["class"] for each in first], 18),
    )
    caption = "Rows in the lower approximation certainly have the class. Those in the boundary may."
    return Chart("approximations", "How well each class is known", caption, drawn)
