"""Analytic scores and information against finite differences of the likelihood."""

import numpy as np
import pytest

from latentia.engine.derivatives import point_of
from latentia.engine.starts import generic_theta
from tests.engine.test_model import model_of
from tests.oracles import survey

SCALE = np.array([0.0, 1, 3, 4])
STRUCTURES = {
    "categorical": ([2, 3, 4], 0, {}),
    "ordinal": ([4, 4, 2], 0, {"positions": {0: SCALE, 1: SCALE}}),
    "dependent": ([3, 4, 2, 3], 0, {"positions": {1: SCALE}, "links": [(0, 1), (0, 3)]}),
    "equal variances": ([3], 2, {}),
    "varying variances": ([], 3, {"variances": "varying"}),
    "equal covariances": ([], 3, {"covariances": "equal"}),
    "equal covariances only": ([], 3, {"variances": "varying", "covariances": "equal"}),
    "varying covariances only": ([], 3, {"covariances": "varying"}),
    "all varying": ([2], 3, {"variances": "varying", "covariances": "varying"}),
    "one covariance": ([], 3, {"covarying": [(0, 2)]}),
}


@pytest.mark.parametrize("name", STRUCTURES)
def test_derivatives_agree_with_finite_differences(name):
    categories, n_continuous, structure = STRUCTURES[name]
    model = model_of(survey(60, categories, n_continuous, missing=0.15), 2, **structure)
    rng, h = np.random.default_rng(0), 1e-4
    point = point_of(model, generic_theta(model, 0))
    point = point_of(
        model, point.theta + point.directions @ rng.normal(0, 0.05, point.n_directions)
    )
    scores, complete, spread = point.terms(np.arange(60))

    def logliks(move):
        return model.evaluate(point.theta + point.directions @ move)[0]

    steps = h * np.eye(point.n_directions)
    slopes = [(logliks(a) - logliks(-a)) / (2 * h) for a in steps]
    np.testing.assert_allclose(scores, slopes, atol=1e-6, rtol=1e-6)
    curvature = [
        [(logliks(a + b) - logliks(a - b) - logliks(b - a) + logliks(-a - b)).sum() for b in steps]
        for a in steps
    ]
    information = complete - spread + scores @ scores.T
    np.testing.assert_allclose(
        information, -np.array(curvature) / (2 * h) ** 2, atol=1e-4, rtol=1e-5
    )
