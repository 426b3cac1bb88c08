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
_SUFFIX = r"s?[\W_]*(id|no|nr|num|number|key|#)"
#: The key of a basket, beyond doubt.
BASKET_KEY = re.compile(
    rf"(?i)t?id|(transaction|trans|txn|invoice|order|receipt|basket|cart|bill|ticket){_SUFFIX}"
)
#: It may head a key, or the items themselves.
BASKET_NOUN = re.compile(r"(?i)(transaction|invoice|order|receipt|basket)s?")
_OWNER_KEY = re.compile(rf"(?i)index|customers?|(row|customer|member|user|household|session|store){_SUFFIX}")
# A key's, or a quantity's such as bread_num.
_NUMBERED = re.compile(r"((?i:[\W_](number|num|no\.|nr\.))|[a-z](Number|Num|No\.)|..#)$")
_ITEM = re.compile(r"(?i)item|product|sku|article")
#: What pandas calls an index that it has saved.
SAVED_INDEX = re.compile(r"__index_level_\d+__|Unnamed: 0(\.\d+)*")
# What readers call a column with no name.
_NO_NAME = re.compile(r"column\d+|_c\d+|\.\.\.\d+|Unnamed: \d+")
LEFT_OUT = (
    "Left out {!r}, which numbers or names the rows. "
    "Name it in `columns` to use it, or in `exclude` to do without this note."
)
REPEATED = (
    "{!r} is named like a key, and has a value in several rows. If those are one basket, pass it as `basket`, "
    "with `shape={!r}`. If not, leave it out with `exclude`; or, if it makes items, {}."
)


def filled_in(names: Iterable[str]) -> list[str]:
    """A column with no name gets one for its place."""
    return [name or f"column{place}" for place, name in enumerate(names, 1)]


def is_given(name: str) -> bool:
    return not _NO_NAME.fullmatch(name)


def nameless_first(columns: Sequence[Column]) -> str | None:
    """The first column, if it alone has no name, like the row names of pandas and R."""
    nameless = [each.name for each in columns if not is_given(each.name)]
    return nameless[0] if columns[1:] and nameless == [columns[0].name] else None


def saved_row_names(columns: Sequence[Column]) -> list[str]:
    nameless = nameless_first(columns)
    return [each.name for each in columns if each.name == nameless or SAVED_INDEX.fullmatch(each.name)]


def is_surely_a_key(name: str) -> bool:
    return bool(BASKET_KEY.fullmatch(name) or _OWNER_KEY.fullmatch(name))


def is_named_like_a_key(name: str) -> bool:
    """Among baskets, where more names are a sign than in any table."""
    return bool(KEY_NAME.search(name) or BASKET_NOUN.fullmatch(name)) or is_surely_a_key(name)


def may_name_a_key(name: str) -> bool:
    return is_named_like_a_key(name) or bool(_NUMBERED.search(name))


def is_named_like_an_item(name: str) -> bool:
    return bool(_ITEM.search(name))
