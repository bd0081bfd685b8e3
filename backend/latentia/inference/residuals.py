"""Bivariate residuals: the association between two items that the classes leave unexplained.

Tables of pairs are blocks of one matrix [category, category], over the discrete items in order.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from latentia.engine.derivatives import MixturePoint
from latentia.engine.families.categorical import Categorical
from latentia.engine.families.lookup import Codes
from latentia.engine.lanes import Floats
from latentia.engine.measurement import Measurement
from latentia.engine.model import Estimates
from latentia.engine.patterns import in_chunks
from latentia.inference.table_fit import Saturated


class Residuals(NamedTuple):
    """Items are numbered discrete first, then continuous."""

    chi_squares: Floats  # [item, item]
    likelihood_ratios: Floats  # [discrete item, discrete item]
    z: Floats  # [category, category]


class Pairs:
    """The observed tables of all pairs of items, which every number of classes is held against."""

    def __init__(self, data: Measurement, saturated: Saturated | None) -> None:
        sizes, n = data.structure.n_categories, data.counts.sum()
        self.answers = Categorical(data.codes, sizes, data.counts)
        self.rows = [slice(a, a + n) for a, n in zip(self.answers.first_row, sizes, strict=True)]
        # Mplus takes the margins of the unrestricted table. Where that has more cells than people
        # it is arbitrary, and those who answered both items are the better guide.
        if saturated is not None and np.log(sizes).sum() <= np.log(2 * n):
            self.observed = self._cross(saturated.cells, n * saturated.probabilities)
        else:
            self.observed = self._cross(data.codes, data.counts)
        item = self.answers.item_of_row
        self.people = self._by_pair(self.observed)[np.ix_(item, item)]

    def _cross(self, codes: Codes, people: Floats) -> Floats:
        answers = Categorical(codes, self.answers.n_categories, people)
        tables = np.zeros((answers.n_rows, answers.n_rows))
        for patterns in in_chunks(np.arange(len(codes)), answers.n_rows):
            chosen = answers.chosen(patterns) * np.sqrt(people[patterns])
            tables += chosen @ chosen.T
        return tables

    def _by_item(self, rows: Floats) -> Floats:
        return np.add.reduceat(rows, self.answers.first_row) if len(rows) else rows

    def _by_pair(self, cells: Floats) -> Floats:
        return self._by_item(self._by_item(cells).T).T

    def residuals(self, point: MixturePoint) -> Residuals:
        estimates = point.model.estimates(point.theta)
        rows = np.hstack([np.empty((point.model.n_classes, 0)), *estimates.probabilities])
        shares = self._expected(point, rows)
        expected = np.maximum(self.people * shares, 1e-100)
        gaps = self.observed - expected
        mixed, continuous = self._within_classes(point, estimates, rows)
        return Residuals(
            np.block([[self._by_pair(gaps**2 / expected), mixed], [mixed.T, continuous]]),
            2 * self._by_pair(self.observed * np.log(self.observed / expected + 1e-300)),
            gaps / np.sqrt(expected * np.maximum(1 - shares, 1e-12)),
        )

    def _expected(self, point: MixturePoint, probabilities: Floats) -> Floats:
        data, shares = point.model.measurement, point.theta[0]
        expected = (probabilities.T * shares) @ probabilities
        tables = data.loglinear.split(point.theta[point.model.effect_rows])
        for items, (table, effects) in zip(data.table_items, tables, strict=True):
            for a, b in combinations(range(len(items)), 2):
                cells = table.margin(table.probabilities(effects) @ shares, a, b)
                expected[self.rows[items[a]], self.rows[items[b]]] = cells
        return np.asarray(np.triu(expected) + np.triu(expected, 1).T)

    def _within_classes(
        self, point: MixturePoint, estimates: Estimates, probabilities: Floats
    ) -> tuple[Floats, Floats]:
        """For pairs with a continuous item: squared sums of products of deviations from the class,
        over their variances if the classes were known."""
        data, sds = point.model.measurement, np.sqrt(estimates.variances)
        n_items, n_rows = data.values.shape[1], self.answers.n_rows
        mixed, mixed_variance = np.zeros((2, n_rows, n_items))
        both, both_variance = np.zeros((2, n_items, n_items))
        for patterns in in_chunks(np.arange(len(data.counts) if n_items else 0), n_rows + n_items):
            values, chosen = data.values[patterns], self.answers.chosen(patterns)
            given = 1.0 - np.isnan(values)
            answered = (data.codes[patterns] >= 0).T[self.answers.item_of_row]
            for k, people in enumerate(point.posteriors[patterns].T * data.counts[patterns]):
                z = np.nan_to_num((values - estimates.means[k]) / sds[k])
                spread, expected = estimates.spreads[k], answered * probabilities[k, :, None]
                correlation = spread / np.outer(sds[k], sds[k]) if spread.ndim == 2 else 0
                pairs = (given.T * people) @ given
                both += (z.T * people) @ z - pairs * correlation
                both_variance += pairs * (1 + correlation**2)
                mixed += ((chosen - expected) * people) @ z
                mixed_variance += (expected * people) @ given
        return self._by_item(mixed**2 / (mixed_variance + 1e-30)), both**2 / (both_variance + 1e-30)
