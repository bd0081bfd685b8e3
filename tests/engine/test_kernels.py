import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from latentia.engine import lane_math
from latentia.engine.lanes import LANES, lanes


@numba.njit
def exp_and_log(x, y):
    for i in range(len(x)):
        lanes(x)[i], lanes(y)[i] = lane_math.exp(lanes(x)[i]), lane_math.log(lanes(y)[i])


@numba.njit
def invert(matrices, log_determinants):
    lanes(log_determinants)[0] = lane_math.invert(matrices, 0, len(matrices), 0.0)


def test_exp_and_log_agree_with_numpy():
    x = -np.geomspace(1e-9, 500, 500 * LANES).reshape(-1, LANES)
    y = np.geomspace(1e-300, 1e300, 500 * LANES).reshape(-1, LANES)
    y[0] = 1 + np.linspace(-1e-6, 1e-6, LANES)
    expected = np.exp(x), np.log(y)
    exp_and_log(x, y)
    np.testing.assert_allclose(x, expected[0], rtol=1e-13)
    np.testing.assert_allclose(y, expected[1], rtol=1e-15)


def test_inversion_agrees_with_numpy_and_a_bad_lane_harms_no_other():
    roots = np.random.default_rng(0).normal(size=(LANES, 5, 9))
    matrices = roots @ roots.swapaxes(1, 2)
    matrices[0] *= -1
    inverses, found = matrices.transpose(1, 2, 0)[:, :, None].copy(), np.zeros((1, LANES))
    invert(inverses, found)
    assert np.isnan(found[0, 0])
    assert found[0, 1:] == pytest.approx(np.linalg.slogdet(matrices[1:]).logabsdet)
    assert inverses[:, :, 0, 1:].transpose(2, 0, 1) == pytest.approx(np.linalg.inv(matrices[1:]))


def test_only_the_first_run_compiles_and_it_says_so(tmp_path):
    script = """
import latentia
from latentia.engine.climb import ascend
from tests.oracles import fit, survey
fit(survey(50, [3, 3, 3]), 2).classify(2)
fit(survey(50, [], 2), 2, covariances="varying")
fit(survey(50, [2], 1), 1)
print(sum(ascend.stats.cache_misses.values()))
"""
    environment = os.environ | {"LATENTIA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, text=True
        )
        for _ in range(2)
    )
    assert (first.stdout, first.stderr.count("Compiling")) == ("1\n", 1)
    assert (second.stdout, second.stderr) == ("0\n", "")
