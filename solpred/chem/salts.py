"""Counter-ions and solvents, and the parent compound that is left without them."""

from functools import cache

from rdkit import Chem

from solpred.chem.standardize import neutralize
from solpred.chem.tautomers import canonical_tautomer

# Stripped tier by tier while something is left, so that sodium acetate keeps its acetic acid
# and ethylenediamine tosylate its amine.
_TIERS = (
    # water
    "O",
    # inorganic ions
    """[Li+] [Na+] [K+] [Rb+] [Cs+] [Mg+2] [Ca+2] [Sr+2] [Ba+2] [Zn+2] [Al+3] [Ag+] [Na] [K] N
    F Cl Br I OS(=O)(=O)O OP(=O)(O)O O[N+](=O)[O-] O=C(O)O [O-][Cl+3]([O-])([O-])O
    F[B-](F)(F)F F[P-](F)(F)(F)(F)F SC#N""",
    # sulfonic and other strong acids
    """CS(=O)(=O)O CCS(=O)(=O)O OCCS(=O)(=O)O O=S(=O)(O)CCS(=O)(=O)O COS(=O)(=O)O
    O=S(=O)(O)c1ccccc1 Cc1ccc(cc1)S(=O)(=O)O O=S(=O)(O)c1ccc2ccccc2c1 O=S(=O)(O)C(F)(F)F
    CC1(C)C2CCC1(CS(=O)(=O)O)C(=O)C2 O=C(O)C(F)(F)F""",
    # solvents of crystallisation
    "CO CCO CC(C)O CC(C)=O CC#N CS(C)=O CN(C)C=O ClCCl CCOC(C)=O",
    # carboxylic acids and amines that are used to make salts
    """O=CO CC(=O)O O=C(O)C(=O)O O=C(O)C=CC(=O)O O=C(O)CCC(=O)O O=C(O)CC(=O)O CC(O)C(=O)O
    O=C(O)CC(O)C(=O)O O=C(O)C(O)C(O)C(=O)O O=C(O)CC(O)(CC(=O)O)C(=O)O O=C(O)c1ccccc1
    O=C(O)C(O)C(O)C(O)C(O)CO O=C(O)c1cc2ccccc2c(Cc2c(O)c(C(=O)O)cc3ccccc23)c1O
    O=C(O)c1ccc2ccccc2c1O CCN(CC)CC CCNCC CNC CC(C)N CC(C)(C)N NCCO OCCNCCO OCCN(CCO)CCO NCCN
    NC(CO)(CO)CO CNCC(O)C(O)C(O)C(O)CO C[N+](C)(C)CCO C1CCC(CC1)NC1CCCCC1
    c1ccc(cc1)CNCCNCc1ccccc1""",
)
_CARBON = Chem.MolFromSmarts("[#6]")


def flat_smiles(mol: Chem.Mol) -> str:
    """Return the canonical SMILES without stereochemistry, which no feature can see."""
    return str(Chem.MolToSmiles(mol, isomericSmiles=False))


def parent(mol: Chem.Mol) -> Chem.Mol | None:
    """Return the one neutral compound left without counter-ions; None if there is no one."""
    parts = _parts(mol)
    for tier in _tiers():
        kept = {key: part for key, part in parts.items() if key not in tier}
        parts = kept or parts
    if len(parts) > 1:
        return None
    (only,) = parts.values()
    return only if only.HasSubstructMatch(_CARBON) else None


def family(mol: Chem.Mol) -> str:
    """Return a key that a compound shares with its salts, solvates and stereoisomers."""
    return flat_smiles(parent(mol) or mol)


def _parts(mol: Chem.Mol) -> dict[str, Chem.Mol]:
    parts = Chem.GetMolFrags(mol, asMols=True, sanitizeFrags=False)
    for part in parts:
        Chem.SanitizeMol(part, catchErrors=True)
    neutral = [canonical_tautomer(neutralize(part)) for part in parts]
    return {flat_smiles(part): part for part in neutral}


@cache
def _tiers() -> list[frozenset[str]]:
    return [
        frozenset(key for smiles in tier.split() for key in _parts(Chem.MolFromSmiles(smiles)))
        for tier in _TIERS
    ]
