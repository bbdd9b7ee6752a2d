"""The columns of a prediction, and the task that fills them for a chunk of rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from solpred.chem.parse import smiles_to_molblock
from solpred.chem.units import solubility_classes
from solpred.errors import UsageError
from solpred.features.molecules import Batch, Needs, Record
from solpred.model.model import Model
from solpred.tables.write import rounded

CONFIDENCE = 0.9


@dataclass(frozen=True)
class Outputs:
    """Called with records, returns a tuple for each; ``molblocks`` adds a drawing at its end."""

    model: Model
    confidence: float = CONFIDENCE
    brief: bool = False
    molblocks: bool = False

    def __post_init__(self) -> None:
        check_confidence(self.confidence)

    @cached_property
    def types(self) -> dict[str, type]:
        """The type of each column, under the name that it has for solubility."""
        if self.brief:
            return {"pred_logS": float, "status": str}
        molecular, solubility = bool(self.model.recipe.blocks), self.model.is_solubility
        columns = [
            *((name, float, True) for name in ("pred_logS", "pred_logS_low", "pred_logS_high")),
            ("pred_mg_per_mL", float, solubility and molecular),
            ("pred_uM", float, solubility),
            ("pred_class", str, solubility),
            ("in_domain", bool, True),
            ("nearest_smiles", str, molecular),
            ("nearest_similarity", float, molecular),
            ("nearest_logS", float, molecular),
            ("status", str, True),
            ("note", str, True),
            ("used_smiles", str, self.model.recipe.strip_salts),
        ]
        return {name: kind for name, kind, applies in columns if applies}

    @property
    def names(self) -> list[str]:
        """The name of each column."""
        return column_names(self.types, self.model.is_solubility)

    def __call__(self, records: Sequence[Record]) -> list[tuple[Any, ...]]:
        batch = self.model.featurize(records, Needs(traits=not self.brief))
        values: dict[str, Sequence[Any]]
        if self.brief:
            values = {"pred_logS": rounded(self.model.predict(batch.features))}
        else:
            values = self._full(batch)
        values["status"] = ["ok"] * len(batch.traits)
        good = zip(*(values[name] for name in self.types), strict=True)
        rows = [next(good) if status == "ok" else self._failed(status) for status in batch.status]
        if self.molblocks:
            return [
                (*row, smiles_to_molblock(r.smiles)) for row, r in zip(rows, records, strict=True)
            ]
        return rows

    def _failed(self, status: str) -> tuple[Any, ...]:
        return tuple(map({"status": status, "in_domain": False}.get, self.types))

    def _full(self, batch: Batch) -> dict[str, Sequence[Any]]:
        domain, traits = self.model.domain, batch.traits
        value, width, nearest, objections = self.model.assess(
            batch.features, traits, self.confidence
        )
        missing = "no interval: too few cross-validated training rows" if width is None else ""
        width = value * np.nan if width is None else width
        molar = 10 ** np.where(np.abs(value) < 100, value, np.nan)
        return {
            "pred_logS": rounded(value),
            "pred_logS_low": rounded(value - width),
            "pred_logS_high": rounded(value + width),
            "pred_mg_per_mL": rounded(molar * [t.weight_g_per_mol for t in traits], 5),
            "pred_uM": rounded(molar * 1e6, 5),
            "pred_class": solubility_classes(value),
            "in_domain": [not reasons for reasons in objections],
            "nearest_smiles": [domain.smiles[row] for row in nearest.row if domain.smiles],
            "nearest_similarity": rounded(nearest.similarity, 4),
            "nearest_logS": rounded(domain.measured[nearest.row]),
            "note": [
                "; ".join(filter(None, (t.note, *reasons, missing)))
                for t, reasons in zip(traits, objections, strict=True)
            ],
            "used_smiles": [t.smiles for t in traits],
        }


def column_names(names: Iterable[str], is_solubility: bool) -> list[str]:
    """Take ``_logS`` off the names if the target is another property."""
    return [name if is_solubility else name.replace("_logS", "") for name in names]


def check_confidence(confidence: float) -> None:
    """Refuse a level that is no fraction."""
    if not 0 < confidence < 1:
        raise UsageError("--confidence is a fraction between 0 and 1, such as 0.9.")
