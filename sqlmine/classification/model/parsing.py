"""Read the rules that a user wrote: `IF a = 'x' AND b <= 2 THEN yes`, one after another, and `ELSE no`.

A set is `a IN (x, y)`; or `a IN set_1`, with a line `set_1 = (x, y)` anywhere.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlmine.classification.model.conditions import COMPARISONS, IS_NOT_NULL, IS_NULL, Condition, Conjunction
from sqlmine.errors import SqlmineError

_COMMENT, _QUOTED = r"--[^\n]*+", r"""'(?:[^']|'')*+' | "(?:[^"]|"")*+" """
_TOKEN = re.compile(
    rf"""(?x) {_COMMENT} | {_QUOTED} | => | <= | >= | <> | != | == | [<>=;\n⇒∧≤≥≠]
    | (?: (?i:IN) | (?P<name> (?i:set)_\d+ ) \s* = ) \s* \( (?P<labels> (?: {_COMMENT} | {_QUOTED} | [^()'"] )*+ ) \)
    | (?:(?!--)[^\s'"<>=!;⇒∧≤≥≠])+ | \S"""
)
_LABEL = re.compile(rf"""(?x) {_COMMENT} | {_QUOTED} | , | (?:(?!--)[^,'"\n])+""")
_SPELLINGS = {
    "=>": "THEN",
    "⇒": "THEN",
    "∧": "AND",
    "≤": "<=",
    "≥": ">=",
    "≠": "<>",
    "!=": "<>",
    "==": "=",
    ";": "\n",
}
_KEYWORDS = {
    "IF",
    "THEN",
    "ELSE",
    "AND",
    "OR",
    "IS",
    "NOT",
    "NULL",
    "IN",
    "BETWEEN",
    "LIKE",
    "\n",
    *COMPARISONS,
}


class Bare(str):
    """A value written without quotes, which may be a number or a truth value."""


@dataclass(frozen=True)
class ParsedRule:
    """Its values are still text. The default has no conditions."""

    conditions: Conjunction
    prediction: str


def parse_rules(text: str) -> list[ParsedRule]:
    """Names and values may be bare words, even several. Quote any that holds a keyword or a sign."""
    parser, rules = _Parser(text), list[ParsedRule]()
    while parser.skip_lines():
        if rules and not rules[-1].conditions:
            parser.fail("nothing after the ELSE rule")
        rules.append(parser.rule())
    if not rules:
        raise SqlmineError("`rules` holds no rule. Write them as: IF a = 'x' AND b <= 2 THEN yes")
    return rules


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._next = text, 0
        tokens = [found for found in _TOKEN.finditer(text) if not found[0].startswith("--")]
        self._tokens = [found for found in tokens if not found["name"]]
        self._sets: dict[str, re.Match[str]] = {}
        for found in tokens:
            if found["name"] and self._sets.setdefault(found["name"].lower(), found) is not found:
                raise self._error(found, f"{found['name']} is listed a second time")

    def rule(self) -> ParsedRule:
        is_else, has_if = self._take("ELSE"), self._take("IF")
        conditions: list[Condition] = []
        if has_if or not is_else:
            conditions += self._condition()
            while self.skip_lines() and self._take("AND"):
                conditions += self._condition()
            if not self._take("THEN"):
                self.fail("AND or THEN")
        prediction = self._phrase()
        if self._take("="):  # that was the target's name
            prediction = self._phrase()
        return ParsedRule(tuple(conditions), prediction)

    def _condition(self) -> Iterator[Condition]:
        self.skip_lines()
        name = str(self._phrase())
        if self._take("IS"):
            operator = IS_NOT_NULL if self._take("NOT") else IS_NULL
            if not self._take("NULL"):
                self.fail("NULL")
            yield Condition(name, operator)
        elif self._peek() == "IN":
            yield Condition.among(name, self._labels())
        elif self._take("NOT"):
            yield from (Condition(name, "<>", label) for label in self._labels())
        elif self._take("BETWEEN"):
            yield Condition(name, ">=", self._phrase())
            if not self._take("AND"):
                self.fail("AND")
            yield Condition(name, "<=", self._phrase())
        elif (operator := self._peek()) in COMPARISONS:
            self._next += 1
            yield Condition(name, operator, self._phrase())
        else:
            self.fail("a comparison, such as = or <=")

    def _labels(self) -> list[str]:
        if self._peek() != "IN":
            self.fail("IN")
        listed = self._tokens[self._next]
        self._next += 1
        if listed["labels"] is None:
            if self._peek().lower() not in self._sets:
                self.fail("labels between brackets, or a set that is listed under a name such as set_1")
            listed = self._sets[self._peek().lower()]
            self._next += 1
        pieces = (piece.strip() for piece in _LABEL.findall(listed["labels"]))
        parts = [piece for piece in pieces if piece and not piece.startswith("--")]
        if len(parts) % 2 == 0 or any((part == ",") != place % 2 for place, part in enumerate(parts)):
            raise self._error(listed, "a set needs labels, with a comma between each two")
        if any(part.upper() == "NULL" for part in parts):
            raise self._error(listed, "a set cannot hold NULL. Write a rule with IS NULL")
        return [_unquoted(part) if part[0] in "'\"" else Bare(part) for part in parts[::2]]

    def _phrase(self) -> str:
        start = self._next
        if (first := self._peek())[:1] in ("'", '"') and len(first) > 1:
            self._next += 1
            return _unquoted(self._tokens[start][0])
        while self._peek() not in {*_KEYWORDS, ""} and self._peek()[0] not in "'\"(":
            self._next += 1
        if self._next == start:
            self.fail("a name or a value")
        return Bare(self._text[self._tokens[start].start() : self._tokens[self._next - 1].end()])

    def skip_lines(self) -> bool:
        """Whether anything is left."""
        while self._take("\n"):
            pass
        return bool(self._peek())

    def _peek(self) -> str:
        if self._next == len(self._tokens):
            return ""
        token = self._tokens[self._next]
        return _SPELLINGS.get(token[0], token[0].upper()) if token["labels"] is None else "IN"

    def _take(self, keyword: str) -> bool:
        is_there = self._peek() == keyword
        self._next += is_there
        return is_there

    def fail(self, expected: str) -> None:
        token = self._tokens[min(self._next, len(self._tokens) - 1)]
        found = repr(token[0]) if self._peek() else "the end"
        advice = ". Write one rule for each alternative" if self._peek() == "OR" else ""
        raise self._error(token, f"expected {expected}, but found {found}{advice}")

    def _error(self, token: re.Match[str], problem: str) -> SqlmineError:
        line = self._text.count("\n", 0, token.start()) + 1
        return SqlmineError(f"Line {line} of the rules: {problem}.")


def _unquoted(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0])
