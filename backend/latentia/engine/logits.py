"""Initial shares and transitions that depend on covariates, as multinomial logits.

The latent rows of theta hold one copy of the layout's cells for each term, the intercept first. A
fixed cell keeps its probability, and the free cells of its row share the rest.
"""

from typing import NamedTuple, Self

import numpy as np

from latentia.engine.chunk import CHUNK
from latentia.engine.compiler import inline_kernel, kernel
from latentia.engine.lane_math import exp, fill, invert, log, maximum
from latentia.engine.lanes import Floats, Integers, Lanes, flat, lane_array, lanes, spread, where
from latentia.engine.parameter_map import LEAST_PROBABILITY, NONE, Block

RIDGE = 1e-10  # it holds still what the data say nothing about


class Design(NamedTuple):
    """A case is a row of probabilities at one set of covariates. A run is up to a chunk of
    neighbouring cases of one row. Tied cells share a slot."""

    x: Floats  # [term, case]
    reach: Floats  # [term]: its largest size
    bounds: Integers  # [run]: its first case, and then the number of cases
    first: Integers  # [run]: the first cell of its row
    mass: Floats  # [run]: what the fixed cells leave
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
    scratch: Floats  # [4, case of a run, lane]

    @classmethod
    def of(cls, block: Block, design: Design, n_states: int) -> Self:
        (n_terms, n_cases), n_slots = design.x.shape, len(design.leader)
        probabilities, totals = lane_array(2, n_cases, n_states)
        gradient, step = lane_array(2, n_slots, n_terms)
        information, scratch = lane_array(n_terms, n_terms, n_slots), lane_array(4, CHUNK)
        return cls(block, design, probabilities, totals, gradient, step, information, scratch)


_REALS, _WHOLE, _LANES = np.empty(0), np.empty(0, np.int64), lane_array(0, 0)
_NO_DESIGN = Design(np.empty((0, 0)), _REALS, _WHOLE, _WHOLE, _REALS, _WHOLE, _WHOLE)


def without_covariates(block: Block) -> Arrays:
    """The probabilities are then the block's own cells."""
    return Arrays(
        block, _NO_DESIGN, block.theta, block.totals, _LANES, _LANES, _LANES[None], _LANES
    )


@kernel
def prepare(logits: Arrays) -> None:
    """Every innermost loop runs over cases, so that none waits for the one before."""
    design, theta, x = logits.design, flat(logits.block.theta), logits.design.x
    out, totals = lanes(logits.probabilities), lanes(logits.totals)
    highest, total = lanes(logits.scratch)[0], lanes(logits.scratch)[1]
    n_states, stride = logits.totals.shape[1], len(design.slot)
    for run, first in enumerate(design.first):
        start, size = design.bounds[run], design.bounds[run + 1] - design.bounds[run]
        for c in range(size):
            highest[c], total[c] = spread(-np.inf), spread(0.0)
        for k in range(n_states):
            if design.slot[first + k] != NONE:
                for c in range(size):
                    out[start + c, k] = 0.0
                for term in range(len(x)):
                    coefficient = theta[first + k + term * stride]
                    for c in range(size):
                        out[start + c, k] += coefficient * x[term, np.uint64(start + c)]
                for c in range(size):
                    highest[c] = maximum(out[start + c, k], highest[c])
        for k in range(n_states):
            for c in range(size if design.slot[first + k] != NONE else 0):
                odds = out[start + c, k] = exp(out[start + c, k] - highest[c])
                total[c] += odds
        for c in range(size):
            total[c] = design.mass[run] / total[c]
        for k in range(n_states):
            is_free, fixed = design.slot[first + k] != NONE, theta[first + k]
            for c in range(size):
                share = maximum(out[start + c, k] * total[c], LEAST_PROBABILITY)
                out[start + c, k] = share if is_free else fixed
                totals[start + c, k] = 0.0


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
    design, n_states, x = logits.design, logits.totals.shape[1], logits.design.x
    gradient, information = lanes(logits.gradient), lanes(logits.information)
    probabilities, totals, rows = (
        lanes(logits.probabilities),
        lanes(logits.totals),
        lanes(logits.scratch),
    )
    people, excess, weight, weighted = rows[0], rows[1], rows[2], rows[3]
    fill(logits.gradient, 0.0)
    fill(logits.information, 0.0)
    for run, first in enumerate(design.first):
        start, size = design.bounds[run], design.bounds[run + 1] - design.bounds[run]
        for c in range(size):
            people[c] = 0.0
        for k in range(n_states):
            for c in range(size if design.slot[first + k] != NONE else 0):
                people[c] += totals[start + c, k]
        for k in range(n_states):
            slot, scale = design.slot[first + k], 1 / design.mass[run]
            if slot == NONE:
                continue
            for c in range(size):
                share = probabilities[start + c, k] * scale
                excess[c] = totals[start + c, k] - people[c] * share
                weight[c] = 2.0 * people[c] * share * maximum(1.0 - share, 0.0)
            for i in range(len(x)):
                gradient[slot, i] += _sum(excess, x, i, start, size)
                for c in range(size):
                    weighted[c] = weight[c] * x[i, np.uint64(start + c)]
                for j in range(i + 1):
                    information[i, j, slot] += _sum(weighted, x, j, start, size)


@inline_kernel
def _sum(values: Floats, x: Floats, term: int, start: int, size: int) -> Lanes:
    """Of the values times a term: two sums side by side, as in the accelerator."""
    even, odd = spread(0.0), spread(0.0)
    for c in range(0, size - 1, 2):
        even += values[c] * x[term, np.uint64(start + c)]
        odd += values[c + 1] * x[term, np.uint64(start + c + 1)]
    return even + odd + values[size - 1] * x[term, start + size - 1] if size % 2 else even + odd
