"""Read measurements, split them, and compare models: all of ``train`` but the saving."""

from dataclasses import dataclass, replace

import numpy as np

from solpred.arrays import Array
from solpred.config import Settings
from solpred.errors import SolpredError, UsageError
from solpred.features import descriptors
from solpred.features.molecules import Needs
from solpred.features.recipe import Features, Recipe
from solpred.model.model import Model
from solpred.model.storage import load_model
from solpred.progress import log
from solpred.regressors.design import Design, side_by_side
from solpred.regressors.tuning import Inputs
from solpred.tables.layout import fold
from solpred.tables.read import Source
from solpred.validation.candidates import Candidate, baseline, gaussian_process
from solpred.validation.search import Curve, search
from solpred.validation.splits import Split
from solpred.workflows.audit import audit
from solpred.workflows.dataset import Dataset, load_dataset
from solpred.workflows.splitting import make_split

_PRIOR_SPREAD = 10.0  # at this scale the prior's coefficient feels little of the penalty


@dataclass(frozen=True)
class Comparison:
    """The candidates and how they fared. The first ``own_rows`` usable rows came from DATA."""

    data: Dataset
    own_rows: int
    recipe: Recipe
    prior: Model | None
    split: Split
    design: Design
    curves: list[Curve]
    candidates: list[Candidate]
    baselines: list[Candidate]
    winner: Candidate
    audit: list[str]


def compare(
    source: Source, test_source: "Source | None", settings: Settings, *, esol: bool
) -> Comparison:
    """Fit and score every model of resolved settings. ``esol`` asks for that baseline."""
    recipe = _recipe(settings)
    fixed = _fixed(recipe, settings)
    prior = _prior(settings, recipe)
    needs = Needs(descriptors=esol, traits=True, identity=True)
    data = load_dataset(source, settings, recipe, needs)
    lines, own_rows = audit(data), len(data.y)
    if test_source is not None:
        loose = settings.replace(split="random", target_column=None, smiles_column=None)
        test = load_dataset(test_source, loose, recipe, needs, data.settings)
        lines += audit(test)
        data = data.join(test)
    if prior:
        data = replace(data, features=_with_prior(data, prior))
    split, split_lines = make_split(data, own_rows, settings)

    features, y = data.features, data.y
    dense = recipe.dense(features)
    sizes = [len(recipe.descriptor_names), len(recipe.terms), recipe.has_prior]
    spread = np.repeat([1.0, not settings.no_scale, _PRIOR_SPREAD], sizes)
    design = Design(
        side_by_side(recipe.sparse(features), len(y), recipe.bits), dense, spread, fixed
    )
    curves, candidates = search(design, y, split, settings)
    if "gp" in (settings.model or ()):
        inputs = Inputs(
            dense, features.trend, features.environments if recipe.fingerprints else None
        )
        candidates.append(gaussian_process(inputs, y, split, settings.jobs))
    baselines = [baseline("mean", dense[:, :0], y, split)]
    if esol and recipe.blocks:
        terms = [descriptors.NAMES.index(name) for name in descriptors.ESOL_TERMS]
        baselines.append(baseline("esol", features.descriptors[:, terms], y, split))
    winner = _winner(candidates, curves, split)
    parts = recipe, prior, split, design, curves, candidates, baselines, winner
    return Comparison(data, own_rows, *parts, lines + split_lines)


def _recipe(settings: Settings) -> Recipe:
    return Recipe(
        [block for block in settings.features if block != "none"],
        settings.radius,
        settings.bits,
        not settings.no_standardize,
        settings.strip_salts,
        settings.columns,
        settings.degree,
        settings.interaction_only,
        settings.prior is not None,
    )


def _fixed(recipe: Recipe, settings: Settings) -> Array:
    names = [*recipe.names, "intercept"]
    folded = list(map(fold, names))
    fixed = np.full(len(names), np.nan)
    for name, value in settings.fix.items():
        if name not in names and folded.count(fold(name)) != 1:
            examples = ", ".join(names[-4:])
            raise UsageError(f"--fix: no feature is named '{name}'. Some names: {examples}.")
        fixed[names.index(name) if name in names else folded.index(fold(name))] = value
    return fixed


def _prior(settings: Settings, recipe: Recipe) -> Model | None:
    if settings.prior is None:
        return None
    prior = load_model(settings.prior)
    if prior.recipe.columns:
        raise UsageError(
            "A --prior must predict from structures alone, and this one needs columns."
        )
    if prior.recipe.radius != recipe.radius:
        raise UsageError(f"This --prior needs --radius {prior.recipe.radius}, as it was trained.")
    return prior


def _with_prior(data: Dataset, prior: Model) -> Features:
    compounds = [traits.compound for traits in data.traits]
    values = prior.predict_as_unseen(data.features, compounds)
    if np.isnan(values).any():
        raise SolpredError(
            "The prior was trained on some of these compounds without cross-validation, so it "
            "would flatter the scores. Train it again with --folds."
        )
    if known := sum(compound in prior.seen for compound in compounds):
        log.info(f"The prior knows the compound of {known:,} rows; its held-out values are used.")
    return replace(data.features, prior=values[:, None])


def _winner(candidates: list[Candidate], curves: list[Curve], split: Split) -> Candidate:
    if split.folds:
        return min(candidates, key=lambda candidate: candidate.scores["cv_rmse"])
    # gp has no such criterion, and is the likeliest to win a cross-validation.
    winner = min(candidates, key=lambda candidate: candidate.scores.get("ebic", -np.inf))
    if len(candidates) > 1 or any(len(curve.path.alphas) > 1 for curve in curves):
        rule = "gp is taken unchallenged" if winner.name == "gp" else "extended BIC chooses"
        log.info(f"There is no cross-validation, so {rule}.")
    return winner
