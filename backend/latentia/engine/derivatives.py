"""Exact first and second derivatives of the log-likelihood, for any model.

They are taken along the directions that the parameter map allows. All its restrictions are linear
in the cells, so families need only differentiate with respect to their own cells.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from latentia.engine.lanes import Floats, Integers
from latentia.engine.model import Model
from latentia.engine.patterns import in_chunks


class Terms(NamedTuple):
    """By Louis's identity, the observed information of some patterns is `complete`, less `spread`,
    plus the products of their scores."""

    scores: Floats  # [direction, pattern]
    complete: Floats  # the information if everyone's class were known
    spread: Floats  # the products of the scores that each class would give


class Point:
    """A model at one theta."""

    def __init__(self, model: Model, theta: Floats) -> None:
        self.model, self.theta = model, theta
        self.logliks, self.posteriors = model.evaluate(theta)
        self.n_directions = model.map.n_parameters + model.map.n_redundant
        self._scores: Floats | None = None  # kept if all the patterns make one chunk

    @cached_property
    def directions(self) -> Floats:
        return self.model.map.directions(self.theta, self.model.units(self.theta))

    def chunks(self, patterns: Integers | None = None) -> Iterator[Integers]:
        patterns = np.arange(len(self.logliks)) if patterns is None else patterns
        return in_chunks(patterns, max(self.n_directions, len(self.theta)))

    def scores(self, patterns: Integers) -> Floats:
        if self._scores is not None and len(patterns) == len(self.logliks):
            return self._scores
        return self.terms(patterns, second=False).scores

    def terms(self, patterns: Integers, second: bool = True) -> Terms:
        model, size = self.model, self.n_directions
        scores = np.zeros((size, len(patterns)))
        complete, spread = np.zeros((2, size, size) if second else (2, 0, 0))
        for k, posterior in enumerate(self.posteriors[patterns].T):
            people, share = posterior * model.measurement.counts[patterns], self.theta[0, k]
            parts = [(np.full((1, len(patterns)), 1 / share), people.sum(keepdims=True) / share**2)]
            blocks = [model.map.rows[0]]
            for family, rows in zip(model.measurement.families, model.map.rows[1:], strict=True):
                if family.n_rows:
                    parts.append(family.derivatives(self.theta[rows, k], patterns, people))
                    blocks.append(rows)
            # A class takes part in only some of the directions.
            own = np.flatnonzero(self.directions[:, k].any(axis=0))
            directions = self.directions[:, k, own]
            slopes = directions.T @ np.concatenate([slopes for slopes, _ in parts])
            scores[own] += slopes * posterior
            if second:
                slopes *= np.sqrt(people)
                spread[np.ix_(own, own)] += slopes @ slopes.T
                complete[np.ix_(own, own)] += sum(
                    directions[rows].T @ np.atleast_2d(information) @ directions[rows]
                    for rows, (_, information) in zip(blocks, parts, strict=True)
                )
        if len(patterns) == len(self.logliks):
            self._scores = scores
        return Terms(scores, complete, spread)
