"""Structure drawings."""

from collections.abc import Sequence
from typing import Any

from rdkit import Chem

from solpred.errors import SolpredError
from solpred.features.morgan import Environment

try:
    from rdkit.Chem.Draw import rdMolDraw2D
except ImportError as error:
    raise SolpredError(
        f"RDKit cannot draw here ({error}). On Debian, install libxrender1 and libxext6."
    ) from None

_RAISES, _LOWERS = (0.2, 0.6, 0.95), (1.0, 0.55, 0.2)
_MAX_THUMBNAIL_ATOMS = 150


def thumbnail(mol: Chem.Mol, place: Environment | None = None, raises: bool = True) -> bytes:
    """Draw a small SVG, with an environment shaded and its centre shaded darker."""
    if mol.GetNumAtoms() > _MAX_THUMBNAIL_ATOMS:
        return b""
    drawer = rdMolDraw2D.MolDraw2DSVG(230, 160, -1, -1, True)  # text as text is far smaller
    drawer.drawOptions().fixedBondLength = 26
    atoms, bonds = place or ((), ())
    shades = {atom: _shade(raises, 0.35 if number else 0.9) for number, atom in enumerate(atoms)}
    return _draw(drawer, mol, shades, dict.fromkeys(bonds, _shade(raises, 0.35)), "")


def draw_effects(
    mol: Chem.Mol, effects: Sequence[tuple[Sequence[int], float]], legend: str, *, png: bool
) -> bytes:
    """Draw a molecule with each group of atoms shaded by its effect, and labelled with it."""
    mol = Chem.Mol(mol)
    largest = max((abs(effect) for _, effect in effects), default=0) or 1
    shades: dict[int, Any] = {}
    bonds: dict[int, Any] = {}
    for atoms, effect in effects:
        shade = _shade(effect > 0, 0.85 * abs(effect) / largest)
        shades |= dict.fromkeys(atoms, shade)
        inner = (
            b
            for i in atoms
            for b in mol.GetAtomWithIdx(i).GetBonds()
            if b.GetOtherAtomIdx(i) in atoms
        )
        bonds |= {bond.GetIdx(): shade for bond in inner}
        if abs(effect) > 0.02 * largest:
            outermost = min(map(mol.GetAtomWithIdx, atoms), key=Chem.Atom.GetDegree)
            outermost.SetProp("atomNote", f"{effect:+.2f}")
    drawer = rdMolDraw2D.MolDraw2DCairo(760, 480) if png else rdMolDraw2D.MolDraw2DSVG(760, 480)
    options = drawer.drawOptions()
    options.useBWAtomPalette()
    options.fixedBondLength, options.annotationFontScale, options.padding = 55, 0.6, 0.08
    return _draw(drawer, mol, shades, bonds, legend)


def _shade(raises: bool, strength: float) -> tuple[float, ...]:
    return tuple(1 - strength * (1 - channel) for channel in (_RAISES if raises else _LOWERS))


def _draw(
    drawer: Any, mol: Chem.Mol, atoms: dict[int, Any], bonds: dict[int, Any], legend: str
) -> bytes:
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, mol, legend, list(atoms), list(bonds), atoms, bonds)
    drawer.FinishDrawing()
    picture = drawer.GetDrawingText()
    return picture if isinstance(picture, bytes) else picture.encode()
