"""A model: the data's families, a number of classes, and the map of their cells."""

from dataclasses import dataclass

import numpy as np

from latentia.engine import shares
from latentia.engine.chunk import Chunk
from latentia.engine.climb import Climb, ascend
from latentia.engine.em import Workspace
from latentia.engine.families.continuous import LEAST_EIGENVALUE
from latentia.engine.families.lookup import Codes
from latentia.engine.families.table import UNIT
from latentia.engine.lanes import Floats, Mask
from latentia.engine.measurement import Measurement
from latentia.engine.parameter_map import ParameterMap


@dataclass(frozen=True)
class Estimates:
    """A model's numbers in the items' own terms."""

    shares: Floats  # [class]
    probabilities: list[Floats]  # [discrete item][class, category]
    effects: Floats  # [effect, class]: of the log-linear tables, in logits
    means: Floats  # [class, continuous item]
    spreads: Floats  # variances like `means`, or covariances [class, item, item]

    @property
    def variances(self) -> Floats:
        return self.spreads if self.spreads.ndim == 2 else self.spreads.diagonal(axis1=1, axis2=2)


class Model:
    def __init__(self, measurement: Measurement, n_classes: int) -> None:
        self.measurement, self.n_classes = measurement, n_classes
        blocks = [family.cells(n_classes) for family in measurement.families]
        self.map = ParameterMap([shares.cells(n_classes), *blocks])
        self.categorical_rows, self.effect_rows = self.map.rows[1:3]
        self.continuous_rows = slice(self.effect_rows.stop, None)
        # Vector operations in one step, roughly. Budgets use this, not the clock, to be repeatable.
        per_class = 8 + measurement.lookup.cost + measurement.continuous.cost
        m_step = 100 * self.map.fixed.size + measurement.loglinear.cost(n_classes)
        self.cost = len(measurement.counts) * n_classes * per_class + m_step

    def workspace(self) -> Workspace:
        """Fresh working memory, so that several threads can fit one model."""
        data, arrays = self.measurement, self.map.arrays()
        share_block, *blocks = (arrays.cells.rows(rows) for rows in self.map.rows)
        lookup, first = data.lookup.arrays(self.n_classes), data.categorical.n_rows
        return Workspace(
            arrays,
            data.counts,
            float(data.log_offset),
            Chunk.empty(self.n_classes, data.lookup.uses_logs or data.continuous.uses_logs),
            share_block,
            lookup,
            blocks[0],
            data.loglinear.arrays(blocks[1], lookup.probabilities[first:], lookup.totals[first:]),
            data.normal.arrays(blocks[2]),
            data.multinormal.arrays(blocks[3]),
        )

    def estimates(self, theta: Floats) -> Estimates:
        data, effects = self.measurement, theta[self.effect_rows]
        cells = [table.probabilities(rows) for table, rows in data.loglinear.split(effects)]
        tables = [table.T for table in self.by_item(theta, cells)]
        moments = data.continuous.estimates(theta[self.continuous_rows])
        return Estimates(theta[0], tables, UNIT * effects, *moments)

    def by_item(self, theta: Floats, cells: list[Floats]) -> list[Floats]:
        """[discrete item][category, ...], from theta and the log-linear tables' cells."""
        data = self.measurement
        margins = [
            table.margin(values, item)
            for table, values in zip(data.loglinear.tables, cells, strict=True)
            for item in range(len(table.main))
        ]
        return data.in_item_order(data.categorical.split(theta[self.categorical_rows]) + margins)

    def theta(self, estimates: Estimates) -> Floats:
        """The inverse of `estimates`."""
        moments = self.measurement.continuous.theta(estimates.means, estimates.spreads)
        tables = (estimates.probabilities[item].T for item in self.measurement.free_items)
        return np.concatenate([estimates.shares[None], *tables, estimates.effects / UNIT, moments])

    def units(self, theta: Floats) -> Floats:
        """For each cell, a change about which one person gives an information of 1."""
        families = zip(self.measurement.families, self.map.rows[1:], strict=True)
        return np.concatenate(
            [theta[:1], *(family.units(theta[rows]) for family, rows in families)]
        )

    def evaluate(self, theta: Floats) -> tuple[Floats, Floats]:
        """Each pattern's log-likelihood, on standardised items, and posteriors [pattern, class]."""
        joint = np.zeros((len(self.measurement.counts), self.n_classes))
        ascend(self.workspace(), Climb.of(self.map.parameters(theta)[None], 0.0, 1), 1, joint)
        highest = joint.max(axis=1)
        scaled = np.exp(joint - highest[:, None])
        total = scaled.sum(axis=1)
        return highest + np.log(total / self.measurement.lookup.unit), scaled / total[:, None]

    def simulate(self, theta: Floats, n: int, rng: np.random.Generator) -> tuple[Codes, Floats]:
        """The discrete and the continuous answers of `n` new people."""
        data = self.measurement
        classes = rng.choice(self.n_classes, n, p=theta[0] / theta[0].sum())
        answers = data.categorical.simulate(theta[self.categorical_rows], classes, rng)
        answers += data.loglinear.simulate(theta[self.effect_rows], classes, rng)
        codes = np.array(data.in_item_order(answers), np.int16).reshape(-1, n).T
        return codes, data.continuous.simulate(theta[self.continuous_rows], classes, rng)

    def narrow(self, theta: Floats) -> Mask:
        """[..., row, class] to [..., class]."""
        continuous = self.measurement.continuous
        return continuous.least_eigenvalues(theta[..., self.continuous_rows, :]) < LEAST_EIGENVALUE

    def is_degenerate(self, theta: Floats) -> bool:
        rows, posteriors = theta[self.continuous_rows], self.evaluate(theta)[1]
        supported = self.measurement.continuous.is_supported(rows, posteriors)
        return bool((self.narrow(theta) & ~supported).any())
