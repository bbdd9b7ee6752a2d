"""Text to molecule, refusing what RDKit would misread or stall on."""

import re
import unicodedata

from rdkit import Chem, rdBase

from solpred.errors import RowError

MAX_SMILES_CHARACTERS = 20_000
MAX_ATOMS = 2_000
MAX_RINGS = 500

# Zero-width characters and soft hyphens come along with text copied from pages and PDFs.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
_STRAY = re.compile(r"[^!-~]")
_CXSMILES = re.compile(r"(\S+)\s+(\|.*\|)")
_POLYMER = re.compile(r"Sg:(n|co|alt|ran|blk|mon|mer|xl|grf):")


def parse(text: str, *, stereo: bool = False) -> Chem.Mol:
    """Read a SMILES or CXSMILES string.

    Parameters
    ----------
    text
        The structure as the user typed it.
    stereo
        Perceive stereochemistry, which costs time and which no feature uses.

    Raises
    ------
    RowError
        With the reason, if the text is not one definite molecule within the limits.
    """
    smiles = _clean(text)
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles, sanitize=False)
        if mol is None:
            raise RowError("invalid SMILES syntax")
        if "*" in smiles or "#0" in smiles or "~" in smiles:
            raise RowError("wildcard atom or bond (a polymer or a query)")
        if not mol.GetNumHeavyAtoms():
            raise RowError("no heavy atoms")
        _check_size(mol, whole="." not in smiles)
        try:
            if mol.GetNumAtoms() > mol.GetNumHeavyAtoms():
                mol = _without_hydrogens(mol)
            Chem.SanitizeMol(mol)
        except Chem.AtomValenceException:
            raise RowError("impossible valence") from None
        except (ValueError, RuntimeError):
            raise RowError("invalid aromatic ring (is an [nH] missing?)") from None
        if stereo:
            Chem.AssignStereochemistry(mol, cleanIt=True)
    return mol


def is_smiles(text: str) -> bool:
    """Tell whether text has the syntax of a SMILES, whatever its chemistry."""
    try:
        smiles = _clean(text)
    except RowError:
        return False
    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(smiles, sanitize=False) is not None


def molblock_to_smiles(block: str) -> str:
    """Spell a molfile as SMILES, faults included, so that `parse` judges both alike."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromMolBlock(block, sanitize=False, removeHs=False)
        if mol is None:
            raise RowError("damaged SDF record")
        if any(g.GetProp("TYPE") in ("SRU", "COP") for g in Chem.GetMolSubstanceGroups(mol)):
            raise RowError("polymer")
        _check_size(mol)
        try:
            mol = Chem.RemoveHs(mol)
        except (ValueError, RuntimeError):
            mol.UpdatePropertyCache(strict=False)
        return str(Chem.MolToSmiles(mol))


def smiles_to_molblock(text: str) -> str:
    """Lay a SMILES out as a molfile; one that cannot be read gives a record with no atoms."""
    try:
        mol = parse(text, stereo=True)
    except RowError:
        mol = Chem.Mol()
    return str(Chem.MolToMolBlock(mol))


def _clean(text: str) -> str:
    if len(text) > MAX_SMILES_CHARACTERS:
        raise RowError(f"over the limit of {MAX_SMILES_CHARACTERS:,} characters")
    text = (text if text.isascii() else text.translate(_INVISIBLE)).strip()
    if not text:
        raise RowError("empty SMILES")
    extension = ""
    if text.endswith("|") and (match := _CXSMILES.fullmatch(text)):
        text, extension = match[1], " " + match[2]
        if _POLYMER.search(extension):
            raise RowError("polymer")
    # RDKit stops at such a character and returns the molecule before it.
    if stray := _STRAY.search(text):
        name = unicodedata.name(stray[0], "control character").lower()
        raise RowError(f"unexpected character in SMILES: {name} (U+{ord(stray[0]):04X})")
    return text + extension


def _check_size(mol: Chem.Mol, *, whole: bool = False) -> None:
    if mol.GetNumHeavyAtoms() > MAX_ATOMS or mol.GetNumAtoms() > 4 * MAX_ATOMS:
        raise RowError(f"over the limit of {MAX_ATOMS:,} heavy atoms")
    # k independent cycles can make 2**k rings, so they are counted before they are listed.
    # A mixture of many small parts could hide cycles from bonds - atoms; the parts are added.
    cycles = mol.GetNumBonds() - mol.GetNumAtoms() + (1 if whole else len(Chem.GetMolFrags(mol)))
    if cycles > 8 and (cycles > MAX_RINGS or _ring_count(mol) > MAX_RINGS):
        raise RowError(f"over the limit of {MAX_RINGS} rings")


def _ring_count(mol: Chem.Mol) -> float:
    copy = Chem.Mol(mol)
    try:
        Chem.FindRingFamilies(copy)
        return float(copy.GetRingInfo().NumRelevantCycles())
    except ValueError:  # RDKit's counter overflowed
        return float("inf")


def _without_hydrogens(mol: Chem.Mol) -> Chem.Mol:
    options = Chem.RemoveHsParameters()
    options.removeIsotopes = options.removeDefiningBondStereo = options.removeMapped = True
    return Chem.RemoveHs(mol, options, sanitize=False)
