"""Absolute loss, by Clarabel's interior-point method on the dual problem.

With ``a = 2 n l1`` and ``b = 2 n l2``, the dual is::

    maximise y.u - |v|^2 / (2 b)   where   |u| <= 1,  |z| <= a,  X'u = v + z,  sum(u) = 0

It holds X once where the primal holds it twice. The multipliers of its equalities are the
weights and the intercept.
"""

import clarabel
import numpy as np
from scipy import sparse as sp

from solpred.arrays import Array
from solpred.regressors.paths import Penalty, Solution, Solver


class AbsoluteLoss(Solver):
    """Least absolute deviations with any penalty."""

    def solve(self, l1: Array, l2: Array, start: Array | None) -> Solution:
        scale = 2 * self.data.rows
        fits = [self._fit(scale * a, scale * b) for a, b in zip(l1, l2, strict=True)]
        weights, *rest = map(np.array, zip(*fits, strict=True))
        return Solution(weights.T, *rest)

    def null_gradient(self) -> Array:
        y = self.data.y
        return np.sign(y - np.median(y) * self.data.has_intercept) / 2

    def grid_shape(self, penalty: Penalty) -> tuple[int, int]:
        return (5, 4) if self.data.width <= 100 else (2, 2)

    def _fit(self, a: float, b: float) -> tuple[Array, float, float, bool]:
        data = self.data
        n, p = data.rows, data.width
        unit = np.abs(data.y).mean() or 1.0
        if not a and not b and p > 100:
            b = 1e-4 / unit  # of many exact fits, this takes the one of least norm
        # The variables are u, z / a and v / sqrt(b), in units of a typical target.
        sizes = np.array([n, p * bool(a), p * bool(b)])
        boxed, total = sizes[:2].sum(), sizes.sum()
        slack = [-weight * sp.eye_array(p) for weight in (a, (b * unit) ** 0.5) if weight]
        equalities = [sp.hstack([data.uncentred().T, *slack])]
        if data.has_intercept:
            equalities.append(sp.csr_array(np.repeat([1.0, 0, 0], sizes)[None]))
        box, count = sp.eye_array(boxed, total), p + data.has_intercept
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads = False, 1
        solution = clarabel.DefaultSolver(
            sp.diags_array(np.repeat([0, 0, 1.0], sizes), format="csc"),
            np.concatenate([-data.y / unit, np.zeros(total - n)]),
            sp.vstack([*equalities, box, -box], format="csc"),
            np.repeat([0, 1.0], [count, 2 * boxed]),
            [clarabel.ZeroConeT(count), clarabel.NonnegativeConeT(2 * boxed)],
            settings,
        ).solve()
        multipliers, inside = np.array(solution.z) * unit, np.abs(solution.x) < 1 - 1e-4
        weights = multipliers[:p]
        if a:  # an interior-point method only approaches zero
            weights[inside[n : n + p] & (np.abs(weights) * a < 1e-3 * unit)] = 0
        shift = multipliers[p] + data.sparse_offset(weights) if data.has_intercept else 0.0
        # The degrees of freedom of such a fit are the rows that it passes through.
        freedom = max(inside[:n].sum() - data.has_intercept, 0)
        return weights, shift, float(freedom), str(solution.status) in ("Solved", "AlmostSolved")
