"""A model: the data's families, a number of classes, and the map of their cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from latentia.engine import shares
from latentia.engine.chunk import Chunk
from latentia.engine.climb import Climb, ascend
from latentia.engine.em import Workspace
from latentia.engine.families.categorical import Categorical, Codes
from latentia.engine.families.continuous import LEAST_EIGENVALUE, Continuous
from latentia.engine.families.multinormal import Multinormal
from latentia.engine.families.normal import Normal
from latentia.engine.lanes import Floats, Integers, Mask
from latentia.engine.options import Covariances, Variances
from latentia.engine.parameter_map import ParameterMap


@dataclass(frozen=True)
class Measurement:
    """Response patterns, arranged once for every number of classes."""

    counts: Floats
    categorical: Categorical
    normal: Normal
    multinormal: Multinormal

    @classmethod
    def of(
        cls,
        codes: Codes,
        n_categories: Integers,
        values: Floats,
        counts: Floats,
        variances: Variances = "equal",
        covariances: Covariances = "zero",
    ) -> Self:
        none, equal = values[:, :0], variances == "equal"
        apart, together = (values, none) if covariances == "zero" else (none, values)
        return cls(
            np.array(counts, np.float64),
            Categorical(codes, n_categories, counts),
            Normal(apart, counts, equal),
            Multinormal(together, counts, equal, covariances == "equal"),
        )

    @property
    def families(self) -> Sequence[Categorical | Continuous]:
        return self.categorical, self.normal, self.multinormal

    @property
    def continuous(self) -> Continuous:
        return self.multinormal if self.multinormal.n_items else self.normal


@dataclass(frozen=True)
class Estimates:
    """A model's numbers in the items' own terms."""

    shares: Floats  # [class]
    probabilities: list[Floats]  # [categorical item][class, category]
    means: Floats  # [class, continuous item]
    spreads: Floats  # variances like `means`, or covariances [class, item, item]

    def reordered(self, order: Integers) -> "Estimates":
        tables = [table[order] for table in self.probabilities]
        return Estimates(self.shares[order], tables, self.means[order], self.spreads[order])


class Model:
    def __init__(self, measurement: Measurement, n_classes: int) -> None:
        self.measurement, self.n_classes = measurement, n_classes
        blocks = [family.cells(n_classes) for family in measurement.families]
        self.map = ParameterMap([shares.cells(n_classes), *blocks])
        self.categorical_rows = self.map.rows[1]
        self.continuous_rows = slice(self.categorical_rows.stop, None)
        per_class = 8 + sum(family.cost for family in measurement.families)
        # Vector operations in one step, roughly. Budgets use this, not the clock, to be repeatable.
        self.cost = len(measurement.counts) * n_classes * per_class + 100 * self.map.fixed.size

    def workspace(self) -> Workspace:
        """Fresh working memory, so that several threads can fit one model."""
        data, arrays = self.measurement, self.map.arrays()
        share_block, *blocks = (arrays.cells.rows(rows) for rows in self.map.rows)
        return Workspace(
            arrays,
            data.counts,
            float(sum(family.log_offset for family in data.families)),
            Chunk.empty(self.n_classes, any(family.uses_logs for family in data.families)),
            share_block,
            data.categorical.arrays(blocks[0]),
            data.normal.arrays(blocks[1]),
            data.multinormal.arrays(blocks[2]),
        )

    def estimates(self, theta: Floats) -> Estimates:
        data = self.measurement
        tables = data.categorical.split(theta[self.categorical_rows])
        moments = data.continuous.estimates(theta[self.continuous_rows])
        return Estimates(theta[0], [table.T for table in tables], *moments)

    def theta(self, estimates: Estimates) -> Floats:
        """The inverse of `estimates`."""
        moments = self.measurement.continuous.theta(estimates.means, estimates.spreads)
        tables = (table.T for table in estimates.probabilities)
        return np.concatenate([estimates.shares[None], *tables, moments])

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        """The log-likelihood, and the posteriors [pattern, class]."""
        climb = Climb.of(self.map.parameters(theta)[None], 0.0, 1)
        posteriors = np.empty((len(self.measurement.counts), self.n_classes))
        ascend(self.workspace(), climb, 1, posteriors)
        return float(climb.runs.loglik[0]), posteriors

    def simulate(self, theta: Floats, n: int, rng: np.random.Generator) -> tuple[Codes, Floats]:
        """The categorical and the continuous answers of `n` new people."""
        data = self.measurement
        classes = rng.choice(self.n_classes, n, p=theta[0] / theta[0].sum())
        return (
            data.categorical.simulate(theta[self.categorical_rows], classes, rng),
            data.continuous.simulate(theta[self.continuous_rows], classes, rng),
        )

    def degenerate(self, theta: Floats) -> Mask:
        """[..., row, class] to [..., class]."""
        continuous = self.measurement.continuous
        return continuous.least_eigenvalues(theta[..., self.continuous_rows, :]) < LEAST_EIGENVALUE
