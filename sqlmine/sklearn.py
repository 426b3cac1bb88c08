"""scikit-learn estimators. Each runs the same SQL as its function, in a private DuckDB, and keeps only the answer."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sqlmine.arguments import Names, Number
from sqlmine.classification.keywords import C45Call, Cn2Call, OneRCall, RipperCall
from sqlmine.classification.model.expressions import Expressions, exported
from sqlmine.classification.model.keywords import Export
from sqlmine.classification.model.rule_list import RuleList
from sqlmine.engines.queries import select
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import needs_extra
from sqlmine.kinds import LEARNERS
from sqlmine.rough.keywords import ReductsCall, RoughRulesCall
from sqlmine.rough.reducts.api import reducts
from sqlmine.sources.tables.keywords import ClassWeights
from sqlmine.sources.tables.new_rows import open_for

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_array,
        check_consistent_length,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        return tags

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """A DataFrame keeps its columns' types. The columns of an array are x0, x1, ..."""
        if not isinstance(X, pd.DataFrame):
            cells = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
            X = X if hasattr(X, "columns") else cells
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(
            self, "feature_names_in_", [f"x{position}" for position in range(self.n_features_in_)]
        )
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(cells).infer_objects()
        return frame.set_axis(list(names), axis=1).reset_index(drop=True)

    def _examples(self, X: Any, y: Any) -> tuple[pd.DataFrame, str]:
        """The rows with their classes, and the name of that column."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        frame = self._frame(X, reset=True)
        classes = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_consistent_length(frame, classes)
        check_classification_targets(classes)
        target = _unused(str(getattr(y, "name", None) or "y"), frame)
        return frame.assign(**{target: pd.Series(classes).infer_objects()}), target


def _unused(name: str, frame: pd.DataFrame) -> str:
    return _unused(f"{name}_", frame) if name.lower() in map(str.lower, frame.columns) else name


class _Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """After `fit`, `rules_` prints as the rule list."""

    _learner: ClassVar[str]
    rules_: RuleList

    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(*self._examples(X, y))

    def _fit(self, rows: pd.DataFrame, target: str, **more: str) -> Self:
        self.classes_ = np.unique(rows[target].to_numpy())
        with LEARNERS[self._learner].function(rows, target=target, **self.get_params(), **more) as model:
            self.rules_ = model.rule_list
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The classes' shares of the deciding rule's training weight, `class_weights` included, or of the votes.

        Where the predicted class does not have the greatest share, it is raised to just above that.
        """
        check_is_fitted(self)
        rules, labels = self.rules_, range(len(self.rules_.classes))
        with open_workspace(None, keep_open=False) as workspace:
            rows = open_for(workspace, self._frame(X, reset=False), rules.known_attributes(), "as written")
            model = Expressions(replace(rules, classes=list(labels)), rows.values)
            scores = [model.score(label) for label in labels if rules.is_vote]
            outputs = [model.rule_id(), model.prediction(), *scores]
            asked = select("predict", outputs, model.over(rows.source.relation))
            found = np.array(workspace.fetch(asked), dtype=np.int64).reshape(-1, len(outputs))
        votes = np.array([rule.votes for rule in rules.rules], dtype=float)[found[:, 0] - 1]
        if rules.is_vote:
            votes = np.where(found[:, 2:].any(axis=1, keepdims=True), found[:, 2:], votes)
        votes[np.arange(len(votes)), found[:, 1]] = votes.max(axis=1) * (1 + 1e-9) + 1e-9
        shares = np.zeros((len(votes), len(self.classes_)))
        shares[:, [self.classes_.tolist().index(each) for each in rules.classes]] = votes / votes.sum(
            axis=1, keepdims=True
        )
        return shares

    def to_sql(self, dialect: str = "duckdb", *, output: str = Export.output) -> str:
        check_is_fitted(self)
        return exported(self.rules_, Export(dialect=dialect, output=output))


class _WeightedClassifier(_Classifier):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        rows, target = self._examples(X, y)
        if sample_weight is None:
            return self._fit(rows, target)
        name, weights = _unused("weight", rows), column_or_1d(sample_weight, dtype=float)
        check_consistent_length(rows, weights)
        if not weights.any():
            raise ValueError("Every sample weight is zero.")
        return self._fit(rows.assign(**{name: weights}), target, weight=name)


@dataclass(repr=False, eq=False, kw_only=True)
class RipperClassifier(_WeightedClassifier):
    """See `sqlmine.ripper`."""

    _learner = "ripper"
    min_coverage: int = RipperCall.min_coverage
    max_rules: int | None = RipperCall.max_rules
    max_conditions: int | None = RipperCall.max_conditions
    label_sets: bool = RipperCall.label_sets
    pruning: str = RipperCall.pruning
    folds: int = RipperCall.folds
    optimizations: int = RipperCall.optimizations
    class_weights: ClassWeights = RipperCall.class_weights
    categorical: Names = RipperCall.categorical
    seed: int = RipperCall.seed


@dataclass(repr=False, eq=False, kw_only=True)
class CN2Classifier(_WeightedClassifier):
    """See `sqlmine.cn2`."""

    _learner = "cn2"
    min_coverage: int | None = Cn2Call.min_coverage
    max_rules: int | None = Cn2Call.max_rules
    max_conditions: int | None = Cn2Call.max_conditions
    label_sets: bool = Cn2Call.label_sets
    ordered: bool = Cn2Call.ordered
    quality: str = Cn2Call.quality
    beam_width: int = Cn2Call.beam_width
    significance: Number = Cn2Call.significance
    class_weights: ClassWeights = Cn2Call.class_weights
    categorical: Names = Cn2Call.categorical


@dataclass(repr=False, eq=False, kw_only=True)
class OneRClassifier(_WeightedClassifier):
    """See `sqlmine.one_r`."""

    _learner = "one_r"
    min_bucket: int = OneRCall.min_bucket
    class_weights: ClassWeights = OneRCall.class_weights
    categorical: Names = OneRCall.categorical

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # one column cannot separate scikit-learn's three test blobs
        return tags


@dataclass(repr=False, eq=False, kw_only=True)
class C45RulesClassifier(_WeightedClassifier):
    """See `sqlmine.c45_rules`."""

    _learner = "c45_rules"
    min_coverage: int | None = C45Call.min_coverage
    max_depth: int = C45Call.max_depth
    max_leaves: int = C45Call.max_leaves
    simplify: str | bool = C45Call.simplify
    class_weights: ClassWeights = C45Call.class_weights
    categorical: Names = C45Call.categorical
    seed: int = C45Call.seed


@dataclass(repr=False, eq=False, kw_only=True)
class RoughRulesClassifier(_Classifier):
    """See `sqlmine.rough_rules`. It takes every value for a label, so bin continuous columns first."""

    _learner = "rough_rules"
    method: str = "lem2"
    kind: str = RoughRulesCall.kind
    min_coverage: int = RoughRulesCall.min_coverage
    max_conditions: int | None = RoughRulesCall.max_conditions
    max_rules: int = RoughRulesCall.max_rules
    categorical: Names = RoughRulesCall.categorical


@dataclass(repr=False, eq=False, kw_only=True)
class ReductSelector(SelectorMixin, _Estimator):  # type: ignore[misc]
    """Keeps the columns of one reduct: a greedy one, or with another `method` the first of the shortest."""

    method: str = "greedy"
    preserve: str | None = ReductsCall.preserve
    tolerance: Number = ReductsCall.tolerance

    def fit(self, X: Any, y: Any) -> Self:
        rows, target = self._examples(X, y)
        with reducts(rows, target=target, shortest=self.method != "greedy", **self.get_params()) as found:
            ((self.reduct_,),) = found.rows("reducts", 1, ("attributes",))[1]
        self.support_ = rows.columns[:-1].isin(self.reduct_)
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_
