"""``evaluate``: score a saved model on measurements."""

from dataclasses import replace

import numpy as np

from solpred.arrays import Array
from solpred.config import Settings
from solpred.errors import UsageError
from solpred.features.molecules import Needs
from solpred.model.model import Model
from solpred.tables.read import Source
from solpred.tables.write import Sheet, rounded
from solpred.validation.metrics import errors
from solpred.workflows.audit import audit
from solpred.workflows.dataset import load_dataset
from solpred.workflows.outputs import check_confidence

_HEADER = ["subset", "n", "rmse", "mae", "r2", "pearson", "bias", "within_1_log", "coverage"]


def evaluate(model: Model, source: Source, settings: Settings, confidence: float) -> Sheet:
    """Score all rows, those whose compound the model has not seen, and those in its domain."""
    check_confidence(confidence)
    if settings.units and (settings.units == "none") == model.is_solubility:
        kind = "log mol/L" if model.is_solubility else "its target as it was given"
        raise UsageError(
            f"--units {settings.units} does not fit this model, which predicts {kind}."
        )
    if not model.is_solubility:
        settings = settings.replace(units="none")
    recipe = replace(model.recipe, strip_salts=model.recipe.strip_salts or settings.strip_salts)
    needs = Needs(traits=True, identity=True)
    like = None if model.is_solubility else Settings(target_column=model.about.get("target"))
    data = load_dataset(source, settings, recipe, needs, like)
    audit(data)
    value, width, nearest, objections = model.assess(data.features, data.traits, confidence)
    if recipe.blocks:
        unseen = np.array([traits.compound not in model.seen for traits in data.traits])
    else:
        unseen = nearest.column_distance > 0
    subsets = {
        "all": np.ones(len(value), bool),
        "unseen": unseen,
        "in_domain": np.array([not reasons for reasons in objections]),
    }
    rows = [
        [
            name,
            int(rows.sum()),
            *_scores(data.y[rows], value[rows], None if width is None else width[rows]),
        ]
        for name, rows in subsets.items()
    ]
    return Sheet(_HEADER, rows, [str, int, *[float] * 7])


def _scores(y: Array, predicted: Array, half_width: Array | None) -> list[float]:
    if not len(y):
        return [np.nan] * 7
    scores, error = errors(y, predicted), predicted - y
    pearson = np.corrcoef(y, predicted)[0, 1] if np.ptp(y) and np.ptp(predicted) else np.nan
    coverage = np.nan if half_width is None else np.mean(np.abs(error) <= half_width)
    shares = np.mean(np.abs(error) <= 1), coverage
    return rounded([scores["rmse"], scores["mae"], scores["r2"], pearson, error.mean(), *shares])
