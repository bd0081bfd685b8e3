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
    information: Floats

    @classmethod
    def empty(cls, n_parameters: int) -> Self:
        return cls(*(lane_array(n_parameters) for _ in range(3)))


class Memory(NamedTuple):
    """The last steps, in a ring. A slot whose `weight` is 0 has no effect."""

    moves: Floats  # [slot, parameter, lane]
    turns: Floats  # [slot, parameter, lane]: how far the gradient fell over the move
    weight: Floats  # [slot, lane]: 1 / (move . turn)
    overlap: Floats  # [slot, lane]
    stretch: Floats  # [1, lane]: how much further than EM's the last step should have gone

    @classmethod
    def empty(cls, n_parameters: int) -> Self:
        rings = lane_array(MEMORY, n_parameters), lane_array(MEMORY, n_parameters)
        return cls(*rings, lane_array(MEMORY), lane_array(MEMORY), lane_array(1))


@kernel
def advance(
    memory: Memory, slot: int, here: Position, trial: Position, accepted: Mask, learn: Mask
) -> Lanes:
    """Move to the trial where it is `accepted`, and remember the step where `learn` holds.

    Returns roughly the least that an EM step would have gained in its place.
    """
    point, em_step, information = lanes(here.point), lanes(here.em_step), lanes(here.information)
    move, turn = lanes(memory.moves)[slot], lanes(memory.turns)[slot]
    curvature, move_size, turn_size = spread(0.0), spread(0.0), spread(0.0)
    em_gain = spread(0.0)
    for i in range(len(here.point)):
        new_point, new_step = lanes(trial.point)[i], lanes(trial.em_step)[i]
        # The floor keeps an empty class, which has no information, from taking over the step.
        weight = lanes(trial.information)[i] + 0.1
        gradient = information[i] * em_step[i]
        em_gain += 0.5 * gradient * em_step[i]
        moved = where(learn, new_point - point[i], 0.0)
        turned = where(learn, gradient - weight * new_step, 0.0)
        move[i], turn[i] = moved, turned
        curvature += moved * turned
        move_size += moved * moved * weight
        turn_size += turned * turned / weight
        point[i] = where(accepted, new_point, point[i])
        em_step[i] = where(accepted, new_step, em_step[i])
        information[i] = where(accepted, weight, information[i])
    # Near a saddle the curvature has the wrong sign. Turning it round leads away from the saddle.
    sign = where(curvature < 0.0, -1.0, 1.0)
    for i in range(len(here.point)):
        turn[i] *= sign
    curvature *= sign
    useful = curvature > 1e-8 * move_size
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
    point, em_step, information = lanes(here.point), lanes(here.em_step), lanes(here.information)
    moves, turns, step = lanes(memory.moves), lanes(memory.turns), lanes(out)
    weight, overlap = lanes(memory.weight), lanes(memory.overlap)
    n = len(here.point)
    for i in range(n):
        step[i] = information[i] * em_step[i]
    for age in range(MEMORY):
        slot = (newest - age) % MEMORY
        factor = overlap[slot] = weight[slot] * _dot(moves[slot], step, n)
        for i in range(n):
            step[i] -= factor * turns[slot, i]
    stretch = lanes(memory.stretch)[0]
    for i in range(n):
        step[i] *= stretch / information[i]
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
