"""A fitted Gaussian process, and all that predicting with it needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solpred.arrays import Array

# Points are rounded to a grid and kept within a ball, so that their products are integers below
# 2**24. Single precision then gives exact distances, whatever the batch or the threads.
GRID = 256
_RADIUS = 2000


@dataclass(frozen=True)
class Scaler:
    """Centres each column on its median, tames its outliers with arcsinh, and standardises it."""

    median: Array
    spread: Array
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, values: Array) -> "Scaler":
        """Learn the scaling of some rows."""
        median = np.median(values, axis=0)
        distance = np.abs(values - median)
        spread = np.quantile(distance, 0.9, axis=0)
        # A rare feature has no spread at that quantile, so its usual step is taken.
        step = distance.sum(axis=0) / np.count_nonzero(distance, axis=0).clip(1)
        spread = np.where(spread > 0, spread, np.where(step > 0, step, np.inf))
        tamed = np.arcsinh((values - median) / spread)
        return cls(median, spread, tamed.mean(axis=0), tamed.std(axis=0).clip(0.3))

    def __call__(self, values: Array) -> Array:
        return (np.arcsinh((values - self.median) / self.spread) - self.mean) / self.deviation


def to_points(scaled: Array, relevance: Array) -> Array:
    """Place scaled rows on the grid, where distance is in the kernel's own units."""
    points = scaled * (relevance * GRID)
    length = np.sqrt(np.square(points).sum(axis=1, keepdims=True))
    return np.rint(points * (_RADIUS / length.clip(_RADIUS))).astype(np.int16)


class Matern:
    """The Matérn 3/2 kernel between any points and a fixed set."""

    def __init__(self, points: Array) -> None:
        self._right = np.ones((points.shape[1] + 2, len(points)), np.float32)
        self._right[:-2] = points.T
        self._right[-2] = np.einsum("ij,ij->j", self._right[:-2], self._right[:-2])

    def __call__(self, points: Array) -> Array:
        left = np.ones((len(points), len(self._right)), np.float32)
        left[:, :-2] = points
        left[:, -1] = np.einsum("ij,ij->i", left[:, :-2], left[:, :-2])
        left[:, :-2] *= -2
        distance = left @ self._right
        np.sqrt(distance, out=distance)
        distance *= np.float32(-(3**0.5) / GRID)
        kernel = np.exp(distance)
        kernel *= np.subtract(1, distance, out=distance)
        return kernel


@dataclass(frozen=True)
class GaussianProcess:
    """A weighted sum of kernels on some training rows, the ``centres``, plus a linear part."""

    scaler: Scaler
    relevance: Array
    centres: Array
    points: Array
    weights: Array
    minmax_ratio: float
    slopes: Array
    trend_slopes: Array
    intercept: float

    def predict(self, dense: Array, trend: Array, similarity: Array | None) -> Array:
        """Predict rows, given their MinMax similarity to every training row."""
        scaled = self.scaler(dense)
        kernel = self._matern(to_points(scaled, self.relevance))
        if similarity is not None and self.minmax_ratio:
            if len(self.centres) < similarity.shape[1]:
                similarity = similarity[:, self.centres]
            kernel += similarity * np.float32(self.minmax_ratio)
        # Unlike BLAS, these sums give a row the same value in any batch.
        linear = (scaled * self.slopes).sum(axis=1) + (trend * self.trend_slopes).sum(axis=1)
        kernel *= self.weights
        return kernel.sum(axis=1) + linear + self.intercept

    @cached_property
    def _matern(self) -> Matern:
        return Matern(self.points)
