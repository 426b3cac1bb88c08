"""A workbook, as the rows of text that a CSV export of it would hold."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlmine.errors import SqlmineError, listing, needs_extra, suggest
from sqlmine.sources.values import cell_text

EXCEL = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Sheet(NamedTuple):
    rows: Iterable[Sequence[str | None]]
    #: The columns that the file declares to hold labels, however they are spelt.
    labels: Sequence[str] = ()
    #: A column of the rows' weights, which is read only if it is named; and whether any is not 1.
    weight: str | None = None
    is_weighted: bool = False


def read_excel(path: Path, sheet: str | None) -> Sheet:
    with needs_extra("files"):
        from python_calamine import CalamineError, load_workbook

    try:
        # As a stream, so that its contents and not its suffix's letter case tell its format.
        with path.open("rb") as stream, load_workbook(stream) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise SqlmineError(f"{str(path)!r} has no sheet {sheet!r}.{suggest(sheet, book.sheet_names)}")
            names = book.sheet_names if sheet is None else [sheet]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (CalamineError, OSError) as error:
        raise SqlmineError(f"Cannot read the workbook {str(path)!r}: {error}") from None
    filled = [each for each in sheets if each.height]
    if len(filled) > 1:
        raise SqlmineError(
            f"{str(path)!r} has the sheets {listing([each.name for each in filled])}. Pass `sheet`."
        )
    return Sheet([*map(cell_text, row)] for each in filled for row in each.iter_rows())
