"""The Vuong-Lo-Mendell-Rubin test, as Mplus computes it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from latentia.engine.lanes import Floats
from latentia.inference.information import Information, cluster_totals, pivoted_root


class Reference(NamedTuple):
    """The distribution of the sum of `weights` times independent squared standard normals."""

    weights: Floats
    mean: float
    sd: float


def reference(larger: Information, smaller: Information, check: Callable[[], None]) -> Reference:
    """The weights are the eigenvalues of M diag(V1, -V0), where M is the covariance of both
    models' scores, and V is the sandwich."""
    cross, q = _cross_products(larger, smaller, check), larger.point.n_directions
    joint = np.block([[larger.meat, cross], [cross.T, smaller.meat]])
    # M = R R' makes the problem symmetric, which is several times quicker.
    scale = np.sqrt(joint.diagonal() + 1e-30)
    triangle, order = pivoted_root(joint / scale / scale[:, None], 1e-12)
    root = scale[:, None] * triangle[order]
    upper, lower = root[:q], root[q:]
    matrix = upper.T @ larger.covariance @ upper - lower.T @ smaller.covariance @ lower
    is_simple = not larger.is_weighted and larger.sampling.clusters is None
    if not is_simple and np.abs(root @ root.T - joint).max() > 1e-8 * joint.max():
        # Weights enter the cross products unsquared, so M need not have a root.
        sides = joint[:, :q] @ larger.covariance, -joint[:, q:] @ smaller.covariance
        weights = np.linalg.eigvals(np.hstack(sides)).real
    else:
        weights = np.linalg.eigvalsh(matrix)
    return Reference(weights, float(weights.sum()), math.sqrt(2 * weights @ weights))


def _cross_products(larger: Information, smaller: Information, check: Callable[[], None]) -> Floats:
    one, other, clusters = larger.point, smaller.point, larger.sampling.clusters
    cross = np.zeros((one.n_directions, other.n_directions))
    if clusters is not None:
        for totals, others in cluster_totals([one, other], clusters, check):
            cross += totals @ others.T
        return cross
    for patterns in one.chunks():
        check()
        weights = one.counts[patterns]
        cross += one.scores(patterns) @ (other.scores(patterns) * weights).T
    return cross


def statistics(gain: float, n_more_parameters: int, n: int) -> tuple[float, float]:
    """From the gain in log-likelihood: plain, and with the correction for small samples."""
    statistic, penalty = max(2 * gain, 0.0), n_more_parameters * math.log(n)
    return statistic, statistic * penalty / (penalty + 1)


def upper_tail(weights: Floats, x: float) -> float:
    """The chance that such a sum exceeds x >= 0, to about eight significant digits.

    Imhof's integral oscillates, and loses small tails to cancellation. This is the same inversion
    of the moment generating function, on a path through the saddle point that then bends right.
    """
    top = weights.max(initial=0)
    if top <= 0:
        return 0.0
    weights, x = weights / top, x / top
    low, high = 0.0, 0.5
    for _ in range(30):
        saddle = (low + high) / 2
        pulls = weights / (1 - 2 * saddle * weights)
        low, high = (low, saddle) if pulls.sum() > x + 1 / saddle else (saddle, high)
    width = 1 / math.sqrt(2 * pulls @ pulls + 1 / saddle**2)
    bend = min(0.5, 2 / math.sqrt(len(weights)))  # with more, the integrand could grow on the way
    step, total = bend / 4, 0.0
    for first in np.arange(0, 60, 32 * step):
        u = first + step * (np.arange(32) + 0.5)
        s = saddle + width * (bend * (np.cosh(u) - 1) + 1j * np.sinh(u))
        real, imaginary = 1 - 2 * np.outer(s.real, weights), -2 * np.outer(s.imag, weights)
        sizes, angles = np.log(real**2 + imaginary**2) / 2, np.arctan2(imaginary, real)
        logs = -(sizes.sum(axis=1) + 1j * angles.sum(axis=1)) / 2 - s * x
        terms = np.exp(logs) / s * width * (bend * np.sinh(u) + 1j * np.cosh(u))
        total += terms.imag.sum()
        if abs(terms[-1]) <= 1e-11 * abs(total):
            break
    return min(max(float(total) * step / math.pi, 0.0), 1.0)
