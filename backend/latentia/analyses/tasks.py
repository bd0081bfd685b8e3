"""Runs pure tasks in processes, for work that holds Python's lock too long to suit threads."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from latentia.engine.tasks import CLUSTER, LocalTasks, Tasks
from latentia.engine.workers import worker_count

__all__ = ["Tasks", "task_workers"]


@contextmanager
def task_workers(count: int | None) -> Iterator[Tasks]:
    """The cluster if one is in use. loky starts processes without importing the user's script."""
    from loky import ProcessPoolExecutor

    count, cluster = worker_count(count), CLUSTER.get()
    if cluster or count == 1:
        yield cluster or LocalTasks(Executor(), 1)
        return
    executor = ProcessPoolExecutor(count)
    try:
        yield LocalTasks(executor, count)
    finally:
        executor.shutdown(kill_workers=True)
