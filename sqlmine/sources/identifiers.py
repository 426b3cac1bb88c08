"""The names that give away a column of row numbers or keys."""

import re
from collections.abc import Iterable, Sequence

from sqlmine.engines.types import Column

#: Fewer different whole numbers than this are no evidence of a serial, however evenly they run.
SHORTEST_SERIAL = 100
KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|pk|uuid)|^(index|idx|level_0|rid|tid|rn|row[\W_]?(id|num|number)?))$"
    r"|[a-z](Id|ID|No|Nr)$|(?i:^id_)"
)
#: The name of a basket or its customer. That of another key, such as product_id, may be an item's.
BASKET_NAME = re.compile(
    r"(?i)^(t?id|index|(transaction|invoice|order|receipt|basket|customer)s?[\W_]?(id|no|nr|num|number|key)?)$"
)
#: What pandas calls an index that it has saved.
SAVED_INDEX = re.compile(r"__index_level_\d+__|Unnamed: 0(\.\d+)*")
# What readers call a column with no name.
_NO_NAME = re.compile(r"column\d+|_c\d+|\.\.\.\d+")


def filled_in(names: Iterable[str]) -> list[str]:
    """A column with no name gets one for its place."""
    return [name or f"column{place}" for place, name in enumerate(names, 1)]


def nameless_first(columns: Sequence[Column]) -> str | None:
    """The first column, if it alone has no name, like the row names of pandas and R."""
    nameless = [each.name for each in columns if _NO_NAME.fullmatch(each.name)]
    return nameless[0] if columns[1:] and nameless == [columns[0].name] else None


def saved_row_names(columns: Sequence[Column], *, are_slots: bool) -> list[str]:
    """Beside slots of items, a column that is named for a basket or its customer counts too.

    But a lone heading such as Transactions stands over the items themselves.
    """
    nameless = nameless_first(columns)
    is_lone = sum(not _NO_NAME.fullmatch(each.name) for each in columns) == 1
    return [
        each.name
        for each in columns
        if each.name == nameless
        or SAVED_INDEX.fullmatch(each.name)
        or (are_slots and BASKET_NAME.search(each.name) and (not is_lone or KEY_NAME.search(each.name)))
    ]


def left_out_as_row_names(name: str) -> str:
    return (
        f"Left out {name!r}, which numbers or names the rows. "
        "Name it in `columns` to use it, or in `exclude` to do without this note."
    )
