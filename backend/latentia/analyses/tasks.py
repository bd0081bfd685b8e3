"""Runs pure tasks in processes, for work that holds Python's lock too long to suit threads."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager

from latentia.engine.tasks import CLUSTER, Item, LocalTasks, Outcome, Tasks
from latentia.engine.workers import worker_count

__all__ = ["Tasks", "task_workers"]


class _Processes(LocalTasks):
    def share(self, task: Callable[[Item], Outcome]) -> Callable[[Item], Future[Outcome]]:
        def submit(item: Item) -> Future[Outcome]:
            future = self.executor.submit(task, item)
            # The pool is killed as a whole, and loky trips over futures that were cancelled first.
            future.cancel = lambda: False  # type: ignore[method-assign]
            return future

        return submit


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def task_workers(count: int | None) -> Iterator[Tasks]:
    """The cluster if one is in use. loky starts processes without importing the user's script."""
    from loky import ProcessPoolExecutor

    count, cluster = worker_count(count), CLUSTER.get()
    if cluster or count == 1:
        yield cluster or LocalTasks(Executor(), 1)
        return
    executor = ProcessPoolExecutor(count, initializer=_follow, initargs=(os.getpid(),))
    try:
        yield _Processes(executor, count)
    finally:
        executor.shutdown(kill_workers=True)
