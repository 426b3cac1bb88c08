"""The keywords that say where a source's baskets and items are."""

from sqlmine.arguments import Names
from sqlmine.keywords import Keywords, choice, repeatable, text

SHAPES = ("long", "list", "wide", "one-hot", "ragged")


class BasketKeywords(Keywords):
    basket: Names = repeatable("The columns that identify a basket.")
    item: Names = repeatable("The column that holds an item or a list of items; several make course=grade.")
    split: str | None = text(None, "What parts the items, where a cell holds several as one text.", "TEXT")
    columns: Names = repeatable("The columns to mine, where each row is a basket.")
    exclude: Names = repeatable("The columns to leave out, where each row is a basket.")
    shape: str | None = choice(None, SHAPES, "How the baskets are laid out, where nothing else tells.")
