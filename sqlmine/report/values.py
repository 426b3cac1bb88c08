"""Single values as text that stays text."""

import unicodedata

_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def visible(text: str) -> str:
    """Spell out the characters that a terminal would obey, such as escape codes."""
    if text.isprintable():
        return text
    return "".join(ascii(mark)[1:-1] if _is_control(mark) else mark for mark in text)


def _is_control(mark: str) -> bool:
    return unicodedata.bidirectional(mark) in _REORDERING or unicodedata.category(mark) in {"Cc", "Zl", "Zp"}


def readable(value: object) -> str:
    """A cell for a person: numbers rounded, sets in braces."""
    match value:
        case None:
            return ""
        case float():
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        case list():
            return visible("{" + ", ".join(map(str, value)) + "}")
        case _:
            return visible(str(value))
