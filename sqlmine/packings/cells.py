"""Which question, which key and which class as one BIGINT, so that a GROUP BY has a single key.

    bits    | 61 to 53 | 52 to 11 | 10 to 0 |
    cell    | question | key      | class   |

>>> split(2 << 53 | 7 << 11 | 1)
(2, 7, 1)
"""

from typing import Any

LABEL_BITS, KEY_BITS = 11, 42


def first_cell(question: int) -> int:
    return question << KEY_BITS + LABEL_BITS


def split(cells: Any) -> tuple[Any, Any, Any]:
    """Of one cell, or of an array of them."""
    return (
        cells >> KEY_BITS + LABEL_BITS,
        cells >> LABEL_BITS & (1 << KEY_BITS) - 1,
        cells & (1 << LABEL_BITS) - 1,
    )
