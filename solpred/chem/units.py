"""Units of solubility, as headers and options spell them."""

import re
from typing import NamedTuple

import numpy as np

from solpred.arrays import Array
from solpred.errors import SolpredError


class Unit(NamedTuple):
    """Ten to the ``exponent`` mol/L, or g/L if ``by_mass``; or the logarithm of that."""

    logarithmic: bool
    by_mass: bool = False
    exponent: int = 0

    def to_log_molar(self, value: float, weight_g_per_mol: float) -> float:
        """Convert a value, which must be positive if it is a concentration."""
        logarithm = value if self.logarithmic else np.log10(value)
        return logarithm + self.exponent - (np.log10(weight_g_per_mol) if self.by_mass else 0)


_PLAIN = {
    **{name: (False, -3 * step) for step, name in enumerate(("M", "mM", "uM", "nM"))},
    **dict.fromkeys(("mg/mL", "g/L"), (True, 0)),
    **dict.fromkeys(("ug/mL", "mg/L"), (True, -3)),
}
UNITS = {
    "logM": Unit(True),
    **{name: Unit(False, *scale) for name, scale in _PLAIN.items()},
    **{f"log-{name}": Unit(True, *scale) for name, scale in _PLAIN.items()},
}

_PREFIXES = {"": 0, "m": -3, "u": -6, "mc": -6, "n": -9}
_VOLUMES = {"l": 0, "lit": 0, "dm": 0, "ml": 3, "cm": 3, "dl": 1, "100ml": 1}
_AMOUNT_PER_VOLUME = re.compile(
    r"(?<![a-z])(mc|[mun]?)(mol|g)(?:e?s?|rams?)\s*(?:/|per|[ .*·])\s*"
    r"(100 ?ml|ml|dl|lit(?=re|er)|[dc]m(?=\^?[-3³⁻])|l(?![a-z]))"
)
_MOLAR = re.compile(r"(?<![a-z])([mun]?)(?:m|molar)(?![a-z0-9/])")
_SPELLED = {"milli": "m", "micro": "u", "nano": "n", "µ": "u", "μ": "u", "_": " ", "ppm": "mg/l"}
# An amount with its unit is a condition, as in "0.1 M HCl", and not the column's unit.
_CONDITION = re.compile(r"(?<![a-z\d.])(?<!ph )(?<!log )\d[\d.]*\s*([mun]?m|%)\s+[a-z]")
_LOG = re.compile(r"(?<![a-z])(log|lg(?![a-z]))\s*(10)?")
_UNKNOWN = re.compile(
    r"(?<![a-z])(ln|log ?(2|e)|pp[bt]|molal\w*|fraction|[mu]?g|[mu]?mol)(?![a-z])"
    r"|%|(^|[(\[])-\s*log"
)

# Daina, Michielin and Zoete, Sci. Rep. 2017, 7, 42717.
_CLASS_LIMITS = (-10, -6, -4, -2, 0)
_CLASSES = (
    *("insoluble", "poorly soluble", "moderately soluble"),
    *("soluble", "very soluble", "highly soluble"),
)


def read_unit(text: str) -> Unit | None:
    """Return the unit that a header or a cell states, or None if it states none."""
    folded = re.sub("(?<=[a-z])(?=Log)", " ", text).lower()
    for word, short in _SPELLED.items():
        folded = folded.replace(word, short)
    folded = _CONDITION.sub(" ", re.sub(r"(?<![a-z])([mun]) (?=(m|g|l|mol)\b)", r"\1", folded))
    logarithmic = bool(_LOG.search(folded))
    rest = _LOG.sub(" ", folded)
    found = {
        Unit(logarithmic, kind == "g", _PREFIXES[prefix] + _VOLUMES[volume.replace(" ", "")])
        for prefix, kind, volume in _AMOUNT_PER_VOLUME.findall(rest)
    }
    molar = _MOLAR.findall(_AMOUNT_PER_VOLUME.sub(" ", rest))
    found |= {Unit(logarithmic, False, _PREFIXES[prefix]) for prefix in molar}
    if len(found) > 1 or _UNKNOWN.search(
        _AMOUNT_PER_VOLUME.sub(" ", folded.replace("log", "log "))
    ):
        raise SolpredError(f"The unit in '{text}' is not one that solpred knows. Pass --units.")
    return found.pop() if found else Unit(True) if logarithmic else None


def unit_name(unit: Unit) -> str | None:
    """Return the ``--units`` value for a unit, if it has one."""
    return next((name for name, known in UNITS.items() if known == unit), None)


def solubility_classes(log_molar: Array) -> list[str]:
    """Name the class of each solubility."""
    return [_CLASSES[index] for index in np.digitize(log_molar, _CLASS_LIMITS).tolist()]
