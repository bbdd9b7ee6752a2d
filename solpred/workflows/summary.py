"""The verdict, the scores, the coefficients and the report of a comparison."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np

from solpred.arrays import Array
from solpred.features import descriptors, polynomial
from solpred.features.substructures import name_bits
from solpred.regressors.linear import Linear
from solpred.report.findings import Coefficients, Findings
from solpred.tables.write import Sheet, rounded
from solpred.validation.candidates import Regressor
from solpred.workflows.compare import Comparison

_SCORES = ("cv_rmse", "cv_se", "train_r2", "test_r2", "test_rmse", "test_mae")


def score_sheet(comparison: Comparison) -> Sheet:
    """Return a row per model and per baseline."""
    with_ratio = any(candidate.l1_ratio is not None for candidate in comparison.candidates)
    rows = [
        [
            c.name,
            c.alpha,
            c is comparison.winner,
            *rounded([c.scores[name] for name in _SCORES]),
            int(c.scores["nonzero"]) if "nonzero" in c.scores else None,
            *[c.l1_ratio] * with_ratio,
        ]
        for c in comparison.candidates + comparison.baselines
    ]
    return Sheet(
        ["model", "alpha", "selected", *_SCORES, "nonzero", *["l1_ratio"] * with_ratio], rows
    )


def verdict(comparison: Comparison) -> str:
    """Say which model was chosen, and whether it beats the baselines."""
    winner, split = comparison.winner, comparison.split
    text = winner.name + (f" at alpha {winner.alpha:.3g}" if winner.alpha else "")
    measures = {"cross-validated": "cv_rmse"} if split.folds else {}
    measures |= {"test": "test_rmse"} if len(split.test) else {}
    if not measures:
        return f"Chosen: {text}. Nothing was held out, so its accuracy is not known."
    figures = [f"{kind} RMSE {winner.scores[key]:.3g}" for kind, key in measures.items()]
    kind, key = next(iter(measures.items()))
    best = min(comparison.baselines, key=lambda candidate: candidate.scores[key])
    relation = "beats" if winner.scores[key] < best.scores[key] else "does NOT beat"
    return (
        f"Chosen: {text}, with {' and '.join(figures)}. "
        f"It {relation} the {best.name} baseline ({kind} RMSE {best.scores[key]:.3g})."
    )


def coefficients(
    comparison: Comparison, fits: Mapping[str, Regressor | None], rows: Array
) -> Coefficients:
    """Set the linear ones of some fits side by side, with what is known of each feature."""
    data, recipe = comparison.data, comparison.recipe
    bits = {}
    if recipe.fingerprints:
        bits = name_bits(recipe, data.features.environments[rows], [data.smiles[r] for r in rows])
    blocks = len(recipe.fingerprints)
    design = comparison.design[rows]
    means = design.sparse.sum(axis=0) / len(rows)
    variance = design.sparse.power(2).sum(axis=0) / len(rows) - means**2
    return Coefficients(
        recipe.names,
        {
            block * recipe.bits + bit: found
            for block in range(blocks)
            for bit, found in bits.items()
        },
        design.support(),
        np.concatenate([variance.clip(0) ** 0.5, design.dense.std(axis=0)]),
        {name: fit for name, fit in fits.items() if isinstance(fit, Linear)},
    )


def _alone(fingerprints: Any, y: Array) -> Array:
    """Fit Ridge (alpha 10) to fingerprints: beside logP, their coefficients only correct it."""
    from scipy.sparse import hstack
    from scipy.sparse.linalg import lsqr

    constant = np.full((len(y), 1), 100.0)
    return lsqr(hstack([fingerprints, constant], "csr"), y - y.mean(), damp=10**0.5)[0][:-1]


def coefficient_sheet(table: Coefficients, rows: int) -> Sheet:
    """Return the intercept's row, then a row per feature."""
    values = [[fit.intercept, *fit.coefficients.tolist()] for fit in table.fits.values()]
    meanings = [
        str(table.substructures.get(index) or descriptors.MEANINGS.get(name, ""))
        for index, name in enumerate(table.names)
    ]
    columns = ["intercept", *table.names], ["", *meanings], [rows, *table.support.tolist()]
    header = ["feature", "substructure", "support", *table.fits]
    return Sheet(header, list(zip(*columns, *values, strict=True)))


def report(comparison: Comparison, table: Coefficients, rows: Array) -> str:
    """Return the HTML report; ``rows`` are those that the coefficients were fitted to."""
    from solpred.report.page import render

    data, recipe = comparison.data, comparison.recipe
    curves = None
    if len(recipe.columns) == 1 and not recipe.blocks:
        x = data.features.columns
        grid = np.linspace(x.min(), x.max(), 300)[:, None]
        terms = polynomial.expand(grid, recipe.terms)
        lines = {
            c.name: fit.predict([], terms)
            if isinstance(fit, Linear)
            else fit.predict(terms, grid, None)
            for c in comparison.candidates
            if (fit := c.regressor)
        }
        curves = x[:, 0], grid[:, 0], lines
    alone = None
    if table.substructures and (recipe.descriptor_names or recipe.has_prior):
        alone = _alone(comparison.design.sparse[rows], data.y[rows])
    dropped = [(row, s) for row, s in zip(data.rows, data.status, strict=True) if s != "ok"]
    return render(
        Findings(
            name=PurePath(data.name).name,
            target="log S (mol/L)"
            if data.is_solubility
            else data.settings.target_column or "target",
            quantity="solubility" if data.is_solubility else "the target",
            verdict=verdict(comparison),
            scores=score_sheet(comparison),
            y=data.y,
            split=comparison.split,
            winner=comparison.winner,
            candidates=comparison.candidates,
            curves=comparison.curves,
            recipe=recipe,
            coefficients=table,
            alone=alone,
            smiles=data.smiles,
            rows=[data.rows[index] for index in data.used],
            header=data.header,
            audit=[line.replace(data.name, PurePath(data.name).name) for line in comparison.audit],
            dropped=dropped,
            one_column=curves,
        )
    )
