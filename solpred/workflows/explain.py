"""``explain``: why a molecule gets its prediction."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from rdkit import Chem

from solpred.chem.groups import groups, spell_group, without_group
from solpred.errors import SolpredError, UsageError
from solpred.features import descriptors
from solpred.features.molecules import Needs, Record, structure
from solpred.features.recipe import Features
from solpred.features.substructures import name_bits
from solpred.model.model import Model
from solpred.regressors.linear import Linear
from solpred.tables.write import Sheet, rounded
from solpred.workflows.outputs import Outputs

NEIGHBOURS = 5
GROUP_METHOD = (
    "A group's effect is the prediction less that of the molecule with the group shrunk away: "
    "a lone end atom to hydrogen, any other group to one carbon. Effects need not add up."
)
LINEAR_METHOD = "Each effect is a coefficient times a feature. They add up to the prediction."


class GroupEffect(NamedTuple):
    """What a group of atoms adds to the prediction."""

    text: str
    atoms: tuple[int, ...]
    effect: float


@dataclass(frozen=True)
class Explanation:
    """A prediction, its ``drivers`` by ``method``, and the nearest measured compounds."""

    smiles: str
    prediction: dict[str, Any]
    method: str
    drivers: Sheet
    neighbours: Sheet
    mol: Chem.Mol
    groups: list[GroupEffect]

    def picture(self, kind: str) -> bytes:
        """Draw the molecule with its atoms coloured by effect, as ``svg``, ``png`` or ``html``."""
        from solpred.report.drawings import draw_effects

        name, value = next(iter(self.prediction.items()))
        effects = [(group.atoms, group.effect) for group in self.groups]
        legend = f"{name} {value:.2f}   (blue groups raise it, orange groups lower it)"
        picture = draw_effects(self.mol, effects, legend, png=kind == "png")
        if kind != "html":
            return picture
        from solpred.report.page import render_explanation

        return render_explanation(self, picture, GROUP_METHOD).encode(errors="replace")


def explain(
    model: Model, smiles: str, values: Mapping[str, float], confidence: float
) -> Explanation:
    """Explain one prediction; ``values`` gives the model's numeric columns, if it has any."""
    recipe = model.recipe
    if set(values) != set(recipe.columns) or not np.isfinite(list(values.values())).all():
        wanted = " ".join(f"--value {name}=NUMBER" for name in recipe.columns) or "no --value"
        raise UsageError(f"This model takes {wanted}.")
    record = Record(smiles, [values[name] for name in recipe.columns])
    outputs = Outputs(model, confidence)
    prediction = dict(zip(outputs.names, outputs([record])[0], strict=True))
    if (status := prediction.pop("status")) != "ok":
        raise SolpredError(f"Cannot explain {smiles[:80]!r}: {status}.")
    features = model.with_prior(model.featurize([record], Needs()).features)
    mol = structure(smiles, recipe) if recipe.blocks else Chem.Mol()
    effects = _group_effects(model, record, mol, features)
    rows: list[tuple[str, float | None, float]]
    if isinstance(model.regressor, Linear):
        method, rows = LINEAR_METHOD, _linear_parts(model, model.regressor, smiles, features)
    else:
        method = GROUP_METHOD if recipe.blocks else ""
        rows = [(group.text, None, group.effect) for group in effects]
        if recipe.columns:
            method += " A column's effect is measured from its training median."
            rows += _column_effects(model, record, features)
    rows.sort(key=lambda row: -abs(row[2]))
    drivers = Sheet(["driver", "value", "effect"], rows)
    return Explanation(
        smiles, prediction, method.strip(), drivers, _neighbours(model, features), mol, effects
    )


def _changes(model: Model, features: Features, records: list[Record]) -> list[float]:
    """Return the prediction less that of each altered record; NaN where that is no molecule."""
    batch = model.featurize(records, Needs())
    change = np.full(len(records), np.nan)
    change[[status == "ok" for status in batch.status]] = model.predict(features) - model.predict(
        batch.features
    )
    return rounded(change)


def _group_effects(
    model: Model, record: Record, mol: Chem.Mol, features: Features
) -> list[GroupEffect]:
    found = groups(mol)
    changes = _changes(
        model, features, [record._replace(smiles=without_group(mol, g)) for g in found]
    )
    pairs = zip(found, changes, strict=True)
    return [GroupEffect(spell_group(mol, g), g, change) for g, change in pairs if change == change]


def _column_effects(model: Model, record: Record, features: Features) -> list[Any]:
    medians = np.median(model.domain.neighbourhood.columns, axis=0)
    altered = np.where(np.eye(len(medians), dtype=bool), medians, record.values)
    changes = _changes(model, features, [record._replace(values=row) for row in altered])
    return list(zip(model.recipe.columns, record.values, changes, strict=True))


def _linear_parts(model: Model, fit: Linear, smiles: str, features: Features) -> list[Any]:
    recipe = model.recipe
    bits = name_bits(recipe, features.environments, [smiles]) if recipe.fingerprints else {}
    blocks = [
        np.bincount(block.keys, block.values, recipe.bits) for block in recipe.sparse(features)
    ]
    values, names = np.concatenate([*blocks, recipe.dense(features)[0]]), recipe.names
    rows: list[Any] = [("intercept", None, fit.intercept)]
    for index in np.flatnonzero(values * fit.coefficients).tolist():
        name, value = names[index], float(values[index])
        is_bit = index < len(blocks) * recipe.bits
        meaning = bits[index % recipe.bits] if is_bit else descriptors.MEANINGS.get(name)
        rows.append(
            (
                f"{name}: {meaning}" if meaning else name,
                value,
                value * float(fit.coefficients[index]),
            )
        )
    return rows


def _neighbours(model: Model, features: Features) -> Sheet:
    domain = model.domain
    found: dict[str, tuple[str, float, float]] = {}
    if (similarity := domain.neighbourhood.similarity(features)) is not None:
        for row in np.argsort(-similarity[0], kind="stable"):
            score, measured = (
                rounded([similarity[0, row]], 4)[0],
                rounded([domain.measured[row]])[0],
            )
            found.setdefault(domain.compounds[row], (domain.smiles[row], score, measured))
            if len(found) == NEIGHBOURS:
                break
    return Sheet(["smiles", "similarity", "measured"], list(found.values()))
