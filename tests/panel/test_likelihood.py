"""The kernels, the posteriors and the derivatives against sums over all paths."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp, xlogy

from latentia.analyses.panel.recipes import RECIPES
from latentia.analyses.panel.recruitment import recruitment
from latentia.analyses.panel.results import PanelResult
from latentia.analyses.panel.sample import PanelSample
from latentia.data.reader import read_dataset
from latentia.engine.derivatives import point_of
from latentia.engine.starts import generic_theta
from tests.panel import oracles
from tests.panel.oracles import chain_survey, fit, spec_of
from tests.panel.reference import move

BLOCKS = st.lists(st.sampled_from(["chains", "initial", "transitions", "responses"]), unique=True)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    dynamics=st.fixed_dictionaries(
        {
            "recipe": st.sampled_from(["latent", "latent", *RECIPES]),
            "chains": st.integers(1, 2),
            "markov_order": st.integers(1, 3),
            "stationary": st.booleans(),
            "measurement": st.sampled_from(["equal", "first_wave_free", "free"]),
            "equal_over_chains": BLOCKS.filter(lambda blocks: "chains" not in blocks),
            "equal_over_groups": BLOCKS,
            "group": st.sampled_from([None, "g"]),
        }
    ),
    items=st.sampled_from([([3, 4], 0), ([3], 1), ([], 2)]),
    seed=st.integers(0, 99),
)
def test_likelihood_and_posteriors_follow_from_the_estimates(dynamics, items, seed):
    items = ([4], 0) if RECIPES[dynamics["recipe"]].is_manifest else items
    frame = chain_survey(120, 4, *items, missing=0.05, seed=seed)
    result = fit(frame, classes=[2], starts=3, **dynamics)
    result = PanelResult.model_validate_json(result.model_dump_json())
    [model] = result.models
    if model.loglik is None or "degenerate" in [flag.code for flag in model.flags]:
        return
    joint = oracles.joint(frame, result, model)
    totals = joint.reshape(120, -1).sum(axis=1)
    assert model.loglik == pytest.approx(np.log(totals).sum(), abs=1e-5)
    assert sum(model.parameter_counts.values()) == model.n_parameters

    posterior = joint / totals.reshape(-1, 1, 1, 1, 1, 1)
    table = recruitment(read_dataset(frame), result, model.n_classes)
    close = {"atol": 1e-5}
    np.testing.assert_allclose(
        table.filter(regex="^posterior_2_"), posterior.sum((1, 2, 4, 5)), **close
    )
    pairs = posterior.sum((1, 2, 3)).reshape(120, -1)
    np.testing.assert_allclose(table.filter(regex="^pair_4_"), pairs, **close)
    chains = posterior.sum((2, 3, 4, 5))
    if len(result.chains) > 1:
        np.testing.assert_allclose(table.filter(regex="^posterior_chain"), chains, **close)
    path = table.filter(regex="^path").to_numpy(int).T - 1
    likeliest = posterior[(np.arange(120), slice(None), *path)].max(axis=1)
    np.testing.assert_allclose(likeliest, posterior.reshape(120, -1).max(axis=1), **close)
    doubt = -xlogy(posterior, posterior).sum() / (120 * np.log(posterior[0].size))
    assert model.entropy == pytest.approx(1 - doubt, abs=1e-5)


@pytest.mark.parametrize(
    ("items", "dynamics"),
    [
        (([3], 0), {}),
        (([3], 1), {"group": "g", "chains": 2, "stationary": True}),
        (([2], 0), {"markov_order": 2, "measurement": "first_wave_free"}),
        (([2], 0), {"recipe": "partially_latent_mover_stayer"}),
        (([4, 3], 0), {"treat": "ordinal", "stationary": True}),
        (([], 2), {"covariances": "equal", "stationary": True}),
        (([3], 0), {"recipe": "manifest", "tied": [[move(1, 2), move(2, 3)]]}),
    ],
)
def test_derivatives_agree_with_finite_differences(items, dynamics):
    frame = chain_survey(40, 4, *items, missing=0.1)
    sample = PanelSample(read_dataset(frame), spec_of(frame, classes=[2], **dynamics))
    model, h = sample.model(sample.spec.classes[0]), 1e-4
    point = point_of(model, generic_theta(model, 0))
    scores, complete, spread = point.terms(np.arange(len(point.counts)))

    def logliks(move):
        return point_of(model, point.theta + point.directions @ move).logliks

    steps = h * np.eye(point.n_directions)
    slopes = [(logliks(a) - logliks(-a)) / (2 * h) for a in steps]
    np.testing.assert_allclose(scores, slopes, atol=1e-6, rtol=1e-6)
    information = complete - spread + (scores * point.counts) @ scores.T
    for a, b in np.random.default_rng(0).normal(0, h, (12, 2, point.n_directions)):
        curvature = point.counts @ (
            logliks(a + b) - logliks(a - b) - logliks(b - a) + logliks(-a - b)
        )
        assert a @ information @ b / h**2 == pytest.approx(
            -curvature / (2 * h) ** 2, abs=2e-3, rel=1e-4
        )


def test_five_hundred_waves_do_not_underflow():
    frame = chain_survey(30, 500, [4, 4], missing=0.1)
    result = fit(frame, classes=[2], stationary=True, starts=8)
    [model] = result.models
    steps, logs = (
        np.log(model.transitions[0][0][0]),
        np.log(model.initial[0][0]) + np.zeros((30, 2)),
    )
    for wave, names in enumerate(result.spec.waves):
        logs = logsumexp(logs[:, :, None] + steps, axis=1) if wave else logs
        for name, profile in zip(names, model.profiles, strict=True):
            table = np.log(np.c_[np.ones(2), profile.probabilities])
            logs += table[:, frame[name].fillna(0).astype(int)].T
    assert model.loglik == pytest.approx(logsumexp(logs, axis=1).sum(), abs=1e-6)
    stay = model.matrices[1].cells[0][0]
    assert abs(stay.value - 0.85) < 3 * stay.se < 0.03


def test_a_chain_far_behind_can_still_win():
    """Random answers are 4**-1000 times as likely as staying, until the last wave."""
    answers = np.tile(np.arange(8)[:, None] % 4 + 1, 1001)
    answers[0, -1] = 2
    frame = pd.DataFrame(answers, columns=[f"c0_{t + 1}" for t in range(1001)])
    [model] = fit(frame, recipe="black_and_white", starts=2).models
    stayers = 6 * np.log(2 / 8) + np.log(1 / 8)
    assert model.loglik == pytest.approx(stayers + np.log(1 / 8) + 1001 * np.log(1 / 4), abs=1e-6)


def test_simulated_people_follow_the_model():
    frame = chain_survey(100, 3, [2])
    spec = spec_of(frame, classes=[2], chains=2, markov_order=2, group="g", equal_over_groups=[])
    model = PanelSample(read_dataset(frame), spec).model(2)
    theta, like = generic_theta(model, 0), np.unique(model.answers.groups, return_index=True)[1]
    drawn = model.simulate(theta, like.repeat(200_000), np.random.default_rng(0))
    expected = np.exp(point_of(model.on(drawn), theta).logliks)
    assert len(expected) == 16
    np.testing.assert_allclose(drawn.counts / 200_000, expected, atol=0.004)


def test_the_result_is_the_same_for_any_workers_and_order_of_rows():
    frame = chain_survey(2000, 5, [3, 3], missing=0.1)
    settings = {"classes": [3], "starts": 40, "tied": [[move(1, 2), move(2, 3)]]}
    assert fit(frame, 1, **settings).models == fit(frame[::-1], 2, **settings).models
