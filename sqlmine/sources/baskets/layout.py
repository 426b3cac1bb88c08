"""What the user said about where the baskets and items are."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmine.arguments import Names, names
from sqlmine.engines.types import Kind
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.keywords import BasketKeywords
from sqlmine.sources.baskets.vocabulary import Vocabulary
from sqlmine.sources.needs import Needs, Slots

_BY_ROWS = ("wide", "one-hot", "ragged")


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
    customer: str | None = None
    category: str | None = None
    #: Columns that made no items in the mined rows, and need not be in these.
    ignored: Sequence[str] = ()
    headings: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.item and (self.columns or self.exclude or self.shape in _BY_ROWS):
            raise SqlmineError(
                "`item` is for long lines and lists; `columns`, `exclude` and the other "
                "shapes are for tables with one basket a row. Pass one kind or the other."
            )
        for keyword in ("customer", "category"):
            if not isinstance(name := getattr(self, keyword), str | None):
                raise SqlmineError(f"`{keyword}` must be the name of one column, not {name!r}.")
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
            keys=[*self.basket, *names(self.customer), *texts],
            labels=[] if mined else [*others, *names(self.category)],
            values=self.columns if self.item or self.columns else None,
            exclude=self.exclude,
            extras=others if mined else [],
            amounts=self.sums,
            shape=None if self.item else self.shape if self.shape in _BY_ROWS else "unknown",
            wants_text_items=bool(self.split or (mined and mined.items.column.kind is Kind.TEXT)),
            slots=Slots(bool(self.basket), self.by, self.split, bool(mined), self.headings),
            ignored=self.ignored,
        )
