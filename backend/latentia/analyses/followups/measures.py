"""Intervals and tests by the delta method, for what the data set a bound to."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import orth
from scipy.special import chdtrc, expit, ndtr, ndtri

from latentia.analyses.followups.results import Measure
from latentia.engine.lanes import Floats

Z = float(ndtri(0.975))
LOOSE = 3e-3  # of a contrast's length: more than this along an unbounded direction, and it is too
AT_LIMIT = 1e-3  # a probability that moves less than this, per logit, has reached 0 or 1
UNKNOWN = Measure(value=None)


class Uncertainty(NamedTuple):
    """Of parameters whose units are about 1."""

    covariance: Floats
    unbounded: Floats  # [parameter, any]: columns no longer than 1

    def is_bounded(self, slope: Floats) -> bool:
        return bool(np.linalg.norm(slope @ self.unbounded) <= LOOSE * np.linalg.norm(slope))

    def measure(self, value: float, slope: Floats) -> Measure:
        if not self.is_bounded(slope):
            return UNKNOWN
        se = math.sqrt(max(float(slope @ self.covariance @ slope), 0))
        if se <= 1e-9 * np.linalg.norm(slope):
            return Measure(value=value)
        p = 2 * float(ndtr(-abs(value) / se))
        return Measure(value=value, se=se, lower=value - Z * se, upper=value + Z * se, p=p)

    def read(self, reading: Floats) -> Measure:
        """Of an estimate that is followed by its slopes."""
        return self.measure(float(reading[0]), reading[1:])

    def variance(self, reading: Floats) -> Measure:
        """Its interval is built on the log scale."""
        plain = self.read(reading)
        if plain.value is None or plain.value < 0:
            return UNKNOWN
        if not plain.se or Z * plain.se > 20 * plain.value:
            return Measure(value=plain.value, se=plain.se)
        times = math.exp(Z * plain.se / plain.value)
        lower, upper = plain.value / times, plain.value * times
        return Measure(value=plain.value, se=plain.se, lower=lower, upper=upper)

    def probability(self, value: float, slope: Floats) -> Measure:
        """Its interval is built on the logit scale. At 0 or 1 it has none."""
        if not self.is_bounded(slope):
            moves = np.linalg.norm(slope @ self.unbounded) > AT_LIMIT
            return UNKNOWN if moves else Measure(value=value)
        se = self.measure(value, slope).se
        if se is None or not 0 < value < 1:
            return Measure(value=value, se=se)
        logit, reach = math.log(value / (1 - value)), Z * se / (value * (1 - value))
        return Measure(value=value, se=se, lower=expit(logit - reach), upper=expit(logit + reach))

    def share(self, value: float, slope: Floats, n: float) -> Measure:
        """Of about `n` people. Its interval is Wilson's, widened by what the error has beyond a
        binomial's. A corrected share can be near 0 with a large error, which logits cannot bear."""
        found = self.probability(value, slope)
        if found.se is None:
            return found
        rest, pull = found.se**2 - value * (1 - value) / n, Z**2 / n
        middle = (value + pull / 2) / (1 + pull)
        reach = math.sqrt(max(middle**2 - (value**2 - Z**2 * rest) / (1 + pull), 0))
        lower, upper = max(middle - reach, 0), min(middle + reach, 1)
        return Measure(value=value, se=found.se, lower=lower, upper=upper)

    def wald(self, values: Floats, slopes: Floats) -> tuple[float | None, int, float | None]:
        """The statistic, df and p-value of the test that all of `values` are zero."""
        basis = orth(slopes, 1e-8) if slopes.size else np.empty((len(slopes), 0))
        df, rows = basis.shape[1], basis.T @ slopes
        if not df or not all(map(self.is_bounded, slopes)):
            return None, df, None
        variances, axes = np.linalg.eigh(rows @ self.covariance @ rows.T)
        if variances[0] <= max(1e-12 * variances[-1], 1e-18 * np.square(rows).sum()):
            return None, df, None  # as with fewer clusters than degrees of freedom
        statistic = float(((values @ basis @ axes) ** 2 / variances).sum())
        return statistic, df, float(chdtrc(df, statistic))


def exponential(logit: Measure) -> Measure:
    """The odds ratio. A figure too large for a number is null."""

    def exp(value: float | None) -> float | None:
        return None if value is None or value > 300 else math.exp(value)

    ratio = exp(logit.value)
    se = ratio * logit.se if ratio is not None and logit.se else None
    return Measure(value=ratio, se=se, lower=exp(logit.lower), upper=exp(logit.upper), p=logit.p)
