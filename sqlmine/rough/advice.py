"""Columns that tell nearly every row apart, and so explain nothing."""

from collections.abc import Iterable

from sqlmine.sources.tables.attributes import Attribute

_MANY_VALUES = 20
# In a table of fewer rows, such as a textbook's, it is no surprise that they all differ.
_MANY_ROWS, _NEARLY_ALL = 30, 0.9


def useless_columns(attributes: Iterable[Attribute], blocks: int, rows: int) -> list[str]:
    """Any one of them, or else all of them together."""
    notes = []
    for each in attributes:
        is_varied = (
            each.is_ordered and each.size > _MANY_VALUES and (each.fractions or each.size > each.known / 4)
        )
        values = f"its {each.size:,} different values tell rows apart without explaining them"
        coarsen = (
            "Bin it with `discretize`" if each.column.kind.is_number else "Take its month or year in a SELECT"
        )
        if each.identifies_rows:
            notes.append(f"{each.name!r} looks like an identifier: {values}. Leave it out with `exclude`.")
        elif is_varied:
            notes.append(f"{each.name!r} is continuous: {values}. {coarsen}, or use `exclude`.")
    if not notes and rows >= _MANY_ROWS and blocks >= _NEARLY_ALL * rows:
        notes.append(
            f"Together the columns identify the rows: {rows:,} make {blocks:,} blocks. They would seem to settle any "
            "target, even a coin's toss. Choose a few `columns`."
        )
    return notes
