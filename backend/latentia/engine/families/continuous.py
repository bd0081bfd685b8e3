"""What the two normal families share. Their first rows are the means, on standardised items."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from latentia.engine.lanes import Floats, Integers

# A solution is degenerate if a class's covariance matrix has an eigenvalue below this.
LEAST_EIGENVALUE = 1e-3
# A start is given up well below it, so that one that only passes through can come back.
COLLAPSED = 1e-6


class Continuous(ABC):
    n_rows: int

    def __init__(self, values: Floats, counts: Floats) -> None:
        """`values` is [pattern, item], with NaN where an answer is missing."""
        self.n_items = values.shape[1]
        self.uses_logs = self.n_items > 0
        self.centre, self.scale = np.zeros(self.n_items), np.ones(self.n_items)
        self.standard = np.empty(values.shape[::-1])  # [item, pattern]
        self.log_jacobian = 0.0  # from the standardised likelihood to that of the raw values
        for item, column in enumerate(values.T):
            seen = ~np.isnan(column)
            answers, people = column[seen], counts[seen]
            self.centre[item] = np.average(answers, weights=people)
            squares = people @ (answers - self.centre[item]) ** 2
            self.scale[item] = np.sqrt(squares / (people.sum() - 1))
            self.standard[item] = (column - self.centre[item]) / self.scale[item]
            self.log_jacobian -= people.sum() * np.log(self.scale[item])

    @abstractmethod
    def covariances(self, theta: Floats) -> Floats:
        """[..., row, class] to standardised covariance matrices [..., class, item, item]."""

    @abstractmethod
    def spread_rows(self, covariances: Floats) -> Floats:
        """The rows below the means, from [class, item, item]."""

    @abstractmethod
    def least_eigenvalues(self, theta: Floats) -> Floats:
        """[..., row, class] to [..., class]."""

    def estimates(self, theta: Floats) -> tuple[Floats, Floats]:
        """Means [class, item] and covariances [class, item, item] in the items' own units."""
        means = theta[: self.n_items].T * self.scale + self.centre
        return means, self.covariances(theta) * np.outer(self.scale, self.scale)

    def theta(self, means: Floats, covariances: Floats) -> Floats:
        """The inverse of `estimates`."""
        spread = self.spread_rows(covariances / np.outer(self.scale, self.scale))
        return np.concatenate([((means - self.centre) / self.scale).T, spread])

    def starts(self, noise: Floats, founders: Integers, founded: NDArray[np.bool_]) -> Floats:
        """As for categorical items. A founded class is narrower, and sits on its founder."""
        jitter = noise[:, : self.n_items] - 0.5
        answers = np.nan_to_num(self.standard[:, founders]).swapaxes(0, 1)
        means = np.where(founded[:, None, None], answers + 0.1 * jitter, 2 * jitter)
        unit = self.spread_rows(np.eye(self.n_items)[None])
        widths = np.where(founded, 0.3, 1.0)[:, None, None] * np.ones(noise.shape[2])
        return np.concatenate([means, widths * unit], axis=1)

    def simulate(self, theta: Floats, classes: Integers, rng: np.random.Generator) -> Floats:
        """Answers [person, item] of people in the given classes."""
        values = rng.standard_normal((len(classes), self.n_items))
        for k, (mean, covariance) in enumerate(zip(*self.estimates(theta), strict=True)):
            values[classes == k] = mean + values[classes == k] @ np.linalg.cholesky(covariance).T
        return values
