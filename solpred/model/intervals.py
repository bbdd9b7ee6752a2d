"""Conformal intervals, from cross-validation residuals scaled by how hard each row is."""

import math
from dataclasses import dataclass

import numpy as np

from solpred.arrays import Array
from solpred.model.domain import Nearest

MAX_CALIBRATION_ROWS = 10_000


def difficulty(nearest: Nearest, heavy_atoms: Array) -> Array:
    """Return terms that errors grow with: a constant, the molecule's size, and three distances."""
    gap = 1 - nearest.similarity
    return np.column_stack([np.ones(len(gap)), heavy_atoms, gap, gap**3, nearest.column_distance])


@dataclass(frozen=True)
class Calibration:
    """A weight per `difficulty` term, and the sorted ratios of residual to weighted sum."""

    weights: Array
    ratios: Array

    @classmethod
    def of(cls, terms: Array, residuals: Array) -> "Calibration":
        """Calibrate on held-out rows, with terms measured against the rows that were fitted."""
        from scipy.optimize import nnls

        size, means = np.abs(residuals), terms.mean(axis=0)
        # A fixed shape steadies the fit on few rows, and makes sure that distance always widens.
        shape = np.array([0.5, 0, 0.25, 0.25, 0.5]) / np.where(means > 0, means, 1)
        shape *= max(size.mean(), 1e-12) / (shape @ means)
        trust = 0.85 * len(size) / (len(size) + 100)
        weights = trust * nnls(terms, size)[0] + (1 - trust) * shape
        return cls(weights, np.sort(size / (terms @ weights)))

    def quantile(self, confidence: float) -> float | None:
        """Return the ratio that a new row stays below, or None if too few rows were held out."""
        rank = max(math.ceil((len(self.ratios) + 1) * confidence - 1e-9), 1)
        return self.ratios[rank - 1] if rank <= len(self.ratios) else None

    def half_width(self, terms: Array, confidence: float) -> Array | None:
        """Return each interval's half-width, if there is a `quantile`."""
        ratio = self.quantile(confidence)
        return None if ratio is None else ratio * (terms * self.weights).sum(axis=1)
