"""Results as compact HTML in a notebook."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from sqlmine.report.values import readable

if TYPE_CHECKING:
    from sqlmine.results.result import Result


def as_html(result: Result) -> str:
    import pandas as pd

    header, rows = result.preview()
    table = pd.DataFrame([list(map(readable, row)) for row in rows], columns=header).to_html(
        index=False, border=0
    )
    notes = "".join(f"<br>{escape(note)}" for note in result.run.notes)
    # The classes keep Jupyter from typesetting the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(result.title())}</b>{notes}</p>{table}</div>'
