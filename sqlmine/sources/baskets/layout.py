"""What the user said about where the baskets and items are, and the shape that the columns then have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlmine.arguments import Names, names
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.baskets.flags import OtherCell, first_other_cell
from sqlmine.sources.baskets.keywords import BasketKeywords
from sqlmine.sources.baskets.row_numbers import Keys, number_keys, text_keys
from sqlmine.sources.baskets.vocabulary import Vocabulary
from sqlmine.sources.identifiers import left_out_as_row_names, saved_row_names
from sqlmine.sources.needs import LISTED, Needs
from sqlmine.sources.source import Source

_BY_ROWS = ("wide", "one-hot", "ragged")
_ONLY_PRESENT = (
    "The columns hold flags, so only what is present is an item. For the noes too, pass `shape='wide'`."
)
_WHAT_TO_PASS = """The shape of the baskets is unclear. The columns are {}. Pass
  `basket` and `item`, if each row is one item of a basket;
  `item` alone, if that column holds a list of items, or with `split` if it holds them as one text;
  `shape='wide'`, if each row is a basket and each cell an item, as column=value;
  `shape='one-hot'`, if each row is a basket and each column an item, present when true, yes or above zero;
  `shape='ragged'`, if each row or line is a basket and each cell an item as it stands."""


@dataclass(frozen=True)
class BasketColumns:
    basket: Sequence[str] = ()
    item: Sequence[str] = ()
    columns: Sequence[str] = ()
    exclude: Sequence[str] = ()
    by: Sequence[str] = ()
    shape: str | None = None
    sums: Sequence[str] = ()
    split: str | None = None

    def __post_init__(self) -> None:
        if self.item and (self.columns or self.exclude or self.shape in _BY_ROWS):
            raise SqlmineError(
                "`item` is for long lines and lists; `columns`, `exclude` and the other "
                "shapes are for tables with one basket a row. Pass one kind or the other."
            )
        is_keyed_by_row = self.shape in _BY_ROWS
        if (self.basket and not self.item and not is_keyed_by_row) or (
            self.shape == "long" and not self.basket
        ):
            raise SqlmineError("Long lines need both `basket` and `item`.")
        if self.split is not None and not (isinstance(self.split, str) and self.split):
            raise SqlmineError(
                f"`split` must be the text between two items, such as ',', not {self.split!r}."
            )
        if self.split and (self.shape in ("wide", "one-hot") or self.item[1:]):
            raise SqlmineError("`split` is for one `item` column of text, or for `shape='ragged'`.")

    @classmethod
    def of(cls, given: BasketKeywords, by: Names, sums: Names = None) -> BasketColumns:
        basket, item, columns, exclude = map(names, (given.basket, given.item, given.columns, given.exclude))
        return cls(basket, item, columns, exclude, names(by), given.shape, names(sums), given.split)

    def needs(self, mined: Vocabulary | None) -> Needs:
        """A file's items and groups stay text where they are to be split, or were text before."""
        shown = [*self.item, *self.by]
        were = [*(mined.items for _ in self.item), *mined.groups] if mined else []
        texts = [name for name, old in zip(shown, were, strict=False) if old.column.kind is Kind.TEXT]
        texts += self.item if self.split else []
        others = [name for name in shown if name not in texts]
        return Needs(
            keys=[*self.basket, *texts],
            labels=[] if mined else others,
            values=self.columns if self.item or self.columns else None,
            exclude=self.exclude,
            extras=others if mined else [],
            amounts=self.sums,
            shape=None if self.item else self.shape if self.shape in _BY_ROWS else "unknown",
            wants_text_items=bool(self.split or (mined and mined.items.column.kind is Kind.TEXT)),
        )


class Shape(NamedTuple):
    name: str
    #: The columns that make the items.
    cells: list[Column]
    notes: Sequence[str] = ()


def shape_of(workspace: Workspace, source: Source, layout: BasketColumns, cells: list[Column]) -> Shape:
    if not cells:
        raise SqlmineError("No column is left to hold the items: check `columns` and `exclude`.")
    if layout.item:
        return Shape(_of_items(layout, cells), cells)
    left_out = (
        []
        if layout.columns
        else saved_row_names(
            cells if layout.shape == "ragged" else source.columns, are_slots=layout.shape == "ragged"
        )
    )
    kept = [each for each in cells if each.name not in left_out] or cells
    shape = _of_rows(workspace, source, layout, kept)
    used = {each.name for each in shape.cells}
    notes = [left_out_as_row_names(each.name) for each in cells if each.name not in used]
    return shape._replace(notes=[*notes, *shape.notes])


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
    if layout.shape == "ragged":
        return Shape("list" if is_one_list else "ragged", cells)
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
            return flags._replace(
                notes=[*flags.notes, *[_ONLY_PRESENT] * (could_be_wide and not layout.shape)]
            )
        case OtherCell(name, example) if layout.shape:
            raise SqlmineError(
                f"The column {name!r} holds neither truth values nor numbers{example}, so it cannot be "
                "one-hot. Leave it out with `exclude`, name it as `basket` if it is the key, or pass `shape='wide'`."
            )
    if could_be_wide:
        return Shape("wide", cells)
    as_a_list = "\nOne basket is a list within a list, such as [['tea', 'milk']]." * (
        source.description == "a list"
    )
    raise SqlmineError(_WHAT_TO_PASS.format(listing([each.name for each in shown])) + as_a_list)


def _as_one_hot(
    workspace: Workspace, source: Source, layout: BasketColumns, cells: list[Column]
) -> Shape | OtherCell:
    """Text is looked at first, since one word rules flags out."""
    is_said = bool(layout.shape)
    keys = [] if layout.columns else text_keys(workspace, source, cells)
    words = [each for each in cells if not each.kind.is_number and each not in keys]
    if other := first_other_cell(workspace, source, words, is_said=is_said):
        return other
    numbering, repeated, notes = Keys([], [], []) if layout.columns else number_keys(workspace, source, cells)
    if repeated and is_said:
        raise SqlmineError(
            f"{repeated[0].name!r} is named like a key, and has a value in several rows. If those are one basket, "
            "pass it as `basket`. If not, leave it out with `exclude`; or name it in `columns`, if it is an item."
        )
    flags = [each for each in cells if each not in (*keys, *numbering)]
    numbers = [each for each in flags if each.kind.is_number]
    if not flags:
        return OtherCell(cells[0].name)
    return first_other_cell(workspace, source, numbers, is_said=is_said) or Shape("one-hot", flags, notes)
