"""The names that give away a column of row numbers or keys."""

import re
from collections.abc import Sequence
from itertools import takewhile

from sqlmine.engines.types import Column

#: Fewer different whole numbers than this are no evidence of a serial, however evenly they run.
SHORTEST_SERIAL = 100
KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|pk|uuid)|^(index|idx|level_0|rid|tid|rn|row[\W_]?(id|num|number)?))$"
    r"|[a-z](Id|ID|No|Nr)$|(?i:^id_)"
)
#: The same among baskets.
BASKET_NAME = re.compile(
    rf"{KEY_NAME.pattern}|(?i:^(transaction|invoice|order|receipt|customer)s?([\W_]?(number|num))?$)"
)
#: What pandas calls an index that it has saved.
SAVED_INDEX = re.compile(r"__index_level_\d+__|Unnamed: 0(\.\d+)*")
# What readers call a column with no name.
_NO_NAME = re.compile(r"column\d+|_c\d+|\.\.\.\d+")


def nameless_first(columns: Sequence[Column]) -> str | None:
    """The first column, if it alone has no name, like the row names of pandas and R."""
    nameless = [each.name for each in columns if _NO_NAME.fullmatch(each.name)]
    return nameless[0] if columns[1:] and nameless == [columns[0].name] else None


def saved_row_names(columns: Sequence[Column], *, are_slots: bool) -> list[str]:
    """Before slots of items, the columns that are named like keys count too, unless the slots are named so."""
    keys = list(takewhile(BASKET_NAME.search, (each.name for each in columns if are_slots)))
    slots = columns[len(keys) :]
    are_keys = slots and not any(BASKET_NAME.search(each.name) for each in slots)
    first = [nameless_first(columns), *(keys if are_keys else ())]
    return [each.name for each in columns if each.name in first or SAVED_INDEX.fullmatch(each.name)]


def left_out_as_row_names(name: str) -> str:
    return (
        f"Left out {name!r}, which numbers or names the rows. "
        "Name it in `columns` to use it, or in `exclude` to do without this note."
    )
