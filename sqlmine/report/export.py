"""Whole tables for other programs: CSV that is safe in a spreadsheet, and strict JSON."""

import csv
import json
import math
import re
from collections.abc import Sequence
from typing import TextIO

from sqlmine.report.values import visible
lazy from sqlmine.engines.base import Row

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def write_csv(header: Sequence[str], rows: Sequence[Row], out: TextIO) -> None:
    def cell(value: object) -> object:
        if isinstance(value, list):
            value = json.dumps(value, ensure_ascii=False, default=str)
        if not isinstance(value, str):
            return value
        text = visible(value) if out.isatty() else value
        return f"'{text}" if _FORMULA.match(text) else text

    csv.writer(out).writerows(map(cell, row) for part in ([header], rows) for row in part)


def write_json(header: Sequence[str], rows: Sequence[Row], out: TextIO) -> None:
    def cell(value: object) -> object:
        # JSON has no number for these, so they are the strings that JavaScript and Python parse.
        return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value

    lines = (json.dumps(dict(zip(header, map(cell, row), strict=True)), default=str) for row in rows)
    out.write("[" + ",\n ".join(lines) + "]\n")
