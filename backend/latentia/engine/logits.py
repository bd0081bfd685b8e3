"""Initial shares and transitions that depend on covariates, as multinomial logits.

The latent rows of theta hold one copy of the layout's cells for each term, the intercept first. A
fixed cell keeps its probability, and the free cells of its row share the rest.
"""

from typing import NamedTuple, Self

import numpy as np

from latentia.engine.compiler import kernel
from latentia.engine.lane_math import exp, fill, invert, log, maximum
from latentia.engine.lanes import Floats, Integers, flat, lane_array, lanes, spread, where
from latentia.engine.parameter_map import LEAST_PROBABILITY, NONE, Block

RIDGE = 1e-10  # it holds still what the data say nothing about


class Design(NamedTuple):
    """A case is a row of probabilities at one set of covariates. Tied cells share a slot."""

    x: Floats  # [set of covariates, term]
    reach: Floats  # [term]: its largest size
    covariates: Integers  # [case]: its row of `x`
    first: Integers  # [case]: the first cell of its row
    mass: Floats  # [case]: what the fixed cells leave
    slot: Integers  # [cell of one copy]: NONE unless it is a free logit
    leader: Integers  # [slot]: one of its cells


class Arrays(NamedTuple):
    block: Block
    design: Design
    probabilities: Floats  # [case, state, lane]
    totals: Floats  # the same: expected people
    gradient: Floats  # [slot, term, lane]
    step: Floats  # the same
    information: Floats  # [term, term, slot, lane]

    @classmethod
    def of(cls, block: Block, design: Design, n_states: int) -> Self:
        n_slots, n_terms = len(design.leader), len(design.reach)
        probabilities, totals = lane_array(2, len(design.first), n_states)
        gradient, step = lane_array(2, n_slots, n_terms)
        information = lane_array(n_terms, n_terms, n_slots)
        return cls(block, design, probabilities, totals, gradient, step, information)


def without_covariates(block: Block) -> Arrays:
    """The probabilities are then the block's own cells."""
    reals, whole = np.empty(0), np.empty(0, np.int64)
    design = Design(np.empty((0, 0)), reals, whole, whole, reals, whole, whole)
    return Arrays.of(block, design, 0)._replace(probabilities=block.theta, totals=block.totals)


@kernel
def prepare(logits: Arrays) -> None:
    design, theta = logits.design, flat(logits.block.theta)
    n_states, n_terms, stride = logits.totals.shape[1], len(design.reach), len(design.slot)
    for case, first in enumerate(design.first):
        out, x = lanes(logits.probabilities)[case], np.uint64(design.covariates[case])
        highest, total = spread(-np.inf), spread(0.0)
        for k in range(n_states):
            lanes(logits.totals)[case, k] = 0.0
            if design.slot[first + k] != NONE:
                logit = spread(0.0)
                for term in range(n_terms):
                    logit += design.x[x, term] * theta[first + k + term * stride]
                out[k], highest = logit, maximum(logit, highest)
        for k in range(n_states):
            if design.slot[first + k] != NONE:
                out[k] = exp(out[k] - highest)
                total += out[k]
        scale = design.mass[case] / total
        for k in range(n_states):
            is_free = design.slot[first + k] != NONE
            out[k] = maximum(out[k] * scale, LEAST_PROBABILITY) if is_free else theta[first + k]


@kernel
def update(logits: Arrays) -> None:
    """One Newton step for each slot, short enough that it cannot lose (see `loglinear`)."""
    design, block = logits.design, logits.block
    gradient, step, inverse = lanes(logits.gradient), lanes(logits.step), lanes(logits.information)
    n_terms, stride, widest = len(design.reach), len(design.slot), spread(1e-6)
    _differentiate(logits)
    for slot, cell in enumerate(design.leader):
        ridge = RIDGE * (inverse[0, 0, slot] + 1.0)
        for i in range(n_terms):
            is_fixed = block.parameter.flat[cell + i * stride] == NONE
            inverse[i, i, slot] += spread(1e30) if is_fixed else ridge
            for j in range(i):
                inverse[j, i, slot] = inverse[i, j, slot]
        invert(logits.information, slot, n_terms, 0.0)
        change = spread(0.0)
        for i in range(n_terms):
            total = spread(0.0)
            for j in range(n_terms):
                total += inverse[i, j, slot] * gradient[slot, j]
            step[slot, i] = total
            change += 2.0 * design.reach[i] * maximum(total, -total)
        widest = maximum(change, widest)
    length = where(widest < np.inf, log(1.0 + widest) / widest, 0.0)
    for slot, first in enumerate(design.leader):
        for i in range(n_terms):
            cell = first + i * stride
            flat(block.slopes)[cell] = gradient[slot, i]
            flat(block.weights)[cell] = 1e-15
            flat(block.totals)[cell] = 1e-15 * (flat(block.theta)[cell] + length * step[slot, i])


@kernel
def _differentiate(logits: Arrays) -> None:
    """The information is at most twice its diagonal blocks, so each slot can move on its own."""
    design, n_states, n_terms = logits.design, logits.totals.shape[1], len(logits.design.reach)
    gradient, information = lanes(logits.gradient), lanes(logits.information)
    fill(logits.gradient, 0.0)
    fill(logits.information, 0.0)
    for case, first in enumerate(design.first):
        totals, x = lanes(logits.totals)[case], np.uint64(design.covariates[case])
        people = spread(0.0)
        for k in range(n_states):
            if design.slot[first + k] != NONE:
                people += totals[k]
        for k in range(n_states):
            slot = design.slot[first + k]
            if slot != NONE:
                share = lanes(logits.probabilities)[case, k] * (1 / design.mass[case])
                excess = totals[k] - people * share
                weight = 2.0 * people * share * maximum(1.0 - share, 0.0)
                for i in range(n_terms):
                    gradient[slot, i] += excess * design.x[x, i]
                    weighted = weight * design.x[x, i]
                    for j in range(i + 1):
                        information[i, j, slot] += weighted * design.x[x, j]
