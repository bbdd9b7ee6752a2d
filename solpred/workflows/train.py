"""``train``: compare models, refit the winner on every row, and write a run folder."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np
from rdkit import rdBase

from solpred.arrays import Array
from solpred.config import Settings, resolve
from solpred.model import storage
from solpred.model.domain import Domain, Nearest, Neighbourhood
from solpred.model.intervals import MAX_CALIBRATION_ROWS, Calibration, difficulty
from solpred.model.model import Model
from solpred.parallel import map_threads
from solpred.progress import log
from solpred.tables.outputs import check_folder, whole_folder
from solpred.tables.read import Source
from solpred.tables.table import output_header
from solpred.tables.write import Sheet, rounded, write_file
from solpred.validation.candidates import Candidate, Regressor
from solpred.version import __version__
from solpred.workflows import summary
from solpred.workflows.audit import positions
from solpred.workflows.compare import Comparison, compare
from solpred.workflows.dataset import Dataset
from solpred.workflows.outputs import CONFIDENCE, column_names

FILES = (
    *(storage.FILE_NAME, "scores.csv", "coefficients.csv"),
    *("predictions.csv", "config.toml", "report.html"),
)


@dataclass(frozen=True)
class Training:
    """The model and the tables of a run."""

    model: Model
    scores: Sheet
    coefficients: Sheet
    predictions: Sheet


def train(
    source: Source,
    test_source: "Source | None",
    settings: Settings,
    folder: Path | None,
    force: bool,
) -> Training:
    """Train a model, and write its run folder if one is given."""
    settings = resolve(settings, sweep=False)
    if folder:
        prior = settings.prior and storage.model_path(settings.prior)
        check_folder(folder, FILES, [source, test_source, prior], force)
    comparison = compare(source, test_source, settings, esol=True)
    winner, split = comparison.winner, comparison.split
    rows = np.arange(comparison.own_rows)

    def final(candidate: Candidate) -> Regressor:
        assert candidate.regressor and candidate.refit
        return candidate.regressor if np.array_equal(rows, split.train) else candidate.refit(rows)

    fits = {c.name: final(c) for c in comparison.candidates if c.name != "gp" or c is winner}
    calibration = _calibrate(comparison)
    model = _model(comparison, fits[winner.name], rows, calibration)
    table = summary.coefficients(comparison, fits, rows)
    result = Training(
        model,
        summary.score_sheet(comparison),
        summary.coefficient_sheet(table, len(rows)),
        _predictions(comparison, calibration),
    )
    log.info(summary.verdict(comparison))
    if calibration is None or calibration.quantile(CONFIDENCE) is None:
        log.warning("Too few cross-validated rows for an interval: predictions will have none.")
    if folder:
        with whole_folder(folder, FILES) as staged:
            (staged / storage.FILE_NAME).write_bytes(storage.to_bytes(model))
            write_file(staged / "scores.csv", result.scores)
            write_file(staged / "coefficients.csv", result.coefficients)
            write_file(staged / "predictions.csv", result.predictions)
            (staged / "config.toml").write_text(_repeatable(comparison.data.settings), "utf-8")
            if not settings.no_report:
                (staged / "report.html").write_text(
                    summary.report(comparison, table, rows), "utf-8", "replace"
                )
        log.info(f"Saved in {folder}")
    return result


def default_folder(source: str) -> Path:
    """Return ``runs/<data name>``, with a number added if that exists."""
    name = "stdin" if source == "-" else PurePath(source.removesuffix(".gz")).stem
    folder, number = Path("runs", name), 1
    while folder.exists():
        number += 1
        folder = Path("runs", f"{name}-{number}")
    return folder


def _repeatable(settings: Settings) -> str:
    paths = {"test_data": settings.test_data, "prior": settings.prior}
    absolute = {
        k: os.path.abspath(v)
        for k, v in paths.items()
        if v and v != "builtin" and os.path.exists(v)
    }
    return settings.replace(**absolute).to_toml()


def _calibrate(comparison: Comparison) -> Calibration | None:
    """Pair each cross-validation residual with its row's distance from the fitted rows."""
    data, split, held_out = comparison.data, comparison.split, comparison.winner.held_out
    if held_out is None:
        return None
    residuals = np.empty(len(data.y))
    residuals[split.train] = data.y[split.train] - held_out
    stride = -(-len(split.train) // MAX_CALIBRATION_ROWS)

    def measure(pair: tuple[Array, Array]) -> tuple[Array, Array]:
        rows = pair[1][::stride]
        return _difficulty(data, pair[0], rows)[1], residuals[rows]

    by_fold = map_threads(measure, split.rounds(), data.settings.jobs)
    return Calibration.of(*map(np.concatenate, zip(*by_fold, strict=True)))


def _difficulty(data: Dataset, fitted: Array, held: Array) -> tuple[Nearest, Array]:
    neighbourhood = Neighbourhood.of(data.features[fitted])
    blocks = neighbourhood.blocks(data.features[held])
    sizes = np.array([data.traits[row].heavy_atoms for row in held])
    nearest = Nearest.stack(neighbourhood.nearest(*block) for block in blocks)
    return nearest, difficulty(nearest, sizes)


def _model(
    comparison: Comparison, regressor: Regressor, rows: Array, calibration: Calibration | None
) -> Model:
    data, split, winner = comparison.data, comparison.split, comparison.winner
    traits = [data.traits[row] for row in rows]
    keys, measured = data.replicate_keys(), data.y[rows]
    for replicates in positions(keys[row] for row in rows).values():
        if len(replicates) > 1:
            measured[replicates] = measured[replicates].mean()
    held_out = winner.fitted.copy()
    held_out[split.train] = np.nan if winner.held_out is None else winner.held_out
    shown = [t.smiles for t in data.traits] if comparison.recipe.strip_salts else data.smiles
    molecular = rows if comparison.recipe.blocks else rows[:0]
    domain = Domain(
        Neighbourhood.of(data.features[rows]),
        [shown[row] for row in molecular],
        [data.traits[row].compound for row in molecular],
        measured,
        held_out[rows],
        sorted({element for found in traits for element in found.elements}),
        any(found.components > 1 for found in traits),
        max(found.heavy_atoms for found in traits),
    )
    settings = data.settings
    scores = {
        key: winner.scores[key] for key in ("cv_rmse", "cv_se", "test_rmse", "test_mae", "test_r2")
    }
    about = {
        "model": winner.name,
        "alpha": winner.alpha,
        "l1_ratio": winner.l1_ratio,
        "loss": settings.loss,
        "data": PurePath(data.name).name,
        "target": settings.target_column,
        "rows": len(rows),
        "split": settings.split,
        "test_rows": len(split.test),
        **{key: None if np.isnan(value) else round(value, 6) for key, value in scores.items()},
        "solpred": __version__,
        "rdkit": rdBase.rdkitVersion,
    }
    return Model(
        comparison.recipe,
        regressor,
        domain,
        calibration,
        data.is_solubility,
        about,
        comparison.prior,
    )


def _predictions(comparison: Comparison, calibration: Calibration | None) -> Sheet:
    """Return every row with its prediction by the model that was fitted to the training rows."""
    data, split, winner = comparison.data, comparison.split, comparison.winner
    cross, width, similarity = np.full((3, len(data.y)), np.nan)
    if winner.held_out is not None:
        cross[split.train] = winner.held_out
    if calibration and len(split.test):
        nearest, terms = _difficulty(data, split.train, split.test)
        similarity[split.test] = nearest.similarity if comparison.recipe.blocks else np.nan
        width[split.test] = calibration.half_width(terms, CONFIDENCE)
    side = np.full(len(data.y), "train")
    side[split.test] = "test"
    numbers = data.y, winner.fitted, winner.fitted - width, winner.fitted + width, similarity, cross
    results = zip(side.tolist(), *map(rounded, numbers), strict=True)
    names = ["measured_logS", "pred_logS", "pred_logS_low", "pred_logS_high"]
    names += ["nearest_similarity", "cv_pred_logS"]
    names = column_names(names, data.is_solubility)
    rows = [
        [
            *row.cells,
            *(next(results) if status == "ok" else ["dropped", *[None] * len(names)]),
            status,
        ]
        for row, status in zip(data.rows, data.status, strict=True)
    ]
    return Sheet(output_header(data.header, ["split", *names, "status"]), rows)
