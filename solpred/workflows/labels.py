"""Read the measurements of a table, and bring them to log mol/L."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from solpred.arrays import Array
from solpred.chem.units import UNITS, Unit, read_unit
from solpred.config import Settings
from solpred.errors import RowError, SolpredError, UsageError
from solpred.tables.columns import find_units
from solpred.tables.layout import looks_like_smiles
from solpred.tables.numbers import AmbiguousNumberError, NumberReader, is_number, split_limit
from solpred.tables.table import Row, Table

NOT_POSITIVE = "zero or negative concentration"
UNREADABLE = "label is not a plain number"
_POSSIBLE = (-20, 8)  # log mol/L; wide, so that a gross error in one measurement passes
_PURE_LIQUID = 2.5


@dataclass(frozen=True)
class Label:
    """A value as it was typed. Without a unit, it is some other property and stays as it is."""

    value: float
    unit: Unit | None
    censored: bool


class LabelReader:
    """Reads one column, in the unit that the settings, a units column or the header gives."""

    def __init__(self, table: Table, column: int, settings: Settings) -> None:
        self._table, self._column, self._drop = table, column, settings.censored == "drop"
        self._header = table.header[column]
        first = table.sample[0].cells
        if not any(is_number(cell) or looks_like_smiles(cell) for cell in first):
            self._header = f"{self._header} {first[column]}".strip()  # a row of units
        self._unit_column = None if settings.units else find_units(table)
        self._cell_unit = cache(read_unit)
        stated = _named_unit(settings.units) if settings.units else read_unit(self._header)
        self._assumed = not (settings.units or stated or self._unit_column is not None)
        self.unit = UNITS["logM"] if self._assumed else stated
        small = bool(self.unit and self.unit.logarithmic and self._unit_column is None)
        cells = table.sample_cells(column)
        self._numbers = NumberReader(cells, settings.decimal, table.separator, small=small)

    @property
    def per_row(self) -> bool:
        """Whether each row states its own unit."""
        return self._unit_column is not None

    def __call__(self, row: Row) -> Label:
        text, censored = split_limit(row.cells[self._column])
        try:
            value = self._numbers.read(text)
        except AmbiguousNumberError as error:
            raise SolpredError(f"{self._table.name}, {row.place}: {error}.") from None
        if value is None or abs(value) > 1e100:
            raise RowError(UNREADABLE if any(map(str.isdigit, text)) else "no label")
        if censored and self._drop:
            raise RowError("censored label")
        unit = self.unit
        if self._unit_column is not None:
            own = self._cell_unit(cell := row.cells[self._unit_column])
            if not own and (cell.strip() or not unit):
                raise RowError("no known unit")
            if own:
                unit = own._replace(logarithmic=own.logarithmic or bool(unit and unit.logarithmic))
        if unit and not unit.logarithmic and value <= 0:
            raise RowError(NOT_POSITIVE)
        return Label(value, unit, censored)

    def convert(
        self, labels: Sequence[Label], weights: Sequence[float], rows: Sequence[Row]
    ) -> Array:
        """Return the labels in log mol/L, or stop if they cannot be that."""
        pairs = zip(labels, weights, strict=True)
        y = np.array([a.unit.to_log_molar(a.value, w) if a.unit else a.value for a, w in pairs])
        if not labels or not labels[0].unit:
            return y
        if np.isnan(y).any():
            raise UsageError("Units by mass need structures, which --features none leaves out.")
        wild = np.flatnonzero((y < _POSSIBLE[0]) | (y > _POSSIBLE[1]))
        if len(wild):
            row = rows[wild[0]]
            cause = f"{row.place} has {row.cells[self._column].strip()}"
        elif np.mean(y > _PURE_LIQUID) > 0.2:
            cause = "many would exceed the concentration of any pure liquid"
        elif self._assumed and y.min() >= 0:
            cause = "none is negative"
        else:
            return y
        read_as = "log mol/L" if self.unit == UNITS["logM"] else "solubilities in the stated unit"
        raise SolpredError(
            f"The values of '{self._header}' in {self._table.name} cannot be {read_as}: {cause}. "
            "Say what they are with --units (none, for another property), or correct them."
        )


def _named_unit(name: str) -> Unit | None:
    spelled = name.replace("µ", "u").replace("μ", "u").lower()
    known = {key.lower(): unit for key, unit in UNITS.items()} | {"none": None}
    if spelled not in known:
        raise UsageError(f"Bad value for 'units': '{name}'. Choose from {', '.join(UNITS)}, none.")
    return known[spelled]
