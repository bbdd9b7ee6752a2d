"""Fit a Gaussian process: exactly while that is affordable, and at low rank above."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve

from solpred.arrays import Array
from solpred.regressors.kernel import GaussianProcess, Matern, to_points
from solpred.regressors.minmax import MinMaxIndex
from solpred.regressors.tuning import Inputs, Kernel, blocks, standardized

MAX_EXACT_ROWS = 14_000
CENTRES = 5_000


def fit_gp(inputs: Inputs, y: Array, kernel: Kernel) -> GaussianProcess:
    """Fit the weights for given kernel settings."""
    y, y_mean, y_deviation = standardized(y)
    trend, trend_mean, trend_deviation = standardized(inputs.trend)
    scaled = kernel.scaler(inputs.dense)
    points = to_points(scaled, kernel.relevance)
    problem = _Problem(kernel, inputs, points, kernel.basis(scaled, trend), y)
    noise = np.empty(len(y))
    centres = np.arange(len(y))
    for rows in blocks(scaled, centres):
        noise[rows] = problem.robust_noise(rows)
    if len(y) <= MAX_EXACT_ROWS:
        covariance = problem.covariance(centres)
        blas.dsyrk(1, problem.basis, 1, covariance.T, lower=True, overwrite_c=True)
        weights = _solve(covariance, noise, y)
        linear = problem.basis.T @ weights
    else:
        centres = np.sort(np.random.default_rng(0).choice(centres, CENTRES, replace=False))
        weights, linear = np.split(problem.low_rank(centres, noise), [CENTRES])
    slopes, trend_slopes, (constant,) = np.split(linear * y_deviation, [scaled.shape[1], -1])
    trend_slopes = trend_slopes / trend_deviation
    return GaussianProcess(
        kernel.scaler,
        kernel.relevance,
        centres.astype(np.int32),
        points[centres],
        (weights * y_deviation * kernel.matern).astype(np.float32),
        float(kernel.minmax / kernel.matern),
        slopes * kernel.linear**0.5,
        trend_slopes,
        float(y_mean + constant - trend_slopes @ trend_mean),
    )


class _Problem:
    def __init__(self, kernel: Kernel, inputs: Inputs, points: Array, basis: Array, y: Array):
        self.kernel, self.counts = kernel, inputs.counts
        self.points, self.basis, self.y = points, basis, y

    def kernel_to(self, centres: Array) -> Callable[[Array, Array], Array]:
        """Return a function that fills a matrix with the covariance of rows and these centres.

        The linear part is left out.
        """
        matern = Matern(self.points[centres])
        index = None if self.counts is None else MinMaxIndex.of(self.counts[centres])

        def fill(rows: Array, matrix: Array) -> Array:
            for start in range(0, len(rows), 128):
                part = rows[start : start + 128]
                block = matern(self.points[part])
                block *= np.float32(self.kernel.matern)
                if index and self.counts:
                    block += index.similarity(self.counts[part]) * np.float32(self.kernel.minmax)
                matrix[start : start + 128] = block
            return matrix

        return fill

    def covariance(self, rows: Array) -> Array:
        """Return the covariance of some rows, without its linear part."""
        return self.kernel_to(rows)(rows, np.empty((len(rows), len(rows))))

    def robust_noise(self, rows: Array) -> Array:
        """Give more noise to rows that the others contradict.

        This is one reweighting step for Student-t errors with three degrees of freedom, taken
        on leave-one-out residuals, which an isolated outlier cannot hide from.
        """
        covariance = self.covariance(rows) + self.basis[rows] @ self.basis[rows].T
        precision = np.linalg.inv(covariance + self.kernel.noise * np.eye(len(rows)))
        residual = precision @ self.y[rows] / precision.diagonal()
        return (3 * self.kernel.noise + residual**2) / 4

    def low_rank(self, centres: Array, noise: Array) -> Array:
        """Return the weights of the centres, then of the basis, by subset of regressors."""
        size = len(centres) + self.basis.shape[1]
        normal, right = np.zeros((size, size), order="F"), np.zeros(size)
        fill = self.kernel_to(centres)
        fill(centres, normal[: len(centres), : len(centres)])
        for rows in np.array_split(np.arange(len(self.y)), len(self.y) // 4096 + 1):
            design = np.empty((len(rows), size))
            fill(rows, design[:, : len(centres)])
            design[:, len(centres) :] = self.basis[rows]
            design /= np.sqrt(noise[rows])[:, None]
            normal = blas.dsyrk(1, design.T, 1, normal, lower=True, overwrite_c=True)
            right += (self.y[rows] / np.sqrt(noise[rows])) @ design
        # The jitter covers centres that are copies of each other.
        ridge = np.repeat([1e-3 * self.kernel.matern, 1], [len(centres), self.basis.shape[1]])
        return _solve(normal.T, ridge, right)


def _solve(upper: Array, diagonal: Array, right: Array) -> Array:
    """Solve a symmetric system from its upper triangle, with ``diagonal`` added, in place."""
    upper.flat[:: len(upper) + 1] += diagonal
    factor = cho_factor(upper.T, lower=True, overwrite_a=True, check_finite=False)
    return cho_solve(factor, right, check_finite=False)
