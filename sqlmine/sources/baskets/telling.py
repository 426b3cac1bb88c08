"""Tell the shape of some baskets, from what the user said and what the columns hold."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.baskets.flags import OtherCell, first_other_cell
from sqlmine.sources.baskets.layout import BasketColumns
from sqlmine.sources.baskets.row_numbers import Suspect, number_suspects, text_suspects
from sqlmine.sources.identifiers import LEFT_OUT, REPEATED, saved_row_names
from sqlmine.sources.needs import LISTED, Slots
from sqlmine.sources.slots import Headings, keys_among
from sqlmine.sources.source import Source
from sqlmine.sources.strays import MANY

_ONLY_PRESENT = (
    "The columns hold flags, so only what is present is an item. For the noes too, pass `shape='wide'`."
)
_WHAT_TO_PASS = """The shape of the baskets is unclear. The columns are {}. Pass
  `basket` and `item`, if each row is one item of a basket;
  `item` alone, if that column holds a list of items, or with `split` if it holds them as one text;
  `shape='wide'`, if each row is a basket and each cell an item, as column=value;
  `shape='one-hot'`, if each row is a basket and each column an item, present when true, yes or above zero;
  `shape='ragged'`, if each row or line is a basket and each cell an item as it stands."""
_NO_ITEM = (
    "{!r} is above zero in nearly every row, with {:,} different values. "
    "If it is no item, leave it out with `exclude`."
)
_AS_A_LIST = "\nOne basket is a list within a list, such as [['tea', 'milk']]."


class Shape(NamedTuple):
    name: str
    #: The columns that make the items.
    cells: list[Column]
    notes: Sequence[str] = ()
    left_out: Sequence[str] = ()


def shape_of(
    workspace: Workspace, source: Source, layout: BasketColumns, cells: list[Column], slots: Slots
) -> Shape:
    if not cells:
        raise SqlmineError("No column is left to hold the items: check `columns` and `exclude`.")
    if layout.item:
        return Shape(_of_items(layout, cells), cells)
    if layout.shape == "ragged":
        return _of_slots(workspace, source, layout, cells, slots)
    row_names = [] if layout.columns else saved_row_names(source.columns)
    kept = [each for each in cells if each.name not in row_names] or cells
    shape = _of_rows(workspace, source, layout, kept)
    used = set(shape.cells)
    left_out = [each.name for each in cells if each not in used]
    return shape._replace(notes=[*map(LEFT_OUT.format, left_out), *shape.notes], left_out=left_out)


def _of_slots(
    workspace: Workspace, source: Source, layout: BasketColumns, cells: list[Column], slots: Slots
) -> Shape:
    keys, notes = list[str](), list[str]()
    if cells[1:] and not layout.columns:
        keys, notes = keys_among(workspace, source.relation, cells, Headings.of(cells), slots)
        cells = [each for each in cells if each.name not in keys]
    if not cells:
        raise SqlmineError("Every column is named like a key. Name the slots in `columns`.")
    return Shape("list" if [each.kind for each in cells] == [Kind.LIST] else "ragged", cells, notes, keys)


def _of_items(layout: BasketColumns, cells: list[Column]) -> str:
    holds_lists = [each.kind for each in cells] == [Kind.LIST]
    if holds_lists and cells[0].element.kind is Kind.LIST:
        raise SqlmineError(
            f"The items of {cells[0].name!r} are lists or tuples. Join the parts of each into one text."
        )
    if holds_lists and layout.shape in ("wide", "one-hot"):
        raise SqlmineError(
            f"{cells[0].name!r} holds lists. Leave out `shape`; or, if they are a table's rows, make a DataFrame."
        )
    if holds_lists and layout.split and cells[0].element.kind is not Kind.TEXT:
        raise SqlmineError(f"{cells[0].name!r} holds lists already. Leave out `split`.")
    if layout.split or holds_lists:
        if layout.shape == "long":
            raise SqlmineError(f"A cell of {cells[0].name!r} holds several items. Leave out `shape='long'`.")
        return "list"
    if layout.shape == "list":
        raise SqlmineError("`shape='list'` needs `item` to name one column of lists, or of text to `split`.")
    if not layout.basket:
        raise SqlmineError(
            f"{listing([each.name for each in cells])} holds no lists, so pass `basket` as well as `item`; "
            "or `split`, if a cell holds several items."
        )
    return "long"


def _of_rows(workspace: Workspace, source: Source, layout: BasketColumns, cells: list[Column]) -> Shape:
    is_one_list = [each.kind for each in cells] == [Kind.LIST]
    if layout.split and cells[1:]:
        raise SqlmineError("`split` needs `item`, the column that holds the items as one text.")
    if layout.split or layout.shape == "list" or (is_one_list and cells[0].name != LISTED):
        return Shape(_of_items(layout, cells), cells)
    if layout.shape == "wide":
        return Shape("wide", cells)
    shown = [each for each in cells if each.name != LISTED]
    could_be_wide = bool(layout.columns or layout.exclude) and not all(
        each.kind.is_number or each.kind is Kind.BOOLEAN for each in shown
    )
    match _as_one_hot(workspace, source, layout, cells):
        case Shape() as flags:
            is_a_guess = could_be_wide and not layout.shape
            return flags._replace(notes=[*flags.notes, _ONLY_PRESENT]) if is_a_guess else flags
        case OtherCell(name, example) if layout.shape:
            raise SqlmineError(
                f"The column {name!r} holds neither truth values nor numbers{example}, so it cannot be "
                "one-hot. Leave it out with `exclude`, name it as `basket` if it is the key, or pass `shape='wide'`."
            )
    if could_be_wide:
        return Shape("wide", cells)
    advice = _WHAT_TO_PASS.format(listing([each.name for each in shown]))
    raise SqlmineError(advice + _AS_A_LIST if source.description == "a list" else advice)


def _as_one_hot(
    workspace: Workspace, source: Source, layout: BasketColumns, cells: list[Column]
) -> Shape | OtherCell:
    """Text is looked at first, since one word rules flags out."""
    is_said, unnamed = bool(layout.shape), [] if layout.columns else cells

    def is_set_aside(suspect: Suspect) -> bool:
        return suspect.is_a_key or (suspect.is_named if is_said else suspect.may_group_lines)

    def others(aside: list[Suspect]) -> list[Column]:
        columns = {each.column for each in aside}
        return [each for each in cells if each not in columns]

    aside = [*filter(is_set_aside, text_suspects(workspace, source, unnamed))]
    words = [each for each in others(aside) if not each.kind.is_number]
    if other := first_other_cell(workspace, source, words, is_said=is_said):
        return other
    suspects = number_suspects(workspace, source, unnamed)
    aside += filter(is_set_aside, suspects)
    if not (flags := others(aside)):
        return OtherCell(cells[0].name)
    numbers = [each for each in flags if each.kind.is_number]
    if other := first_other_cell(workspace, source, numbers, is_said=is_said):
        return other
    for each in aside:
        if not each.is_a_key:
            as_items = "name it in `columns`" if is_said and each in suspects else "pass `shape='wide'`"
            raise SqlmineError(REPEATED.format(each.column.name, "one-hot", as_items))
    doubtful = [each for each in suspects if each not in aside and each.different > MANY]
    return Shape("one-hot", flags, [_NO_ITEM.format(each.column.name, each.different) for each in doubtful])
