"""The matrix of a linear model, and the centred, scaled form that the solvers work on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse as sp

from solpred.arrays import Array, Counts


@dataclass(frozen=True)
class Design:
    """Sparse columns, which are never scaled, followed by dense ones.

    ``spread`` is the standard deviation that each dense column is given before it is penalised,
    or 0 to leave it in its own units. ``fixed`` has a held value or NaN for each coefficient,
    and last for the intercept.
    """

    sparse: sp.csr_array
    dense: Array
    spread: Array
    fixed: Array

    def __getitem__(self, rows: Array) -> "Design":
        return replace(self, sparse=self.sparse[rows], dense=self.dense[rows])

    def times(self, coefficients: Array) -> Array:
        """Multiply by a vector of coefficients, or by a column of them per fit."""
        start = self.sparse.shape[1]
        return self.sparse @ coefficients[:start] + self.dense @ coefficients[start:]

    def support(self) -> Array:
        """Count the rows that have each feature."""
        counts = np.bincount(self.sparse.indices, minlength=self.sparse.shape[1])
        return np.concatenate([counts, np.count_nonzero(self.dense, axis=0)])


def side_by_side(blocks: Sequence[Counts], rows: int, width: int) -> sp.csr_array:
    """Join blocks of one width into a SciPy matrix."""
    cells = ((b.values, (b.rows.astype(np.int32), b.keys.astype(np.int32))) for b in blocks)
    parts = [sp.csr_array(entries, (rows, width), float) for entries in cells]
    return sp.hstack(parts, format="csr") if parts else sp.csr_array((rows, 0))


class Centred:
    """The free, varying columns of a design, and what the held ones leave of the target.

    The sparse part is centred only in the products, so that it stays sparse.
    """

    def __init__(self, design: Design, y: Array) -> None:
        self._fixed = design.fixed
        self.has_intercept = bool(np.isnan(design.fixed[-1]))
        held = np.nan_to_num(design.fixed)
        y = y - design.times(held[:-1]) - held[-1]
        start = design.sparse.shape[1]
        free = np.isnan(design.fixed[:-1]) & (design.support() > 0)
        if self.has_intercept:
            free[start:] &= np.ptp(design.dense, axis=0) > 0
        self._columns = np.flatnonzero(free)
        self.sparse = design.sparse[:, np.flatnonzero(free[:start])]
        dense, spread = design.dense[:, free[start:]], design.spread[free[start:]]
        deviation = dense.std(axis=0)
        factor = np.divide(spread, deviation, np.ones(len(spread)), where=spread * deviation > 0)
        self._factor = np.concatenate([np.ones(self.sparse.shape[1]), factor])
        self.sparse_mean = self.sparse.sum(axis=0) / len(y) * self.has_intercept
        dense_mean = dense.mean(axis=0) * self.has_intercept
        self._mean = np.concatenate([self.sparse_mean, dense_mean])
        self._y_mean = y.mean() * self.has_intercept
        self.dense, self.y = (dense - dense_mean) * factor, y - self._y_mean
        self.rows, self.width = len(y), len(self._columns)

    def explicit(self) -> Array:
        """Return the whole matrix, X."""
        return np.hstack([self.sparse.toarray() - self.sparse_mean, self.dense])

    def uncentred(self) -> sp.csc_array:
        """Return X as a sparse matrix, for a solver that fits the intercept itself."""
        return sp.hstack([self.sparse.tocsc(), sp.csc_array(self.dense)], format="csc")

    def sparse_offset(self, weights: Array) -> float:
        """Return what `uncentred` adds to every prediction."""
        return self.sparse_mean @ weights[: len(self.sparse_mean)]

    def transposed_times(self, columns: Array) -> Array:
        """Return X' times a vector or a matrix."""
        top = self.sparse.T @ columns - np.multiply.outer(self.sparse_mean, columns.sum(axis=0))
        return np.concatenate([top, self.dense.T @ columns])

    def gram(self) -> Array:
        """Return X'X."""
        start = self.sparse.shape[1]
        gram = np.empty((self.width, self.width))
        gram[:start, :start] = (self.sparse.T @ self.sparse).toarray()
        gram[:start, :start] -= np.outer(self.sparse_mean * self.rows, self.sparse_mean)
        gram[:, start:] = self.transposed_times(self.dense)
        gram[start:] = gram[:, start:].T
        return gram

    def outer_gram(self) -> Array:
        """Return XX'."""
        shift = self.sparse @ self.sparse_mean - self.sparse_mean @ self.sparse_mean / 2
        products = (self.sparse @ self.sparse.T).toarray() + self.dense @ self.dense.T
        return products - shift - shift[:, None]

    def scaled(self, coefficients: Array) -> Array:
        """Turn coefficients in the features' own units into weights of X."""
        return coefficients[self._columns] / self._factor

    def unscaled(self, weights: Array, shifts: Array) -> tuple[Array, Array]:
        """Turn a column of weights and an intercept per fit into the features' own units."""
        held = np.nan_to_num(self._fixed)
        coefficients = np.repeat(held[:-1, None], weights.shape[1], axis=1)
        coefficients[self._columns] = weights * self._factor[:, None]
        intercepts = held[-1] + self._y_mean + shifts - self._mean @ coefficients[self._columns]
        return coefficients, intercepts
