"""A fixed list of cheap descriptors.

Those that RDKit has redefined between releases, or that can be NaN or overflow, are left out.
Saved models depend on this list and its order.
"""

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors as calc

from solpred.chem.formula import elements, weight_g_per_mol
from solpred.features.crippen import TYPES, count_matches, crippen

_RDKIT = {
    "labute_area": calc.CalcLabuteASA,
    "donors": calc.CalcNumHBD,
    "n_and_o_atoms": calc.CalcNumLipinskiHBA,
    "rings": calc.CalcNumRings,
    "aromatic_rings": calc.CalcNumAromaticRings,
    "aromatic_heterocycles": calc.CalcNumAromaticHeterocycles,
    "aliphatic_heterocycles": calc.CalcNumAliphaticHeterocycles,
    "fraction_sp3": calc.CalcFractionCSP3,
    "kappa1": calc.CalcKappa1,
    "chi0v": calc.CalcChi0v,
    "chi1v": calc.CalcChi1v,
    "chi1n": calc.CalcChi1n,
    "hall_kier_alpha": calc.CalcHallKierAlpha,
}
_ELEMENTS = ("C", "H", "N", "O", "F", "Cl", "Br", "I", "S", "P", "Si", "B")
_ALKALI = frozenset(("Li", "Na", "K", "Rb", "Cs"))
_ALKALINE_EARTH = frozenset(("Be", "Mg", "Ca", "Sr", "Ba"))
# Name: (an element without which the search is skipped, SMARTS).
_GROUPS = {
    "aromatic_atoms": ("", "a"),
    "ring_atoms": ("", "[R]"),
    "rotatable_bonds": ("", "[!D1;!X2,!#6]-!@[!D1;!X2,!#6]"),
    "end_atoms": ("", "[D1]"),
    "branch_atoms": ("", "[D3]"),
    "quaternary_atoms": ("", "[D4]"),
    "double_bonds": ("", "*=*"),
    "anions": ("", "[-,-2;!$(*~[+])]"),
    "cations": ("", "[+,+2,+3;!$(*~[-])]"),
    "chain_ch2_pairs": ("C", "[CH2;!R][CH2;!R]"),
    "ortho_pairs": ("C", "[aD3;x2]:[aD3;x2]"),
    "carboxylic_acids": ("O", "[OH,O-]C=O"),
    "phenols": ("O", "[OH]c"),
    "alcohols": ("O", "[OH][CX4]"),
    "esters": ("O", "O=C[OD2]"),
    "basic_amines": ("N", "[NX3+0;!$(N[!#6]);!$(N[#6X3])]"),
    "amide_nh": ("N", "[#7;!H0]~[#6]=O"),
    "aromatic_nh": ("N", "[nH]"),
    "nitro_groups": ("N", "[N+](=O)[O-]"),
    "sulfonamides": ("S", "[SD4]N"),
    "sulfo_acids": ("S", "S[OH,O-]"),
    "phospho_acids": ("P", "P[OH,O-]"),
}
_PATTERNS = [(element, Chem.MolFromSmarts(smarts)) for element, smarts in _GROUPS.values()]
_PER_ATOM = ("logp", "mr", "tpsa", "weight", "polar_hydrogens", "aromatic_atoms", *_ELEMENTS[:4])

NAMES = (
    *("logp", "mr", "atom_logp_max", "atom_logp_min", "logp_gain", "logp_loss"),
    *(f"crippen_{name}" for name in TYPES),
    *("heavy_atoms", "weight", "tpsa", "polar_hydrogens", "components", "heteroatoms"),
    *_RDKIT,
    *(f"{symbol}_atoms" for symbol in (*_ELEMENTS, "alkali", "alkaline_earth", "other")),
    *_GROUPS,
    *(f"{name.removesuffix('_atoms')}_per_atom" for name in _PER_ATOM),
    "environments_per_atom",
    *(f"slogp_vsa{number}" for number in range(1, 13)),
    *(f"smr_vsa{number}" for number in range(1, 11)),
    *(f"peoe_vsa{number}" for number in range(1, 15)),
)
MEANINGS = {f"crippen_{name}": meaning for name, meaning in TYPES.items()} | {
    name: smarts for name, (_, smarts) in _GROUPS.items()
}
ESOL_TERMS = ("logp", "weight", "rotatable_bonds", "aromatic_per_atom")


def describe(mol: Chem.Mol, environments: int) -> list[float]:
    """Return a value for each of `NAMES`, given the number of distinct Morgan environments."""
    atoms = mol.GetNumHeavyAtoms()
    formula = elements(mol)
    common = [formula.get(symbol, 0) for symbol in _ELEMENTS]
    rare = sum(formula.values()) - sum(common)
    alkali, earth = (
        sum(formula.get(symbol, 0) for symbol in group) if rare else 0
        for group in (_ALKALI, _ALKALINE_EARTH)
    )
    weight, tpsa, polar = weight_g_per_mol(mol), calc.CalcTPSA(mol), calc.CalcNumLipinskiHBD(mol)
    typed = crippen(mol, common[1], polar)  # first: RDKit keeps the types for the VSA vectors
    groups = [
        count_matches(mol, pattern) if not needs or needs in formula else 0
        for needs, pattern in _PATTERNS
    ]
    return [
        *typed,
        *(atoms, weight, tpsa, polar, len(Chem.GetMolFrags(mol)), atoms - common[0]),
        *[function(mol) for function in _RDKIT.values()],
        *(*common, alkali, earth, rare - alkali - earth),
        *groups,
        *[v / atoms for v in (*typed[:2], tpsa, weight, polar, groups[0], *common[:4])],
        environments / atoms,
        *calc.SlogP_VSA_(mol),
        *calc.SMR_VSA_(mol),
        *calc.PEOE_VSA_(mol),  # with bins of our own, RDKit leaks memory at each call
    ]
