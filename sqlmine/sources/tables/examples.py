"""A decision table's rows under our own column names, each with a class label and a weight."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from operator import mul
from typing import Any

from sqlmine.arguments import exact, names
from sqlmine.engines.expressions import any_of, bytewise, case, cast, column, columns
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, query, select_all, sql
from sqlmine.engines.types import Column, schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.progress import log
from sqlmine.sources.columns import (
    as_double,
    comparable,
    is_missing,
    names_among,
    plain_column,
    plain_value,
)
from sqlmine.sources.conforming import Known, read_as
from sqlmine.sources.needs import Needs
from sqlmine.sources.source import Reading, Source, open_source
from sqlmine.sources.tables.keywords import ClassWeights, LearnerCall, TableCall, WeightedCall
from sqlmine.sources.values import normalised, to_text

#: Weights are whole numbers of millionths, so that every engine adds them up to the same total.
UNIT = 1_000_000
MAX_COLUMNS = 1_500
MAX_CLASSES = 1_000
_SMALL, _LARGE = 10_000, 30_000
# A numeric target with more values than this is a measurement.
_MOST_WHOLE_CLASSES, _MOST_FRACTIONAL_CLASSES = 100, 20


@dataclass(frozen=True)
class Roles:
    """What the user said about the columns of a decision table."""

    target: str | None
    columns: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    weight: str | None = None
    class_weights: ClassWeights = None
    #: Names the rows. It is read like an attribute, for its miner to set apart.
    key: str | None = None
    #: Are learnt from as text, whatever their type.
    categorical: Sequence[str] = ()

    @classmethod
    def of(cls, call: TableCall, *, key: str | None = None) -> Roles:
        target = None if call.target is None else str(call.target)
        chosen = None if call.columns is None else names(call.columns)
        weight = call.weight if isinstance(call, WeightedCall) else None
        class_weights = call.class_weights if isinstance(call, LearnerCall) else None
        return cls(target, chosen, names(call.exclude), weight, class_weights, key, names(call.categorical))

    @property
    def needs(self) -> Needs:
        labels = names(self.target) + names(self.key)
        return Needs(
            [],
            labels,
            self.columns,
            self.exclude,
            amounts=names(self.weight),
            categorical=self.categorical,
            wants_numbers=True,
        )


@dataclass(frozen=True)
class Examples:
    """`rows` has the columns v0, v1, ... for the `attributes`, then `label`, `weight` and `own_weight`.

    `own_weight` leaves out the class's factor.
    """

    workspace: Workspace
    roles: Roles
    source: Source
    rows: Table
    attributes: list[Column]
    target: Column
    #: For each label: its value, its number of rows and their weight.
    classes: list[Any]
    class_sizes: list[int]
    class_weights: list[int]
    #: For each label, the rows that a weight of 1 stands for. A class's factor makes its rows weigh more, but no surer.
    evidence: list[float]
    reading: Reading

    @cached_property
    def values(self) -> dict[str, Sql]:
        """Each attribute's column, by the user's name for it."""
        return {each.name: column(f"v{position}") for position, each in enumerate(self.attributes)}

    @property
    def origins(self) -> dict[str, Column]:
        """The source's own column, for each attribute that was made text, or a number of days."""
        own = {each.name: each if each.is_duration else plain_column(each) for each in self.source.columns}
        return {each.name: own[each.name] for each in self.attributes if each.kind is not own[each.name].kind}

    @property
    def count(self) -> int:
        return sum(self.class_sizes)

    @property
    def real_rows(self) -> int:
        """Each counts as often as its own weight says."""
        return round(sum(map(mul, self.class_weights, self.evidence, strict=True)))

    @property
    def largeness(self) -> float:
        """From 0 for a table of a textbook's size to 1 for a large one, whose defaults must guard against chance."""
        return min(max(self.real_rows - _SMALL, 0) / (_LARGE - _SMALL), 1)

    def class_table(self) -> Query:
        """Each `label` with its `class`."""
        of = Column("class", self.target.type)
        rows = self.workspace.values("classes", [*schema(label="INT"), of], list(enumerate(self.classes)))
        return inline(
            "classes", "SELECT label, $value AS class FROM $rows AS c", value=bytewise(of), rows=rows
        )


def read_examples(workspace: Workspace, source: object, roles: Roles) -> Examples:
    """Without a target, every row has the same class."""
    log.info("Reading the rows")
    opened = open_source(workspace, source, roles.needs)
    target = opened.column(roles.target) if roles.target else None
    weights = opened.column(roles.weight) if roles.weight else None
    attributes = [each for each in opened.columns if each not in (target, weights)]
    if weights and weights == target:
        raise SqlmineError(f"{weights.name!r} cannot be both the `target` and the `weight`.")
    if len(attributes) > MAX_COLUMNS:
        raise SqlmineError(
            f"There are {len(attributes):,} columns; the limit is {MAX_COLUMNS:,}. Pass `columns`."
        )
    skips = {"no target": is_missing(target)} if target else {}
    if weights:
        skips["no weight"] = sql(
            "COALESCE($weight, 0) = 0", weight=_checked_weight(workspace, opened, weights)
        )
    common = {
        "source": opened.relation,
        "target": plain_value(target) if target else cast(0, "INT"),
        "weight": sql("$w * $unit", w=as_double(weights) if weights else cast(1, "DOUBLE"), unit=UNIT),
        "is_skipped": any_of(skips.values()),
    }
    target = plain_column(target) if target else Column.parse("", "INT")
    codes = names_among(opened.columns, roles.categorical)
    plain = [_as_learnt(each, is_code=each.name in codes) for each in attributes]
    # A code or a duration becomes what new data will be read as.
    cells = [
        read_as(Known(learnt), own) if own.name in codes or own.is_duration else plain_value(own)
        for own, learnt in zip(attributes, plain, strict=True)
    ]
    stored = [f"v{position}" for position in range(len(attributes))]
    with workspace.snapshot():
        reading = opened.count_rows(workspace, skips)
        classes = workspace.store(query("sources/tables/count_classes", most=MAX_CLASSES + 1, **common))
        found = sorted(workspace.fetch_values(select_all(classes)))
        values = [normalised(value, target) for _, value, _, _ in found]
        _check_classes(target, values)
        factors = _factors(roles.class_weights, values, [weight for *_, weight in found])
        rows = workspace.store(
            query(
                "sources/tables/copy_examples",
                classes=classes,
                names=columns(stored),
                values=cells,
                factor=case(((sql("c.label = $label", label=label), f) for label, f in factors.items()), 1),
                **common,
            )
        )
    workspace.drop(opened.relation, classes)
    # From the copy, since on some engines the source may have changed between the two readings.
    totals = workspace.fetch(query("sources/tables/weigh_classes", rows=rows, weight=column("weight")))
    _, sizes, sums = zip(*totals or [(0, 0, 0)], strict=True)
    if len(sizes) != len(values) or not sizes[0]:
        raise SqlmineError(
            "The source changed while it was being read, and has lost a class. Run this again."
        )
    if not any(sums):
        raise SqlmineError(
            "Every row weighs nothing. Check `weight` and `class_weights`; weights count in millionths."
        )
    evidence = [1 / (UNIT * (factors.get(label) or 1)) for label in range(len(values))]
    durations = [own.name for own in attributes if own.is_duration and own.name not in codes]
    reading = reading.with_notes(
        *_signs_of_a_misreading(opened, roles, len(values), sum(sizes)),
        *[f"The durations in {listing(durations)} are counted in days."] * bool(durations),
    )
    return Examples(
        workspace, roles, opened, rows, plain, target, values, list(sizes), list(sums), evidence, reading
    )


def _as_learnt(of: Column, *, is_code: bool) -> Column:
    return (
        Column.parse(of.name, "TEXT" if is_code else "DOUBLE")
        if is_code or of.is_duration
        else plain_column(of)
    )


def _signs_of_a_misreading(source: Source, roles: Roles, classes: int, rows: int) -> list[str]:
    if roles.target and len(source.columns) == 1 and roles.columns is None and not roles.exclude:
        return [
            f"The source has one column, {source.columns[0].name!r}. If a file was misread, pass `delimiter`."
        ]
    if roles.target and (classes == rows > 2 or classes > max(_MOST_FRACTIONAL_CLASSES, rows / 2)):
        return [
            f"The target {roles.target!r} has {classes:,} classes in {rows:,} rows, so it names the rows and no rule "
            "can predict it. Check that `target` is the right column, and that a file was split at its `delimiter`."
        ]
    return []


def weigh_classes(workspace: Workspace, rows: Relation, weight: str = "weight") -> Counter[int]:
    totals = workspace.fetch(query("sources/tables/weigh_classes", rows=rows, weight=column(weight)))
    return Counter({label: total for label, _, total in totals})


def _checked_weight(workspace: Workspace, source: Source, weights: Column) -> Sql:
    if not weights.kind.is_number:
        raise SqlmineError(f"The `weight` column {weights.name!r} must hold numbers.")
    value = comparable(weights)
    asked = inline(
        "weights", "SELECT MIN($w), SUM(CAST($w AS DOUBLE)) FROM $t AS s", w=value, t=source.relation
    )
    least, total = workspace.fetch_row(asked)
    if (least or 0) < 0 or (total or 0) > 1e11:
        raise SqlmineError(
            f"The weights in {weights.name!r} must not be negative, or add up to more than 1e11."
        )
    return value


def _check_classes(target: Column, values: list[Any]) -> None:
    if not values:
        raise SqlmineError("There are no rows to learn from: the source is empty, or no row has a target.")
    if target.kind.is_number:
        has_fractions = any(isfinite(value) and value != int(value) for value in values)
        most = _MOST_FRACTIONAL_CLASSES if has_fractions else _MOST_WHOLE_CLASSES
        if len(values) > most:
            raise SqlmineError(
                f"The target {target.name!r} is continuous: it holds over {most} different numbers. "
                "Turn it into classes with `discretize`, or cast it to text if they are codes."
            )
    if len(values) > MAX_CLASSES:
        raise SqlmineError(
            f"The target {target.name!r} has more than the limit of {MAX_CLASSES:,} classes. "
            "Check that `target` is the right column, and that a file was split at its `delimiter`."
        )


def _factors(asked: ClassWeights, classes: list[Any], weights: list[int]) -> dict[int, float]:
    if asked == "balanced":
        return {label: sum(weights) / len(weights) / max(weight, 1) for label, weight in enumerate(weights)}
    if isinstance(asked, str):
        raise SqlmineError(f"`class_weights` must be 'balanced' or a weight for each class, not {asked!r}.")
    labels = {to_text(value): label for label, value in enumerate(classes)}
    factors = {}
    for value, factor in (asked or {}).items():
        if to_text(value) not in labels:
            raise SqlmineError(f"`class_weights` names {value!r}, but the classes are {listing(classes)}.")
        factors[labels[to_text(value)]] = float(exact("class_weights", factor, most=10**6))
    return factors
