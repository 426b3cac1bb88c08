"""The keywords of the functions for itemsets and rules. request.py divides them among the steps."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from sqlmine.arguments import Names, Number
from sqlmine.keywords import Call, about, choice, flag, integer, listed, number, private, repeatable, text
from sqlmine.sources.baskets.keywords import BasketKeywords

#: One item or several. Where items are `name=value`, a name stands for all of its items.
type Items = object
type Numbers = Number | Iterable[Number] | None
DEFAULT_SUPPORT = 0.01
#: An answer that rests on fewer baskets is an anecdote.
ENOUGH_BASKETS = 5


class GroupsCall(BasketKeywords, Call):
    by: Names = repeatable("Columns whose groups are each mined on their own.")
    customer: str | None = text(None, "The column that says whose basket it is, to count the `customers`.")


class ItemsetsCall(GroupsCall):
    hierarchy: object = private(
        "A source whose rows are an item and then its categories, which are mined too."
    )
    sums: Names = repeatable(
        "Columns, such as revenue, to add up over the baskets and the items of each answer."
    )
    min_support: Number | None = number(
        None,
        f"The least share of baskets. Left out: {DEFAULT_SUPPORT}, or none with `min_count` or a `top` by support.",
    )
    min_count: int | None = integer(
        None,
        f"The least number of baskets; `min_support` must hold too. With neither, and `by`: {ENOUGH_BASKETS}.",
    )
    min_customers: int | None = integer(None, "The fewest different customers behind an answer.")
    min_length: int = integer(1, "The fewest items in an itemset.")
    max_length: int | None = integer(None, "The most items in an itemset.")
    allow: Items = repeatable("The only items to use. A column's name stands for all its items.", "ITEM")
    require: Items = repeatable("Items that must all be there.", "ITEM")
    forbid: Items = repeatable("Items that must not be there.", "ITEM")
    only: str | None = choice(None, ["closed", "maximal"], "Keep only such itemsets.")
    having: str | None = text(None, "A condition on the result's columns, in the engine's SQL.", "SQL")
    top: int | None = integer(
        None, "Keep this many of the best in each group, and any that tie with the last."
    )
    rank_by: str = text("support", "The column that `top` goes by.")
    trace: bool = flag("Also publish every candidate with its count and fate.")
    max_itemsets: int = integer(5_000_000, "The budget: a job with more frequent itemsets is refused.")


class RulesCall(ItemsetsCall):
    max_length: int | None = integer(None, "The most items in a rule.", least=2)
    min_confidence: Number = number(
        0.5, "The least share of the left side's baskets that hold the right side."
    )
    min_lift: Number = number(0, "The least lift.")
    min_interest: Number | None = number(None, "The least value of the measure `interest`.")
    interest: str = text("conviction", "Any measure of the rules, such as cosine.", "MEASURE")
    max_rhs: int | None = integer(None, "The most items on the right.")
    lhs_allow: Items = repeatable("The only items to use on the left.", "ITEM")
    lhs_require: Items = repeatable("Items that must all be on the left.", "ITEM")
    lhs_forbid: Items = repeatable("Items that must not be on the left.", "ITEM")
    rhs_allow: Items = repeatable("The only items to use on the right.", "ITEM")
    rhs_require: Items = repeatable("Items that must all be on the right.", "ITEM")
    rhs_forbid: Items = repeatable("Items that must not be on the right.", "ITEM")
    prune: bool = flag("Drop a rule if a simpler one is at least as confident.")
    p_values: bool = flag("Add each rule's p-value by Fisher's exact test.")
    correction: str = choice(
        "bonferroni", ["bonferroni", "fdr"], "How it is adjusted for the number of tests."
    )
    max_p: Number | None = number(None, "The greatest adjusted p-value.")
    names: object = private("A source whose rows are an item and its name, for the readable rule.")
    max_rules: int = integer(10_000_000, "The budget: a job with more confident rules is refused.")


class SweepCall(RulesCall):
    """Each threshold takes several values, which a type checker sees as a clash with `RulesCall`."""

    min_support: Numbers = listed(None, "The shares of the baskets to try.")  # type: ignore[assignment]
    min_count: int | Iterable[int] | None = listed(None, "The numbers of baskets to try.")  # type: ignore[assignment]
    min_confidence: Numbers = listed(RulesCall.min_confidence, "The confidences to try.")  # type: ignore[assignment]
    min_lift: Numbers = listed(1, "The lifts to try.")  # type: ignore[assignment]
    min_interest: Numbers = listed(None, "The values of `interest` to try.")  # type: ignore[assignment]
    interest: Names = listed(RulesCall.interest, "The measures to try.")  # type: ignore[assignment]

    def recorded(self) -> dict[str, Any]:
        """The swept keywords, and those of the others that were set."""
        defaults = {each.name: each.default for each in fields(self) if about(each).form != "listed"}
        return {name: value for name, value in super().recorded().items() if value is not defaults.get(name)}


class CompareCall(RulesCall):
    by: Names = repeatable("Columns whose groups are compared.")
    baseline: object = repeatable(
        "The group to compare with: a value for each column of `by`. Left out: all the others.", "VALUE"
    )


class SubstitutesCall(GroupsCall):
    category: str | None = text(None, "The column of each item's category. Only pairs within one are tested.")
    min_expected: Number = number(10, "Test the pairs that chance would put in at least this many baskets.")
    max_p: Number = number(0.05, "The greatest adjusted p-value.")
    max_pairs: int = integer(50_000_000, "The budget: a job with more pairs to look at is refused.")


class RecountCall(BasketKeywords, Call):
    """Left out, the baskets are laid out as when mining."""


class OffersCall(RecountCall):
    top: int = integer(5, "How many items for each basket.")
    rank_by: str = text("confidence", "The measure that makes a rule better.", "MEASURE")


class RecommendCall(OffersCall):
    fill: str | None = choice(
        None, ["popular"], "Fill a short list with the commonest items of the mined baskets."
    )


class BacktestCall(OffersCall):
    seed: int = integer(1, "Chooses the items to hide.", least=0)
