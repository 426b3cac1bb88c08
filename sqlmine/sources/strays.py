"""The odd cells in a column of numbers or dates."""

#: What stands for a missing value among numbers, dates or truth values. Among labels it is a label.
MISSING = ["?", "na", "n/a", "nan", "null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"]
#: A label that belongs among small numbers, such as 10+, <5 or 5-9.
RANGE = r"[<>≤≥]=? ?\d+|\d+ ?\+|\d+ ?[-–] ?\d+"
#: From this many different numbers or dates on a column may be one of those, and above that many it surely is.
_SOME, MANY = 8, 20


def are_nearly_all(different: int, cells: int, strays: int, *, has_ranges: bool = False) -> bool:
    is_varied = different > MANY or (different >= _SOME and not has_ranges)
    return is_varied and 0 < strays <= few_of(cells)


def few_of(cells: int) -> int:
    """Two are few even in a short table, which may have a row of units or Orange's two header lines."""
    return max(2, cells // 20)
