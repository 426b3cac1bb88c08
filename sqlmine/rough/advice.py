"""Columns that tell nearly every row apart, and so explain nothing."""

from collections.abc import Iterable

from sqlmine.sources.decision_table import Attribute

_MANY_VALUES = 20


def useless_columns(attributes: Iterable[Attribute]) -> list[str]:
    notes = []
    for each in attributes:
        is_varied = (
            each.is_ordered and each.size > _MANY_VALUES and (each.fractions or each.size > each.known / 4)
        )
        values = f"its {each.size:,} different values tell rows apart without explaining them"
        if each.identifies_rows:
            notes.append(f"{each.name!r} looks like an identifier: {values}. Leave it out with `exclude`.")
        elif is_varied:
            notes.append(
                f"{each.name!r} is continuous: {values}. Bin it with `discretize`, or use `exclude`."
            )
    return notes
