"""Kernel settings from training rows, by maximising the marginal likelihood.

For a target scaled to unit variance, the covariance of two rows is::

    matern * Matérn(distance weighted by relevance) + minmax * MinMax(counts)
        + linear * mean(z * z') + trend . trend' + noise if they are one row

The likelihood is summed over a few blocks of similar rows, so its cost has a ceiling.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from solpred.arrays import Array, Counts
from solpred.regressors.kernel import Scaler
from solpred.regressors.minmax import MinMaxIndex

BLOCK_ROWS = 500
_BLOCKS = 12
_ITERATIONS = 15
_NOISE_FLOOR = 1e-3
# Gaussian priors on the logarithms of matern, minmax, linear, noise and the common relevance.
_MEANS = np.log([0.7, 0.07, 0.05, 0.04, 0.4])
_WIDTH = 1.5


@dataclass(frozen=True)
class Inputs:
    """Rows as a Gaussian process sees them. ``trend`` columns get a straight line of their own."""

    dense: Array
    trend: Array
    counts: Counts | None

    def __getitem__(self, rows: Array | slice) -> "Inputs":
        counts = None if self.counts is None else self.counts[rows]
        return Inputs(self.dense[rows], self.trend[rows], counts)


@dataclass(frozen=True)
class Kernel:
    """The settings in the module's formula."""

    scaler: Scaler
    matern: float
    minmax: float
    linear: float
    relevance: Array
    noise: float

    def basis(self, scaled: Array, trend: Array) -> Array:
        """Return the columns whose products make the linear part of the covariance."""
        return np.hstack([scaled * self.linear**0.5, trend, np.ones((len(trend), 1))])


def standardized(values: Array) -> tuple[Array, Array, Array]:
    """Return values at zero mean and unit variance, with their mean and deviation."""
    mean, deviation = values.mean(axis=0), values.std(axis=0)
    deviation = np.where(deviation > 1e-12 * np.abs(mean), deviation, 1.0)
    return (values - mean) / deviation, mean, deviation


def blocks(scaled: Array, rows: Array) -> list[Array]:
    """Halve rows along their main axis until each block is small."""
    parts = -(-len(rows) // BLOCK_ROWS)
    if parts == 1:
        return [rows]
    if scaled.shape[1]:
        centred = scaled[rows] - scaled[rows].mean(axis=0)
        axis = np.ones(centred.shape[1])
        for _ in range(8):
            axis = centred.T @ (centred @ axis)
            axis /= np.linalg.norm(axis) or 1
        rows = rows[np.argsort(centred @ axis, kind="stable")]
    cut = len(rows) * (parts // 2) // parts
    return blocks(scaled, rows[:cut]) + blocks(scaled, rows[cut:])


def tune(inputs: Inputs, y: Array) -> Kernel:
    """Fit the kernel's settings."""
    from scipy.optimize import minimize  # a slow import, which a sweep never needs

    scaler = Scaler.of(inputs.dense)
    scaled, trend, y = scaler(inputs.dense), standardized(inputs.trend)[0], standardized(y)[0]
    # A row that was entered twice would pass for proof that there is no noise.
    distinct = np.sort(
        np.unique(np.column_stack([scaled.sum(axis=1), y]), axis=0, return_index=True)[1]
    )
    every = blocks(scaled, distinct)
    chosen = [
        every[i] for i in np.unique(np.linspace(0, len(every) - 1, _BLOCKS).round().astype(int))
    ]
    data = []
    for rows in chosen:
        counts = inputs[rows].counts
        similarity = np.zeros(1) if counts is None else MinMaxIndex.of(counts).similarity(counts)
        z = scaled[rows]
        data.append((z, z @ z.T, trend[rows] @ trend[rows].T + 1, similarity, y[rows]))

    columns = scaled.shape[1]
    varying = max(np.isfinite(scaler.spread).sum(), 1)
    # The more columns there are, the less the rows can say of each one's relevance.
    widths = np.repeat([_WIDTH, 2 * varying**-0.32], [5, columns])

    def kernel(point: Array) -> Kernel:
        common, relevance = np.split(point * steps, [5])
        matern, minmax, linear, noise, shared = np.exp(common + _MEANS)
        relevance = np.exp(relevance) * shared / varying**0.5
        minmax *= inputs.counts is not None
        return Kernel(scaler, matern, minmax, linear / varying, relevance, noise + _NOISE_FLOOR)

    def objective(point: Array) -> tuple[float, Array]:
        settings, prior = kernel(point), point * steps / widths
        losses, gradients = zip(*(_likelihood(settings, *block) for block in data), strict=True)
        return sum(losses) + prior @ prior / 2, (sum(gradients) + prior / widths) * steps

    # The optimiser works in units in which the curvature is about one.
    rows_used = sum(map(len, chosen))
    information = np.repeat([0.05, 0.2 / varying], [5, columns]) * rows_used
    steps = (information + widths**-2.0) ** -0.5
    bounds = np.column_stack([-5 * widths / steps, 5 * widths / steps])
    options = {"maxiter": _ITERATIONS, "maxfun": _ITERATIONS + 5, "ftol": 1e-4}
    start = np.zeros(len(widths))
    return kernel(minimize(objective, start, jac=True, bounds=bounds, options=options).x)


def _likelihood(
    kernel: Kernel, z: Array, products: Array, trend: Array, similarity: Array, y: Array
) -> tuple[float, Array]:
    """Return a block's negative log likelihood, and its gradient in the settings' logarithms."""
    points = z * (kernel.relevance * 3**0.5)
    lengths = np.square(points).sum(axis=1)
    distance = points @ (-2 * points.T)
    distance += lengths
    distance += lengths[:, None]
    np.sqrt(np.abs(distance, out=distance), out=distance)
    decay = np.exp(-distance)
    decay *= kernel.matern
    matern = (distance + 1) * decay
    covariance = matern + trend
    covariance += kernel.minmax * similarity
    covariance += kernel.linear * products
    covariance.flat[:: len(y) + 1] += kernel.noise

    factor, _ = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
    weights, _ = lapack.dpotrs(factor, y, lower=True)
    loss = y @ weights / 2 + np.log(factor.diagonal()).sum()
    lower, _ = lapack.dpotri(factor, lower=True, overwrite_c=True)
    slope = lower + lower.T  # twice the derivative of the loss in each covariance
    slope.flat[:: len(y) + 1] /= 2
    slope -= np.outer(weights, weights)

    decay *= slope
    by_relevance = 2 * ((points * (decay @ points)).sum(axis=0) - decay.sum(axis=1) @ points**2)
    common = [
        np.vdot(slope, matern),
        kernel.minmax * (slope * similarity).sum(),
        kernel.linear * np.vdot(slope, products),
        slope.trace() * (kernel.noise - _NOISE_FLOOR),
        by_relevance.sum(),
    ]
    return loss, np.concatenate([common, by_relevance]) / 2
