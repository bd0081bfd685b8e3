"""Normal items that are independent within a class. Rows: [mean], then [variance]."""

import math
from typing import NamedTuple

import numpy as np

from latentia.engine.chunk import Chunk
from latentia.engine.compiler import inline_kernel, kernel
from latentia.engine.families import Derivatives
from latentia.engine.families.continuous import COLLAPSED, Continuous
from latentia.engine.lane_math import LN_2PI, fill, log
from latentia.engine.lanes import Floats, Integers, Lanes, Mask, lane_array, lanes, spread, where
from latentia.engine.parameter_map import Block, Cells


class Arrays(NamedTuple):
    block: Block
    values: Floats  # [item, pattern]
    complete: Mask  # [item]: whether everyone answered it
    terms: Floats  # [item, class, 2, lane]: the log-density is terms[0] + terms[1] * deviation**2
    moments: Floats  # [item, class, 3, lane]: sums of the deviation to the powers 0, 1 and 2


class Normal(Continuous):
    def __init__(
        self, values: Floats, counts: Floats, equal_variances: bool, scales: Floats | None
    ) -> None:
        super().__init__(values, counts, equal_variances, scales)
        self.variance_rows = self.n_items + np.arange(self.n_items)
        self.complete = np.asarray(~np.isnan(self.standard).any(axis=1))
        self.n_rows = 2 * self.n_items
        self.cost = 6 * self.n_items

    def cells(self, n_classes: int) -> Cells:
        cells = Cells.free(self.n_rows, n_classes)
        cells.rooted[self.n_items :] = True
        if self.equal_variances:
            cells.tie[self.n_items :] = cells.tie[self.n_items :, :1]
        return cells

    def arrays(self, block: Block) -> Arrays:
        shape = self.n_items, block.parameter.shape[1]
        return Arrays(
            block, self.standard, self.complete, lane_array(*shape, 2), lane_array(*shape, 3)
        )

    @property
    def spread_units(self) -> Floats:
        return self.scale**2

    @property
    def unit_spread(self) -> Floats:
        return np.ones(self.n_items)

    def spread_of(self, sds: Floats) -> Floats:
        return sds**2

    def derivatives(self, rows: Floats, patterns: Integers, people: Floats) -> Derivatives:
        means, variances = rows.reshape(2, -1, 1)
        deviations = self.standard[:, patterns] - means
        precision = ~np.isnan(deviations) / variances
        pull = np.nan_to_num(deviations) * precision
        mixed = np.diag((pull * precision) @ people)
        information = [
            [np.diag(precision @ people), mixed],
            [mixed, np.diag(((pull**2 - precision / 2) * precision) @ people)],
        ]
        return np.concatenate([pull, (pull**2 - precision) / 2]), np.block(information)

    def deviations(self, spread: Floats, noise: Floats) -> Floats:
        return noise * np.sqrt(spread)

    def weakest_items(self, rows: Floats) -> Integers:
        return np.argsort(rows[self.n_items :])[:1]

    def least_eigenvalues(self, theta: Floats) -> Floats:
        least: Floats = theta[..., self.n_items :, :].min(axis=-2, initial=np.inf)
        return least


@kernel
def prepare(family: Arrays) -> Lanes:
    """Returns 0, or NaN where a variance has collapsed."""
    theta, terms = lanes(family.block.theta), lanes(family.terms)
    n_items, n_classes = family.terms.shape[:2]
    fault = spread(0.0)
    for item in range(n_items):
        for k in range(n_classes):
            variance = theta[n_items + item, k]
            fault = where(variance > COLLAPSED, fault, math.nan)
            terms[item, k, 0] = -0.5 * (log(variance) + LN_2PI)
            terms[item, k, 1] = -0.5 / variance
    fill(family.moments, 0.0)
    return fault


@inline_kernel
def _if_answered(value: float, x: Lanes) -> Lanes:
    """A missing answer is NaN, which fails any comparison. A branch would often be mispredicted."""
    return where(spread(value) < math.inf, x, 0.0)


@kernel
def score(family: Arrays, chunk: Chunk, first: int, size: int) -> None:
    theta, terms, logs = lanes(family.block.theta), lanes(family.terms), lanes(chunk.log_density)
    n_items, n_classes = family.terms.shape[:2]
    for k in range(n_classes):
        for item in range(n_items):
            mean, constant, factor = theta[item, k], terms[item, k, 0], terms[item, k, 1]
            complete = family.complete[item]
            for p in range(size):
                value = family.values[item, np.uint64(first + p)]
                term = constant + factor * (value - mean) * (value - mean)
                logs[p, k] += term if complete else _if_answered(value, term)


@kernel
def count(family: Arrays, chunk: Chunk, first: int, size: int) -> None:
    theta, moments = lanes(family.block.theta), lanes(family.moments)
    expected = lanes(chunk.density)
    n_items, n_classes = family.terms.shape[:2]
    for k in range(n_classes):
        for item in range(n_items):
            mean = theta[item, k]
            people, sums, squares = spread(0.0), spread(0.0), spread(0.0)
            complete = family.complete[item]
            for p in range(size):
                value = family.values[item, np.uint64(first + p)]
                weight, deviation = expected[p, k], value - mean
                if not complete:
                    weight, deviation = _if_answered(value, weight), _if_answered(value, deviation)
                people += weight
                sums += weight * deviation
                squares += weight * deviation * deviation
            moments[item, k, 0] += people
            moments[item, k, 1] += sums
            moments[item, k, 2] += squares


@kernel
def update(family: Arrays) -> None:
    """Variances are taken about the old means, so that means too can be fixed or tied."""
    block, moments = family.block, lanes(family.moments)
    theta, totals, weights = lanes(block.theta), lanes(block.totals), lanes(block.weights)
    n_items, n_classes = family.terms.shape[:2]
    for item in range(n_items):
        for k in range(n_classes):
            people, precision = moments[item, k, 0], 1.0 / theta[n_items + item, k]
            weights[item, k] = precision * people
            totals[item, k] = precision * (people * theta[item, k] + moments[item, k, 1])
            weights[n_items + item, k] = 2.0 * precision * people
            totals[n_items + item, k] = 2.0 * precision * moments[item, k, 2]
