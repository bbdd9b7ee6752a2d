"""Find the SMILES, target and feature columns of a table."""

import re
from collections.abc import Collection, Sequence

from solpred.errors import SolpredError, UsageError
from solpred.tables.layout import fold, looks_like_smiles, names_smiles
from solpred.tables.numbers import is_number
from solpred.tables.table import Table

_OWN_SMILES = re.compile(r"(nearest|used) smiles")
_TARGET_NAMES = (
    re.compile(r"solub|l.{1,2}slich|log ?(10)?[ (-]*s(0|w|aq|ol)?\b|\bsol\b"),
    re.compile(r"^(y|target|label|value|measured|exp|expt|experimental|activity)\b"),
)
_NOT_MEASURED = re.compile(
    r"pred|\besol\b|\bgse\b|calc|estim|nearest|\b(sd|std|stdev|sem|error|uncertainty)\b"
)
_IDENTIFIER = re.compile(r"^$|\b(id|no|nr|index|unnamed|number)\b")


def named_column(table: Table, name: str) -> int:
    """Return the column with a name, as typed or else ignoring case and spacing."""
    for same in (lambda h: h == name, lambda h: fold(h) == fold(name)):
        if found := [index for index, header in enumerate(table.header) if same(header)]:
            return _only(table, found, f"named '{name}'", "Rename one")
    raise UsageError(f"{table.name} has no column '{name}'. It has {_listed(table.header)}.")


def find_smiles(table: Table, name: str | None) -> int:
    """Return the SMILES column: the named one, or by header, or else by content."""
    if name is not None:
        return named_column(table, name)
    if table.structure_column is not None:
        return table.structure_column
    columns = [i for i, header in enumerate(table.header) if not _OWN_SMILES.match(fold(header))]
    found = [i for i in columns if names_smiles(table.header[i])]
    if len(found) > 1:  # such as "SMILES valid?" beside the real one
        found = [i for i in found if any(map(looks_like_smiles, table.sample_cells(i)))] or found
    if not found:
        found = [i for i in columns if _holds_smiles(table.sample_cells(i))]
    return _only(table, found, "of SMILES", "Pass --smiles-column")


def find_target(
    table: Table, name: str | None, taken: Collection[int | None], *, any_name: bool
) -> int:
    """Return the column of measurements; a column of predictions is never taken for it.

    With ``any_name``, the only numeric column that is left serves, whatever its header.
    """
    if name is not None:
        column = named_column(table, name)
        if column in taken:
            raise UsageError(f"'{name}' cannot be both the target and a feature.")
        return column
    headers = {
        index: fold(header)
        for index, header in enumerate(table.header)
        if index not in taken and not _NOT_MEASURED.search(fold(header))
    }
    numeric = [i for i in headers if any(map(is_number, table.sample_cells(i)))]
    tiers = [[i for i in numeric if pattern.search(headers[i])] for pattern in _TARGET_NAMES]
    # Its first rows may all be blank.
    tiers.append([i for i in headers if _TARGET_NAMES[0].search(headers[i])])
    if any_name or not table.has_header:
        tiers.append([i for i in numeric if not _IDENTIFIER.search(headers[i])])
    found = next(filter(None, tiers), [])
    return _only(table, found, "of measurements", "Pass --target-column")


def find_units(table: Table) -> int | None:
    """Return the column that gives each row's unit, if there is one."""
    names = ("unit", "units", "standard units", "solubility unit", "solubility units")
    return next((i for i, header in enumerate(table.header) if fold(header) in names), None)


def _holds_smiles(cells: Sequence[str]) -> bool:
    found = [cell for cell in cells if looks_like_smiles(cell)]
    return 2 * len(found) >= len(cells) and any(len(cell.strip()) > 2 for cell in found)


def _only(table: Table, found: Sequence[int], what: str, remedy: str) -> int:
    if len(found) == 1:
        return found[0]
    if found:
        names = _listed([table.header[index] for index in found])
        raise SolpredError(f"{table.name} has {len(found)} columns {what}: {names}. {remedy}.")
    raise SolpredError(
        f"{table.name} has no column {what} among {_listed(table.header)}. {remedy}."
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:80]) for name in names[:30]) + (", ..." if len(names) > 30 else "")
