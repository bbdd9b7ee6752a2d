import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import Descriptors

import solpred
from solpred.model.intervals import Calibration

ASPIRIN = "CC(=O)Oc1ccccc1C(=O)O"


def test_intervals_cover_and_follow_the_noise():
    random = np.random.default_rng(0)
    gap = random.random(8000)
    terms = np.column_stack([np.ones(8000), np.full(8000, 9), gap, gap**3, np.zeros(8000)])
    residuals = random.normal(0, 0.3 + gap)
    calibration = Calibration.of(terms[:2000], residuals[:2000])
    covered = np.abs(residuals) <= calibration.half_width(terms, 0.8)
    for rows in (gap[2000:] < 0.5, gap[2000:] >= 0.5):
        assert covered[2000:][rows].mean() == pytest.approx(0.8, abs=0.03)


def test_units_and_neighbour(builtin):
    row = builtin.predict(ASPIRIN).iloc[0]
    weight = Descriptors.MolWt(Chem.MolFromSmiles(ASPIRIN))
    assert row.pred_uM == pytest.approx(10**row.pred_logS * 1e6, rel=1e-4)
    assert row.pred_mg_per_mL == pytest.approx(10**row.pred_logS * weight, rel=1e-4)
    assert Chem.CanonSmiles(row.nearest_smiles) == Chem.CanonSmiles(ASPIRIN)
    assert (row.nearest_similarity, row.in_domain, row.pred_class) == (1, True, "very soluble")
    assert row.pred_logS_low < row.nearest_logS < row.pred_logS_high


@pytest.mark.parametrize("run", ["gp_run", "linear_run"])
def test_intervals_widen_with_distance_and_confidence(request, run):
    model = solpred.load(request.getfixturevalue(run))
    smiles = ["c1ccsc1", "C1OSN1F"]  # a training compound, and one of its size
    usual, wide = (model.predict(smiles, confidence=level) for level in (0.9, 0.98))
    widths = usual.pred_logS_high - usual.pred_logS_low
    assert widths[0] < widths[1]
    assert (wide.pred_logS_high > usual.pred_logS_high).all()


@pytest.mark.parametrize(
    ("smiles", "note"),
    [
        ("CC[Sn](CC)(CC)CC", "metal (Sn)"),
        ("c1ccccc1[Se]C", "not in the training data (Se)"),
        ("[CH2]c1ccccc1", "radical"),
        ("NCc1ccccc1.Cl", "no salt"),
        ("C" * 90, "larger"),
        ("FN(F)OS(F)(F)F", "no similar"),
    ],
)
def test_out_of_domain(gp_run, smiles, note):
    row = solpred.load(gp_run).predict(smiles).iloc[0]
    assert (row.status, row.in_domain) == ("ok", False)
    assert note in row.note


def test_too_few_rows_give_no_interval(small, caplog):
    row = solpred.train(small.iloc[:8], test_size=0).model.predict("CCO").iloc[0]
    assert np.isfinite(row.pred_logS)
    assert np.isnan(row.pred_logS_low)
    assert "no interval" in row.note
    assert "Too few" in caplog.text


def test_evaluate_sets_unseen_compounds_apart(gp_run, delaney):
    model, rows = solpred.load(gp_run), delaney.iloc[100:260]
    scores = model.evaluate(rows).set_index("subset")
    predicted = model.predict(rows)
    error = predicted.pred_logS - rows.logS
    assert scores.n.tolist() == [160, 100, predicted.in_domain.sum()]
    assert scores.rmse["unseen"] == pytest.approx((error[60:] ** 2).mean() ** 0.5)
    assert scores.bias["all"] == pytest.approx(error.mean())
    assert scores.within_1_log["all"] == (error.abs() <= 1).mean()
    covered = rows.logS.between(predicted.pred_logS_low, predicted.pred_logS_high)
    assert scores.coverage["all"] == covered.mean()


def test_a_prior_helps_and_the_model_stands_alone(delaney, small, tmp_path):
    solpred.train(delaney.iloc[400:], model="gp", test_size=0).model.save(tmp_path / "prior")
    options = {"test_data": delaney.iloc[160:400], "model": "ridge,gp"}
    alone = solpred.train(small.iloc[:40], **options)
    helped = solpred.train(small.iloc[:40], prior=tmp_path / "prior", **options)
    assert (helped.scores.test_rmse[:2] < 0.8 * alone.scores.test_rmse[:2]).all()
    helped.model.save(tmp_path / "own")
    (tmp_path / "prior").unlink()
    assert solpred.load(tmp_path / "own").evaluate(delaney.iloc[400:]).n[1] == 0


def test_a_prior_that_knows_the_compounds_does_not_flatter(small, tmp_path):
    noise = small.assign(logS=np.random.default_rng(0).normal(-3, 1, len(small)))
    memory = solpred.train(noise, model="ols", features="morgan").model
    memory.save(tmp_path / "prior")
    assert memory.evaluate(noise).rmse[0] < 0.3
    scores = solpred.train(noise, prior=tmp_path / "prior", model="ridge").scores
    assert min(scores.cv_rmse[0], scores.test_rmse[0]) > 0.8
