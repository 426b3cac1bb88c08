"""ARFF as Weka reads it. No library reads all of that: dates, remarks at the end of a line, weights."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.files.sheets import Sheet
from sqlmine.sources.values import cell_text

#: The column that holds the weight in braces at the end of a row.
WEIGHT = "instance_weight"

# Commas are spaces. A quoted token keeps its quotes until it is read, which tells '?' from a missing value.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}'"]|%.*|[^\x00- ,{}%'"]+""")
_ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ISO = "yyyy-MM-dd'T'HH:mm:ss"
# The letters of Java's SimpleDateFormat. A run of them that is not listed goes by its letter.
_DATE_CODES = {"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "E": "%a"}
_DATE_CODES |= {"EEEE": "%A", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}
_DATE_CODES |= {"z": "%z", "Z": "%z", "X": "%z"}


class _Attribute(NamedTuple):
    name: str
    #: From a value to the text that a CSV export would hold. Raises ValueError.
    read: Callable[[str], str | None]
    #: What a sparse row means by leaving it out.
    zero: str | None
    holds_labels: bool = False


class _Instance(NamedTuple):
    cells: dict[int, str | None]
    weight: str | None


def read_arff(text: Path, path: Path) -> Sheet:
    """`text` is a UTF-8 copy of the file."""
    line_number = 0

    def tokenised(lines: Iterable[str]) -> Iterator[list[str]]:
        nonlocal line_number
        for line_number, line in enumerate(lines, 1):  # noqa: B007
            if tokens := [token for token in _TOKEN.findall(line) if token[0] != "%"]:
                yield tokens

    try:
        with text.open(encoding="utf-8") as file:
            lines = tokenised(file)
            attributes = _header(lines)
            instances = [_instance(tokens, attributes) for tokens in lines]
    except ValueError as error:
        raise SqlmineError(f"Cannot read {str(path)!r} as ARFF. Line {line_number or 1}: {error}.") from None
    names = [each.name for each in attributes]
    weight = f"{WEIGHT}_" if WEIGHT in map(str.lower, names) else WEIGHT
    rows = (
        [*(cells.get(position, each.zero) for position, each in enumerate(attributes)), own_weight]
        for cells, own_weight in instances
    )
    return Sheet(
        chain([[*names, weight]], rows),
        labels=[each.name for each in attributes if each.holds_labels],
        weight=weight,
        is_weighted=any(each.weight != "1" for each in instances),
    )


def _header(lines: Iterator[list[str]]) -> list[_Attribute]:
    if next(lines, [""])[0].lower() != "@relation":
        raise ValueError("it must start with @relation")
    attributes: list[_Attribute] = []
    for keyword, *rest in lines:
        if keyword.lower() == "@data" and attributes:
            return attributes
        if keyword.lower() != "@attribute" or len(rest) < 2:
            raise ValueError(f"expected @attribute with a name and a type, but found {keyword!r}")
        attributes.append(_attribute(_unquoted(rest[0]), *rest[1:]))
    raise ValueError("there is no @data")


def _attribute(name: str, kind: str, *rest: str) -> _Attribute:
    match kind.lower():
        case "numeric" | "real" | "integer":
            return _Attribute(name, _number, "0")
        case "string":
            return _Attribute(name, str, None, holds_labels=True)
        case "date":
            return _dates(name, _unquoted(rest[0]) if rest and rest[0] != "{" else _ISO)
        case "{" if "}" in rest:
            return _nominal(name, [_unquoted(label) for label in rest[: rest.index("}")]])
        case "relational":
            raise ValueError(f"{name!r} is relational, and a cell cannot hold a table. Flatten it in Weka")
    raise ValueError(f"{name!r} must be numeric, string, date or a list of labels in braces, not {kind!r}")


def _number(text: str) -> str | None:
    try:
        number = float(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a number") from None
    return f"{number:.16e}" if abs(number) >= 1e15 else cell_text(number)  # or it would pass for a code


def _nominal(name: str, labels: list[str]) -> _Attribute:
    def read(label: str) -> str:
        if label not in declared:
            raise ValueError(f"{label!r} is not among the labels of {name!r}, which are {listing(labels)}")
        return label

    declared = set(labels)
    return _Attribute(name, read, labels[0] if labels else None, holds_labels=True)


def _dates(name: str, pattern: str) -> _Attribute:
    def code(found: re.Match[str]) -> str:
        if not found[1]:
            return (found[0].strip("'") or "'").replace("%", "%%")
        if found[1] not in _DATE_CODES:
            raise ValueError(f"the letter {found[1]!r} in the date format of {name!r} is not supported")
        return _DATE_CODES.get(found[0][:4], _DATE_CODES[found[1]])

    def read(text: str) -> str:
        text = (
            re.sub(r"\b(UTC|GMT)(?=([-+]?))", lambda zone: "" if zone[2] else "Z", text)
            if "%z" in codes
            else text
        )
        # Java takes a month's name at either length, a year in full for `yy`, and a Z that the format lacks.
        months = [codes.replace(*pair) for pair in (("%b", "%B"), ("%B", "%b"))]
        for form in dict.fromkeys([codes, *months, codes.replace("%y", "%Y"), f"{codes}Z"]):
            with suppress(ValueError):
                moment = datetime.strptime(*(text, form) if has_year else (f"{text} 1970", f"{form} %Y"))
                # It puts a year of two digits at most twenty years ahead.
                centuries = (date.today().year + 20 - moment.year) // 100 if "%y" in form else 0
                return spelt(moment.replace(year=moment.year + 100 * centuries))
        raise ValueError(f"{text!r} is not a date of the form {pattern!r}")

    def spelt(moment: datetime) -> str:
        return str(moment if re.search("%[HIz]", codes) else moment.date())

    codes = re.sub(r"([a-zA-Z])\1*|'[^']*'|%", code, pattern)
    if len(set(fields := re.findall(r"%\w", codes))) < len(fields):
        raise ValueError(
            f"the date format {pattern!r} names a field twice. MM is the month, and mm the minute"
        )
    has_year = "%y" in codes.lower()
    return _Attribute(name, read, spelt(datetime(1970, 1, 1, tzinfo=UTC if "%z" in codes else None)))


def _instance(tokens: list[str], attributes: Sequence[_Attribute]) -> _Instance:
    weight: str | None = "1"
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        tokens, weight = tokens[:-3], _number(tokens[-2])
    for quote in {"'", '"'}.intersection(tokens):
        raise ValueError(f"a quotation mark, {quote}, is not closed")
    if tokens[0] == "{":
        places, values = tokens[1:-1:2], tokens[2:-1:2]
        is_valid = all(place.isdecimal() and int(place) < len(attributes) for place in places)
        if tokens[-1] != "}" or len(places) != len(values) or not is_valid:
            raise ValueError(
                f"a sparse row must hold pairs of a position below {len(attributes)} and a value"
            )
        given = dict(zip(map(int, places), values, strict=True))
    elif len(tokens) == len(attributes):
        given = dict(enumerate(tokens))
    else:
        raise ValueError(f"there should be {len(attributes)} values but there are {len(tokens)}")
    cells = {
        at: None if token == "?" else attributes[at].read(_unquoted(token)) for at, token in given.items()
    }
    return _Instance(cells, weight)


def _unquoted(token: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 8)) if escape[1] else _ESCAPES.get(escape[2], escape[2])

    return re.sub(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.))", meant, token[1:-1]) if token[0] in "'\"" else token
