"""What the two normal families share.

They work on standardised items. Their rows are the means and then the spread: the variances in one
family, the covariance matrix in the other.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from latentia.engine.families import Derivatives
from latentia.engine.lanes import Floats, Integers, Mask
from latentia.engine.parameter_map import Cells

# A class is narrow if its covariance matrix has an eigenvalue below this.
LEAST_EIGENVALUE = 1e-3
# An outlier or a wide gap between classes inflates an item's scale, and so makes real classes
# narrow. They are told from degenerate ones by how many people their variances rest on.
LEAST_SUPPORT = 10
COLLAPSED = 1e-11  # a start is given up here


class Continuous(ABC):
    n_rows: int
    cost: int
    variance_rows: Integers

    def __init__(
        self, values: Floats, counts: Floats, equal_variances: bool, scales: Floats | None
    ) -> None:
        """`values` is [pattern, item], with NaN where an answer is missing. `scales` is the items'
        centres and deviations, if they are not to be those of these values."""
        self.n_items, self.equal_variances = values.shape[1], equal_variances
        self.uses_logs = self.n_items > 0
        self.scales = np.empty((2, self.n_items)) if scales is None else scales[:, : self.n_items]
        self.centre: Floats = self.scales[0]
        self.scale: Floats = self.scales[1]
        self.standard = np.empty(values.shape[::-1])  # [item, pattern]
        self.log_offset = 0.0  # from the standardised likelihood to that of the raw values
        for item, column in enumerate(values.T):
            seen = ~np.isnan(column)
            answers, people = column[seen], counts[seen]
            if scales is None:
                self.centre[item] = np.average(answers, weights=people)
                squares = people @ (answers - self.centre[item]) ** 2
                self.scale[item] = np.sqrt(squares / max(people.sum() - 1, people.sum() / 2))
            self.standard[item] = (column - self.centre[item]) / self.scale[item]
            self.log_offset -= people.sum() * np.log(self.scale[item])

    @abstractmethod
    def cells(self, n_classes: int) -> Cells: ...

    @property
    @abstractmethod
    def spread_units(self) -> Floats:
        """What a standardised 1 is worth, in the shape of one class's spread."""

    @property
    @abstractmethod
    def unit_spread(self) -> Floats:
        """The spread of independent items with variance 1."""

    @abstractmethod
    def least_eigenvalues(self, theta: Floats) -> Floats:
        """Of each class's standardised covariance matrix: [..., row, class] to [..., class]."""

    @abstractmethod
    def weakest_items(self, rows: Floats) -> Integers:
        """The items behind the least eigenvalue of the class with these rows."""

    @abstractmethod
    def deviations(self, spread: Floats, noise: Floats) -> Floats:
        """Standard normal noise [person, item], given one class's spread."""

    @abstractmethod
    def spread_of(self, sds: Floats) -> Floats:
        """[item, class] to [spread row, class]: the product of each cell's two deviations."""

    @abstractmethod
    def derivatives(self, rows: Floats, patterns: Integers, people: Floats) -> Derivatives: ...

    def units(self, theta: Floats) -> Floats:
        sds = np.sqrt(theta[self.variance_rows])
        return np.concatenate([sds, self.spread_of(sds)])

    def is_supported(self, theta: Floats, expected: Floats) -> Mask:
        """[class]: whether its spread is that of many people, on items that vary separately."""
        squares, fourths = np.zeros((2, self.n_items, theta.shape[1]))
        for k, people in enumerate(expected.T):
            square = np.nan_to_num(self.standard - theta[: self.n_items, k, None]) ** 2
            squares[:, k], fourths[:, k] = square @ people, square**2 @ people
        if self.equal_variances:
            squares, fourths = squares.sum(1, keepdims=True), fourths.sum(1, keepdims=True)
        separate = self.least_eigenvalues(theta / self.units(theta)) >= LEAST_EIGENVALUE
        supported: Mask = separate & (squares**2 > LEAST_SUPPORT * fourths).all(axis=0)
        return supported

    def estimates(self, theta: Floats) -> tuple[Floats, Floats]:
        """Means [class, item] and spreads [class, ...] in the items' own units."""
        means = theta[: self.n_items].T * self.scale + self.centre
        spreads = theta[self.n_items :].T.reshape(len(means), *self.spread_units.shape)
        return means, spreads * self.spread_units

    def theta(self, means: Floats, spreads: Floats) -> Floats:
        """The inverse of `estimates`."""
        rows = (spreads / self.spread_units).reshape(len(means), self.spread_units.size)
        return np.hstack([(means - self.centre) / self.scale, rows]).T

    def starts(self, noise: Floats, founders: Integers, founded: NDArray[np.bool_]) -> Floats:
        """As for categorical items. A founded class is narrower, and sits on its founder."""
        jitter = noise[:, : self.n_items] - 0.5
        answers = np.nan_to_num(self.standard[:, founders]).swapaxes(0, 1)
        means = np.where(founded[:, None, None], answers + 0.1 * jitter, 2 * jitter)
        widths = np.where(founded, 0.3, 1.0)[:, None, None] * np.ones(noise.shape[2])
        return np.concatenate([means, widths * self.unit_spread.reshape(-1, 1)], axis=1)

    def simulate(self, theta: Floats, classes: Integers, rng: np.random.Generator) -> Floats:
        """Answers [person, item] of people in the given classes."""
        values = rng.standard_normal((len(classes), self.n_items))
        for k, (mean, spread) in enumerate(zip(*self.estimates(theta), strict=True)):
            values[classes == k] = mean + self.deviations(spread, values[classes == k])
        return values
