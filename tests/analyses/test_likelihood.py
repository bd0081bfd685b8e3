"""The reported numbers against plain formulas, a general optimiser and scikit-learn."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import softmax, xlogy
from sklearn.mixture import GaussianMixture

from tests import oracles
from tests.oracles import fit, survey

STRUCTURES = [(v, c) for v in ("equal", "varying") for c in ("zero", "equal", "varying")]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    categories=st.lists(st.integers(2, 6), max_size=30),
    n_continuous=st.integers(0, 3),
    missing=st.sampled_from([0, 0.1, 0.5]),
    structure=st.sampled_from(STRUCTURES),
    n_classes=st.integers(1, 3),
    seed=st.integers(0, 99),
)
def test_likelihood_and_posteriors_follow_from_the_estimates(
    categories, n_continuous, missing, structure, n_classes, seed
):
    if len(categories) < 4 and not n_continuous:
        categories = [3, 3, 4, 2]
    frame = survey(200, categories, n_continuous, missing, seed=seed)
    result = fit(frame, n_classes, starts=4, variances=structure[0], covariances=structure[1])
    (model,) = result.models
    assert model.loglik == pytest.approx(oracles.loglik(frame, result, model), abs=1e-6)
    answered = frame.notna().any(axis=1)
    assert result.n == answered.sum()
    found = result.classify(n_classes).filter(like="posterior")[answered]
    np.testing.assert_allclose(found, oracles.posteriors(frame, result, model)[answered], atol=1e-8)


@pytest.mark.parametrize(("variances", "covariances"), STRUCTURES)
def test_no_nearby_point_within_the_structure_fits_better(variances, covariances):
    frame = survey(250, [3], 3, missing=0.15, seed=4)
    frame[["x1", "x2"]] /= [10, 100]
    result = fit(frame, 2, variances=variances, covariances=covariances)
    (model,) = result.models
    n_variances, n_covariances = (
        3 * {"zero": 0, "equal": 1, "varying": 2}[kind] for kind in (variances, covariances)
    )
    assert model.n_parameters == 1 + 4 + 6 + n_variances + n_covariances
    fitted = np.array(model.covariances or [np.diag(v) for v in _variances(model)])
    upper = np.triu_indices(3, 1)
    assert np.allclose(*_variances(model)) == (variances == "equal")
    assert np.allclose(fitted[0][upper], fitted[1][upper]) == (covariances != "varying")

    def moved(x):
        share, logits, means, diagonal, off = np.split(x, np.cumsum([2, 6, 6, n_variances]))
        other = model.model_copy(deep=True)
        other.class_shares = softmax(np.log(model.class_shares) + share)
        item, *measured = other.profiles
        item.probabilities = softmax(np.log(item.probabilities) + logits.reshape(2, 3), axis=1)
        for profile, shift in zip(measured, means.reshape(3, 2), strict=True):
            profile.means += shift
        change = np.zeros((2, 3, 3))
        change[:, upper[0], upper[1]] = off.reshape(-1, 3) if n_covariances else 0
        change += change.swapaxes(1, 2) + np.eye(3) * diagonal.reshape(-1, 3, 1)
        other.covariances = (fitted + change).tolist()
        return -oracles.loglik(frame, result, other)

    size = 14 + n_variances + n_covariances
    best = minimize(moved, np.zeros(size), bounds=[(-0.05, 0.05)] * size, options={"maxiter": 2})
    assert -best.fun == pytest.approx(model.loglik, abs=1e-5)


def _variances(model):
    return np.array([profile.variances for profile in model.profiles if profile.variances]).T


@pytest.mark.parametrize(
    ("kind", "variances", "covariances"),
    [("diag", "varying", "zero"), ("tied", "equal", "equal"), ("full", "varying", "varying")],
)
def test_profiles_match_scikit_learn(kind, variances, covariances):
    frame = survey(400, n_continuous=3, n_classes=3, seed=1)
    (model,) = fit(frame, 3, variances=variances, covariances=covariances).models
    scaled = (frame / frame.std()).to_numpy()  # for its k-means starts
    theirs = GaussianMixture(
        3, covariance_type=kind, n_init=5, tol=1e-12, reg_covar=0, max_iter=5000, random_state=0
    ).fit(scaled)
    jacobian = len(frame) * np.log(frame.std()).sum()
    assert model.bic == pytest.approx(theirs.bic(scaled) + 2 * jacobian, abs=1e-4)
    assert model.aic == pytest.approx(theirs.aic(scaled) + 2 * jacobian, abs=1e-4)
    assert sorted(model.class_shares) == pytest.approx(sorted(theirs.weights_), abs=1e-4)


def test_one_class_is_the_margins_of_the_answers_given():
    frame = survey(150, [2, 5, 3], 1, missing=0.3)
    (model,) = fit(frame, 1).models
    for profile in model.profiles[:3]:
        shares = frame[profile.item].value_counts(normalize=True).sort_index()
        assert profile.probabilities[0] == pytest.approx(shares.tolist())
    assert model.profiles[3].means == pytest.approx([frame.x0.mean()])
    assert model.profiles[3].variances == pytest.approx([frame.x0.var(ddof=0)])
    assert model.entropy is None


def test_criteria_and_entropy():
    frame = survey(120, [3, 3, 4, 2], missing=0.1)
    result = fit(frame, 2)
    (model,), n, p = result.models, result.n, 17
    deviance = -2 * oracles.loglik(frame, result, model)
    assert model.n_parameters == p
    assert model.aic == pytest.approx(deviance + 2 * p)
    assert model.aicc == pytest.approx(deviance + 2 * p + 2 * p * (p + 1) / (n - p - 1))
    assert model.bic == pytest.approx(deviance + p * math.log(n))
    assert model.ssbic == pytest.approx(deviance + p * math.log((n + 2) / 24))
    assert model.caic == pytest.approx(model.bic + p)
    assert model.awe == pytest.approx(deviance + p * (2 * math.log(n) + 3))
    posteriors = oracles.posteriors(frame, result, model)
    assert model.entropy == pytest.approx(1 + xlogy(posteriors, posteriors).sum() / n / math.log(2))


def test_aicc_is_null_unless_people_outnumber_parameters_by_two():
    frame = survey(14, [2] * 6)
    assert [m.aicc is None for m in fit(frame, [1, 2]).models] == [False, True]
    assert fit(survey(15, [2] * 6), 2).models[0].aicc is not None


@pytest.mark.parametrize(
    ("categories", "n_continuous"), [([5] * 1500, 0), ([6] * 48, 0), ([2] * 30, 4)]
)
def test_long_questionnaires_do_not_underflow(categories, n_continuous):
    frame = survey(60, categories, n_continuous, missing=0.05)
    result = fit(frame, [1, 2], starts=8)
    for model in result.models:
        assert model.loglik == pytest.approx(oracles.loglik(frame, result, model), rel=1e-10)
    assert result.models[1].entropy == pytest.approx(1, abs=1e-3)


def test_a_class_far_behind_halfway_through_the_items_can_still_win():
    answers = np.repeat([[1.0], [2.0]], [20, 20], axis=0) * np.ones(1000)
    answers[0, :480] = 2
    frame = pd.DataFrame(answers).add_prefix("c")
    result = fit(frame, 2, starts=8)
    (model,) = result.models
    assert model.loglik == pytest.approx(oracles.loglik(frame, result, model), abs=1e-6)
