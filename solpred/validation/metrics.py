"""Errors of predictions. Each function takes a vector of them, or a column per model."""

import numpy as np

from solpred.arrays import Array
from solpred.validation.splits import Split


def errors(y: Array, predicted: Array) -> dict[str, Array]:
    """Return ``rmse``, ``mae`` and ``r2``; NaN where there are too few rows."""
    residual = predicted.T - y
    with np.errstate(all="ignore"):
        mse = np.square(residual).sum(axis=-1) / len(y)
        variance = y.var() if len(y) and np.ptp(y) else np.nan
        return {
            "rmse": mse**0.5,
            "mae": np.abs(residual).sum(axis=-1) / len(y),
            "r2": np.round(1 - mse / variance, 12) + 0.0,
        }


def split_scores(y: Array, split: Split, fitted: Array, held_out: Array | None) -> dict[str, Array]:
    """Score predictions of every row, and cross-validated ones of the training rows.

    ``cv_mse`` is the mean over the folds and ``cv_mse_se`` its standard error. ``cv_rmse`` is its
    root, and ``cv_se`` the standard error carried through that root.
    """
    scores = {
        f"{side}_{name}": value
        for side, rows in (("train", split.train), ("test", split.test))
        for name, value in errors(y[rows], fitted[rows]).items()
    }
    mse = error = np.full(fitted.shape[1:], np.nan)
    if held_out is not None:
        by_fold = [errors(y[split.train[f]], held_out[f])["rmse"] ** 2 for f in split.folds]
        mse, error = np.mean(by_fold, axis=0), np.std(by_fold, axis=0, ddof=1) / len(by_fold) ** 0.5
    cv_se = error / np.maximum(2 * mse**0.5, np.finfo(float).tiny)
    return scores | {"cv_mse": mse, "cv_mse_se": error, "cv_rmse": mse**0.5, "cv_se": cv_se}
