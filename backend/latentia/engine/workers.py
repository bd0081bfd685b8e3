"""Runs starts side by side, as short pure tasks on an executor."""

import functools
import math
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from latentia.engine.climb import DEGENERATE, Climb, Runs, ascend
from latentia.engine.lanes import LANES, Floats
from latentia.engine.model import Model
from latentia.errors import InputError

TOLERANCE = 1e-8
MAX_STEPS = 5000
TASK_COST = 2e8  # some 50 ms, which is how long cancelling and progress may have to wait
STREAM_COST = 2e5  # starts times cost: less work than this is done sooner than handed over

Check = Callable[[], None]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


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

    def run(
        self, model: Model, starts: Floats, tick: Callable[[int], None], max_steps: int = MAX_STEPS
    ) -> Runs:
        """Take each start to its end. `tick` hears how many have ended, and may raise to cancel."""
        n = len(starts)
        n_streams = min(self.count, math.ceil(n / LANES), math.ceil(n * model.cost / STREAM_COST))
        # Dealt out in turn, because some kinds of start take longer than others.
        parts = [np.arange(first, n, n_streams) for first in range(n_streams)]
        climbs = [Climb.of(starts[part], TOLERANCE, max_steps) for part in parts]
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
        _mark_degenerate(model, runs)
        return runs

    def each(
        self, job: Callable[[Item, Check], Outcome], items: Iterable[Item], tick: Check
    ) -> Generator[Outcome, None, None]:
        """The outcomes of whole jobs, in order. `tick` may raise to cancel.

        A job calls its check now and then, which raises once the job is no longer wanted.
        """
        if self.count == 1:
            yield from (job(item, tick) for item in items)
            return
        abandoned = threading.Event()

        def check() -> None:
            if abandoned.is_set():
                raise CancelledError

        tasks = (self.executor.submit(job, item, check) for item in items)
        pending = deque(islice(tasks, 2 * self.count))
        try:
            while pending:
                while not wait([pending[0]], timeout=0.1).done:
                    tick()
                yield pending.popleft().result()
                pending.extend(islice(tasks, 1))
        finally:
            abandoned.set()
            for task in pending:
                task.cancel()


ALONE = Workers(Executor(), 1)  # for use inside a job, where the other workers are busy


def worker_count(count: int | None) -> int:
    if count is not None and not (isinstance(count, Integral) and count >= 1):
        raise InputError(f"The number of workers is {count!r}. Give 1 or more, as a whole number.")
    return count or available_cores()


def one_blas_thread() -> AbstractContextManager[object]:
    """So that its digits do not depend on the workers."""
    limit: AbstractContextManager[object] = _blas().limit(limits=1, user_api="blas")
    return limit


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    """Threads, by default one per core."""
    count = worker_count(count)
    with one_blas_thread(), ThreadPoolExecutor(count) as executor:
        yield Workers(executor, count)


@functools.cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()


def _mark_degenerate(model: Model, runs: Runs) -> None:
    thetas = model.map.theta(runs.parameters)
    suspects = np.flatnonzero(model.narrow(thetas).any(axis=-1) & (runs.status != DEGENERATE))
    # Starts that reached the same maximum are judged once.
    _, firsts, maximum = np.unique(
        runs.loglik[suspects].round(3), return_index=True, return_inverse=True
    )
    verdicts = np.array([model.is_degenerate(thetas[run]) for run in suspects[firsts]], np.bool_)
    runs.status[suspects[verdicts[maximum]]] = DEGENERATE
