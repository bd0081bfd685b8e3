"""Runs starts side by side, as short pure tasks on an executor."""

import math
import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from dataclasses import dataclass

import numpy as np

from latentia.engine.climb import DEGENERATE, Climb, Runs, ascend
from latentia.engine.lanes import LANES, Floats
from latentia.engine.model import Model

TOLERANCE = 1e-8
MAX_STEPS = 5000
TASK_COST = 2e8  # some 50 ms, which is how long cancelling and progress may have to wait
STREAM_COST = 2e5  # starts times cost: less work than this is done sooner than handed over


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def advance(model: Model, climb: Climb) -> Climb:
    """The task: a bounded amount of work, and the state to go on from."""
    ascend(model.workspace(), climb, math.ceil(TASK_COST / model.cost), np.empty((0, 0)))
    return climb


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int

    def run(self, model: Model, starts: Floats, tick: Callable[[int], None]) -> Runs:
        """Take each start to its end. `tick` hears how many have ended, and may raise to cancel."""
        n = len(starts)
        n_streams = min(self.count, math.ceil(n / LANES), math.ceil(n * model.cost / STREAM_COST))
        # Dealt out in turn, because some kinds of start take longer than others.
        parts = [np.arange(first, n, n_streams) for first in range(n_streams)]
        climbs = [Climb.of(starts[part], TOLERANCE, MAX_STEPS) for part in parts]
        if n_streams == 1:
            while climbs[0].n_finished < n:
                tick(advance(model, climbs[0]).n_finished)
        else:
            pending = {self.executor.submit(advance, model, c): i for i, c in enumerate(climbs)}
            while pending:
                for task in wait(pending, return_when=FIRST_COMPLETED).done:
                    i = pending.pop(task)
                    climbs[i] = task.result()
                    if climbs[i].n_finished < len(parts[i]):
                        pending[self.executor.submit(advance, model, climbs[i])] = i
                tick(sum(climb.n_finished for climb in climbs))
        runs = Runs.join(*(climb.runs for climb in climbs)).take(np.concatenate(parts).argsort())
        runs.status[model.degenerate(model.map.theta(runs.parameters)).any(axis=-1)] = DEGENERATE
        return runs
