import pytest

from solpred.chem.units import UNITS, read_unit
from solpred.errors import SolpredError

HEADERS = {
    "measured log(solubility:mol/L)": "logM",
    "measured log solubility in mols per litre": "logM",
    "log S0": "logM",
    "LogS (pH 7.4)": "logM",
    "logS (M)": "logM",
    "log10 S [mol dm-3]": "logM",
    "Solubility (µM)": "uM",
    "Solubility (µM)".upper(): "uM",
    "solubility_uM": "uM",
    "Solubility pH 7.4 uM": "uM",
    "Solubility (mM)": "mM",
    "Solubility (nM)": "nM",
    "solubility, µmol/L": "uM",
    "Solubility (mol/L)": "M",
    "Solubility in 0.1 M HCl (mg/mL)": "mg/mL",
    "solubility_mg_per_mL": "mg/mL",
    "solubility_mg_L": "mg/L",
    "Solubility (g L-1)": "g/L",
    "LOG SOLUBILITY PH 6.8 (ug/mL)": "log-ug/mL",
    "logS_uM": "log-uM",
    "log(mg/mL)": "log-mg/mL",
    "solubility": None,
    "Y": None,
    "biological solubility": None,
}


@pytest.mark.parametrize(("header", "name"), HEADERS.items())
def test_headers(header, name):
    assert read_unit(header) == UNITS.get(name)


@pytest.mark.parametrize(
    "header", ["ln S", "-logS", "solubility (%)", "solubility (mol/kg)", "S (g/100g)", "uM or mg/L"]
)
def test_unknown_units_are_refused(header):
    with pytest.raises(SolpredError, match="--units"):
        read_unit(header)


@pytest.mark.parametrize(
    ("name", "value"),
    [("M", 0.01), ("mM", 10), ("uM", 1e4), ("mg/mL", 2), ("mg/L", 2000), ("log-uM", 4)],
)
def test_conversion(name, value):
    assert UNITS[name].to_log_molar(value, 200) == pytest.approx(-2)
