"""Squared loss: one decomposition for OLS and every Ridge alpha, coordinate descent for L1."""

import numpy as np

from solpred.arrays import Array
from solpred.errors import SolpredError
from solpred.regressors.paths import Penalty, Solution, Solver

MAX_DECOMPOSED = 10_000
_NARROW = 100
_MAX_GRAM = 5_000


class SquaredLoss(Solver):
    """Least squares with any penalty. With none, the solution is the one of minimum norm."""

    # Not cached_property, whose one lock would make the folds' threads take turns in Python 3.11.
    _products: Array | None = None
    _decomposition: tuple[Array, Array, Array] | None = None

    def solve(self, l1: Array, l2: Array, start: Array | None) -> Solution:
        if l1.any() and self.data.width:
            return self._descend(l1, l2, start)
        values, vectors, loads = self._decomposition = self._decomposition or self._decompose()
        shrunk = values[:, None] + l2 * self.data.rows
        weights = vectors @ (loads[:, None] / shrunk)
        freedom = (values[:, None] / shrunk).sum(axis=0)
        return Solution(weights, np.zeros(len(l2)), freedom, np.ones(len(l2), bool))

    def null_gradient(self) -> Array:
        return self.data.y

    def grid_shape(self, penalty: Penalty) -> tuple[int, int]:
        if not penalty.l1_ratio:
            return 4, 6
        return (10, 3) if self.data.width <= _NARROW else (6, 2)

    def _gram(self) -> Array:
        if self._products is None:
            self._products = self.data.gram()
        return self._products

    def _decompose(self) -> tuple[Array, Array, Array]:
        """Return the eigenvalues of X'X that are not zero, their vectors, and X'y along each."""
        data = self.data
        rounding = np.finfo(float).eps * max(data.rows, data.width)
        if data.width <= _NARROW:  # squaring would lose the small directions of a polynomial
            left, singular, right = np.linalg.svd(data.explicit(), full_matrices=False)
            keep = singular > rounding * singular.max(initial=0)
            return singular[keep] ** 2, right[keep].T, (data.y @ left * singular)[keep]
        if min(data.rows, data.width) > MAX_DECOMPOSED:
            limit = f"the limit of {MAX_DECOMPOSED:,}"
            raise SolpredError(f"Rows and features are both over {limit}. Use fewer --bits.")
        tall = data.rows >= data.width
        values, vectors = np.linalg.eigh(self._gram() if tall else data.outer_gram())
        keep = values > rounding * values[-1]
        values, vectors = values[keep], vectors[:, keep]
        if not tall:
            vectors = data.transposed_times(vectors) / np.sqrt(values)
        return values, vectors, data.transposed_times(data.y) @ vectors

    def _descend(self, l1: Array, l2: Array, start: Array | None) -> Solution:
        from solpred.regressors import descent  # scikit-learn takes a second to import

        data = self.data
        start = np.zeros(data.width) if start is None else start
        tolerance = 1e-9 if data.width <= _NARROW else 1e-4
        entries = data.sparse.nnz + data.dense.size
        if data.width > _MAX_GRAM or 20 * entries < min(data.rows, data.width) * data.width:
            weights, converged = descent.on_rows(data, l1, l2, start, tolerance)
        else:
            weights, converged = descent.on_gram(data, self._gram(), l1, l2, start, tolerance)
        freedom = np.count_nonzero(weights, axis=0).astype(float)
        return Solution(weights, np.zeros(len(l1)), freedom, converged)
