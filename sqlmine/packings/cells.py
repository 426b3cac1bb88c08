"""Which question, which key and which class as one BIGINT, so that a GROUP BY has a single key.

    bits    | 61 to 52 | 51 to 10 | 9 to 0 |
    cell    | question | key      | class  |

>>> split(2 << 52 | 7 << 10 | 1)
(2, 7, 1)
"""

from typing import Any

LABEL_BITS, KEY_BITS = 10, 42


def first_cell(question: int) -> int:
    return question << KEY_BITS + LABEL_BITS


def split(cells: Any) -> tuple[Any, Any, Any]:
    """Of one cell, or of an array of them."""
    return (
        cells >> KEY_BITS + LABEL_BITS,
        cells >> LABEL_BITS & (1 << KEY_BITS) - 1,
        cells & (1 << LABEL_BITS) - 1,
    )
