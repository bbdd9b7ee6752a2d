import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
from scipy.sparse import csc_array
from scipy.special import comb
from sklearn.linear_model import QuantileRegressor, Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import solpred
from solpred.regressors import descent

OPTIONS = {
    "features": "none",
    "units": "none",
    "columns": "a,b,c,d",
    "split": "rows",
    "test_size": 0,
}


def table(noise=1.0):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(80, 4)) * [1, 10, 100, 1], columns=list("abcd"))
    return frame.assign(y=frame.a + frame.b / 5 + random.normal(0, noise, 80))


def test_cross_validation_scales_inside_each_fold():
    data = table()
    row = solpred.sweep(data, model="ridge", alpha=7, **OPTIONS).table.iloc[0]
    pipeline, scoring = make_pipeline(StandardScaler(), Ridge(7)), "neg_mean_squared_error"
    mse = -cross_val_score(pipeline, data[list("abcd")], data.y, cv=KFold(5), scoring=scoring)
    assert row.cv_rmse == pytest.approx(mse.mean() ** 0.5)
    assert row.cv_se == pytest.approx(mse.std(ddof=1) / 5**0.5 / (2 * row.cv_rmse))


def test_ebic_equals_its_formula():
    rows = solpred.sweep(table(), model="lasso", **OPTIONS).table
    fit = 80 * np.log(rows.train_rmse**2)
    criterion = fit + rows.nonzero * np.log(80) + np.log(comb(4, rows.nonzero))
    assert "ebic" in rows.mark[criterion.idxmin()]


@pytest.mark.parametrize("model", ["ridge", "lasso"])
def test_the_grid_widens_when_its_best_is_at_an_end(model):
    noisy, exact = (solpred.sweep(table(n), model=model, **OPTIONS).table for n in (3, 1e-6))
    assert exact.alpha.min() < noisy.alpha.min() / 5


def test_paths_hold_the_coefficients_of_each_row():
    data = table()
    result = solpred.sweep(data, model="elastic-net", l1_ratio="0.2,0.8", alpha="0.1,1", **OPTIONS)
    assert result.table.l1_ratio.tolist() == [0.2, 0.2, 0.8, 0.8]
    fitted = data[list("abcd")] @ result.paths[list("abcd")].T + result.paths.intercept
    rmse = fitted.sub(data.y, axis=0).pow(2).mean() ** 0.5
    np.testing.assert_allclose(rmse, result.table.train_rmse, rtol=1e-6)


def test_no_convergence_is_said_in_one_line(small, monkeypatch, caplog, recwarn):
    monkeypatch.setattr(descent, "MAX_SWEEPS", 2)
    solpred.sweep(small, model="lasso", alpha="0.0001,0.001")
    assert caplog.messages == ["lasso did not converge at alpha 0.001, 0.0001."]
    assert not recwarn


def test_absolute_loss_resists_gross_errors(delaney):
    train, test = delaney.iloc[:400].copy(), delaney.iloc[400:]
    train.loc[::10, "logS"] += 3
    options = {"test_data": test, "model": "ridge", "features": "descriptors"}
    squared, absolute = (
        solpred.train(train, loss=loss, **options).scores.test_rmse[0]
        for loss in ("squared", "absolute")
    )
    assert absolute < squared


def test_absolute_loss_on_fingerprints_reaches_quantile_regression(delaney):
    alpha, y = 0.001, delaney.logS.to_numpy()
    options = {"features": "morgan", "no_standardize": True, "test_size": 0, "folds": 0}
    run = solpred.train(delaney, model="lasso", loss="absolute", alpha=alpha, **options)
    bits = GetMorganGenerator(radius=2, fpSize=2048).GetFingerprintAsNumPy
    x = csc_array([bits(Chem.MolFromSmiles(smiles)) for smiles in delaney.smiles], dtype=float)
    theirs = QuantileRegressor(alpha=alpha).fit(x, y)

    def objective(intercept, *weights):
        return np.abs(y - x @ weights - intercept).mean() / 2 + alpha * np.abs(weights).sum()

    best = objective(theirs.intercept_, *theirs.coef_)
    assert objective(*run.coefficients.lasso) == pytest.approx(best, rel=1e-6)
