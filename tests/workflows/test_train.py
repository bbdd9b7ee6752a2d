import re

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem import Descriptors, rdFingerprintGenerator
from sklearn.model_selection import cross_val_score

import solpred
from solpred.config import load_settings, resolve

FILES = "coefficients.csv config.toml model.joblib predictions.csv report.html scores.csv"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_run_folder(gp_run, small):
    assert sorted(contents(gp_run)) == FILES.split()
    scores = pd.read_csv(gp_run / "scores.csv", index_col="model")
    assert list(scores.index) == ["ols", "ridge", "lasso", "gp", "mean", "esol"]
    assert scores.index[scores.selected].tolist() == [scores.cv_rmse[:4].idxmin()]
    rows = pd.read_csv(gp_run / "predictions.csv")
    assert rows.smiles.tolist() == small.smiles.tolist()
    test, train = rows.query("split == 'test'"), rows.query("split == 'train'")
    error = test.pred_logS - test.logS
    assert scores.test_rmse[scores.selected].item() == pytest.approx((error**2).mean() ** 0.5)
    assert scores.test_mae["mean"] == pytest.approx((test.logS - train.logS.mean()).abs().mean())
    header = pd.read_csv(gp_run / "coefficients.csv").columns
    assert list(header) == ["feature", "substructure", "support", "ols", "ridge", "lasso"]


def test_a_prediction_is_the_coefficients_times_rdkits_features(linear_run, small):
    table = pd.read_csv(linear_run / "coefficients.csv")
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    smiles = ["CCCCCCO", "Clc1ccccc1Cl", "CC(=O)Nc1ccc(O)cc1"]
    counts = np.array([generator.GetCountFingerprintAsNumPy(Chem.MolFromSmiles(s)) for s in smiles])
    expected = table.ridge[0] + counts @ table.ridge[1:]
    np.testing.assert_allclose(solpred.load(linear_run).predict(smiles).pred_logS, expected, 1e-7)
    chlorine = table[table.substructure.str.fullmatch(r"\[Cl\]( .*)?", na=False)]
    assert chlorine.support.item() >= small.smiles.str.contains("Cl").sum()


def test_the_config_repeats_the_run_for_any_jobs(cli, gp_run, small_csv, tmp_path):
    assert cli("train --jobs 1 -o again", small_csv, "--config", gp_run / "config.toml").code == 0
    assert contents(tmp_path / "again") == contents(gp_run)


def test_test_rows_choose_nothing(small, delaney, tmp_path):
    test = delaney.iloc[200:260]
    runs = [
        solpred.train(small, test_data=rows)
        for rows in (test, test.iloc[:20].assign(logS=-test.logS.abs() / 3))
    ]
    chosen = ["model", "alpha", "selected", "cv_rmse", "train_r2"]
    pd.testing.assert_frame_equal(runs[0].scores[chosen], runs[1].scores[chosen])
    assert runs[0].model.predict(test).equals(runs[1].model.predict(test))


@pytest.mark.parametrize(
    "header",
    [
        "Compound ID,measured log(solubility:mol/L),ESOL predicted log(solubility:mol/L),SMILES",
        "Compound ID,measured log solubility in mols per litre,"
        "ESOL predicted log solubility in mols per litre,smiles",
    ],
)
def test_the_esol_column_is_never_the_target(small, header):
    table = pd.DataFrame(zip(small.index, small.logS, small.logS - 1, small.smiles, strict=True))
    table.columns = header.split(",")
    run = solpred.train(table, model="ols", features="morgan")
    assert run.predictions.measured_logS.tolist() == pytest.approx(small.logS.tolist())
    with pytest.raises(solpred.SolpredError, match="--target-column"):
        solpred.train(table.drop(columns=table.columns[1]))


def test_mass_units_use_the_weight_as_drawn(small):
    salts = small.smiles + ".Cl"
    weights = salts.map(lambda text: Descriptors.MolWt(Chem.MolFromSmiles(text)))
    table = pd.DataFrame({"smiles": salts, "Solubility (mg/mL)": 10**small.logS * weights})
    table.iloc[0, 1] = 0
    rows = solpred.train(table, strip_salts=True, model="ols", features="morgan").predictions
    assert rows.status[0] == "zero or negative concentration"
    np.testing.assert_allclose(rows.measured_logS[1:], small.logS[1:], atol=1e-6)


def test_each_row_may_state_its_unit(builtin):
    table = pd.DataFrame({"smiles": "CCCCCCO", "solubility": [10, 1e4, 1021.77, 5]})
    table["unit"] = ["mM", "µM", "mg/L", "spoons"]
    scores = builtin.evaluate(table).iloc[0]
    assert scores.n == 3
    assert scores.bias == pytest.approx(builtin.predict("CCCCCCO").pred_logS[0] + 2, abs=1e-4)


def test_columns_survive_into_predict(small, tmp_path):
    table = small.assign(mp=np.random.default_rng(0).uniform(0, 250, len(small)))
    table["logS"] -= 0.02 * table.mp
    queries = pd.DataFrame({"smiles": "CCCCCCO", "MP ": ["50", "150", "", "n/a", "400"]})
    for options, tolerance in (
        ({"model": "ridge", "fix": {"mp": -0.02}}, 1e-5),
        ({"model": "gp"}, 0.3),
    ):
        solpred.train(table, columns="mp", **options).model.save(tmp_path / "m", force=True)
        rows = solpred.load(tmp_path / "m").predict(queries)
        assert rows.pred_logS[1] - rows.pred_logS[0] == pytest.approx(-2, abs=tolerance)
        assert rows.status[2:4].tolist() == ["mp is missing", "mp is not a number"]
        assert "mp outside the training range" in rows.note[4]


def test_a_model_of_columns_alone_needs_no_smiles():
    table = pd.DataFrame(np.random.default_rng(0).random((60, 2)), columns=["SiO2", "Na2O"])
    table["density"] = 2 + table.SiO2 * table.Na2O
    options = {"columns": "SiO2,Na2O", "degree": 2, "interaction_only": True}
    run = solpred.train(table, features="none", units="none", **options)
    expected = {"intercept": 2, "SiO2": 0, "Na2O": 0, "SiO2*Na2O": 1}
    assert run.coefficients.set_index("feature").ols.to_dict() == pytest.approx(expected, abs=1e-9)
    rows = run.model.predict(table)
    assert list(rows)[3:] == ["pred", "pred_low", "pred_high", "in_domain", "status", "note"]
    assert run.model.evaluate(table).n.tolist() == [60, 0, 60]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.iloc[:4], "Too few rows"),
        (lambda t: t.assign(smiles="CCO"), "Too few rows"),
        (lambda t: t.assign(smiles="C("), "Too few rows"),
        (lambda t: t.assign(logS=-2.0), "constant"),
        (lambda t: t.assign(logS=["-2", *["12 mg"] * 159]), "not plain numbers"),
        (lambda t: t.assign(logS=[-999, *t.logS[1:]]), "row 1 has -999"),
        (lambda t: t.rename(columns={"logS": "solubility (uM)"}), "not concentrations"),
        (
            lambda t: t.assign(**{"solubility (uM)": ["1,234", "1.5"] * 80}).drop(columns="logS"),
            "--decimal",
        ),
    ],
)
def test_data_that_cannot_train_says_why(small, change, message):
    with pytest.raises(solpred.SolpredError, match=message):
        solpred.train(change(small))


def test_the_audit(cli, small, tmp_path):
    extra = {
        "smiles": ["OCCCCCCCCCCCCCCCCCCC", "C" * 19 + "O", "c1ccsc1.Cl", "C("],
        "logS": [-9, -7, -1, -1],
    }
    pd.concat([small, pd.DataFrame(extra)]).to_csv(tmp_path / "d.csv", index=False)
    err = cli("train d.csv --model ols --features morgan").err
    page = (tmp_path / "runs/d/report.html").read_text()
    for fact in ("164 rows read, 163 used", "invalid SMILES syntax (line 165)", "1 share a parent"):
        assert fact in err
        assert fact in page
    assert re.search("over a log unit for 1 compound .most at line 162, line 163", err)


def test_default_toml_is_the_defaults(root):
    from_file = resolve(load_settings(root / "configs/default.toml", {}), sweep=False)
    assert from_file == resolve(solpred.Settings(), sweep=False)


def test_the_estimator_works_in_scikit_learn(small):
    estimator = solpred.SolubilityRegressor("ridge", alpha=30, folds=0)
    assert cross_val_score(estimator, small.smiles.tolist(), small.logS, cv=3).min() > 0.6
    predicted = estimator.fit(small[["smiles"]], small.logS).predict(np.array([["CCO"], ["C("]]))
    assert np.isfinite(predicted).tolist() == [True, False]
