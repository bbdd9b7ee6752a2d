import base64
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import solpred


def effects(model, smiles):
    return {driver: effect for driver, _, effect in model.explain(smiles).drivers.rows}


def test_linear_parts_add_up(small):
    model = solpred.train(small, model="lasso").model
    smiles = "CC(=O)Nc1ccc(O)cc1"
    assert sum(effects(model, smiles).values()) == pytest.approx(model.predict(smiles).pred_logS[0])


@pytest.mark.parametrize("own", [False, True])
def test_gp_effects_have_chemistrys_signs(builtin, gp_run, own):
    model = solpred.load(gp_run) if own else builtin
    found = effects(model, "CCCCCc1cc(O)ccc1Cl")
    assert found["*O"] > 0 > found["*Cl"] > found["*CCCCC"]
    assert effects(model, "CCCCCCCCO")["*CCCCCCCC"] < effects(model, "CCCCO")["*CCCC"] < 0


@pytest.mark.parametrize(
    "smiles", ["C", "c1ccccc1", "[Na+].[Cl-]", "Cn1ccnc1", "Clc1c(Cl)c(Cl)c(Cl)c(Cl)c1Cl", "N#N"]
)
def test_any_molecule_is_explained(builtin, smiles):
    explanation = builtin.explain(smiles)
    assert explanation.drivers.rows
    similarities = [row[1] for row in explanation.neighbours.rows]
    assert similarities == sorted(similarities, reverse=True)
    assert len(similarities) == 5
    assert ElementTree.fromstring(explanation.picture("svg")).tag.endswith("svg")


@pytest.mark.parametrize(("suffix", "mark"), [("png", b"\x89PNG"), ("html", b"Nearest measured")])
def test_explain_draws(cli, tmp_path, suffix, mark):
    table = cli(f"explain Oc1ccccc1Cl -o why.{suffix}").table
    assert table.section.value_counts()[["driver", "neighbour"]].tolist() == [3, 5]
    assert mark in (tmp_path / f"why.{suffix}").read_bytes()


def saved_plots(page):
    found = re.findall(r'href="data:image/svg\+xml;base64,([^"]+)" download="([^"]+).svg"', page)
    return {name: ElementTree.fromstring(base64.b64decode(data)) for data, name in found}


def test_the_report_is_whole_and_offline(gp_run):
    page = (gp_run / "report.html").read_text()
    per_model = {
        f"{m}-{p}" for m in ("ridge", "lasso") for p in ("scores", "cross-validation", "paths")
    }
    assert set(saved_plots(page)) == {"measured-predicted", "residuals", "coefficients", *per_model}
    assert page.index("Chosen:") < page.index("esol") < page.index("<img")
    assert all(
        title in page for title in ("raise solubility", "lower solubility", "Worst-predicted")
    )
    assert not re.search(r'(src|href)="(?!data:)', page)


def test_the_users_text_stays_text(tmp_path):
    hostile = "<script>alert(1)</script> $\\bad{$"
    x = np.linspace(0, 1, 30)
    table = pd.DataFrame({"name": hostile, hostile: x, f"y {hostile}": np.sin(9 * x)})
    table.iloc[0, 1] = None
    options = {"features": "none", "units": "none", "columns": [hostile], "degree": 3}
    solpred.sweep(table, tmp_path / "out", **options)
    page = (tmp_path / "out/report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert hostile in "".join(saved_plots(page)["fitted-curves"].itertext())
