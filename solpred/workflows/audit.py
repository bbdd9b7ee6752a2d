"""Say what a table of measurements holds, and what was left out of it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from solpred.errors import SolpredError
from solpred.progress import counted, log
from solpred.workflows.dataset import Dataset


def audit(data: Dataset) -> list[str]:
    """Log and return the findings, a sentence each. No usable row is an error."""
    used, settings = data.used, data.settings
    dropped = len(data.rows) - len(used)
    unit = settings.units or "the stated units"
    lines = [
        f"{data.name}: {counted(len(data.rows), 'row')} read, "
        f"{len(used):,} used, {dropped:,} dropped.",
        f"Target: '{settings.target_column}'"
        + (f", read as {unit}." if data.is_solubility else "."),
    ]
    for reason, rows in positions(data.status).items():
        if reason != "ok":
            lines.append(f"Dropped {counted(len(rows), 'row')}: {reason} ({_places(data, rows)}).")
    if censored := sum(data.censored):
        lines.append(f"{counted(censored, 'censored value')} (< or >) used at the limit.")

    repeated = [rows for rows in positions(data.replicate_keys()).values() if len(rows) > 1]
    if repeated and data.traits[0].smiles:
        total = sum(map(len, repeated))
        lines.append(
            f"Replicates: {counted(len(repeated), 'compound')} in {total:,} rows, all kept."
        )
        apart = [rows for rows in repeated if np.ptp(data.y[rows]) > 1]
        if apart and data.is_solubility:
            widest = max(apart, key=lambda rows: np.ptp(data.y[rows]))
            lines.append(
                f"Replicates disagree by over a log unit for {counted(len(apart), 'compound')} "
                f"(most at {_places(data, [used[row] for row in widest])})."
            )
    salts = [traits for traits in data.traits if traits.note]
    if salts:
        forms = defaultdict(set)
        for traits in data.traits:
            forms[traits.family].add(traits.compound)
        sharing = sum(len(forms[traits.family]) > 1 for traits in salts)
        handled = "stripped where there is one parent" if settings.strip_salts else "kept as drawn"
        lines.append(
            f"Salts or mixtures: {counted(len(salts), 'row')}, {handled}; "
            f"{sharing:,} share a parent with another form."
        )
    for line in lines:
        (log.warning if line.startswith("Dropped") else log.info)(line)
    if not used:
        raise SolpredError(f"Too few rows: {data.name} has none that can be used.")
    return lines


def positions(keys: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    """Map each key to the positions at which it occurs."""
    found = defaultdict(list)
    for position, key in enumerate(keys):
        found[key].append(position)
    return found


def _places(data: Dataset, rows: list[int]) -> str:
    return ", ".join(data.rows[row].place for row in rows[:3]) + ", ..." * (len(rows) > 3)
