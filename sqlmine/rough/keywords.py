"""The keywords of the functions for rough sets."""

from sqlmine.arguments import Names, Number
from sqlmine.keywords import Keywords, choice, flag, integer, number, repeatable, text
from sqlmine.sources.tables.keywords import TableCall


class ApproximationsCall(TableCall):
    precision: Number = number(
        1, "The least share of a block, above 0.5, that puts it in a class's lower approximation."
    )


class ReductsOptions(Keywords):
    method: str = choice(
        "lazy", ["lazy", "bottom-up", "top-down", "greedy"], "Greedy finds one, and the others all."
    )
    shortest: bool = flag("Only the reducts of the least size.")
    max_size: int | None = integer(None, "Only those with at most this many columns.", least=0)
    stop_after: int | None = integer(None, "Only this many.")


class ReductsCall(ReductsOptions, TableCall):
    target: str | None = text(
        None, "The column to tell. Left out: find the minimal keys of the distinct rows."
    )
    preserve: str | None = choice(
        None,
        ["positive-region", "generalised-decision", "accuracy"],
        "Left out: the positive region; or with a `tolerance` the accuracy, which counts each block's majority.",
    )
    tolerance: Number = number(
        0, "The share of the positive region, or of the accuracy, that a reduct may lose."
    )
    key: str | None = text(None, "A column that names the rows, and is not an attribute.")
    record: object = text(None, "A value of `key`: find the local reducts of that row.", "VALUE")
    trace: bool = flag("Also publish each set that was tested, with two records that contradict it.")
    max_reducts: int = integer(10_000, "The budget: a larger search is refused.")


class RoughRulesOptions(Keywords):
    kind: str = choice(
        "certain", ["certain", "possible"], "From the lower approximations, or the upper ones."
    )
    shorten: bool = flag("Drop the conditions that a block's rule does not need.")
    min_coverage: int = integer(1, "With `method='all'`: the fewest rows that a rule may cover.")
    max_conditions: int | None = integer(None, "With `method='all'`: the most conditions in a rule.")
    max_rules: int = integer(20_000, "The budget: a larger job is refused.")


class RoughRulesCall(RoughRulesOptions, TableCall):
    method: str | None = choice(
        None,
        ["lem2", "all", "reduct"],
        "A few minimal rules that cover each class, every minimal rule, or one rule a block. "
        "Left out: lem2, or reduct with `reduct`.",
    )
    reduct: Names = repeatable("The columns whose blocks become rules.")
    key: str | None = text(
        None, "With `method='all'`: a column that names the rows, for their local reducts."
    )
