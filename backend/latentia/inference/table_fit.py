"""A model against the unrestricted table of all its discrete items."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from latentia.engine.derivatives import Point
from latentia.engine.families.lookup import Codes
from latentia.engine.lanes import Floats, Integers
from latentia.engine.measurement import Measurement
from latentia.engine.model import Model
from latentia.engine.patterns import distinct_rows

# Cochran's rule: a table is sparse unless this share of its cells expects this many people.
ENOUGH_CELLS, ENOUGH_PEOPLE = 0.8, 5
# The limit on the cells that agree with each pattern, summed over the patterns.
COMPLETIONS, COMPLETIONS_PER_PATTERN = 100_000, 16


class Saturated(NamedTuple):
    """The unrestricted table that fits the same, perhaps incomplete, answers best."""

    cells: Codes  # [cell, item]: those that can have a probability above zero
    probabilities: Floats  # [cell]
    logliks: Floats  # [pattern]
    alike: Floats  # [pattern]: the people who answered the same items


def saturate(data: Measurement) -> Saturated | None:
    """None if too many answers are missing to fit it."""
    n, gaps, sizes = data.counts.sum(), data.codes < 0, data.structure.n_categories
    if not gaps.any():
        shares = np.maximum(data.counts / n, 1e-300)
        return Saturated(data.codes, shares, np.log(shares), np.full(len(shares), n))
    ways = np.exp(np.minimum(np.einsum("pj,j->p", gaps, np.log(sizes)), 100))
    if ways.min() > 1 or ways.sum() > COMPLETIONS + COMPLETIONS_PER_PATTERN * len(ways):
        return None
    pattern, completions = _completions(data.codes, sizes)
    cells, cell = distinct_rows(completions)
    agrees = csr_array((np.ones(len(cell)), (pattern, cell)))
    probabilities = _likeliest(agrees, data.counts / n)
    kind = distinct_rows(gaps)[1]
    alike = np.bincount(kind, data.counts).astype(np.float64)[kind]
    return Saturated(cells, probabilities, np.log(_times(agrees, probabilities)), alike)


def _completions(codes: Codes, sizes: Integers) -> tuple[Integers, Codes]:
    """Every way to fill each pattern's gaps, and the pattern that it comes from."""
    pattern = np.arange(len(codes))
    for item in np.flatnonzero((codes < 0).any(axis=0)):
        gap = codes[:, item] < 0
        copies = np.where(gap, sizes[item], 1)
        pattern, codes = pattern.repeat(copies), codes.repeat(copies, axis=0)
        codes[gap.repeat(copies), item] = np.tile(np.arange(sizes[item]), gap.sum())
    return pattern, codes


def _times(matrix: "csr_array[np.float64]", vector: Floats) -> Floats:
    return np.asarray(matrix @ vector, np.float64) + 1e-300  # never quite zero


def _likeliest(agrees: "csr_array[np.float64]", shares: Floats) -> Floats:
    """The search moves the probabilities' roots, because EM is very slow to empty a cell."""
    from scipy.optimize import minimize  # slow to import, and complete data do without it

    back = agrees.T.tocsr()

    def loss(roots: Floats) -> tuple[float, Floats]:
        fitted = _times(agrees, roots**2)
        pull = _times(back, shares / fitted)
        return float(roots @ roots - shares @ np.log(fitted)), 2 * roots * (1 - pull)

    start = np.full(agrees.shape[1], 1 / agrees.shape[1])
    for _ in range(10):
        start *= _times(back, shares / _times(agrees, start))
    found = minimize(loss, np.sqrt(start), jac=True, method="L-BFGS-B", tol=1e-13)
    return np.asarray(found.x**2 / (found.x @ found.x))


def statistics(point: Point, saturated: Saturated) -> tuple[float, float]:
    """G² and X². With missing answers, each is the model's less the unrestricted table's."""
    counts = point.model.measurement.counts
    seen = counts > 0
    counts, ours, best = counts[seen], point.logliks[seen], saturated.logliks[seen]
    with np.errstate(over="ignore", invalid="ignore"):
        x2 = (counts**2 / saturated.alike[seen]) @ (np.exp(-ours) - np.exp(-best))
    return max(2 * float(counts @ (best - ours)), 0.0), max(float(x2), 0.0)


def is_sparse(point: Point) -> bool:
    data = point.model.measurement
    n, sizes = float(data.counts.sum()), data.structure.n_categories.tolist()
    if math.prod(sizes) > n / (ENOUGH_CELLS * ENOUGH_PEOPLE):
        return True
    cells = np.indices(sizes, np.int16).reshape(len(sizes), -1).T
    table = Model(data.replica(cells, np.empty((len(cells), 0)), None), point.model.n_classes)
    expected = n * np.exp(table.evaluate(point.theta)[0])
    return bool(np.mean(expected >= ENOUGH_PEOPLE) < ENOUGH_CELLS)
