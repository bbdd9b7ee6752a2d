"""Morgan environments. They are counted once, unfolded; bits and counts are folded from that."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

from solpred.arrays import Counts


class Environment(NamedTuple):
    """Where in a molecule an environment lies; its first atom is the centre."""

    atoms: list[int]
    bonds: list[int]

    def spell(self, mol: Chem.Mol) -> str:
        """Write the environment from its centre outward, with each atom's hydrogens."""
        return Chem.MolFragmentToSmiles(
            mol,
            self.atoms,
            self.bonds or None,
            rootedAtAtom=self.atoms[0] if len(Chem.GetMolFrags(mol)) == 1 else -1,
            allHsExplicit=True,
            isomericSmiles=False,
        )


def count_environments(mol: Chem.Mol, radius: int) -> dict[int, int]:
    """Count each atom environment, by its 32-bit key."""
    return _generator(radius).GetSparseCountFingerprint(mol).GetNonzeroElements()


def fold(environments: Counts, bits: int, *, binary: bool) -> Counts:
    """Fold environments into the columns of RDKit's bit or count fingerprint of that length."""
    cells, cell = np.unique(
        environments.rows * bits + environments.keys % bits, return_inverse=True
    )
    values = np.ones(len(cells)) if binary else np.bincount(cell, environments.values)
    return Counts(np.bincount(cells // bits, minlength=len(environments)), cells % bits, values)


def locate(mol: Chem.Mol, radius: int, keys: list[int]) -> list[Environment]:
    """Find the first place where each of a molecule's environments occurs."""
    output = rdFingerprintGenerator.AdditionalOutput()
    output.AllocateBitInfoMap()
    _generator(radius).GetSparseCountFingerprint(mol, additionalOutput=output)
    places = output.GetBitInfoMap()
    found = []
    for key in keys:
        centre, reach = places[key][0]
        bonds = list(Chem.FindAtomEnvironmentOfRadiusN(mol, reach, centre, enforceSize=False))
        atoms = {centre: None}
        for bond in map(mol.GetBondWithIdx, bonds):
            atoms |= {bond.GetBeginAtomIdx(): None, bond.GetEndAtomIdx(): None}
        found.append(Environment(list(atoms), bonds))
    return found


@cache
def _generator(radius: int) -> Any:
    return rdFingerprintGenerator.GetMorganGenerator(radius=radius)
