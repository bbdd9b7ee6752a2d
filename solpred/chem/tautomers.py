"""One form for the common tautomers, at a fraction of the cost of enumerating them.

A pattern here is a conjugated path from the atom that gives up a hydrogen to the atom that
takes it. One-way shifts are applied until none is left. Shifts between nitrogens can go either
way, so the hydrogen settles on the best-ranked nitrogen, by a ranking that does not depend on
where it started.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rdkit import Chem

_XH = "[O,S;X2H1]"
_N = "[nX2+0]"


class _Shift(NamedTuple):
    """Where a pattern closes a ring, the path is only its first ``length`` atoms."""

    pattern: Chem.Mol
    length: int
    two_way: bool


def _shifts(*patterns: tuple[str, int], two_way: bool = False) -> list[_Shift]:
    return [_Shift(Chem.MolFromSmarts(smarts), length, two_way) for smarts, length in patterns]


_RING_NH, _RING_N = Chem.MolFromSmarts("[nH1+0]"), Chem.MolFromSmarts(_N)
# Every shift below starts or ends at such an atom, and most molecules have none.
_ANY_SITE = Chem.MolFromSmarts("[O&X2H1,S&X2H1,nH1,n+,NX2,NX3+]")
# Each family is searched for only if the cheap pattern before it matches.
_FAMILIES = {
    Chem.MolFromSmarts(f"{_XH}-C=[#6,#7]"): _shifts(
        (f"{_XH}-C=[NX2+0]", 3),  # imidic acid to amide
        ("[OX2H1]-C=[CX3]", 3),  # enol to ketone
    ),
    Chem.MolFromSmarts(f"{_XH}-c"): _shifts(
        (f"{_XH}-c:{_N}", 3),  # 2-hydroxy-azine to lactam
        (f"{_XH}-c1:a:a:{_N}:a:a1", 5),  # 4-hydroxy-azine
        (f"{_XH}-c1:c:a:{_N}:a1", 5),  # 5-hydroxypyrazole
        ("[OX2H1]-[c;$(c:[nX3,o,s])]:[c;R1]", 3),  # enol of a lactam or lactone: barbituric acid
        ("[OX2H1]-c:[c;R1;$(c:c=O)]", 3),  # enol of a cyclic 1,3-dicarbonyl: 4-hydroxycoumarin
    ),
    _RING_NH: _shifts(
        ("[nH1;r5;$(n:n:c=O)]:[c;R1]:[c;R1]", 3),  # NH to CH pyrazolone
        ("[nH1+0]:c=[NX2+0;!R]", 3),  # imino-azine to amino-azine
        ("[nH1+0]1:a:a:c(=[NX2+0;!R]):a:a1", 5),
    ),
    Chem.MolFromSmarts("N=C-N"): _shifts(
        ("[NX3+0;!H0]-C=[NX2+0]", 3),  # amidine, guanidine
        ("[NX3+0;!H0]-C=N-C=[NX2+0]", 5),  # biguanide
        ("[NX3+0;H0]-C=[NX3+;H0;!$(N[O-])]", 3),  # amidinium, where the charge moves
        two_way=True,
    ),
    Chem.MolFromSmarts("[n+]"): _shifts(
        ("[nX3+0;H0]:c:[nX3+;H0;!$(n[O-])]", 3),  # imidazolium, likewise
        two_way=True,
    ),
}
_AROMATIC_BOND = Chem.MolFromSmarts("a:a")
# Among ring nitrogens, chemists draw the hydrogen beside a carbonyl, or else in the azole.
_PREFERRED = [Chem.MolFromSmarts(s) for s in ("[$(n:c=[O,S])]", "[n;r5]", "[#7;D1]")]


def canonical_tautomer(mol: Chem.Mol) -> Chem.Mol:
    """Return the standard tautomer: the same object if the molecule is drawn that way."""
    if not mol.HasSubstructMatch(_ANY_SITE):
        return mol
    for _ in range(mol.GetNumAtoms()):
        signs = list(filter(mol.HasSubstructMatch, _FAMILIES))
        moved = _step(mol, signs) if signs else None
        if moved is None:
            break
        mol = moved
    return mol


def _step(mol: Chem.Mol, signs: list[Chem.Mol]) -> Chem.Mol | None:
    either_way: list[Sequence[int]] = []
    for pattern, length, two_way in (shift for sign in signs for shift in _FAMILIES[sign]):
        paths = [match[:length] for match in mol.GetSubstructMatches(pattern, False)]
        if two_way:
            either_way += paths
            continue
        if len(paths) > 1:
            rank = list(Chem.CanonicalRankAtoms(mol, includeChirality=False))
            paths.sort(key=lambda path: (rank[path[0]], rank[path[-1]]))
        for path in paths:
            if moved := _shift(mol, path):
                return moved
    return _settle(mol, [*either_way, *(_ring_pairs(mol) if _RING_NH in signs else ())])


def _settle(mol: Chem.Mol, paths: list[Sequence[int]]) -> Chem.Mol | None:
    if not paths:
        return None
    cost = _site_costs(mol, paths)
    for path in sorted(paths, key=lambda path: cost[path[-1]] - cost[path[0]]):
        if cost[path[-1]] < cost[path[0]] and (moved := _shift(mol, path)):
            return moved
    return None


def _ring_pairs(mol: Chem.Mol) -> list[tuple[int, int]]:
    """Pair each aromatic NH with each bare nitrogen of the same ring system."""
    donors = mol.GetSubstructMatches(_RING_NH)
    acceptors = mol.GetSubstructMatches(_RING_N) if donors else ()
    if not acceptors:
        return []
    system: dict[int, set[int]] = {}
    for a, b in mol.GetSubstructMatches(_AROMATIC_BOND, maxMatches=mol.GetNumBonds()):
        joined = system.get(a, {a}) | system.get(b, {b})
        system.update(dict.fromkeys(joined, joined))
    return [(d, a) for (d,) in donors for (a,) in acceptors if a in system[d]]


def _site_costs(mol: Chem.Mol, paths: Sequence[Sequence[int]]) -> dict[int, int]:
    """Rank the ends of the paths on a skeleton from which the mobile parts are erased."""
    skeleton = Chem.RWMol(mol)
    sites = {path[end] for path in paths for end in (0, -1)}
    for index in sites:
        atom = skeleton.GetAtomWithIdx(index)
        atom.SetNumExplicitHs(0)
        atom.SetFormalCharge(0)
        atom.SetNoImplicit(True)
    for path in paths:
        for bond in _plain_bonds(skeleton, path):
            bond.SetBondType(Chem.BondType.SINGLE)
    skeleton.UpdatePropertyCache(strict=False)
    rank = Chem.CanonicalRankAtoms(skeleton, includeChirality=False)
    cost = {index: int(rank[index]) for index in sites}
    for bonus, pattern in zip((4, 2, 1), _PREFERRED, strict=True):
        for (index,) in mol.GetSubstructMatches(pattern):
            if index in cost:
                cost[index] -= bonus * mol.GetNumAtoms()
    return cost


def _plain_bonds(mol: Chem.Mol, path: Sequence[int]) -> list[Chem.Bond]:
    bonds = map(mol.GetBondBetweenAtoms, path, path[1:])
    return [bond for bond in bonds if bond is not None and not bond.GetIsAromatic()]


def _shift(mol: Chem.Mol, path: Sequence[int]) -> Chem.Mol | None:
    """Move a hydrogen, or a cation's charge, along a path; None if no valid structure results."""
    edited = Chem.RWMol(mol)
    donor, acceptor = edited.GetAtomWithIdx(path[0]), edited.GetAtomWithIdx(path[-1])
    if acceptor.GetFormalCharge():
        donor.SetFormalCharge(1)
        acceptor.SetFormalCharge(0)
    else:
        for atom, change in ((donor, -1), (acceptor, 1)):
            atom.SetNumExplicitHs(atom.GetTotalNumHs() + change)
            atom.SetNoImplicit(True)
    # Aromatic bonds are left to RDKit, which finds their new pattern or refuses.
    for bond in _plain_bonds(edited, path):
        was_double = bond.GetBondType() == Chem.BondType.DOUBLE
        bond.SetBondType(Chem.BondType.SINGLE if was_double else Chem.BondType.DOUBLE)
        bond.SetStereo(Chem.BondStereo.STEREONONE)
    if Chem.SanitizeMol(edited, catchErrors=True):
        return None
    if any(edited.GetAtomWithIdx(index).GetNumRadicalElectrons() for index in path):
        return None
    return edited.GetMol()
