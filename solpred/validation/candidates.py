"""A model as it is compared: fitted on the training rows, cross-validated, and scored."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solpred.arrays import Array
from solpred.parallel import map_threads
from solpred.progress import progress_bar
from solpred.regressors.gp import fit_gp
from solpred.regressors.kernel import GaussianProcess
from solpred.regressors.linear import Linear
from solpred.regressors.minmax import MinMaxIndex
from solpred.regressors.tuning import Inputs, tune
from solpred.validation.metrics import split_scores
from solpred.validation.splits import Split

Regressor = Linear | GaussianProcess

# Up to here each fold fits its own kernel settings. Above, the settings of all training rows serve
# every fold: they are too few to learn much of any one row.
_RETUNE_ROWS = 2_000


@dataclass(frozen=True)
class Candidate:
    """``fitted`` predicts every row, and ``held_out`` the training rows by cross-validation.

    ``refit`` fits the same model to other rows. A baseline has neither that nor a regressor.
    """

    name: str
    scores: dict[str, float]
    fitted: Array
    held_out: Array | None
    regressor: Regressor | None = None
    refit: Callable[[Array], Regressor] | None = None
    alpha: float | None = None
    l1_ratio: float | None = None


def baseline(name: str, terms: Array, y: Array, split: Split) -> Candidate:
    """Fit an intercept and a few terms by least squares."""
    matrix = np.column_stack([terms, np.ones(len(y))])

    def fit(rows: Array) -> Array:
        return matrix @ np.linalg.lstsq(matrix[rows], y[rows])[0]

    fitted = fit(split.train)
    held_out = split.assemble([fit(rows)[held] for rows, held in split.rounds()])
    return Candidate(name, _scores(y, split, fitted, held_out), fitted, held_out)


def gaussian_process(inputs: Inputs, y: Array, split: Split, jobs: int | None) -> Candidate:
    """Fit and cross-validate a Gaussian process."""
    small = len(split.train) <= _RETUNE_ROWS
    rounds = [(split.train, np.arange(len(y))), *split.rounds()]

    def fit(rows: Array) -> GaussianProcess:
        return fit_gp(inputs[rows], y[rows], shared or tune(inputs[rows], y[rows]))

    def run(pair: tuple[Array, Array]) -> tuple[GaussianProcess, Array]:
        model = fit(pair[0])
        predicted = _predict(model, inputs[pair[0][model.centres]], inputs[pair[1]])
        advance(1)
        return model, predicted

    def refit(rows: Array) -> GaussianProcess:
        return map_threads(fit, [rows], 1)[0] if small else fit(rows)

    with progress_bar("Fitting gp", len(rounds)) as advance:
        # Small matrices gain from a thread per fold, and large ones from BLAS's own threads.
        shared = None
        if not small:
            (shared,) = map_threads(lambda rows: tune(inputs[rows], y[rows]), [split.train], 1)
        (model, fitted), *folds = map_threads(run, rounds, jobs) if small else map(run, rounds)
    held_out = split.assemble([predicted for _, predicted in folds])
    return Candidate("gp", _scores(y, split, fitted, held_out), fitted, held_out, model, refit)


def _predict(model: GaussianProcess, centres: Inputs, queries: Inputs) -> Array:
    index = None if centres.counts is None else MinMaxIndex.of(centres.counts)
    parts = (queries[start : start + 128] for start in range(0, len(queries.dense), 128))
    return np.concatenate(
        [
            model.predict(
                p.dense, p.trend, index.similarity(p.counts) if index and p.counts else None
            )
            for p in parts
        ]
    )


def _scores(y: Array, split: Split, fitted: Array, held_out: Array | None) -> dict[str, float]:
    return {name: float(value) for name, value in split_scores(y, split, fitted, held_out).items()}
