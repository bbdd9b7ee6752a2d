import numpy as np
import pytest
from scipy import sparse as sp
from sklearn.linear_model import ElasticNet, Lasso, QuantileRegressor, Ridge

from solpred.regressors.absolute import AbsoluteLoss
from solpred.regressors.design import Design
from solpred.regressors.paths import Penalty
from solpred.regressors.squared import SquaredLoss

# Rows, sparse and dense columns: narrow, tall, wide, and wide with few entries.
SHAPES = [(60, 10, 3), (300, 150, 4), (50, 150, 4), (200, 900, 0)]


def problem(rows, sparse, dense, spread=0.0):
    random = np.random.default_rng(0)
    left = random.poisson(0.015 if sparse > 500 else 0.2, (rows, sparse)).astype(float)
    right = random.normal(3, 2, (rows, dense))
    x = np.hstack([left, right])
    y = x[:, -8:] @ random.normal(size=8) + random.normal(5, 0.5, rows)
    free = np.full(x.shape[1] + 1, np.nan)
    return Design(sp.csr_array(left), right, np.full(dense, spread), free), x, y


def fit(solver, model, l1_ratio, alpha):
    return solver.path(Penalty(model, l1_ratio), np.array([alpha])).at(0)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("model", "ratio", "reference"),
    [
        ("ridge", 0, Ridge(2.0)),
        ("lasso", 1, Lasso(0.02, tol=1e-10, max_iter=10**5)),
        ("elastic-net", 0.3, ElasticNet(0.05, l1_ratio=0.3, tol=1e-10, max_iter=10**5)),
    ],
)
def test_penalised_fits_equal_scikit_learn(shape, model, ratio, reference):
    design, x, y = problem(*shape)
    ours = fit(SquaredLoss(design, y), model, ratio, reference.alpha)
    expected = reference.fit(x, y).predict(x)
    np.testing.assert_allclose(x @ ours.coefficients + ours.intercept, expected, atol=0.02)


@pytest.mark.parametrize("shape", SHAPES)
def test_ols_is_the_minimum_norm_solution(shape):
    design, x, y = problem(*shape)
    expected = np.linalg.pinv(x - x.mean(axis=0), rcond=1e-10) @ (y - y.mean())
    ours = fit(SquaredLoss(design, y), "ols", 0, 0.0)
    np.testing.assert_allclose(ours.coefficients, expected, atol=1e-7)


def test_elastic_net_without_l1_is_ridge():
    design, x, y = problem(*SHAPES[0])
    ours = fit(SquaredLoss(design, y), "elastic-net", 0, 0.1)
    np.testing.assert_allclose(ours.coefficients, Ridge(0.1 * len(y)).fit(x, y).coef_)


def test_scaled_columns_are_reported_in_their_own_units():
    design, x, y = problem(60, 0, 8, spread=1.0)
    expected = Ridge(5).fit(x / x.std(axis=0), y).coef_ / x.std(axis=0)
    np.testing.assert_allclose(fit(SquaredLoss(design, y), "ridge", 0, 5).coefficients, expected)


def test_held_coefficients_and_intercept():
    design, x, y = problem(*SHAPES[0])
    design.fixed[[2, -1]] = 1.5, -4
    ours = fit(SquaredLoss(design, y), "ridge", 0, 1.0)
    expected = Ridge(1, fit_intercept=False).fit(np.delete(x, 2, 1), y - 1.5 * x[:, 2] + 4)
    np.testing.assert_allclose(ours.coefficients, np.insert(expected.coef_, 2, 1.5))
    assert ours.intercept == -4


@pytest.mark.parametrize(("shape", "alpha"), [(SHAPES[0], 0), (SHAPES[0], 0.02), (SHAPES[2], 0.02)])
def test_absolute_loss_reaches_quantile_regression(shape, alpha):
    design, x, y = problem(*shape)
    ours = fit(AbsoluteLoss(design, y), "lasso", 1, alpha)
    theirs = QuantileRegressor(alpha=alpha).fit(x, y)

    def objective(w, b):
        return np.abs(y - x @ w - b).mean() / 2 + alpha * np.abs(w).sum()

    best = objective(theirs.coef_, theirs.intercept_)
    assert objective(ours.coefficients, ours.intercept) == pytest.approx(best, rel=1e-5)
    assert np.count_nonzero(ours.coefficients) <= np.count_nonzero(theirs.coef_) + 2


@pytest.mark.parametrize("ratio", [0, 0.5])
def test_absolute_loss_with_l2_cannot_be_improved_nearby(ratio):
    design, x, y = problem(*SHAPES[0])
    ours = fit(AbsoluteLoss(design, y), "elastic-net", ratio, 0.05)

    def objective(w):
        penalty = ratio * np.abs(w).sum() + (1 - ratio) * w @ w / 2
        return np.abs(y - x @ w - np.median(y - x @ w)).mean() / 2 + 0.05 * penalty

    steps = np.random.default_rng(1).normal(0, 1e-3, (300, x.shape[1]))
    nearby = [objective(ours.coefficients * (1 + s[0] * 10) + s) for s in steps]
    assert objective(ours.coefficients) < min(nearby)
