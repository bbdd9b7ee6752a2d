"""From SMILES to features: the one path that training and prediction share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from rdkit import Chem, rdBase

from solpred.arrays import Array, Counts
from solpred.chem import formula, salts
from solpred.chem.parse import parse
from solpred.chem.standardize import is_plain, standardize
from solpred.errors import RowError
from solpred.features.descriptors import NAMES, describe
from solpred.features.morgan import count_environments
from solpred.features.recipe import Features, Recipe


class Record(NamedTuple):
    """The part of a row that a model reads; ``problem`` says why it cannot be used."""

    smiles: str
    values: Sequence[float] = ()
    problem: str = ""


class Traits(NamedTuple):
    """What the domain, the units and the splits need to know of the structure that is used.

    ``smiles`` is its canonical spelling. ``compound`` drops the stereochemistry from that, and
    ``family`` the counter-ions too.
    """

    elements: tuple[str, ...] = ()
    heavy_atoms: int = 0
    components: int = 1
    radical: bool = False
    weight_g_per_mol: float = float("nan")
    drawn_weight_g_per_mol: float = float("nan")
    note: str = ""
    smiles: str = ""
    compound: str = ""
    family: str = ""


_NO_TRAITS = Traits()


@dataclass(frozen=True)
class Needs:
    """The optional work. ``identity`` spells each structure, and its compound and family keys."""

    descriptors: bool = False
    traits: bool = False
    identity: bool = False


class Batch(NamedTuple):
    """A ``status`` for each record; features and traits for those whose status is ``ok``."""

    status: list[str]
    features: Features
    traits: list[Traits]

    @classmethod
    def stack(cls, parts: Sequence["Batch"]) -> "Batch":
        """Put several one below the other."""
        return cls(
            [status for part in parts for status in part.status],
            Features.stack([part.features for part in parts]),
            [traits for part in parts for traits in part.traits],
        )


def featurize(recipe: Recipe, needs: Needs, records: Sequence[Record]) -> Batch:
    """Compute the features of each record that can be used."""
    status = [record.problem or "ok" for record in records]

    def step(function: Callable[[Any, str], Any], inputs: Mapping[int, Any]) -> dict[int, Any]:
        results = {}
        for row, value in inputs.items():
            try:
                results[row] = function(value, records[row].smiles)
            except RowError as error:
                status[row] = str(error)
        return results

    usable = [row for row, record in enumerate(records) if not record.problem]
    wanted = needs.descriptors or recipe.descriptor_names or recipe.has_prior
    width = len(NAMES) if recipe.blocks and wanted else 0
    stereo = needs.identity or recipe.strip_salts
    found = {} if recipe.blocks else dict.fromkeys(usable, _NO_TRAITS)
    environments: list[dict[int, int]] = [{}] * len(found)
    described = []
    # Each step runs over a group of molecules. With descriptors, one group of all is a fifth
    # faster, as RDKit's code for a step stays in the processor's cache. Without them, small groups
    # are faster, as the molecules stay there.
    size = max(len(usable), 1) if width else 5
    for start in range(0, len(usable) if recipe.blocks else 0, size):
        group = dict.fromkeys(usable[start : start + size])
        with rdBase.BlockLogs():
            drawn = step(lambda _, smiles: parse(smiles, stereo=stereo), group)
            ready = step(partial(_prepare, recipe, needs), drawn)
            counted = [count_environments(mol, recipe.radius) for mol, _ in ready.values()]
        pairs = zip(ready.values(), counted, strict=True)
        described += [describe(mol, len(counts)) for (mol, _), counts in pairs if width]
        environments += counted
        found |= {row: traits for row, (_, traits) in ready.items()}
    # Single precision hides the last digits of sums, which depend on the order of the atoms.
    matrix: Array = np.array(described, np.float32).reshape(len(found), width)
    matrix[~np.isfinite(matrix)] = 0
    columns = np.array([records[row].values for row in found], float)
    columns = columns.reshape(len(found), len(recipe.columns))
    features = Features(Counts.of(environments), matrix, columns, np.empty((len(found), 0)))
    return Batch(status, features, list(found.values()))


def structure(smiles: str, recipe: Recipe) -> Chem.Mol:
    """Return the molecule that the recipe makes of a SMILES."""
    return _prepare(recipe, Needs(), parse(smiles, stereo=True), smiles)[0]


def _prepare(recipe: Recipe, needs: Needs, drawn: Chem.Mol, smiles: str) -> tuple[Chem.Mol, Traits]:
    mol = standardize(drawn, smiles) if recipe.standardize else drawn
    if not needs.traits and not recipe.strip_salts:
        return mol, _NO_TRAITS
    plain = is_plain(smiles)
    note = ""
    whole = plain and "." not in smiles
    components = 1 if whole else len(Chem.GetMolFrags(mol))
    if components > 1:
        note = "salt or mixture, taken as drawn"
        if recipe.strip_salts and (parent := salts.parent(mol)) is not None:
            mol, components, note = parent, 1, "counter-ions and solvents stripped"
        elif recipe.strip_salts:
            note = "no one parent compound, so taken as drawn"
    spelled = Chem.MolToSmiles(mol) if needs.identity or recipe.strip_salts else ""
    compound = salts.flat_smiles(mol) if re.search(r"[@/\\]|\[\d", spelled) else spelled
    return mol, Traits(
        tuple(formula.elements(mol)),
        mol.GetNumHeavyAtoms(),
        components,
        not plain and formula.is_radical(mol),
        formula.weight_g_per_mol(mol),
        formula.weight_g_per_mol(drawn),
        note,
        spelled,
        compound,
        compound if not needs.identity or (whole and recipe.standardize) else salts.family(mol),
    )
