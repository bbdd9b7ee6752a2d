import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import kernels

from solpred.arrays import Counts
from solpred.regressors import gp, tuning
from solpred.regressors.kernel import GRID, Matern
from solpred.regressors.minmax import MinMaxIndex

ROWS = st.lists(st.dictionaries(st.integers(0, 60), st.integers(1, 5), min_size=1), min_size=1)


@given(training=ROWS, queries=ROWS)
def test_minmax_equals_its_definition(training, queries):
    def minmax(a, b):
        pairs = [(a.get(key, 0), b.get(key, 0)) for key in a | b]
        return sum(map(min, pairs)) / sum(map(max, pairs))

    training = training + [{1000: 1}] * 40  # so that some columns are rare
    ours = MinMaxIndex.of(Counts.of(training)).similarity(Counts.of(queries))
    np.testing.assert_allclose(ours, [[minmax(q, t) for t in training] for q in queries], rtol=1e-6)


def test_matern_equals_scikit_learn():
    points = np.random.default_rng(0).integers(-200, 200, (30, 6)).astype(np.int16)
    expected = kernels.Matern(GRID, nu=1.5)(points.astype(float))
    np.testing.assert_allclose(Matern(points)(points), expected, atol=1e-6)


def test_the_likelihood_gradient_equals_finite_differences():
    random = np.random.default_rng(0)
    z, y, other = random.normal(size=(25, 3)), random.normal(size=25), random.random((25, 4))

    def likelihood(logs):
        matern, minmax, linear, noise, shared, *relevance = np.exp(logs)
        relevance, noise = shared * np.array(relevance), noise + tuning._NOISE_FLOOR
        kernel = tuning.Kernel(None, matern, minmax, linear, relevance, noise)
        return tuning._likelihood(kernel, z, z @ z.T, np.ones((25, 25)), other @ other.T, y)

    point = random.normal(-1, 0.3, 8)
    numeric = approx_fprime(point, lambda logs: likelihood(logs)[0], 1e-6)
    np.testing.assert_allclose(likelihood(point)[1], numeric, atol=1e-3)


def wave(rows, seed):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 2, (rows, 3))
    truth = np.sin(2 * x[:, 0]) + x[:, 1] + 7
    return tuning.Inputs(x, x[:, 1:2], None), truth, truth + random.normal(0, 0.1, rows)


@pytest.mark.parametrize("exact_rows", [10_000, 100])
def test_exact_and_low_rank_fits_recover_a_function_despite_outliers(monkeypatch, exact_rows):
    monkeypatch.setattr(gp, "MAX_EXACT_ROWS", exact_rows)
    monkeypatch.setattr(gp, "CENTRES", 90)
    inputs, _, y = wave(700, 0)
    y[::40] += 3
    kernel = tuning.tune(inputs, y)
    model = gp.fit_gp(inputs, y, kernel)
    queries, truth, _ = wave(200, 1)
    assert len(model.centres) == (700 if exact_rows > 700 else 90)
    assert kernel.relevance[0] > 2 * kernel.relevance[2]
    assert np.abs(model.predict(queries.dense, queries.trend, None) - truth).mean() < 0.06
