"""What a report shows of reducts and approximations."""

from collections.abc import Iterator

from sqlmine.report.drawing import AMBER, BLUE, GREY, figure, heatmap, rows_down, stacked_bars
from sqlmine.report.published import Reportable
from sqlmine.report.sections import Chart, Listing, Rows

_DRAWN = 40


def reducts(result: Reportable) -> Iterator[Chart | Listing]:
    found, attributes = Rows.of(result, "reducts"), Rows.of(result, "attributes")
    sets, used = found.column("attributes")[:_DRAWN], attributes.records[:_DRAWN]
    filled = [[(each["attribute"] in names) * (1 + each["is_core"]) for names in sets] for each in used]
    cells = heatmap(
        filled, ["#f0f3f6", BLUE, AMBER], x=[*range(1, len(sets) + 1)], zmin=0, zmax=2, hoverinfo="skip"
    )
    names = [("★ " if each["is_core"] else "") + each["attribute"] for each in used]
    axis = {"showgrid": False, "dtick": 1 if len(sets) < 15 else 5}
    drawn = figure(cells, x="Reduct", xaxis=axis, **rows_down(names, 20))
    caption = (
        f"A filled cell is in that reduct. The core (★) is in all of them. Up to {_DRAWN} of each are drawn."
    )
    yield Chart("reducts", "Reducts against attributes", caption, drawn)
    if "classes" in result.run.tables:
        yield _approximations(Rows.of(result, "classes"))
    yield Listing("Reducts", found, ["attributes", "reduct_id", "size"])
    yield Listing("Attributes", attributes, ["attribute", "is_core", "significance", "reducts", "share"])


def approximations(result: Reportable) -> Iterator[Chart | Listing]:
    classes, blocks = Rows.of(result, "classes"), Rows.of(result, "blocks", 200)
    yield _approximations(classes)
    yield Listing("Classes", classes, result.preview(0)[0])
    yield Listing("Blocks", blocks, result.rows("blocks", 0)[0])


def _approximations(classes: Rows) -> Chart:
    names, lower, boundary = (
        classes.column(name)[:_DRAWN] for name in ("class", "lower_count", "boundary_count")
    )
    drawn = stacked_bars(names, "Rows", ("Lower approximation", BLUE, lower), ("Boundary", GREY, boundary))
    caption = "Rows in the lower approximation certainly have the class. Those in the boundary may."
    return Chart("approximations", "How well each class is known", caption, drawn)
