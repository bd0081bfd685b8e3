"""Items with a free probability for each category in each class. Rows: [item's category]."""

import numpy as np

from latentia.engine.families import Derivatives
from latentia.engine.families.lookup import Codes
from latentia.engine.lanes import Floats, Integers, Mask
from latentia.engine.parameter_map import Cells


def margin(codes: Codes, n_categories: int, counts: Floats) -> Floats:
    """Each category's share of one item's answers."""
    seen = np.bincount(codes + 1, counts, n_categories + 1)[1:]
    return seen / max(float(seen.sum()), 1e-30)


def draw(probabilities: Floats, classes: Integers, rng: np.random.Generator) -> Integers:
    """A category for each person in `classes`, from probabilities [category, class]."""
    thresholds = np.cumsum(probabilities, axis=0)[:-1].take(classes, axis=1)
    return np.asarray((rng.random(len(classes)) >= thresholds).sum(axis=0))


class Categorical:
    def __init__(self, codes: Codes, n_categories: Integers, counts: Floats) -> None:
        """`codes` is [pattern, item], from 0 to the item's `n_categories` - 1, or -1 if missing."""
        self.codes, self.n_categories = codes, n_categories
        self.first_row = np.cumsum(n_categories) - n_categories
        self.item_of_row = np.repeat(np.arange(len(n_categories)), n_categories)
        self.n_rows = len(self.item_of_row)
        self.category_of_row = np.arange(self.n_rows) - self.first_row[self.item_of_row]
        self.margins = np.zeros(self.n_rows)
        for item, rows in enumerate(self.split(self.margins)):
            rows[:] = margin(codes[:, item], len(rows), counts)

    def split(self, theta: Floats) -> list[Floats]:
        """The block's rows, item by item."""
        return [theta[a : a + n] for a, n in zip(self.first_row, self.n_categories, strict=True)]

    def cells(self, n_classes: int) -> Cells:
        return Cells.probabilities(self.item_of_row[:, None] * n_classes + np.arange(n_classes))

    def chosen(self, patterns: Integers) -> Mask:
        """[..., pattern] to [..., row, pattern]: whether it has that answer."""
        answers = self.codes[patterns].swapaxes(-1, -2).take(self.item_of_row, axis=-2)
        return np.asarray(answers == self.category_of_row.astype(np.int16)[:, None])

    def starts(self, noise: Floats, founders: Integers, founded: Mask) -> Floats:
        """Starts [start, row, class] from uniform `noise` of that shape.

        Where `founded` [start] holds, each class leans to the answers of its pattern in `founders`.
        Elsewhere every distribution is as likely as any other.
        """
        leaning = self.margins[:, None] * (0.5 + noise) + 0.5 * self.chosen(founders)
        weights = np.where(founded[:, None, None], leaning, 1e-3 - np.log1p(-noise))
        sums = np.add.reduceat(weights, self.first_row, axis=1)
        return weights / np.maximum(sums, 1e-300)[:, self.item_of_row]  # 0 if nobody answered

    def simulate(
        self, theta: Floats, classes: Integers, rng: np.random.Generator
    ) -> list[Integers]:
        """Answers [item][person] of people in the given classes."""
        return [draw(probabilities, classes, rng) for probabilities in self.split(theta)]

    def units(self, theta: Floats) -> Floats:
        return theta

    def derivatives(self, rows: Floats, patterns: Integers, people: Floats) -> Derivatives:
        inverse = np.divide(1, rows, out=np.zeros_like(rows), where=rows > 0)
        slopes = inverse[:, None] * self.chosen(patterns)
        return slopes, np.diag(slopes @ people * inverse)
