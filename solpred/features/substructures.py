"""Name each fingerprint bit by the substructures that set it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solpred.arrays import Counts
from solpred.features.molecules import structure
from solpred.features.morgan import Environment, locate
from solpred.features.recipe import Recipe


@dataclass(frozen=True)
class Substructure:
    """A bit's commonest environment, its place in a small example, and how many share the bit."""

    text: str
    example: str
    environment: Environment
    others: int

    def __str__(self) -> str:
        return self.text + (f" (shares its bit with {self.others} more)" if self.others else "")


def name_bits(
    recipe: Recipe, environments: Counts, smiles: Sequence[str]
) -> dict[int, Substructure]:
    """Describe each bit that some row has."""
    rows = environments.rows
    order = np.argsort(environments.lengths[rows], kind="stable")
    keys, first, support = np.unique(
        environments.keys[order], return_index=True, return_counts=True
    )
    bits = keys % recipe.bits
    sharing = np.bincount(bits, minlength=recipe.bits)
    by_support = np.argsort(-support, kind="stable")
    by_example = defaultdict(list)
    for index in by_support[np.unique(bits[by_support], return_index=True)[1]]:
        by_example[smiles[rows[order[first[index]]]]].append(int(keys[index]))
    named = {}
    for example, wanted in by_example.items():
        mol = structure(example, recipe)
        for key, place in zip(wanted, locate(mol, recipe.radius, wanted), strict=True):
            bit = key % recipe.bits
            named[bit] = Substructure(place.spell(mol), example, place, int(sharing[bit]) - 1)
    return named
