"""The names that give away a column of row numbers or keys."""

import re
from collections.abc import Iterable, Sequence

from sqlmine.engines.types import Column
from sqlmine.errors import SqlmineError

#: Fewer different whole numbers than this are no evidence of a serial, however evenly they run.
SHORTEST_SERIAL = 100
KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|pk|uuid)|^(index|idx|level_0|rid|tid|rn|row[\W_]?(id|num|number)?))$"
    r"|[a-z](Id|ID|No|Nr)$|(?i:^id_)"
)
_SUFFIX = r"s?[\W_]*(id|no|nr|num|number|key|#)"
#: The key of a basket, beyond doubt.
BASKET_KEY = re.compile(
    rf"(?i)t?id|(transaction|trans|txn|invoice|order|receipt|basket|cart|bill|ticket){_SUFFIX}"
)
#: It may head a key, or the items themselves.
BASKET_NOUN = re.compile(r"(?i)(transaction|invoice|order|receipt|basket)s?")
_OWNER_KEY = re.compile(rf"(?i)index|customers?|(row|customer|member|user|household|session|store){_SUFFIX}")
_NUMBERED = re.compile(r"(?i)[\W_](number|num)$|#$")
_ITEM = re.compile(r"(?i)item|product|sku|article")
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


def is_named_like_a_key(name: str) -> bool:
    """Among baskets, where more names are a sign than in any table."""
    return bool(
        KEY_NAME.search(name)
        or _NUMBERED.search(name)
        or BASKET_NOUN.fullmatch(name)
        or _is_surely_a_key(name)
    )


def _is_surely_a_key(name: str) -> bool:
    return bool(BASKET_KEY.fullmatch(name) or _OWNER_KEY.fullmatch(name))


def saved_row_names(columns: Sequence[Column], *, are_slots: bool, starts_a_line: bool = False) -> list[str]:
    """`starts_a_line` is for the header of a ragged file, where items may follow the last heading."""
    nameless, names = nameless_first(columns), [each.name for each in columns]
    keys = _keys_among_slots(names, starts_a_line) if are_slots else []
    return [name for name in names if name == nameless or SAVED_INDEX.fullmatch(name) or name in keys]


def _keys_among_slots(names: Sequence[str], starts_a_line: bool) -> list[str]:
    """Any other name of a key is a slot's, if it names an item, starts a series, or leaves no heading for the items."""
    headings = [name for name in names if not (_is_surely_a_key(name) or _NO_NAME.fullmatch(name))]
    doubtful = [
        name
        for name in headings
        if is_named_like_a_key(name)
        and not _ITEM.search(name)
        and not any(re.fullmatch(rf"{re.escape(name)}[\W_]*\d+", other) for other in headings)
    ]
    may_lead = starts_a_line and any(
        doubtful == [name] and not BASKET_NOUN.fullmatch(name) for name in names[:1]
    )
    if doubtful == headings and not may_lead:
        doubtful = []
    for name in doubtful:
        if not BASKET_NOUN.fullmatch(name):
            raise SqlmineError(
                f"{name!r} is named like a key. If it is one, pass it as `basket` or `exclude`; "
                "if it holds items, name all the slots in `columns`."
            )
    return [name for name in names if _is_surely_a_key(name) or name in doubtful]
