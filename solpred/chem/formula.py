"""What a molecule is made of."""

import re
from functools import lru_cache

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

NONMETALS = frozenset(
    re.findall("[A-Z][a-z]?", "HHeBCNOFNeSiPSClArGeAsSeBrKrTeIXeAtRn")  # metalloids included
)
_PART = re.compile(r"([A-Z][a-z]?)(\d*)")


def elements(mol: Chem.Mol) -> dict[str, int]:
    """Count the atoms of each element, hydrogens included. The result is shared: do not edit it."""
    return _read(rdMolDescriptors.CalcMolFormula(mol))


def weight_g_per_mol(mol: Chem.Mol) -> float:
    """Return the formula weight."""
    return rdMolDescriptors._CalcMolWt(mol)


def is_radical(mol: Chem.Mol) -> bool:
    """Tell whether a nonmetal has an unpaired electron."""
    atoms = map(mol.GetAtomWithIdx, range(mol.GetNumAtoms()))
    return any(a.GetNumRadicalElectrons() and a.GetSymbol() in NONMETALS for a in atoms)


@lru_cache(maxsize=4096)
def _read(formula: str) -> dict[str, int]:
    return {symbol: int(count or 1) for symbol, count in _PART.findall(formula)}
