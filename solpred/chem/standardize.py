"""Bring every drawing of a compound to one form."""

import re
from functools import cache
from itertools import chain
from typing import Any

from rdkit import Chem, rdBase

from solpred.chem.tautomers import canonical_tautomer
from solpred.errors import RowError

# A bracket atom that is more than a stereocentre, a ring NH or part of a nitro group. Without
# one, a SMILES has no charge, isotope, atom map, radical or metal.
_PLAIN_BRACKETS = re.compile(
    r"\[C@@?H?\]|\[nH\]|\[N\+\]\(=O\)\[O-\]|\[N\+\]\(\[O-\]\)=O|O=\[N\+\]\(\[O-\]\)"
)
_LABELS = re.compile(r"\[\d|:\d+\]")
_RULES = """\
onium oxide\t[S,Se,P,As;+:1]-[O,S;-;X1:2]>>[*;+0:1]=[*;+0:2]
sulfone\t[S+2:1](-[O-:2])-[O-:3]>>[S+0:1](=[O+0:2])=[O+0:3]
amine oxide\t[NX4+0:1]=[O:2]>>[N+:1]-[O-:2]
azide, diazo\t[N,C;-:1]-[N+:2]#[N:3]>>[*;+0:1]=[N+:2]=[N-:3]
ylide\t[P,S;+:1]-[C,N;-:2]>>[*;+0:1]=[*;+0:2]
amide\t[O,S;-:1]-[C:2]=[NX3+;!$(N[O-]):3]>>[*;+0:1]=[C:2]-[N+0:3]
"""
_IONIC_BOND = Chem.MolFromSmarts("[Li,Na,K,Rb,Cs,Mg,Ca,Sr,Ba]-[O,S,N,n,F,Cl,Br,I]")
_PROTON = Chem.MolFromSmarts("[#1+]")
# The site of each acid, strongest first.
_ACIDS = [
    Chem.MolFromSmarts(f"[{site}]")
    for site in (
        "Cl,Br,I;X1H1+0,X0-",
        "O;H1+0;$(O-[N+](=O)[O-]),$(O-[Cl+3])",
        "O;H1+0,X1-;$(O-S=O)",
        "O;H1+0,X1-;$(O-P=O)",
        "O;H1+0,X1-;$(O-C=O)",
    )
]
_NET_CHARGE = Chem.MolFromSmarts("[!+0;!$([+]~[-]);!$([-]~[+]),$(*~[+](~[-])=O)]")
# Nitric and perchloric acid are drawn with inner charges, so any of their oxygens may be the acid.
_OXOACID_ION = Chem.MolFromSmarts("[$([O-][N+](=O)[O-]),$([O-][Cl+3]([O-])([O-])[O-])]")
_PROTONATED = Chem.MolFromSmarts("[#7,#8,#15,#16;+;!H0;!$(*~[-])]")
_ANION = Chem.MolFromSmarts("[#6,#7,#8,#16,F;-,-2;!$(*~[+])]")


def is_plain(smiles: str) -> bool:
    """Tell from the text alone that a molecule has no charge, label, radical or metal."""
    return "|" not in smiles and "[" not in _PLAIN_BRACKETS.sub("", smiles)


def standardize(mol: Chem.Mol, smiles: str) -> Chem.Mol:
    """Return the standard form of a molecule, given the text that it was parsed from.

    Labels go, charges are neutralised as far as the counter-ions allow, and the tautomer is made
    canonical. No component is added or removed.
    """
    try:
        with rdBase.BlockLogs():
            if is_plain(smiles):
                return canonical_tautomer(mol)
            if _LABELS.search(smiles):
                mol = _without_labels(mol)
            return canonical_tautomer(neutralize(_normalize(mol)))
    except (ValueError, RuntimeError):
        raise RowError("structure cannot be standardised") from None


def neutralize(mol: Chem.Mol) -> Chem.Mol:
    """Remove the charges that protons can remove; the strongest acids balance the rest."""
    if not mol.HasSubstructMatch(_NET_CHARGE):
        return mol
    mol = Chem.Mol(mol)
    for atom in _atoms(mol, _PROTONATED):
        _add_proton(atom, -1)
    while ions := _atoms(mol, _OXOACID_ION):
        _add_proton(ions[0], 1)
    acids = [_atoms(mol, acid) for acid in _ACIDS]
    for atom in chain(*acids):
        _add_proton(atom, -atom.GetFormalCharge())
    rank = list(Chem.CanonicalRankAtoms(mol, includeChirality=False))
    strong = [atom for atoms in acids for atom in sorted(atoms, key=lambda a: rank[a.GetIdx()])]
    # A weaker anion stays only where no acid can take its place beside a metal or onium ion.
    for atom in sorted(_atoms(mol, _ANION), key=lambda a: rank[a.GetIdx()]):
        while atom.GetFormalCharge() and Chem.GetFormalCharge(mol) < len(strong):
            _add_proton(atom, 1)
    for atom in strong[: max(Chem.GetFormalCharge(mol), 0)]:
        _add_proton(atom, -1)
    Chem.SanitizeMol(mol)
    return mol


def _atoms(mol: Chem.Mol, pattern: Chem.Mol) -> list[Chem.Atom]:
    return [mol.GetAtomWithIdx(index) for (index,) in mol.GetSubstructMatches(pattern)]


def _add_proton(atom: Chem.Atom, count: int) -> None:
    atom.SetNumExplicitHs(atom.GetTotalNumHs() + count)
    atom.SetFormalCharge(atom.GetFormalCharge() + count)
    atom.SetNoImplicit(True)
    atom.UpdatePropertyCache(strict=False)


def _without_labels(mol: Chem.Mol) -> Chem.Mol:
    mol = Chem.Mol(mol)
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
        atom.SetIsotope(0)
    return mol


def _normalize(mol: Chem.Mol) -> Chem.Mol:
    edited = Chem.RWMol(Chem.DeleteSubstructs(mol, _PROTON, onlyFrags=True))
    for metal, partner in edited.GetSubstructMatches(_IONIC_BOND):
        edited.RemoveBond(metal, partner)
        for index, change in ((metal, 1), (partner, -1)):
            atom = edited.GetAtomWithIdx(index)
            atom.SetFormalCharge(atom.GetFormalCharge() + change)
    Chem.SanitizeMol(edited)
    mol = _normalizer().normalize(edited)
    Chem.SanitizeMol(mol)
    return mol


@cache
def _normalizer() -> Any:
    from rdkit.Chem.MolStandardize import rdMolStandardize

    return rdMolStandardize.NormalizerFromData(_RULES, rdMolStandardize.CleanupParameters())
