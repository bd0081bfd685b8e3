"""Covariates on initial shares and transitions, against a sum over every path."""

from itertools import product

import numpy as np
import pytest

from latentia.engine.answers import Answers
from latentia.engine.climb import Climb, ascend
from latentia.engine.derivatives import point_of
from latentia.engine.families.table import UNIT
from latentia.engine.layout import Layout, Sharing
from latentia.engine.markov import Markov
from latentia.engine.measurement import Structure
from latentia.engine.panel import Panel
from latentia.engine.parameter_map import Cells
from latentia.engine.regression import Regression, has_plain_ties
from latentia.engine.restrictions import restrict
from latentia.engine.starts import random_starts
from latentia.engine.workers import local_workers
from latentia.inference.information import Information, Sampling

CASES = {
    "one wave": {"n_waves": 1},
    "three waves": {},
    "groups and chains": {"n_groups": 2, "n_chains": 2, "n_states": 2},
    "second order": {"order": 2, "n_states": 2},
    "fixed cells": {"fixed": {(1, 0): 0.0, (2, 1): 0.2}},
    "tied rows": {"tied": [(3 + k, 6 + k) for k in range(3)]},
    "transitions only": {"first": 1},
}


def plain_model(n_waves=3, n_states=3, n_groups=1, n_chains=1, order=1, fixed=None, tied=()):
    rng, n = np.random.default_rng(1), 60
    steps = np.arange(n_waves * n_groups * n_chains).reshape(n_waves, n_groups, n_chains)
    sharing = Sharing(
        np.arange(n_groups),
        steps.transpose(1, 2, 0).copy(),
        np.minimum(np.arange(n_waves), order).repeat(n_groups * n_chains),
        np.zeros((n_groups, n_waves), np.int64),
        np.zeros(n_chains, np.int64),
    )
    codes = rng.integers(-1, 3, (n, n_waves, 2)).astype(np.int16)
    answers = Answers(codes, np.empty((n, n_waves, 0)), np.arange(n) % n_groups, 1 + rng.random(n))
    panel = Panel(Structure(np.array([3, 3])), answers, sharing.row_sets)
    layout = Layout(sharing, n_states)
    cells = Cells.stack([layout.cells(), panel.measurement.cells(n_states)])
    if fixed or tied:
        first, fixed = layout.first_step[1], fixed or {}
        held = np.array([first + 3 * a + b for a, b in fixed], np.int64)
        pairs = first + np.array(tied, np.int64).reshape(-1, 2)
        cells = restrict(cells, held, np.array([*fixed.values()]), pairs)
    return Markov(panel, layout, cells, np.full(cells.tie.shape, np.nan))


def model_at_random(first=0, **shape):
    plain, rng = plain_model(**shape), np.random.default_rng(2)
    size = plain.answers.codes.shape[:2]
    x = np.stack([np.ones(size), rng.integers(0, 2, size), rng.normal(size=size).round()], axis=2)
    model = Regression(plain, plain.answers, x, np.arange(size[1]) >= first)
    theta = model.map.theta(random_starts(model, 1, range(1))[0])
    model.coefficients(theta)[:, model.is_logit] += rng.normal(0, 0.2, (3, model.is_logit.sum()))
    theta[model.response_rows] += 0.1
    return model, x, model.settle(theta)[0]


def by_paths(model, x, theta):
    layout, answers, fixed = model.layout, model.answers, model.plain.map.fixed.ravel()
    betas = UNIT * theta[model.latent_rows].reshape(3, -1)
    responses = theta[model.response_rows].reshape(2, 3, -1)
    likelihoods = np.zeros(len(x))
    for person, group in enumerate(answers.groups):
        for chain, *path in product(
            range(layout.n_chains), *[range(layout.n_states)] * layout.n_waves
        ):
            chance, node = theta.flat[layout.share_cell[group, chain]], 0
            for wave, state in enumerate(path):
                cells = layout.step_cell[group, chain, wave, node] + np.arange(layout.n_states)
                odds = np.exp(x[person, wave] @ betas[:, cells]) * np.isnan(fixed[cells])
                held = np.nan_to_num(fixed[cells])
                chance *= (held + (1 - held.sum()) * odds / odds.sum())[state]
                for item, code in enumerate(answers.codes[person, wave]):
                    chance *= responses[item, code, state] if code >= 0 else 1
                node = (node * layout.n_states + state) % layout.n_nodes
            likelihoods[person] += chance
    return np.log(likelihoods)


@pytest.mark.parametrize("case", CASES)
def test_the_likelihood_is_the_sum_over_paths(case):
    model, x, theta = model_at_random(**CASES[case])
    expected = by_paths(model, x, theta)
    assert point_of(model, theta).logliks == pytest.approx(expected, abs=1e-9)
    assert model.settle(theta)[1] == pytest.approx(model.answers.counts @ expected, abs=1e-8)


@pytest.mark.parametrize("case", CASES)
def test_the_derivatives_are_those_of_the_likelihood(case):
    model, _, theta = model_at_random(**CASES[case])
    point, counts, h = point_of(model, theta), model.answers.counts, 1e-4
    along = np.random.default_rng(3).normal(size=point.n_directions)
    low, high = (point_of(model, theta + s * point.directions @ along).logliks for s in (-h, h))
    assert along @ point.scores(np.arange(len(counts))) == pytest.approx(
        (high - low) / (2 * h), abs=1e-5
    )
    observed = Information(point, Sampling(counts, None), lambda: None).observed
    curvature = counts @ (2 * point.logliks - high - low) / h**2
    assert along @ observed @ along == pytest.approx(curvature, rel=1e-4)


@pytest.mark.parametrize("case", CASES)
def test_a_plain_step_never_loses_and_the_climb_ends_level(case):
    model, _, theta = model_at_random(**CASES[case])
    parameters, logliks = model.map.parameters(theta)[None], []
    for _ in range(10):
        climb = Climb.of(parameters, 0.0, 2)
        ascend(model.workspace(), climb, 2, np.empty((0, 0)))
        parameters = climb.runs.parameters
        logliks.append(climb.runs.loglik[0])
    assert (np.diff(logliks) > 0).all()
    with local_workers(1) as workers:
        runs = workers.run(model, parameters, lambda _: None)
    point = point_of(model, model.map.theta(runs.parameters[0]))
    assert abs(point.scores(np.arange(60)) @ point.counts).max() < 1e-2


def test_each_free_row_counts_one_state_fewer_for_each_term():
    responses = 3 * 2 * 2
    assert model_at_random()[0].map.n_parameters == responses + 3 * 2 * 7
    assert model_at_random(first=1)[0].map.n_parameters == responses + 2 + 3 * 2 * 6
    assert model_at_random(**CASES["fixed cells"])[0].map.n_parameters == responses + 3 * 12
    assert model_at_random(**CASES["tied rows"])[0].map.n_parameters == responses + 3 * 2 * 6


def test_ties_between_parts_of_rows_are_recognised():
    assert has_plain_ties(plain_model(**CASES["tied rows"]))
    assert not has_plain_ties(plain_model(tied=[(0, 4)]))
