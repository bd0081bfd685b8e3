"""A model whose initial shares and transitions depend on covariates. It may have one wave."""

from dataclasses import replace
from typing import Self

import numpy as np
from scipy.special import softmax

from latentia.engine import logits
from latentia.engine.answers import Answers
from latentia.engine.chunk import CHUNK
from latentia.engine.families.table import UNIT
from latentia.engine.lanes import Floats, Integers, Mask
from latentia.engine.markov import LEAST_START, Markov
from latentia.engine.panel import Panel, plain_settings
from latentia.engine.parameter_map import LEAST_PROBABILITY, NONE, Block, Cells
from latentia.engine.patterns import distinct_rows


def has_plain_ties(plain: Markov) -> bool:
    """Whether its ties can hold at every value of a covariate, as those of whole rows can."""
    layout = plain.layout
    parts = np.split(plain.map.parameter.ravel(), [layout.first_step[0], layout.n_cells])
    shares, steps, responses = (set(part.tolist()) - {NONE} for part in parts)
    return not (steps & {*shares, *plain.map.knots.parameter} or responses & (shares | steps))


def distinct_covariates(x: Floats) -> tuple[Integers, Integers]:
    return distinct_rows(np.column_stack([np.unique(c, return_inverse=True)[1] for c in x.T]))


class Regression(Markov):
    """The `plain` model, for `answers` with the covariates `x` [pattern, wave, term].

    The intercept is the first term, and the others act on the steps into the `regressed` waves.
    `held` is the response rows, if they are not to be estimated. It cannot simulate.
    """

    def __init__(
        self,
        plain: Markov,
        answers: Answers,
        x: Floats,
        regressed: Mask,
        held: Floats | None = None,
    ) -> None:
        self.plain, self.x, self.n_terms, layout = plain, UNIT * x, x.shape[2], plain.layout
        parameter = plain.map.parameter[plain.latent_rows].ravel()
        self.is_logit = (parameter != NONE) & (np.arange(len(parameter)) >= layout.first_step[0])
        acted_on = np.isin(parameter, parameter[layout.step_cells[:, :, regressed]])
        settings = self._arrange(plain_settings(answers.groups, layout.n_waves))
        panel = Panel(plain.measurement.same_scales, answers, layout.sharing.row_sets, settings)
        cells = self._cells(self.is_logit & acted_on, held)
        super().__init__(panel, layout, cells, np.full(cells.tie.shape, np.nan))

    def _arrange(self, places: Integers) -> Integers:
        """Each distinct row of probabilities is worked out once. Returns the patterns' settings."""
        plain, n_states, x = self.plain, self.plain.n_classes, self.x.reshape(-1, self.n_terms)
        examples, covariates = distinct_covariates(x)
        firsts, settings = distinct_rows(np.c_[places.ravel(), covariates])
        sources = plain.step_cell[places.ravel()[firsts]]
        pairs = np.c_[sources.ravel(), covariates[firsts].repeat(sources[0].size)]
        firsts, case = distinct_rows(pairs)
        self._step_cell = case.reshape(sources.shape) * n_states
        first, covariates = pairs[firsts].T
        bounds = np.flatnonzero((np.arange(len(first)) - first.searchsorted(first)) % CHUNK == 0)
        first, columns = first[bounds], x[examples[covariates]].T.copy()

        cells = np.flatnonzero(self.is_logit)
        slot, fixed = np.full(len(self.is_logit), NONE), np.nan_to_num(plain.map.fixed.ravel())
        _, leader, slot[cells] = np.unique(plain.map.parameter.ravel()[cells], True, True)
        mass = 1 - fixed[first[:, None] + np.arange(n_states)].sum(axis=1)
        self.design = logits.Design(
            columns,
            abs(x).max(axis=0),
            np.r_[bounds, len(covariates)],
            first,
            mass,
            slot,
            cells[leader],
        )
        return settings.reshape(places.shape)

    def _cells(self, has_slopes: Mask, held: Floats | None) -> Cells:
        """Every free state has coefficients, so that states can change places. One is redundant."""
        plain = self.plain.map
        latent, responses = plain.cells.split(self.plain.layout.n_rows)
        is_logit = self.is_logit.reshape(latent.tie.shape)

        def n_rows(mask: Mask) -> int:
            return len(np.unique(plain.home[plain.parameter.ravel()[np.flatnonzero(mask)]]))

        intercepts = replace(
            latent,
            distribution=np.where(is_logit, NONE, latent.distribution),
            rooted=~is_logit,
            n_redundant=n_rows(is_logit),
        )
        slopes = replace(
            Cells.free(*is_logit.shape),
            tie=latent.tie,
            fixed=np.where(has_slopes, np.nan, 0).reshape(is_logit.shape),
            n_redundant=n_rows(has_slopes),
        )
        if held is not None:
            responses = replace(responses, fixed=held, n_redundant=0)
        return Cells.stack([intercepts, *[slopes] * (self.n_terms - 1), responses])

    @property
    def step_cell(self) -> Integers:
        return self._step_cell

    def _logits(self, block: Block) -> logits.Arrays:
        return logits.Arrays.of(block, self.design, self.n_classes)

    @property
    def cost(self) -> int:
        per_case = self.n_classes * (self.n_terms + 5) ** 2
        return int(super().cost + len(self.design.x.T) * per_case)

    def coefficients(self, theta: Floats) -> Floats:
        """[row, column, ...] to [term, cell of the layout, ...], in units of theta."""
        return theta[self.latent_rows].reshape(self.n_terms, len(self.is_logit), *theta.shape[2:])

    def steps(self, theta: Floats, group: int, patterns: Integers) -> Floats:
        cells = self.layout.step_cell[group, ..., None] + np.arange(self.n_classes)
        terms = self.coefficients(theta)[:, cells]
        return self._probabilities(np.einsum("pwt,tcwnk->pcwnk", self.x[patterns], terms), cells)

    def _probabilities(self, scores: Floats, cells: Integers) -> Floats:
        free, fixed = self.is_logit[cells], np.nan_to_num(self.plain.map.fixed.ravel()[cells])
        shares = softmax(np.where(free, scores, -1e300), axis=-1)
        mass = 1 - fixed.sum(axis=-1, keepdims=True)
        return np.where(free, np.maximum(mass * shares, LEAST_PROBABILITY), fixed)

    def from_plain(self, theta: Floats) -> Floats:
        """The theta in which the covariates have no effect, short of any boundary."""
        latent = theta[self.plain.latent_rows]
        logs = np.log(np.maximum(latent, LEAST_START)) / UNIT
        intercepts = np.where(self.is_logit.reshape(latent.shape), logs, latent)
        slopes = [np.zeros_like(latent)] * (self.n_terms - 1)
        return np.concatenate([intercepts, *slopes, theta[self.plain.response_rows]])

    def to_plain(self, theta: Floats) -> Floats:
        """The plain model's theta where the covariates are 0."""
        rows = np.concatenate([theta[self.plain.latent_rows], theta[self.response_rows]])
        cells = self.layout.step_cells
        rows.flat[cells] = self._probabilities(UNIT * theta.ravel()[cells], cells)
        return rows

    def regroup(self, other: Self, theta: Floats, source: Integers, portions: Floats) -> Floats:
        return self.from_plain(
            self.plain.regroup(other.plain, other.to_plain(theta), source, portions)
        )

    def complete_starts(self, theta: Floats, numbers: range) -> None:
        plain = np.hstack([theta[:, self.plain.latent_rows], theta[:, self.response_rows]])
        self.plain.complete_starts(plain, numbers)
        theta[:] = [self.from_plain(start) for start in plain]

    def units(self, theta: Floats) -> Floats:
        units = super().units(theta)
        self.coefficients(units)[:, self.is_logit] = 1 / UNIT
        return units
