"""Results that others have published, on the reference data."""

import numpy as np
import pandas as pd
import pytest

import solpred

PLAIN = {"features": "none", "units": "none"}
TABLE = {
    ("ols", 0): (0.983, 0.207),
    ("ridge", 0.0001): (0.983, 0.209),
    ("ridge", 0.001): (0.983, 0.231),
    ("ridge", 0.1): (0.981, 0.493),
    ("ridge", 1): (0.959, 0.637),
    ("ridge", 5): (0.902, 0.694),
    ("ridge", 10): (0.859, 0.695),
    ("ridge", 50): (0.706, 0.632),
    ("ridge", 100): (0.613, 0.570),
    ("lasso", 0.00001): (0.983, 0.224),
    ("lasso", 0.0001): (0.980, 0.480),
    ("lasso", 0.001): (0.932, 0.644),
    ("lasso", 0.005): (0.794, 0.666),
    ("lasso", 0.01): (0.706, 0.647),
    ("lasso", 0.1): (0.228, 0.207),
    ("lasso", 1): (0.000, 0.000),
}


def test_morgan_linear_table(cli, reference, root):
    config = root / "configs/morgan-linear.toml"
    table = cli("sweep", reference / "delaney_1144.csv", "--config", config).table.fillna(
        {"alpha": 0}
    )
    assert len(table) == len(TABLE)
    for row in table.itertuples():
        unique = row.model != "lasso" or row.alpha >= 0.001
        expected = pytest.approx(TABLE[row.model, row.alpha], abs=0.001 if unique else 0.015)
        assert (row.train_r2, row.test_r2) == expected


def test_one_standard_error_rule_on_diabetes(reference):
    data = pd.read_csv(reference / "diabetes_noise.csv")
    options = {"model": "lasso", "no_scale": True, "split": "rows", "test_size": 0, "folds": 20}
    options |= {
        "columns": data.columns[:-1],
        "alpha": np.geomspace(45.10891509, 0.04510891509, 100),
    }
    table = solpred.sweep(data, **options, **PLAIN).table
    assert table.alpha[table.mark.str.contains("min")].item() == pytest.approx(0.68562, abs=1e-5)
    chosen = solpred.train(data, select="1se", **options, **PLAIN).scores.alpha[0]
    assert chosen == table.alpha[table.mark.str.contains("1se")].item()
    assert chosen == pytest.approx(5.9631, abs=1e-4)


def test_quadratic_on_mpg(reference):
    run = solpred.train(reference / "mpg.csv", model="ols", columns="horsepower", degree=2, **PLAIN)
    assert run.coefficients.feature.tolist() == ["intercept", "horsepower", "horsepower^2"]
    assert run.coefficients.ols[1:].tolist() == pytest.approx([-0.46618963, 0.00123054], abs=1e-8)


@pytest.mark.parametrize(
    ("options", "rmse"),
    [
        ({"model": "ols", "degree": 1}, 1.446),
        ({"model": "ols", "degree": 3}, 0.579),
        ({"model": "ols", "degree": 9}, 5.171),
        ({"model": "ridge", "degree": 9, "alpha": 1, "no_scale": True}, 0.856),
    ],
)
def test_cubic(reference, options, rmse):
    test = reference / "cubic_all.csv"
    run = solpred.train(
        reference / "cubic_train.csv", test_data=test, columns="x", **options, **PLAIN
    )
    assert run.scores.test_rmse[0] == pytest.approx(rmse, abs=1e-3)


def test_default_accuracy_and_coverage_on_delaney(reference):
    run = solpred.train(reference / "delaney_1144.csv", split="rows")
    assert run.scores.test_rmse[run.scores.selected].item() < 0.5
    test = run.predictions.query("split == 'test'")
    assert (
        0.85 <= test.measured_logS.between(test.pred_logS_low, test.pred_logS_high).mean() <= 0.95
    )


def test_the_builtin_intervals_hold_on_another_laboratory(builtin, reference):
    assert builtin.evaluate(reference / "biogen.csv").coverage[0] > 0.82
