"""Weights, frequencies and clusters in one and two steps, against a hand-written likelihood."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit, logsumexp

import latentia

ITEMS = list("abcde")


def slopes(function, at, step=1e-4):
    """[output, parameter]"""
    moves = step * np.eye(len(at))
    return np.transpose([function(at + move) - function(at - move) for move in moves]) / (2 * step)


def curvature(logliks, at):
    return -slopes(lambda theta: slopes(logliks, theta).sum(axis=0), at)


def estimate(logliks, start, clusters):
    """The maximum and its sandwich covariance."""
    best = minimize(lambda theta: -logliks(theta).sum(), start, jac="3-point").x
    scores = pd.DataFrame(slopes(logliks, best)).groupby(clusters).sum().to_numpy()
    scores = scores @ np.linalg.inv(curvature(logliks, best))
    return best, scores.T @ scores * len(scores) / (len(scores) - 1)


@pytest.mark.parametrize("method", ["one_step", "two_step"])
def test_estimates_and_errors(method):
    rng, n = np.random.default_rng(77), 300
    clusters = rng.integers(0, 30, n)
    x = rng.normal(size=n) + rng.normal(size=30)[clusters]
    second = rng.random(n) < expit(0.8 * x - 0.4)
    y = 1.0 * (rng.random((n, 5)) < np.where(second, 0.78, 0.2)[:, None])
    y[rng.random(y.shape) < 0.04], x[::10] = np.nan, np.nan
    design = {"weight": rng.uniform(0.3, 3, n), "frequency": rng.integers(1, 4, n)}
    frame = pd.DataFrame(y, columns=ITEMS).assign(x=x, cluster=clusters, **design)
    roles = {name: name for name in ("cluster", *design)}
    result = latentia.fit(frame, ITEMS, 2, starts=8, workers=1, **roles)
    starts = {"starts": 2} if method == "one_step" else {}
    found = result.predictors(2, ["x"], method=method, workers=1, **starts).odds_ratios()

    def logliks(theta, odds):
        yes, answers = theta[:10].reshape(2, 5), y[:, None]
        logs = np.nansum(answers * log_expit(yes) + (1 - answers) * log_expit(-yes), axis=2)
        each = logsumexp(logs + log_expit(np.c_[-odds, odds]), axis=1)
        return np.nan_to_num(each) * design["weight"] * design["frequency"]

    def whole(theta):
        return logliks(theta, theta[10] + theta[11] * x)

    start = logit(
        [[item.probabilities[k][1] for item in result.models[0].profiles] for k in (0, 1)]
    )
    if method == "one_step":
        best, covariance = estimate(whole, np.r_[start.ravel(), 0, 0], clusters)
    else:
        first, before = estimate(lambda t: logliks(t, t[10:]), np.r_[start.ravel(), 0], clusters)
        best, covariance = estimate(lambda b: whole(np.r_[first[:10], b]), np.zeros(2), clusters)
        both = curvature(whole, np.r_[first[:10], best])
        effect = np.linalg.solve(both[10:, 10:], both[10:, :10])
        covariance += effect @ before[:10, :10] @ effect.T
    np.testing.assert_allclose(found.logit, best[-2:], atol=1e-4)
    np.testing.assert_allclose(found.se, np.sqrt(np.diag(covariance))[-2:], rtol=1e-3)
