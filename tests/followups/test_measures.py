"""Intervals of corrected shares."""

import numpy as np
import pytest
from scipy.stats import binomtest

from latentia.analyses.followups.measures import Uncertainty


def interval(value, se, n):
    found = Uncertainty(np.array([[se**2]]), np.empty((1, 0))).share(value, np.ones(1), n)
    return found.lower, found.upper


@pytest.mark.parametrize(("k", "n"), [(1, 100), (12, 40), (499, 500)])
def test_a_binomial_error_gives_wilson_s_interval(k, n):
    expected = binomtest(k, n).proportion_ci(method="wilson")
    assert interval(k / n, np.sqrt(k * (n - k) / n**3), n) == pytest.approx(expected)


def test_a_noisy_share_near_a_bound_has_a_short_interval():
    lower, upper = interval(0.001, 0.011, 500)
    assert lower == 0
    assert 0.001 + 1.96 * 0.011 < upper < 0.03
    assert interval(0.999, 0.011, 500) == pytest.approx((1 - upper, 1))
