"""Results as compact HTML in a notebook."""

from html import escape

lazy import pandas as pd

from sqlmine.report.published import Printable
from sqlmine.report.values import readable


def as_html(result: Printable) -> str:
    header, rows = result.preview()
    table = pd.DataFrame([list(map(readable, row)) for row in rows], columns=header).to_html(
        index=False, border=0
    )
    notes = "".join(f"<br>{escape(note)}" for note in result.notes)
    # The classes keep Jupyter from typesetting the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(result.title())}</b>{notes}</p>{table}</div>'
