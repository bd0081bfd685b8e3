"""Quasi-Newton acceleration of EM, lane by lane.

An EM step is the gradient divided by the complete-data information. So EM supplies limited-memory
BFGS with both a gradient and a first guess at the inverse Hessian, and BFGS learns the rest from
the last few steps. Probabilities move as square roots: an estimate of 0 is then an ordinary
maximum, and no step can leave the parameter space.
"""

from typing import NamedTuple, Self

from latentia.engine.compiler import kernel
from latentia.engine.lane_math import maximum, minimum
from latentia.engine.lanes import Floats, Lanes, Mask, lane_array, lanes, spread, where

MEMORY = 4
LONGEST_STEP = 0.5  # for any one coordinate; roots and standardised values have a range near 1


class Position(NamedTuple):
    """A point and what the M-step says there, each [parameter, lane]."""

    point: Floats
    em_step: Floats
    gradient: Floats

    @classmethod
    def empty(cls, n_parameters: int) -> Self:
        return cls(*lane_array(3, n_parameters))


class Memory(NamedTuple):
    """The last steps, in a ring. A slot whose `weight` is 0 has no effect."""

    moves: Floats  # [slot, parameter, lane]
    turns: Floats  # [slot, parameter, lane]: how far the gradient fell over the move
    em_turns: Floats  # the same for the EM step
    weight: Floats  # [slot, lane]: 1 / (move . turn)
    overlap: Floats  # [slot, lane]
    stretch: Floats  # [1, lane]: how much further than EM's the last step should have gone

    @classmethod
    def empty(cls, n_parameters: int) -> Self:
        moves, turns, em_turns = lane_array(3, MEMORY, n_parameters)
        return cls(moves, turns, em_turns, lane_array(MEMORY), lane_array(MEMORY), lane_array(1))


@kernel
def advance(
    memory: Memory, slot: int, here: Position, trial: Position, accepted: Mask, learn: Mask
) -> Lanes:
    """Move to the trial where it is `accepted`, and remember the step where `learn` holds.

    Returns roughly the least that an EM step would have gained in its place.
    """
    point, em_step, gradient = lanes(here.point), lanes(here.em_step), lanes(here.gradient)
    move, turn = lanes(memory.moves)[slot], lanes(memory.turns)[slot]
    em_turn = lanes(memory.em_turns)[slot]
    curvature, turn_size, em_gain = spread(0.0), spread(0.0), spread(0.0)
    for i in range(len(here.point)):
        new_point, new_step = lanes(trial.point)[i], lanes(trial.em_step)[i]
        new_gradient = lanes(trial.gradient)[i]
        em_gain += 0.5 * gradient[i] * em_step[i]
        move[i] = where(learn, new_point - point[i], 0.0)
        turn[i] = where(learn, gradient[i] - new_gradient, 0.0)
        em_turn[i] = where(learn, em_step[i] - new_step, 0.0)
        curvature += move[i] * turn[i]
        turn_size += turn[i] * em_turn[i]
        point[i] = where(accepted, new_point, point[i])
        em_step[i] = where(accepted, new_step, em_step[i])
        gradient[i] = where(accepted, new_gradient, gradient[i])
    # Near a saddle the curvature has the wrong sign. Turning it round leads away from the saddle.
    sign = where(curvature < 0.0, -1.0, 1.0)
    for i in range(len(here.point)):
        turn[i] *= sign
        em_turn[i] *= sign
    curvature *= sign
    useful = (curvature > 0.0) & (turn_size > 1e-8 * curvature)
    stretch = lanes(memory.stretch)
    lanes(memory.weight)[slot] = where(useful, 1.0 / curvature, 0.0)
    stretch[0] = where(useful, maximum(curvature / turn_size, 1.0), stretch[0])
    return em_gain


@kernel
def forget(memory: Memory, lane: int) -> None:
    memory.stretch[0, lane] = 1.0
    for slot in range(MEMORY):
        memory.weight[slot, lane] = 0.0


@kernel
def propose(memory: Memory, newest: int, here: Position, boldness: Lanes, out: Floats) -> None:
    """The next point to try: `boldness` times the BFGS step, or the EM step where that is 0."""
    point, em_step, em_turns = lanes(here.point), lanes(here.em_step), lanes(memory.em_turns)
    moves, turns, step = lanes(memory.moves), lanes(memory.turns), lanes(out)
    weight, overlap = lanes(memory.weight), lanes(memory.overlap)
    n = len(here.point)
    for i in range(n):
        step[i] = lanes(here.gradient)[i]
    for age in range(MEMORY):
        slot = (newest - age) % MEMORY
        factor = overlap[slot] = weight[slot] * _dot(moves[slot], step, n)
        for i in range(n):
            step[i] -= factor * turns[slot, i]
    # `step` is now a sum of gradients. The same sum of EM steps is that over the information.
    stretch = lanes(memory.stretch)[0]
    for i in range(n):
        total = em_step[i]
        for age in range(MEMORY):
            slot = (newest - age) % MEMORY
            total -= overlap[slot] * em_turns[slot, i]
        step[i] = stretch * total
    for age in range(MEMORY - 1, -1, -1):
        slot = (newest - age) % MEMORY
        factor = overlap[slot] - weight[slot] * _dot(turns[slot], step, n)
        for i in range(n):
            step[i] += factor * moves[slot, i]
    longest = spread(0.0)
    for i in range(n):
        longest = maximum(maximum(step[i], -step[i]), longest)
    length = boldness * minimum(LONGEST_STEP / longest, 1.0)
    for i in range(n):
        step[i] = point[i] + where(boldness > 0.0, length * step[i], em_step[i])


@kernel
def _dot(x: Floats, y: Floats, n: int) -> Lanes:
    """Two sums side by side, since each addition must wait for the one before."""
    even, odd = spread(0.0), spread(0.0)
    for i in range(0, n - 1, 2):
        even += x[i] * y[i]
        odd += x[i + 1] * y[i + 1]
    return even + odd + x[n - 1] * y[n - 1] if n % 2 else even + odd
