"""The reference distributions of the two likelihood ratio tests."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import chi2, f

from latentia.inference.bootstrap import sequential_p
from latentia.inference.vlmr import upper_tail


@pytest.mark.parametrize("df", [1, 2, 7, 400, 5000])
@pytest.mark.parametrize("p", [0.999, 0.5, 0.05, 1e-6, 1e-40])
def test_equal_weights_give_the_chi_square_tail(df, p):
    assert upper_tail(np.full(df, 3.0), 3 * chi2.isf(p, df)) == pytest.approx(p, rel=1e-6, abs=0)


@pytest.mark.parametrize(("a", "b", "ratio"), [(1, 1, 1), (3, 8, 0.4), (200, 150, 1.7)])
def test_weights_of_both_signs_give_the_f_tail(a, b, ratio):
    weights = np.r_[np.full(a, 1 / a), np.full(b, -ratio / b)]
    assert upper_tail(weights, 0) == pytest.approx(f.sf(ratio, a, b), rel=1e-6)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 1000), st.integers(12, 300), st.floats(0, 4))
def test_the_tail_agrees_with_imhofs_integral(seed, size, z):
    weights = np.random.default_rng(seed).standard_t(3, size) + 0.1
    x = max(weights.sum() + (z - 1) * np.sqrt(2 * weights @ weights), 0)

    def integrand(u):
        angle = (np.arctan(weights * u).sum() - x * u) / 2
        return np.sin(angle) / u * np.exp(-np.log1p((weights * u) ** 2).sum() / 4)

    theirs = 0.5 + quad(integrand, 0, 100, points=[0.01, 0.1, 1, 10], limit=2000)[0] / np.pi
    assert upper_tail(weights, x) == pytest.approx(theirs, abs=1e-6)


def test_the_sequential_p_is_exact():
    """If the model is true, a draw exceeds with a chance that is uniform: Pólya's urn."""
    running, ends, n = {0: 1.0}, Counter(), 0
    while running:
        following = Counter()
        for exceeding, chance in running.items():
            following[exceeding + 1] += chance * (exceeding + 1) / (n + 2)
            following[exceeding] += chance * (n + 1 - exceeding) / (n + 2)
        running, n = {}, n + 1
        for exceeding, chance in following.items():
            if (p := sequential_p(exceeding, n)) is None:
                running[exceeding] = chance
            else:
                ends[p] += chance
    ps = sorted(ends)
    np.testing.assert_allclose(np.cumsum([ends[p] for p in ps]), ps)
    assert max(p for p in ps if p <= 0.05) > 0.049
