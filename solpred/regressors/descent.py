"""scikit-learn's coordinate descent, on whichever form of the problem is cheaper to sweep."""

from typing import Any

import numpy as np
from scipy import sparse as sp
from sklearn.linear_model import enet_path

from solpred.arrays import Array
from solpred.regressors.design import Centred

MAX_SWEEPS = 100_000
_CONSTANT = 1e6


def on_gram(
    data: Centred, gram: Array, l1: Array, l2: Array, start: Array, tol: float
) -> tuple[Array, Array]:
    """Return the weights at each alpha, and whether they converged.

    Only features that are in the model, or near to entering it, are swept. Any other that then
    breaks the optimality condition joins them, so the answer is that of the whole problem.
    """
    pull = data.transposed_times(data.y)
    current, slope = start.copy(), np.abs(pull - gram @ start) / data.rows
    weights, converged = np.empty((data.width, len(l1))), np.ones(len(l1), bool)
    for index, (a, b) in enumerate(zip(l1, l2, strict=True)):
        working = (current != 0) | (slope > a)
        while working.any():
            (columns,) = np.nonzero(working)
            shape_only = np.broadcast_to(0.0, (data.rows, len(columns)))
            products = {"precompute": gram[np.ix_(columns, columns)], "Xy": pull[columns]}
            current[columns], converged[index] = _descend(
                shape_only, data.y, a, b, current[columns], tol=tol, **products
            )
            slope = np.abs(pull - gram @ current) / data.rows
            if not np.any(slope[~working] > a):
                break
            working |= slope > a
        weights[:, index] = current
    return weights, converged


def on_rows(data: Centred, l1: Array, l2: Array, start: Array, tol: float) -> tuple[Array, Array]:
    """Like `on_gram`, for very sparse or very wide data.

    Centring would cost a pass over the rows for each feature. A constant column takes its place,
    so large that the penalty on its weight is negligible.
    """
    constant = np.full((data.rows, 1), _CONSTANT * data.has_intercept)
    matrix = sp.hstack([data.uncentred(), sp.csc_array(constant)], format="csc")
    current = np.append(start, -data.sparse_offset(start) / _CONSTANT)
    weights, converged = np.empty((data.width, len(l1))), np.ones(len(l1), bool)
    for index, (a, b) in enumerate(zip(l1, l2, strict=True)):
        current, converged[index] = _descend(
            matrix, data.y, a, b, current, tol=tol, precompute=False
        )
        weights[:, index] = current[:-1]
    return weights, converged


def _descend(
    matrix: Any, y: Array, l1: float, l2: float, start: Array, **options: Any
) -> tuple[Array, bool]:
    _, weights, _, (sweeps,) = enet_path(
        matrix,
        y,
        alphas=[l1 + l2],
        l1_ratio=l1 / (l1 + l2),
        coef_init=start,
        max_iter=MAX_SWEEPS,
        return_n_iter=True,
        check_input=False,
        do_screening=False,  # at small alphas it costs a third more and screens out nothing
        **options,
    )
    return weights[:, 0], sweeps < MAX_SWEEPS
