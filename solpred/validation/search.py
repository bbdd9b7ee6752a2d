"""The search over alpha that ``train`` and ``sweep`` share."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solpred.arrays import Array
from solpred.config import Settings
from solpred.parallel import map_threads
from solpred.progress import log, progress_bar
from solpred.regressors.absolute import AbsoluteLoss
from solpred.regressors.design import Design
from solpred.regressors.linear import Linear
from solpred.regressors.paths import Path, Penalty, Solver
from solpred.regressors.squared import SquaredLoss
from solpred.validation.candidates import Candidate
from solpred.validation.metrics import split_scores
from solpred.validation.selection import choose, ebic
from solpred.validation.splits import Split

_SOLVERS: dict[str, type[Solver]] = {"squared": SquaredLoss, "absolute": AbsoluteLoss}
_MAX_WIDENINGS = 16


@dataclass(frozen=True)
class Curve:
    """One penalty along its alphas, with a column of predictions and a score for each."""

    penalty: Penalty
    path: Path
    fitted: Array
    held_out: Array | None
    scores: dict[str, Array]
    marks: dict[str, int]


def search(
    design: Design, y: Array, split: Split, settings: Settings
) -> tuple[list[Curve], list[Candidate]]:
    """Trace each linear model's curves, and take the alpha that the selection rule picks."""
    models = [model for model in settings.model or () if model != "gp"]
    if not models:
        return [], []
    curves, candidates = [], []
    state = _Search(design, y, split, settings)
    with progress_bar("Fitting linear models", len(models)) as advance:
        for model in models:
            ratios = settings.l1_ratio if model == "elastic-net" else [float(model == "lasso")]
            own = [state.trace(Penalty(model, ratio)) for ratio in dict.fromkeys(ratios or ())]
            choices = choose([curve.scores for curve in own])
            for rule, (number, index) in choices.items() if model != "ols" else ():
                own[number].marks[rule] = index
            number, index = choices.get(settings.select, choices["ebic"])
            curves += own
            candidates.append(state.candidate(own[number], index))
            advance(1)
    state.solvers.clear()  # their matrices are large, and only a refit follows
    return curves, candidates


class _Search:
    def __init__(self, design: Design, y: Array, split: Split, settings: Settings) -> None:
        self.design, self.y, self.split, self.settings = design, y, split, settings
        self.rounds = split.rounds()
        self.solvers = [self._solver(rows) for rows in [split.train, *(r for r, _ in self.rounds)]]

    def trace(self, penalty: Penalty) -> Curve:
        """Fit the given alphas, or an automatic grid that widens while its best is at an end."""
        given = [0.0] if penalty.model == "ols" else self.settings.grid(penalty.model)
        alphas = np.unique(given)[::-1] if given else self.solvers[0].grid(penalty)
        paths = self._fit(self.solvers, penalty, alphas, [None] * len(self.solvers))
        curve = self._score(penalty, paths)
        for _ in range(0 if given else _MAX_WIDENINGS):
            step = alphas[1] / alphas[0]
            more = step ** np.arange(1, max(round(-0.3 / np.log10(step)), 1) + 1)
            best = curve.scores["cv_mse" if self.rounds else "ebic"].argmin()
            if best == len(curve.path.alphas) - 1:
                starts = [path.coefficients[:, -1] for path in paths]
                extra = self._fit(self.solvers, penalty, curve.path.alphas[-1] * more, starts)
                paths = list(map(Path.join, zip(paths, extra, strict=True)))
            elif best == 0 and not penalty.l1_ratio:  # an L1 grid starts where nothing is left
                upward = curve.path.alphas[0] / more[::-1]
                extra = self._fit(self.solvers, penalty, upward, [None] * len(paths))
                paths = list(map(Path.join, zip(extra, paths, strict=True)))
            else:
                break
            curve = self._score(penalty, paths)
        _report_convergence(penalty, paths)
        return curve

    def candidate(self, curve: Curve, index: int) -> Candidate:
        """Take one alpha of a curve."""
        model, alpha = curve.path.at(index), curve.path.alphas[index : index + 1]
        penalty = curve.penalty

        def refit(rows: Array) -> Linear:
            if not self.solvers:  # the models share it
                self.solvers.append(self._solver(rows))
            paths = self._fit(self.solvers, penalty, alpha, [model.coefficients])
            _report_convergence(penalty, paths)
            return paths[0].at(0)

        return Candidate(
            penalty.model,
            {name: float(values[index]) for name, values in curve.scores.items()},
            curve.fitted[:, index],
            None if curve.held_out is None else curve.held_out[:, index],
            model,
            refit,
            None if penalty.model == "ols" else float(alpha[0]),
            penalty.l1_ratio if penalty.model == "elastic-net" else None,
        )

    def _solver(self, rows: Array) -> Solver:
        return _SOLVERS[self.settings.loss](self.design[rows], self.y[rows])

    def _fit(
        self, solvers: list[Solver], penalty: Penalty, alphas: Array, starts: Sequence[Array | None]
    ) -> list[Path]:
        def fit(number: int) -> Path:
            return solvers[number].path(penalty, alphas, starts[number])

        with warnings.catch_warnings(action="ignore"):  # convergence is reported in one line
            return map_threads(fit, range(len(solvers)), self.settings.jobs)

    def _score(self, penalty: Penalty, paths: list[Path]) -> Curve:
        path, *folds = paths
        fitted = path.predict(self.design)
        pairs = zip(folds, self.rounds, strict=True)
        held_out = self.split.assemble([p.predict(self.design[rows]) for p, (_, rows) in pairs])
        scores = split_scores(self.y, self.split, fitted, held_out)
        loss = scores["train_mae" if self.settings.loss == "absolute" else "train_rmse"] ** 2
        features = self.solvers[0].data.width if penalty.l1_ratio else 0
        scores["ebic"] = ebic(loss, path.degrees_of_freedom, len(self.split.train), features)
        scores["nonzero"] = np.count_nonzero(path.coefficients, axis=0)
        return Curve(penalty, path, fitted, held_out, scores, {})


def _report_convergence(penalty: Penalty, paths: Sequence[Path]) -> None:
    failed = paths[0].alphas[~np.all([path.converged for path in paths], axis=0)]
    if len(failed):
        alphas = ", ".join(f"{alpha:.3g}" for alpha in failed[:5]) + " and more" * (len(failed) > 5)
        log.warning(f"{penalty.model} did not converge at alpha {alphas}.")
