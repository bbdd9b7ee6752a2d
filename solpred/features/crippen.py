"""Wildman and Crippen's atom types (J. Chem. Inf. Comput. Sci. 1999, 39, 868), logP and MR."""

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

TYPES = {
    "C1": "CH3 or CH2 on carbon",
    "C2": "CH or C on carbon",
    "C3": "CH3 or CH2 on a heteroatom",
    "C4": "CH or C on a heteroatom",
    "C5": "C doubly bonded to a heteroatom",
    "C6": "alkene C",
    "C7": "alkyne or nitrile C",
    "C8": "CH3 on aromatic C",
    "C9": "CH3 on an aromatic heteroatom",
    "C10": "CH2 on an aromatic ring",
    "C11": "CH on an aromatic ring",
    "C12": "quaternary C on an aromatic ring",
    "C13": "aromatic C bearing a rare element",
    "C14": "aromatic C bearing F",
    "C15": "aromatic C bearing Cl",
    "C16": "aromatic C bearing Br",
    "C17": "aromatic C bearing I",
    "C18": "aromatic CH",
    "C19": "aromatic bridgehead C",
    "C20": "biaryl C",
    "C21": "aromatic C bearing C",
    "C22": "aromatic C bearing N",
    "C23": "aromatic C bearing O",
    "C24": "aromatic C bearing S",
    "C25": "aromatic C with an outer double bond",
    "C26": "alkene C on an aromatic ring",
    "C27": "aliphatic C on a rare element",
    "N1": "aliphatic NH2",
    "N2": "aliphatic NH",
    "N3": "NH2 on an aromatic ring",
    "N4": "NH on an aromatic ring",
    "N5": "imine NH",
    "N6": "substituted imine N",
    "N7": "tertiary aliphatic N",
    "N8": "tertiary N on an aromatic ring",
    "N9": "nitrile N",
    "N10": "protonated amine",
    "N11": "aromatic N",
    "N12": "charged aromatic N",
    "N13": "quaternary or nitro N",
    "N14": "other charged N",
    "O1": "aromatic O",
    "O2": "hydroxyl O",
    "O3": "aliphatic ether O",
    "O4": "aryl ether O",
    "O5": "oxide O on N or O",
    "O6": "oxide O on S",
    "O7": "other oxide O",
    "O8": "carbonyl O on an aromatic ring atom",
    "O9": "aliphatic carbonyl O",
    "O10": "aryl carbonyl O",
    "O11": "carbonyl O between heteroatoms",
    "O12": "carboxylate O",
    "OS": "other O",
    "Hal": "halide or alkali ion",
    "S1": "aliphatic S",
    "S2": "charged or oxidised S",
    "S3": "aromatic S",
    "Me1": "main-group metal",
    "Me2": "transition metal",
}
_POSITION = {name: position for position, name in enumerate(TYPES)}

# RDKit adds hydrogens and types the molecule again for logP, which doubles the largest cost.
# A hydrogen's type follows from its neighbour, so they are counted instead, with their
# (logP, MR) contributions from the paper.
_H_ON_CARBON = (0.123, 1.057)
_H_ALCOHOL = (-0.2677, 1.395)
_H_AMINE = (0.2142, 0.9627)
_H_ACID = (0.298, 1.805)
_N_HYDROXYL = Chem.MolFromSmarts("[OH][#7]")
_ACID_HYDROXYL = Chem.MolFromSmarts("[OH;$(OC=[#6,#7,O,S]),$(O[O,S])]")
_N_HYDROGENS = [Chem.MolFromSmarts(f"[#7H{count}]") for count in (1, 2, 3, 4)]
_OTHER_HYDROGEN = Chem.MolFromSmarts("[!#6;!#7;!#8;!H0]")


def crippen(mol: Chem.Mol, hydrogens: int, polar_hydrogens: int) -> list[float]:
    """Return logP, MR, four statistics of the atoms' logP, and the count of each atom type.

    ``hydrogens`` counts them all, and ``polar_hydrogens`` those on N and O.
    """
    labels = [""] * mol.GetNumAtoms()
    atoms = rdMolDescriptors._CalcCrippenContribs(mol, True, [], labels)
    logp, refractivity = zip(*atoms, strict=True)
    counts = [0] * (len(TYPES) + 1)
    for label in labels:
        counts[_POSITION.get(label, -1)] += 1

    amine = polar_hydrogens
    acid = 0
    if counts[_POSITION["O2"]] or counts[_POSITION["OS"]]:
        acid = count_matches(mol, _ACID_HYDROXYL)
        amine = count_matches(mol, _N_HYDROXYL)
        amine += sum(n * count_matches(mol, p) for n, p in enumerate(_N_HYDROGENS, start=1))
    others = mol.GetSubstructMatches(_OTHER_HYDROGEN)
    hetero = polar_hydrogens + sum(mol.GetAtomWithIdx(i).GetTotalNumHs() for (i,) in others)
    carbon, alcohol = hydrogens - hetero, hetero - amine - acid
    totals = [
        sum(heavy)
        + carbon * _H_ON_CARBON[i]
        + alcohol * _H_ALCOHOL[i]
        + amine * _H_AMINE[i]
        + acid * _H_ACID[i]
        for i, heavy in enumerate((logp, refractivity))
    ]
    greasy = sum(value for value in logp if value > 0)
    return [*totals, max(logp), min(logp), greasy, sum(logp) - greasy, *counts[:-1]]


def count_matches(mol: Chem.Mol, pattern: Chem.Mol) -> int:
    """Count a pattern, past RDKit's usual ceiling of 1,000."""
    return len(mol.GetSubstructMatches(pattern, True, False, False, 10_000))
