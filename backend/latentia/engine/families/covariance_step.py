"""The M-step for covariance matrices whose cells are fixed or tied in any way.

It is one step of Fisher scoring, solved by conjugate gradients so that the information matrix,
with the fourth power of the items in size, is never formed. Where whole matrices are free or
equal, the first iteration lands on the usual closed form.
"""

from typing import NamedTuple

import numpy as np

from latentia.engine.compiler import kernel
from latentia.engine.lane_math import fill, invert
from latentia.engine.lanes import (
    LANES,
    Floats,
    Integers,
    Lanes,
    flat,
    lane_array,
    lanes,
    spread,
    where,
)
from latentia.engine.parameter_map import NONE, Block

ITERATIONS = 8
HALVINGS = 12


class Arrays(NamedTuple):
    """Matrices are [item, item, class, lane]."""

    current: Floats
    precision: Floats  # the inverse of `current`
    people: Floats  # [class, lane]
    scatter: Floats  # sums of products of deviations
    best: Floats  # the answer
    tie: Integers  # [cell]: its parameter, counted from 0, or NONE
    n_iterations: int
    tie_sums: Floats  # [parameter, 2, lane]
    length: Floats  # [2, lane]: of the step, before and after a halving
    scratch: Floats  # six matrices


def arrays(block: Block, n_items: int, closed_form: bool) -> Arrays:
    shape = n_items, n_items, block.parameter.shape[1]
    parameter = block.parameter.ravel()
    tie = np.where(parameter == NONE, NONE, np.unique(parameter, return_inverse=True)[1])
    return Arrays(
        block.theta.reshape(*shape, LANES),
        lane_array(*shape),
        lane_array(shape[2]),
        lane_array(*shape),
        lane_array(*shape),
        tie,
        1 if closed_form else ITERATIONS,
        lane_array(len(tie), 2),
        lane_array(2),
        lane_array(6, *shape),
    )


@kernel
def combine(out: Floats, x: Floats, factor: Lanes, y: Floats) -> None:
    """out = x + factor * y."""
    for cell in range(out.size // LANES):
        flat(out)[cell] = flat(x)[cell] + factor * flat(y)[cell]


@kernel
def _dot(x: Floats, y: Floats) -> Lanes:
    total = spread(0.0)
    for cell in range(x.size // LANES):
        total += flat(x)[cell] * flat(y)[cell]
    return total


@kernel
def _multiply(out: Floats, x: Floats, y: Floats) -> None:
    n_items, _, n_classes = out.shape[:3]
    for i in range(n_items):
        for j in range(n_items):
            for k in range(n_classes):
                total = spread(0.0)
                for m in range(n_items):
                    total += lanes(x)[i, m, k] * lanes(y)[m, j, k]
                lanes(out)[i, j, k] = total


@kernel
def _sandwich(step: Arrays, out: Floats, bread: Floats, filling: Floats) -> None:
    _multiply(step.scratch[0], bread, filling)
    _multiply(out, step.scratch[0], bread)


@kernel
def _scale_by_people(step: Arrays, out: Floats, x: Floats) -> None:
    for cell in range(len(step.tie)):
        flat(out)[cell] = flat(x)[cell] * lanes(step.people)[cell % len(step.people)]


@kernel
def _pool(step: Arrays, matrices: Floats, weighted: bool) -> None:
    """Give tied cells their sum (or, if `weighted`, their mean by class size) per person."""
    cells, sums, people = flat(matrices), lanes(step.tie_sums), lanes(step.people)
    fill(step.tie_sums, 0.0)
    for cell, tie in enumerate(step.tie):
        if tie != NONE:
            size = people[cell % len(step.people)] + 1e-30
            sums[tie, 0] += cells[cell] * size if weighted else cells[cell]
            sums[tie, 1] += size
    for cell, tie in enumerate(step.tie):
        cells[cell] = spread(0.0) if tie == NONE else sums[tie, 0] / sums[tie, 1]


@kernel
def _solve(step: Arrays, change: Floats) -> None:
    """Find the change, within the restrictions, that Fisher scoring asks for."""
    residual, guess, direction, effect = (
        step.scratch[2],
        step.scratch[3],
        step.scratch[4],
        step.scratch[5],
    )
    _scale_by_people(step, residual, step.current)
    combine(residual, step.scatter, spread(-1.0), residual)
    _sandwich(step, residual, step.precision, residual)
    fill(change, 0.0)
    fill(direction, 0.0)
    previous = spread(1.0)
    for _ in range(step.n_iterations):
        # The preconditioner: each class inverts its own information on its part of the residual.
        combine(guess, residual, spread(0.0), residual)
        _pool(step, guess, False)
        _sandwich(step, guess, step.current, guess)
        _pool(step, guess, True)
        size = _dot(residual, guess)
        combine(direction, guess, where(previous > 0.0, size / previous, 0.0), direction)
        previous = size
        _sandwich(step, effect, step.precision, direction)
        _scale_by_people(step, effect, effect)
        curvature = _dot(direction, effect)
        length = where(curvature > 1e-24, _dot(residual, direction) / curvature, 0.0)
        combine(change, change, length, direction)
        combine(residual, residual, -length, effect)


@kernel
def _deviance(step: Arrays, matrices: Floats) -> Lanes:
    """Minus twice the expected log-likelihood, or NaN if a matrix is not positive definite."""
    inverse = step.scratch[0]
    combine(inverse, matrices, spread(0.0), matrices)
    total = spread(0.0)
    for k in range(len(step.people)):
        total += lanes(step.people)[k] * (invert(inverse, k, len(inverse), 0.0))
    return total + _dot(inverse, step.scatter)


@kernel
def improve(step: Arrays) -> None:
    """Leave in `best` matrices that fit `scatter` at least as well as the current ones."""
    change, length = step.scratch[1], lanes(step.length)
    _solve(step, change)
    bar = _deviance(step, step.current)
    for k in range(len(step.people)):
        bar += 1e-12 * lanes(step.people)[k]  # rounding must not refuse a step near the maximum
    length[0] = 1.0
    for _ in range(HALVINGS):
        combine(step.best, step.current, length[0], change)
        length[1] = length[0]
        length[0] = where(_deviance(step, step.best) < bar, length[0], 0.5 * length[0])
        settled = True
        for lane in range(LANES):
            settled &= step.length[0, lane] == step.length[1, lane]
        if settled:
            return
    combine(step.best, step.current, where(length[0] < length[1], 0.0, length[0]), change)
