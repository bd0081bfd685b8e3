"""Whether any data could determine a model: the rank of its scores at a random interior point."""

from collections.abc import Callable

import numpy as np

from latentia.engine.derivatives import Point
from latentia.engine.lanes import Floats, Integers
from latentia.engine.measurement import Measurement
from latentia.engine.model import Model
from latentia.engine.patterns import distinct_rows
from latentia.engine.starts import generic_theta
from latentia.inference.information import split

ROUNDING = 1e-12

Blind = tuple[Point, Floats]


def blind_directions(model: Model, check: Callable[[], None]) -> Blind | None:
    """A random point, and the directions from it that change the probability of no answer.

    Full rank among a few simulated people proves identification, so only a model that fails with
    few is tried with many.
    """
    data, size, rng = model.measurement, model.map.n_parameters, np.random.default_rng(0)
    theta, kinds = generic_theta(model, 0), _kinds_of_gap(data)
    for n in (3 * size + 20, 40 * size + 20_000):
        n = max(n, 2 * len(kinds))
        like = np.resize(kinds, n) if len(kinds) else None
        other = Model(data.replica(*model.simulate(theta, n, rng), like), model.n_classes)
        point = Point(other, other.theta(model.estimates(theta)))
        products = np.zeros((point.n_directions, point.n_directions))
        for patterns in point.chunks():
            check()
            scores = point.scores(patterns)
            products += scores @ scores.T
        scale = 1 / np.sqrt(products.diagonal() + ROUNDING * products.diagonal().max())
        null = split(products * scale * scale[:, None], ROUNDING).null
        if null.shape[1] <= model.map.n_redundant:
            return None
    return point, null * scale[:, None]


def _kinds_of_gap(data: Measurement) -> Integers:
    """A pattern for each set of missing items, unless some people answered everything."""
    gaps = np.hstack([data.codes < 0, np.isnan(data.values)])
    if not gaps.any(axis=1).all():
        return np.empty(0, np.int64)
    return np.unique(distinct_rows(gaps)[1], return_index=True)[1]
