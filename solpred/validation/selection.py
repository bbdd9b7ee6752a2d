"""Rules that choose an alpha, from training rows alone."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import gammaln

from solpred.arrays import Array

EBIC_GAMMA = 0.5


def ebic(loss: Array, freedom: Array, rows: int, candidates: int) -> Array:
    """Return Chen and Chen's extended BIC (Biometrika 2008, 95, 759).

    ``loss`` is the mean squared error, or the square of the mean absolute one. ``candidates`` is
    the number of features that the fit chose from, or 0 if it keeps them all. A fit that spends
    over half the rows' degrees of freedom says too little of the noise, and comes last.
    """
    value = rows * np.log(loss.clip(np.finfo(float).tiny)) + freedom * np.log(rows)
    if candidates:
        chosen = freedom.clip(max=candidates)
        ways = gammaln(candidates + 1) - gammaln(chosen + 1) - gammaln(candidates - chosen + 1)
        value += 2 * EBIC_GAMMA * ways
    return np.where(freedom > rows / 2, 1e12 + freedom, value)


def choose(curves: Sequence[Mapping[str, Array]]) -> dict[str, tuple[int, int]]:
    """Map each rule to a curve of scores, and a position among its falling alphas."""

    def lowest(name: str) -> tuple[int, int]:
        curve = int(np.argmin([scores[name].min() for scores in curves]))
        return curve, int(curves[curve][name].argmin())

    if np.isnan(curves[0]["cv_mse"]).all():
        return {"ebic": lowest("ebic")}
    curve, best = lowest("cv_mse")
    mse, error = curves[curve]["cv_mse"], curves[curve]["cv_mse_se"]
    simplest = int(np.argmax(mse <= mse[best] + error[best]))
    return {"min": (curve, best), "1se": (curve, simplest), "ebic": lowest("ebic")}
