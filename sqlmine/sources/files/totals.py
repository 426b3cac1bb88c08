"""A last row of totals, which is no data."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from itertools import product
from pathlib import Path

_TOTAL = r"(?i)(grand )?totals?:?|sum:?"
_TAIL_BYTES = 1 << 20


def cut_totals(copy: Path, delimiter: str) -> bool:
    """Remove the last row of our copy if it is a word such as Total, then numbers, and one is its column's sum."""
    with copy.open("r+b") as file:
        start = file.seek(max(copy.stat().st_size - _TAIL_BYTES, 0))
        above, _, last = file.read().rstrip(f"\n {delimiter}".encode()).rpartition(b"\n")
        cells = next(
            csv.reader([last.decode(errors="replace")], delimiter=delimiter, skipinitialspace=True), []
        )
        filled = {place: cell.strip() for place, cell in enumerate(cells) if cell.strip()}
        if not re.fullmatch(_TOTAL, filled.pop(min(filled, default=0), "")):
            return False
        with copy.open(encoding="utf-8", newline="") as text:
            is_total = _adds_up(csv.reader(text, delimiter=delimiter, skipinitialspace=True), filled)
        if is_total:
            file.truncate(start + len(above) + 1)
    return is_total


def _adds_up(rows: Iterable[list[str]], totals: dict[int, str]) -> bool:
    """The rows end with the totals, which may be rounded. A column of one number proves nothing."""
    sums, terms = defaultdict[tuple[int, str], Decimal](Decimal), Counter[tuple[int, str]]()
    for row in rows:
        for place, mark in product(totals, ".,"):
            if row[place:] and (amount := _amount(row[place], mark)):
                sums[place, mark] += amount
                terms[place, mark] += 1
    return any(
        terms[place, mark] > 2
        and (total := _amount(totals[place], mark))
        and abs(whole - 2 * total) <= _error(total)
        for (place, mark), whole in sums.items()
    )


def _error(total: Decimal) -> Decimal:
    """Half of its last digit, or what adding floats may lose."""
    return max(Decimal("0.5").scaleb(int(total.as_tuple().exponent)), abs(total).scaleb(-9))


def _amount(cell: str, mark: str) -> Decimal | None:
    digits = re.sub(rf"[^-\w{mark}]", "", cell).replace(",", ".")
    return Decimal(digits) if re.fullmatch(r"-?\d{1,20}(\.\d{0,20})?", digits) else None
