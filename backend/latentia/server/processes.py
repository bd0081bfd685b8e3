"""Worker processes beside the pool's: a study's own, and the one that tries designs out."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

from latentia.engine.tasks import Item, LocalTasks, Tasks
from latentia.errors import InputError
from latentia.server.worker import Failed, Finished, Task, spawn

Outcome = TypeVar("Outcome")

NICENESS = 5  # A fit then gets three quarters of a shared core, and a study never starves.
TRIAL_SECONDS = 120


class ProcessLostError(Exception):
    """It died, or took too long."""


def _call(
    process: Connection, work: Callable[[], Outcome], seconds: float | None = None
) -> Outcome:
    try:
        process.send(Task(partial(_alone, work), None, None, 0))
        while process.poll(seconds):
            match process.recv():
                case Finished(result):
                    outcome: Outcome = result
                    return outcome
                case Failed(error):
                    raise InputError(error)
    except (EOFError, OSError) as error:
        raise ProcessLostError from error
    raise ProcessLostError


def _alone(work: Callable[[], Outcome], *_: object) -> Outcome:
    return work()


class TrialProcess:
    """Does brief work with the engine for requests. It starts at the first, and stays warm."""

    def __init__(self) -> None:
        self._alive = ExitStack()
        self._process: Connection | None = None

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        """Callers must take turns."""
        try:
            # An idle process says nothing, so its pipe is readable only if it has died.
            if self._process is None or self._process.closed or self._process.poll():
                self.close()
                self._process = self._alive.enter_context(spawn())
                _call(self._process, int)  # No limit applies yet: the engine may have to compile.
            return _call(self._process, work, TRIAL_SECONDS)
        except ProcessLostError:
            self.close()
            raise

    def close(self) -> None:
        self._alive.close()


class _Background(LocalTasks):
    """Each thread hands its task to an idle process, and waits."""

    def __init__(self, threads: ThreadPoolExecutor, processes: list[Connection]) -> None:
        super().__init__(threads, len(processes))
        self._idle = SimpleQueue[Connection]()
        for process in processes:
            self._idle.put(process)

    each = Tasks.each  # The caller never does the work, so that it can stop at any moment.

    def share(self, task: Callable[[Item], Outcome]) -> Callable[[Item], Future[Outcome]]:
        return lambda item: self.executor.submit(self._run, partial(_politely, task, item))

    def _run(self, work: Callable[[], Outcome]) -> Outcome:
        process = self._idle.get()
        try:
            return _call(process, work)
        finally:
            self._idle.put(process)


def _politely(task: Callable[[Any], Outcome], item: object) -> Outcome:
    """The priority falls only now, because loading the engine holds a lock that others need."""
    if sys.platform != "win32":
        os.nice(max(NICENESS - os.nice(0), 0))
    return task(item)


@contextmanager
def background_tasks(count: int) -> Iterator[Tasks]:
    """Processes of low priority. Unlike loky's, they end with this one, even if it is killed."""
    multiprocessing.current_process().daemon = False  # A daemon may have no children.
    with ExitStack() as pipes, ThreadPoolExecutor(count) as threads:
        processes = [pipes.enter_context(spawn()) for _ in range(count)]
        try:
            yield _Background(threads, processes)
        finally:  # This frees the threads, which must end before their pipes close.
            for child in multiprocessing.active_children():
                child.kill()
