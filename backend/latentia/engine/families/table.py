"""The log-linear model of one ordinal item, or of a few items that depend on each other.

A cell is a combination of the items' categories. Its logit in a class is the `design` times the
class's effects, which are:

- each item's `main` effects, free in each class: a location if it is ordinal, otherwise a logit for
  each category but the first;
- an ordinal item's intercepts, the same in all classes;
- each linked pair's `associations`, the products of their main effects, the same in all classes.
"""

from collections.abc import Sequence

import numpy as np

from latentia.engine.families import Derivatives
from latentia.engine.families.categorical import draw, margin
from latentia.engine.families.lookup import Codes
from latentia.engine.lanes import Floats, Integers, Mask
from latentia.engine.patterns import distinct_rows

UNIT = 4.0  # logits in an effect of 1, so that effects range about as widely as other cells


class Table:
    def __init__(
        self,
        codes: Codes,
        n_categories: Integers,
        counts: Floats,
        positions: Sequence[Floats | None],
        links: Sequence[tuple[int, int]],
    ) -> None:
        """`positions` has the place of each category on its scale, for the ordinal items."""
        self.n_categories = n_categories
        self.categories = np.indices(n_categories.tolist()).reshape(len(positions), -1)
        self.n_cells = self.categories.shape[1]
        self.design = np.empty((self.n_cells, 0))
        self.shared, self.usual = np.empty(0, np.bool_), np.empty(0)
        self.main: list[slice] = []
        self.items: list[tuple[int, int]] = []  # [effect]: the one or two that it concerns
        self.steps = np.ones(len(positions))  # logits per step of the scale, in a main effect of 1
        independent = np.ones(self.n_cells)
        for item, (scale, category) in enumerate(zip(positions, self.categories, strict=True)):
            shares = margin(codes[:, item], n_categories[item], counts) + 1e-6
            independent *= shares[category]
            dummies = np.eye(len(shares))[category, 1:]
            logits = np.log(shares[1:] / shares[0])
            if scale is None:
                self.main.append(self._add(dummies, False, logits, (item, item)))
            else:
                self.steps[item] = 2 / np.ptp(scale)
                centred = (scale - scale.mean()) * self.steps[item]
                self.main.append(self._add(centred[category, None], False, 0, (item, item)))
                self._add(dummies, True, logits, (item, item))
        self.associations = {}
        for a, b in links:
            products = self.design[:, self.main[a], None] * self.design[:, None, self.main[b]]
            self.associations[a, b] = self._add(
                products.reshape(self.n_cells, -1) / UNIT**2, True, 0, (a, b)
            )
        self.n_redundant = sum(scale is not None for scale in positions)
        self._list_answers(codes)
        among = self.agrees * independent
        self.leaning = among @ self.design / among.sum(1, keepdims=True) - independent @ self.design

    def _add(
        self, columns: Floats, shared: bool, usual: Floats | float, items: tuple[int, int]
    ) -> slice:
        first, n = len(self.shared), columns.shape[1]
        self.design = np.hstack([self.design, UNIT * columns])
        self.items += [items] * n
        self.shared = np.r_[self.shared, np.full(n, shared)]
        self.usual = np.r_[self.usual, np.full(n, usual) / UNIT]
        return slice(first, first + n)

    def _list_answers(self, codes: Codes) -> None:
        """The answers are the cells, then the partial ones that occur, and last of all none."""
        given, partial = codes >= 0, np.empty((0, codes.shape[1]), np.int16)
        cell = np.ravel_multi_index(tuple(codes.T), self.n_categories.tolist(), mode="clip")
        self.codes = np.where(given.all(axis=1), cell, -1).astype(np.int16)
        if (some := given.any(axis=1) & (self.codes < 0)).any():
            firsts, which = distinct_rows(codes[some])
            partial = codes[some][firsts]
            self.codes[some] = self.n_cells + which
        answers = np.vstack([self.categories.T, partial, np.full(codes.shape[1], -1)])[..., None]
        self.agrees = ((answers == self.categories) | (answers < 0)).all(axis=1)  # [answer, cell]
        self.n_answers = len(answers) - 1

    def probabilities(self, effects: Floats) -> Floats:
        """[effect, ...] to [cell, ...]."""
        logits = self.design @ effects
        weights = np.exp(np.maximum(logits - logits.max(axis=0), -500))
        return np.asarray(weights / weights.sum(axis=0))

    def probability_slopes(self, effects: Floats, directions: Floats) -> Floats:
        """[effect, class, direction] to [cell, class, direction]."""
        probabilities = self.probabilities(effects)[..., None]
        logits = np.tensordot(self.design, directions, 1)
        return np.asarray(probabilities * (logits - (probabilities * logits).sum(axis=0)))

    def margin(self, cells: Floats, *items: int) -> Floats:
        """[cell, ...] summed to [category, ...], with an axis for each of the items, in order."""
        others = tuple(set(range(len(self.main))) - set(items))
        return np.asarray(cells.reshape(*self.n_categories, *cells.shape[1:]).sum(axis=others))

    def starts(self, noise: Floats, founders: Integers, founded: Mask) -> Floats:
        """As for categorical items. The shared effects start from the whole sample's answers."""
        leaning = self.leaning[self.codes[founders]].swapaxes(1, 2) / UNIT
        logits = np.where(founded[:, None, None], 2 * leaning + noise - 0.5, 4 * (noise - 0.5))
        return self.usual[:, None] + logits / UNIT * ~self.shared[:, None]

    def simulate(self, effects: Floats, classes: Integers, rng: np.random.Generator) -> Integers:
        return self.categories[:, draw(self.probabilities(effects), classes, rng)]

    def derivatives(self, effects: Floats, patterns: Integers, people: Floats) -> Derivatives:
        """An answer has the design's moments over its cells, less those over all the cells."""
        within = self.agrees * self.probabilities(effects)
        within /= within.sum(axis=1, keepdims=True)
        means, answer = within @ self.design, self.codes[patterns] % len(within)
        tally = -np.bincount(answer, people, len(within))
        tally[-1] += people.sum()
        information = (self.design.T * (tally @ within)) @ self.design - (means.T * tally) @ means
        return (means - means[-1]).T.take(answer, axis=1), information
