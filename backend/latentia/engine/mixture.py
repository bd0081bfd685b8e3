"""One-wave models: latent class and latent profile analysis."""

from typing import Self

import numpy as np

from latentia.engine import shares
from latentia.engine.answers import Answers
from latentia.engine.lanes import Floats, Integers
from latentia.engine.measurement import Measurement
from latentia.engine.model import Model
from latentia.engine.parameter_map import Cells


class Mixture(Model):
    """The measurement's rows are the patterns, and theta's first row is the class shares."""

    def __init__(self, measurement: Measurement, n_classes: int) -> None:
        self._use(measurement)
        super().__init__(
            n_classes, Cells.stack([shares.cells(n_classes), measurement.cells(n_classes)])
        )

    def _use(self, data: Measurement) -> None:
        self.measurement, one_group = data, np.zeros(len(data.counts), np.int64)
        self.answers = Answers(data.codes[:, None], data.values[:, None], one_group, data.counts)

    def _take(self, answers: Answers) -> None:
        structure = self.measurement.same_scales
        self._use(Measurement(structure, answers.codes[:, 0], answers.values[:, 0], answers.counts))

    @property
    def has_one_maximum(self) -> bool:
        return self.n_classes == 1

    def regroup(self, other: Self, theta: Floats, source: Integers, portions: Floats) -> Floats:
        theta = theta[:, source]
        theta[0] *= portions
        return theta

    def complete_starts(self, theta: Floats, numbers: range) -> None:
        theta[:, 0] = 1 / self.n_classes

    def evaluate(self, theta: Floats) -> tuple[Floats, Floats]:
        """Each pattern's log-likelihood, on standardised items, and posteriors [pattern, class]."""
        joint = self.log_densities(theta) + np.log(theta[0] / theta[0].sum())
        highest = joint.max(axis=1)
        scaled = np.exp(joint - highest[:, None])
        total = scaled.sum(axis=1)
        return highest + np.log(total), scaled / total[:, None]

    def states(self, theta: Floats) -> Floats:
        return self.evaluate(theta)[1][:, None]

    def people(self, theta: Floats) -> Floats:
        return self.evaluate(theta)[1] * self.answers.counts[:, None]

    def _draw_columns(self, theta: Floats, groups: Integers, rng: np.random.Generator) -> Integers:
        return rng.choice(self.n_classes, (len(groups), 1), p=theta[0] / theta[0].sum())
