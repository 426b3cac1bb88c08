"""Excel and ARFF files, as the rows of text that a CSV export of them would hold."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlmine.errors import SqlmineError, listing, needs_extra, suggest
from sqlmine.sources.values import to_text

EXCEL = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Sheet(NamedTuple):
    rows: Iterable[Sequence[str | None]]
    #: The columns that the file declares to hold labels, however they are spelt.
    labels: Sequence[str] = ()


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
    return Sheet([*map(_spelt, row)] for each in filled for row in each.iter_rows())


def read_arff(text: Path, path: Path) -> Sheet:
    """`text` is a UTF-8 copy of the file."""
    with needs_extra("files"):
        import arff

    try:
        with text.open(encoding="utf-8") as lines:
            relation = arff.load(lines)
    except (arff.ArffException, ValueError) as error:
        raise SqlmineError(f"Cannot read {str(path)!r} as ARFF: {error}") from None
    header = [name for name, _ in relation["attributes"]]
    labels = [name for name, kind in relation["attributes"] if kind == "STRING" or isinstance(kind, list)]
    return Sheet([header, *([*map(_spelt, row)] for row in relation["data"])], labels)


def _spelt(cell: object) -> str | None:
    """Both formats hold every number as a double."""
    return to_text(int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell)
