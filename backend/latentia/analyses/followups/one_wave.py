"""A one-wave model as a panel of one wave, whose groups can have their own shares and responses."""

from typing import NamedTuple, Self

import numpy as np

from latentia.analyses.sample import Sample
from latentia.engine.answers import Answers
from latentia.engine.lanes import Floats, Integers
from latentia.engine.layout import Layout, Sharing
from latentia.engine.markov import Markov
from latentia.engine.panel import Panel
from latentia.engine.parameter_map import Cells


def answers_of(sample: Sample, patterns: Integers, groups: Integers, weights: Floats) -> Answers:
    """Some of a one-wave sample's patterns, which may repeat, each in a group."""
    data = sample.measurement
    return Answers(data.codes[patterns, None], data.values[patterns, None], groups, weights)


def one_wave_layout(n_classes: int, shares: Integers, responses: Integers) -> Layout:
    """Both arrays are [group], and number its class shares and its set of responses from 0."""
    tables = np.zeros(shares.max() + 1, np.int64)
    one_chain = np.zeros(1, np.int64)
    sharing = Sharing(0 * shares, shares[:, None, None], tables, responses[:, None], one_chain)
    return Layout(sharing, n_classes)


def one_wave_panel(sample: Sample, answers: Answers, layout: Layout) -> Panel:
    """It keeps the sample's scales, so that response rows mean the same in both."""
    return Panel(sample.measurement.same_scales, answers, layout.sharing.row_sets)


def unrestricted(panel: Panel, layout: Layout) -> Cells:
    sets = [panel.measurement.cells(layout.n_states)] * layout.n_sets[0]
    return Cells.stack([layout.cells(), Cells.stack(sets, axis=1)])


def one_wave_markov(panel: Panel, layout: Layout, cells: Cells | None = None) -> Markov:
    cells = cells or unrestricted(panel, layout)
    return Markov(panel, layout, cells, np.full(cells.tie.shape, np.nan))


def as_markov(sample: Sample, mixture_theta: Floats) -> tuple[Markov, Floats]:
    """The sample's mixture as a panel model with one group, and its theta as that model's."""
    weights, one = sample.responses.weights, np.zeros(1, np.int64)
    answers = answers_of(sample, np.arange(len(weights)), one.repeat(len(weights)), weights)
    layout = one_wave_layout(mixture_theta.shape[1], one, one)
    model = one_wave_markov(one_wave_panel(sample, answers, layout), layout)
    return model, Classes.of_mixture(mixture_theta).theta(model)


class Classes(NamedTuple):
    """A theta by group, which carries over between models that share different parts."""

    shares: Floats  # [group, class]
    responses: Floats  # [response row, group, class]

    @classmethod
    def of(cls, model: Markov, theta: Floats) -> Self:
        layout = model.layout
        responses = theta[model.response_rows][:, layout.column[:, 0, 0]]
        return cls(theta.ravel()[layout.step_cells[:, 0, 0, 0]], responses)

    @classmethod
    def of_mixture(cls, theta: Floats) -> Self:
        """One group, which stands for any number of them."""
        return cls(theta[:1], theta[1:, None])

    def theta(self, model: Markov) -> Floats:
        """Where the model's groups share a part, it is the last group's."""
        layout, theta = model.layout, np.zeros(model.map.fixed.shape)
        theta.flat[layout.share_cell] = 1
        theta.ravel()[layout.step_cells[:, 0, 0, 0]] = self.shares
        theta[model.response_rows][:, layout.column[:, 0, 0]] = self.responses
        return theta
