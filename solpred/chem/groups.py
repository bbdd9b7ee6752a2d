"""Cut a molecule into the groups that a chemist sees, and shrink one of them away."""

from rdkit import Chem

from solpred.chem.salts import flat_smiles

# Bonds inside a group: rings, multiple bonds, plain carbon chains, and functional groups.
_INNER_BONDS = [
    Chem.MolFromSmarts(smarts)
    for smarts in (
        "*@*",
        "*!-*",
        "[C;!R;!$(C=,#[!#6])]-[C;!R;!$(C=,#[!#6])]",
        "[!#6;!R]-[!R;!#6,$(C=,#[!#6])]",
    )
]


def groups(mol: Chem.Mol) -> list[tuple[int, ...]]:
    """Return the atoms of each ring system, carbon chain and functional group."""
    inner = {
        frozenset(pair)
        for pattern in _INNER_BONDS
        for pair in mol.GetSubstructMatches(pattern, maxMatches=mol.GetNumBonds() + 1)
    }
    cut = Chem.RWMol(mol)
    for bond in mol.GetBonds():
        ends = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        if frozenset(ends) not in inner:
            cut.RemoveBond(*ends)
    return list(Chem.GetMolFrags(cut))


def spell_group(mol: Chem.Mol, group: tuple[int, ...]) -> str:
    """Write a group as SMILES, with ``*`` where it is attached."""
    marked = Chem.RWMol(mol)
    outside = _neighbours(mol, group)
    for index in outside:
        marked.ReplaceAtom(index, Chem.Atom(0))
    marked.UpdatePropertyCache(strict=False)
    bonds = {bond.GetIdx() for index in group for bond in mol.GetAtomWithIdx(index).GetBonds()}
    atoms = [*group, *outside]
    return Chem.MolFragmentToSmiles(marked, atoms, list(bonds) or None, isomericSmiles=False)


def without_group(mol: Chem.Mol, group: tuple[int, ...]) -> str:
    """Return the SMILES of the molecule with a group shrunk to the least that can stand for it.

    A lone end atom becomes hydrogen, and a counter-ion goes. Any other group becomes one carbon,
    or as many as its neighbours need.
    """
    edited = Chem.RWMol(mol)
    outside = _neighbours(mol, group)
    if len(group) == 1 and len(outside) == 1:
        atom = edited.GetAtomWithIdx(outside[0])
        atom.SetNumExplicitHs(atom.GetTotalNumHs() + 1)
    elif outside or len(group) == mol.GetNumAtoms():
        carbon = edited.AddAtom(Chem.Atom(6))
        for number, index in enumerate(outside):
            if edited.GetAtomWithIdx(carbon).GetDegree() == 3 and number < len(outside) - 1:
                previous, carbon = carbon, edited.AddAtom(Chem.Atom(6))
                edited.AddBond(previous, carbon, Chem.BondType.SINGLE)
            edited.AddBond(carbon, index, Chem.BondType.SINGLE)
    for index in sorted(group, reverse=True):
        edited.RemoveAtom(index)
    edited.UpdatePropertyCache(strict=False)
    return flat_smiles(edited)


def _neighbours(mol: Chem.Mol, group: tuple[int, ...]) -> list[int]:
    around = (n.GetIdx() for index in group for n in mol.GetAtomWithIdx(index).GetNeighbors())
    return [index for index in dict.fromkeys(around) if index not in group]
