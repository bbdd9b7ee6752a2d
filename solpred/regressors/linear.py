"""A fitted linear model."""

from collections.abc import Sequence
from dataclasses import dataclass

from solpred.arrays import Array, Counts


@dataclass(frozen=True)
class Linear:
    """Coefficients in the features' own units: those of sparse blocks of one width, then dense."""

    coefficients: Array
    intercept: float

    def predict(self, sparse: Sequence[Counts], dense: Array) -> Array:
        """Return the intercept plus the coefficients times the features."""
        start = len(self.coefficients) - dense.shape[1]
        total = (dense * self.coefficients[start:]).sum(axis=1) + self.intercept
        for number, block in enumerate(sparse):
            weights = self.coefficients[number * start // len(sparse) :]
            total += block.row_sums(weights[block.keys] * block.values)
        return total
