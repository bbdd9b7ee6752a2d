"""Numbers as people type them, without guessing between 1,234 and 1.234."""

import math
import re
from collections.abc import Iterable

from solpred.errors import RowError

_SPELLINGS = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\u2010": "-", "\u2011": "-", "\u200b": None, "\ufeff": None}
) | {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}  # full-width forms
_TRAILING_MINUS = re.compile(r"([\d.,]+)-")
_UNCERTAINTY = re.compile(r"\s*(±|\+/-)\s*[\d.,]+$")
_BRACKETED = re.compile(r"\s*\([\d.,]+\)\s*")
_SPACED_GROUPS = re.compile(r"[+-]?\d{1,3}([ \u00a0\u202f\u2009'\u2019]\d{3})+([.,]\d+)?")
_PLAIN = re.compile(r"[+-]?(?:[0-9]+(?:([.,])[0-9]*)?|([.,])[0-9]+)(?:[eE][+-]?[0-9]+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_LIMIT = re.compile(r"\s*(<=?|>=?|=[<>]|[\u2264\u2265])")
_OTHER = {".": ",", ",": "."}
MARKS = {"point": ".", "comma": ","}


class AmbiguousNumberError(RowError):
    """A cell that is one number in one convention and another in another."""


def split_limit(cell: str) -> tuple[str, bool]:
    """Take a leading ``<`` or ``>`` off a censored value, and say whether there was one."""
    match = _LIMIT.match(cell)
    return (cell[match.end() :], True) if match else (cell, False)


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, or a limit, in any convention."""
    return bool(_readings(split_limit(cell)[0]))


class NumberReader:
    """Reads the cells of one column, whose clear cells settle the unclear ones.

    Parameters
    ----------
    cells
        The column, or its start.
    decimal
        ``point`` or ``comma``, if the user said which.
    separator
        The file's separator: semicolons suggest a locale where 1.234 is over a thousand.
    small
        The values are logarithms, so no mark in them separates thousands.
    """

    def __init__(
        self, cells: Iterable[str], decimal: str | None, separator: str, *, small: bool = False
    ) -> None:
        plain: set[str] = set()
        grouped: set[str] = set()
        for cell in cells:
            text = split_limit(cell)[0]
            if len(readings := _readings(text)) == 1:
                (plain if _PLAIN.fullmatch(_tidy(text)) else grouped).update(readings)
        seen = plain | grouped
        # For a cell such as 1,234 or 1.234: the decimal mark to assume, by the mark in it.
        self._assume = {}
        for mark, other in _OTHER.items():
            usual = small or (mark == "." and separator != ";")
            if decimal:
                self._assume[mark] = MARKS[decimal]
            elif other not in seen and (mark in seen or usual):
                self._assume[mark] = mark
            elif other in grouped and mark not in seen:
                self._assume[mark] = other

    def read(self, cell: str) -> float | None:
        """Return the cell's finite value, or None if it holds none."""
        readings = _readings(cell)
        if not readings and _BRACKETED.fullmatch(cell):
            raise AmbiguousNumberError(
                f"{cell.strip()} could be negative or doubtful: remove the brackets"
            )
        if len(set(readings.values())) < 2:
            return next(iter(readings.values()), None)
        mark = self._assume.get("," if "," in cell else ".")
        if mark is None:
            low, high = sorted(readings.values(), key=abs)
            raise AmbiguousNumberError(
                f"{cell.strip()} could be {low:g} or {high:g}: pass --decimal point or comma"
            )
        return readings[mark]


def _tidy(cell: str) -> str:
    text = cell.translate(_SPELLINGS).strip().removeprefix("'")
    text = _UNCERTAINTY.sub("", text)
    if match := _TRAILING_MINUS.fullmatch(text):
        text = "-" + match[1]
    return re.sub(r"[^\d.,+-]", "", text) if _SPACED_GROUPS.fullmatch(text) else text


def _readings(cell: str) -> dict[str, float]:
    """Map each decimal mark under which the cell is a number to that number."""
    text = _tidy(cell)
    found = {}
    if match := _PLAIN.fullmatch(text):
        for mark in match[1] or match[2] or ".,":
            found[mark] = float(text.replace(",", "."))
    if match := _GROUPED.fullmatch(text):
        found[_OTHER[match[1]]] = float(text.replace(match[1], "").replace(",", "."))
    return {mark: value for mark, value in found.items() if math.isfinite(value)}
