"""Linear models along a path of alphas.

Each minimises ``sum(loss(residual)) / (2 n) + l1 * |w|_1 + l2 / 2 * |w|_2^2``, where the loss is
the square or the absolute value, and alpha sets ``l1`` and ``l2`` as in scikit-learn.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solpred.arrays import Array
from solpred.regressors.design import Centred, Design
from solpred.regressors.linear import Linear


class Penalty(NamedTuple):
    """A model's name, and the share of alpha that goes to the L1 norm."""

    model: str
    l1_ratio: float

    def strengths(self, alphas: Array, rows: int) -> tuple[Array, Array]:
        """Return ``l1`` and ``l2``. Ridge's alpha is set against the losses' sum, not mean."""
        l2 = alphas / rows if self.model == "ridge" else alphas * (1 - self.l1_ratio)
        return alphas * self.l1_ratio, l2


class Solution(NamedTuple):
    """A column of weights per alpha, with what the centring leaves of the intercept."""

    weights: Array
    shifts: Array
    degrees_of_freedom: Array
    converged: Array


@dataclass(frozen=True)
class Path:
    """Fits in the features' own units; the last axis of each array runs over the alphas."""

    alphas: Array
    coefficients: Array
    intercepts: Array
    degrees_of_freedom: Array
    converged: Array

    @classmethod
    def join(cls, parts: Sequence["Path"]) -> "Path":
        """Put paths end to end."""
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(field, axis=-1) for field in fields))

    def predict(self, design: Design) -> Array:
        """Return a column of predictions per alpha."""
        return design.times(self.coefficients) + self.intercepts

    def at(self, index: int) -> Linear:
        """Return one fit."""
        return Linear(self.coefficients[:, index].copy(), float(self.intercepts[index]))


class Solver(ABC):
    """Fits any penalty to one set of rows, and keeps the work that the penalties share."""

    def __init__(self, design: Design, y: Array) -> None:
        self.data = Centred(design, y)

    def path(self, penalty: Penalty, alphas: Array, start: Array | None = None) -> Path:
        """Fit falling alphas; ``start`` holds the coefficients of a fit nearby."""
        l1, l2 = penalty.strengths(alphas, self.data.rows)
        solution = self.solve(l1, l2, None if start is None else self.data.scaled(start))
        coefficients, intercepts = self.data.unscaled(solution.weights, solution.shifts)
        return Path(alphas, coefficients, intercepts, *solution[2:])

    def grid(self, penalty: Penalty) -> Array:
        """Return falling, evenly spaced alphas to start a search from."""
        per_decade, decades = self.grid_shape(penalty)
        if penalty.l1_ratio:
            pull = np.abs(self.data.transposed_times(self.null_gradient())).max(initial=0)
            top = (pull or 1) / self.data.rows / penalty.l1_ratio
        else:
            middle = 10 ** np.round(np.log10(self.data.rows / 20))
            top = middle * 10 ** (decades / 2) / (1 if penalty.model == "ridge" else self.data.rows)
        return top * 10 ** -(np.arange(per_decade * decades + 1) / per_decade)

    @abstractmethod
    def solve(self, l1: Array, l2: Array, start: Array | None) -> Solution:
        """Minimise the objective for each pair of strengths."""

    @abstractmethod
    def null_gradient(self) -> Array:
        """Return half the slope of the loss at each row, when all weights are zero."""

    @abstractmethod
    def grid_shape(self, penalty: Penalty) -> tuple[int, int]:
        """Return the alphas per decade, and the decades, that are worth their cost."""
