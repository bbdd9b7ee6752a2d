"""Bemis-Murcko scaffolds."""

from collections.abc import Sequence
from functools import cache

from rdkit import Chem, rdBase

from solpred.chem.salts import flat_smiles


def scaffold_groups(standard: Sequence[str], drawn: Sequence[str]) -> list[str]:
    """Return a key that molecules share if their scaffolds agree, in either spelling.

    A pyridone that is drawn as a hydroxypyridine so stays with both pyridones and pyridines.
    """
    scaffold = cache(_scaffold)
    merged: dict[str, str] = {}

    def group(smiles: str) -> str:
        key = scaffold(smiles)
        while key in merged:
            key = merged[key]
        return key

    for pair in zip(standard, drawn, strict=True):
        first, second = sorted(map(group, pair))
        if first != second:
            merged[second] = first
    return list(map(group, standard))


def _scaffold(smiles: str) -> str:
    """An acyclic molecule stands for itself: as one group, they would swamp a test set or fold."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
        if mol is None or not mol.GetRingInfo().NumRings():
            return smiles
        return flat_smiles(Chem.MurckoDecompose(mol))
