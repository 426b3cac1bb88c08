"""The keywords of `discretize`."""

from collections.abc import Sequence

from sqlmine.arguments import Names
from sqlmine.keywords import choice, listed, repeatable, text
from sqlmine.sources.tables.keywords import TableCall


class DiscretizeCall(TableCall):
    target: str | None = text(None, "The classes that mdl separates.")
    columns: Names = repeatable("The columns to cut. Left out: every numeric one but identifiers.")
    method: str | None = choice(
        None,
        ["width", "frequency", "cuts", "mdl"],
        "Left out: cuts if `bins` lists cut points, mdl if there is a `target`, and otherwise frequency.",
    )
    bins: int | Sequence[float] | None = listed(
        None, "How many bins, or the cut points. Left out: as many as `labels`, or else 5.", "N|CUTS"
    )
    labels: Sequence[str] | None = listed(
        None, "A name for each bin, from the lowest up. Left out: its interval."
    )
    closed: str | None = choice(
        None,
        ["left", "right"],
        "The end of a bin that holds its cut. Left out: left for given cuts, otherwise right.",
    )
