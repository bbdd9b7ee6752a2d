"""solpred as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from solpred.api import train
from solpred.arrays import Array
from solpred.errors import UsageError


class SolubilityRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A regressor whose X is SMILES.

    Each parameter is the option of `solpred.train` with that name, and None is its default.
    With ``columns``, X is a DataFrame that holds them beside the SMILES.

    Attributes
    ----------
    model_ : Predictor
        The chosen model, which also gives intervals and the domain.
    scores_ : pandas.DataFrame
        How the candidates did in cross-validation.
    """

    def __init__(
        self,
        model: str | Sequence[str] | None = None,
        *,
        features: str | Sequence[str] | None = None,
        radius: int | None = None,
        bits: int | None = None,
        columns: Sequence[str] | None = None,
        degree: int | None = None,
        alpha: float | Sequence[float] | None = None,
        l1_ratio: float | Sequence[float] | None = None,
        loss: str | None = None,
        select: str | None = None,
        prior: str | None = None,
        units: str = "logM",
        folds: int | None = None,
        seed: int | None = None,
        jobs: int | None = None,
        config: Any = None,
    ) -> None:
        self.model, self.features, self.radius, self.bits = model, features, radius, bits
        self.columns, self.degree, self.alpha, self.l1_ratio = columns, degree, alpha, l1_ratio
        self.loss, self.select, self.prior, self.units = loss, select, prior, units
        self.folds, self.seed, self.jobs, self.config = folds, seed, jobs, config

    def fit(self, X: Any, y: Any) -> "SolubilityRegressor":
        """Choose and fit a model on all of X. Rows that cannot be used are logged and left out."""
        if self.units not in ("logM", "none"):
            raise UsageError("y must be on the scale of the predictions: units is logM or none.")
        frame = self._frame(X).assign(**{"measured value": np.ravel(y)})
        result = train(frame, target_column="measured value", test_size=0, **self.get_params())
        self.model_, self.scores_ = result.model, result.scores
        return self

    def predict(self, X: Any) -> Array:
        """Return a number per row; NaN where the SMILES cannot be used."""
        check_is_fitted(self)
        predicted = self.model_.predict(self._frame(X), brief=True, jobs=self.jobs)
        return predicted.iloc[:, -2].to_numpy(float)

    def _frame(self, X: Any) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            return X
        return pd.DataFrame({"smiles": np.asarray(X, object).reshape(len(X))})
