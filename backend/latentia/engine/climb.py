"""Takes starts uphill until they stop gaining. A lane that is done takes the next start."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from latentia.engine.accelerator import MEMORY, Memory, Position, advance, forget, propose
from latentia.engine.compiler import entry_kernel, kernel
from latentia.engine.em import Workspace, expect
from latentia.engine.lanes import LANES, Floats, Integers, lane_array, lanes
from latentia.engine.parameter_map import MapArrays, maximise, place

PLAIN_STEPS = 4  # a start first settles into a basin by plain EM
SHORTER = 0.3  # a step that loses is tried once more at this share of its length
ROUNDING = 1e-13  # a gain below this share of the log-likelihood cannot be told from rounding
IDLE = -1


class Status(IntEnum):
    RUNNING = 0
    CONVERGED = 1
    DEGENERATE = 2


class Runs(NamedTuple):
    """Starts, and how far each has come. This is all that is needed to go on."""

    parameters: Floats  # [start, parameter]
    loglik: Floats
    n_steps: Integers
    status: Integers

    @classmethod
    def begin(cls, parameters: Floats) -> "Runs":
        n = len(parameters)
        counters = np.zeros(n, np.int64), np.full(n, Status.RUNNING, np.int64)
        return cls(np.array(parameters, order="C"), np.full(n, -np.inf), *counters)

    def take(self, which: Integers) -> "Runs":
        return Runs(*(array[which] for array in self))  # type: ignore[arg-type]

    @staticmethod
    def join(*parts: "Runs") -> "Runs":
        return Runs(*map(np.concatenate, zip(*parts, strict=True)))


class Climbers(NamedTuple):
    """What each lane is doing."""

    here: Position
    trial: Position
    memory: Memory
    start: Integers  # [lane]: its run, or IDLE
    age: Integers  # [lane]: steps since it took that run
    state: Floats  # [field, lane], with the fields below


LOGLIK, TRIAL_LOGLIK, BOLDNESS = range(3)


def climb(
    work: Workspace, runs: Runs, max_steps: int, tolerance: float, posteriors: Floats | None = None
) -> None:
    """Advance `runs` in place, each until a plain EM step gains less than `tolerance`, or for
    `max_steps` evaluations. `posteriors` [pattern, class] gets those of the first run's last one.
    """
    n = runs.parameters.shape[1]
    positions = Position.empty(n), Position.empty(n)
    counters = np.full(LANES, IDLE), np.zeros(LANES, np.int64)
    climbers = Climbers(*positions, Memory.empty(n), *counters, lane_array(3))
    wanted = np.empty((0, 0)) if posteriors is None else posteriors
    _climb(work, climbers, runs, max_steps, tolerance, wanted)


@entry_kernel
def _climb(
    work: Workspace,
    climbers: Climbers,
    runs: Runs,
    max_steps: int,
    tolerance: float,
    posteriors: Floats,
) -> None:
    here, trial, memory = climbers.here, climbers.trial, climbers.memory
    state = lanes(climbers.state)
    n_taken, slot = 0, 0
    while True:
        n_busy = 0
        for lane in range(LANES):
            if climbers.start[lane] == IDLE:
                # With no start left the lane copies one, so that it holds no slow, odd numbers.
                _load(work.map, climbers, lane, runs.parameters[min(n_taken, len(runs.loglik) - 1)])
                if n_taken < len(runs.loglik):
                    climbers.start[lane] = n_taken
                    n_taken += 1
            n_busy += climbers.start[lane] != IDLE
        if n_busy == 0:
            return
        place(work.map, trial.point)
        loglik = state[TRIAL_LOGLIK] = expect(work, posteriors)
        maximise(work.map, trial.point, trial.em_step, trial.information)
        accepted = loglik >= state[LOGLIK]
        slot = (slot + 1) % MEMORY
        advance(memory, slot, here, trial, accepted, accepted & (state[LOGLIK] > -math.inf))
        for lane in range(LANES):
            if climbers.start[lane] != IDLE:
                status = _judge(climbers, lane, tolerance)
                if status != Status.RUNNING or climbers.age[lane] == max_steps:
                    _store(work.map, climbers, lane, runs, status)
        propose(memory, slot, here, state[BOLDNESS], trial.point)


@kernel
def _judge(climbers: Climbers, lane: int, tolerance: float) -> Status:
    """Decide from the trial's gain whether the run is over, or how bold its next step is."""
    state = climbers.state
    loglik, boldness = state[TRIAL_LOGLIK, lane], state[BOLDNESS, lane]
    gain = loglik - state[LOGLIK, lane]
    flat = gain < max(tolerance, ROUNDING * abs(loglik))
    climbers.age[lane] += 1
    if gain >= 0:
        state[LOGLIK, lane] = loglik
    if boldness == 0 and math.isnan(loglik):
        return Status.DEGENERATE
    if boldness == 0 and flat:
        return Status.CONVERGED
    if gain >= 0:
        state[BOLDNESS, lane] = 0 if flat or climbers.age[lane] <= PLAIN_STEPS else 1
    elif boldness == 1:
        state[BOLDNESS, lane] = SHORTER
    else:
        state[BOLDNESS, lane] = 0
        forget(climbers.memory, lane)
    return Status.RUNNING


@kernel
def _load(arrays: MapArrays, climbers: Climbers, lane: int, parameters: Floats) -> None:
    for i, value in enumerate(parameters):
        climbers.trial.point[i, lane] = math.sqrt(value) if arrays.rooted[i] else value
    climbers.state[LOGLIK, lane] = -math.inf
    climbers.state[BOLDNESS, lane] = 0
    climbers.age[lane] = 0
    forget(climbers.memory, lane)


@kernel
def _store(arrays: MapArrays, climbers: Climbers, lane: int, runs: Runs, status: Status) -> None:
    start, loglik = climbers.start[lane], climbers.state[LOGLIK, lane]
    if loglik > -math.inf:
        runs.loglik[start] = loglik
        for i, rooted in enumerate(arrays.rooted):
            value = climbers.here.point[i, lane]
            runs.parameters[start, i] = value * value if rooted else value
    runs.n_steps[start] += climbers.age[lane]
    runs.status[start] = status.value
    climbers.start[lane] = IDLE
