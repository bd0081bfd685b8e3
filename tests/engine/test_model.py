"""The parts that later models are built from: restricted cells, tasks and the sampler."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm

from latentia.engine import shares
from latentia.engine.measurement import Measurement, Structure
from latentia.engine.mixture import Mixture
from latentia.engine.model import Estimates
from latentia.engine.parameter_map import Cells, ParameterMap
from latentia.engine.starts import random_starts
from latentia.engine.workers import Workers
from tests.oracles import survey


def model_of(frame, n_classes, **structure):
    codes = frame.filter(regex="^c").fillna(0).to_numpy(np.int16) - 1
    values = frame.filter(regex="^x").to_numpy(float)
    n_categories = codes.max(axis=0).astype(np.int64) + 1
    measurement = Measurement(
        Structure(n_categories, **structure), codes, values, np.ones(len(frame))
    )
    return Mixture(measurement, n_classes)


def best_run(model, n_starts=100):
    runs = Workers(None, 1).run(model, random_starts(model, 1, range(n_starts)), lambda _: None)
    return runs.take(runs.loglik.argmax())


def test_fixed_and_tied_cells_reach_the_restricted_maximum():
    frame = survey(400, [2, 2, 3], 1, seed=5)
    model = model_of(frame, 2, variances="varying")
    classes, tables, normal, none = (family.cells(2) for family in model.measurement.families)
    classes.tie[2:4] = classes.tie[0:2]  # the first two items behave alike
    classes.fixed[4, 0] = 0.2  # the third item's first category, in the first class
    classes.tie[6, 1] = classes.tie[5, 1]  # its other two are equally likely in the second
    normal.tie[0] = normal.tie[0, 0]  # one mean, under two variances
    model.map = ParameterMap(Cells.stack([shares.cells(2), classes, tables, normal, none]))

    def minus_loglik(x):
        share, first, second, rest, lowest = expit(x[:5])
        binary = np.array([[first, second], [1 - first, 1 - second]])
        third = np.array([[0.2, 0.8 * rest, 0.8 * (1 - rest)], [lowest, *[(1 - lowest) / 2] * 2]]).T
        a, b, c = (frame[["c0", "c1", "c2"]].to_numpy(int) - 1).T
        density = norm.pdf(frame[["x0"]], 50 + x[5], np.exp(x[6:]))
        return -np.log(binary[a] * binary[b] * third[c] * density @ [share, 1 - share]).sum()

    starts = np.random.default_rng(0).normal(0.5, 0.7, (6, 8))
    bounds = [(-20, 20)] * 6 + [(-1, 3)] * 2
    theirs = -min(minimize(minus_loglik, x, bounds=bounds, tol=1e-13).fun for x in starts)
    assert model.map.n_parameters == 8
    assert best_run(model).loglik == pytest.approx(theirs, abs=1e-5)


def test_a_start_depends_only_on_its_number():
    model = model_of(survey(50, [3, 4], 2), 3)
    together = random_starts(model, 7, range(10))
    np.testing.assert_array_equal(random_starts(model, 7, range(3, 6)), together[3:6])


def test_tasks_give_the_same_result_in_other_processes():
    model = model_of(survey(500, [3, 4, 2], 2, missing=0.1), 3, covariances="equal")
    starts = random_starts(model, 1, range(24))
    here = Workers(None, 1).run(model, starts, lambda _: None)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        there = Workers(executor, 2).run(model, starts, lambda _: None)
    np.testing.assert_array_equal(here.parameters, there.parameters)


@pytest.mark.parametrize("covariances", ["zero", "varying"])
def test_the_sampler_has_the_models_moments(covariances):
    model = model_of(survey(50, [3], 2), 2, variances="varying", covariances=covariances)
    matrices = np.array([[[1, 0.6], [0.6, 4]], [[2, -1], [-1, 1]]])
    matrices = matrices * np.eye(2) if covariances == "zero" else matrices
    spreads = matrices.diagonal(axis1=1, axis2=2) if covariances == "zero" else matrices
    table, means = np.array([[0.7, 0, 0.3], [0.1, 0.5, 0.4]]), np.array([[0, 5], [100, -5]])
    theta = np.r_[
        [[0.25, 0.75]], model.responses(Estimates([table], np.empty((0, 2)), means, spreads))
    ]
    drawn = model.simulate(theta, np.zeros(200_000, int), np.random.default_rng(0))
    codes, values = drawn.codes[:, 0], drawn.values[:, 0]
    classes = (values[:, 0] > 50).astype(int)
    assert classes.mean() == pytest.approx(0.75, abs=0.005)
    for k in range(2):
        members = classes == k
        assert np.bincount(codes[members, 0]) / members.sum() == pytest.approx(table[k], abs=0.01)
        assert values[members].mean(axis=0) == pytest.approx(means[k], abs=0.03)
        assert np.cov(values[members].T) == pytest.approx(matrices[k], abs=0.08)
