"""A model: the data's families, a number of classes, and the map of their cells."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from latentia.engine import shares
from latentia.engine.chunk import Chunk
from latentia.engine.climb import Runs, climb
from latentia.engine.em import Workspace
from latentia.engine.families.categorical import Categorical, Codes
from latentia.engine.families.continuous import LEAST_EIGENVALUE, Continuous
from latentia.engine.families.multinormal import Multinormal
from latentia.engine.families.normal import Normal
from latentia.engine.lanes import Floats, Integers, Mask
from latentia.engine.parameter_map import ParameterMap

Variances = Literal["equal", "varying"]
Covariances = Literal["zero", "equal", "varying"]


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
    def families(self) -> tuple[Categorical, Normal, Multinormal]:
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
    covariances: Floats  # [class, continuous item, continuous item]


class Model:
    def __init__(self, measurement: Measurement, n_classes: int) -> None:
        self.measurement, self.n_classes = measurement, n_classes
        blocks = [family.cells(n_classes) for family in measurement.families]
        self.map = ParameterMap([shares.cells(n_classes), *blocks])
        self.categorical_rows = self.map.rows[1]
        self.continuous_rows = slice(self.categorical_rows.stop, None)

    def workspace(self) -> Workspace:
        """Fresh working memory, so that several threads can fit one model."""
        data, arrays = self.measurement, self.map.arrays()
        share_block, *blocks = (arrays.cells.rows(rows) for rows in self.map.rows)
        return Workspace(
            arrays,
            data.counts,
            float(data.continuous.log_jacobian),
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
        moments = self.measurement.continuous.theta(estimates.means, estimates.covariances)
        tables = (table.T for table in estimates.probabilities)
        return np.concatenate([estimates.shares[None], *tables, moments])

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        """The log-likelihood, and the posteriors [pattern, class]."""
        runs = Runs.begin(self.map.parameters(theta)[None])
        posteriors = np.empty((len(self.measurement.counts), self.n_classes))
        climb(self.workspace(), runs, 1, 0.0, posteriors)
        return float(runs.loglik[0]), posteriors

    def degenerate(self, theta: Floats) -> Mask:
        """[..., row, class] to [..., class]."""
        continuous = self.measurement.continuous
        return continuous.least_eigenvalues(theta[..., self.continuous_rows, :]) < LEAST_EIGENVALUE
