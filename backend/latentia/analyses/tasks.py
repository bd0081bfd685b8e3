"""Runs pure tasks in processes, for work that holds Python's lock too long to suit threads."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from latentia.engine.workers import Check, worker_count

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Tasks:
    executor: Executor | None
    count: int

    def each(
        self, task: Callable[[Item], Outcome], items: Iterable[Item], tick: Check
    ) -> Generator[Outcome, None, None]:
        """The outcomes in order. `tick` may raise to cancel."""
        if self.executor is None:
            yield from map(task, items)
            return
        futures = (self.executor.submit(task, item) for item in items)
        pending = deque(islice(futures, 2 * self.count))
        while pending:
            while not wait([pending[0]], timeout=0.2).done:
                tick()
            yield pending.popleft().result()
            pending.extend(islice(futures, 1))


@contextmanager
def task_workers(count: int | None) -> Iterator[Tasks]:
    """loky starts its processes without importing the user's script again."""
    from loky import ProcessPoolExecutor

    if (count := worker_count(count)) == 1:
        yield Tasks(None, 1)
        return
    executor = ProcessPoolExecutor(count)
    try:
        yield Tasks(executor, count)
    finally:
        executor.shutdown(kill_workers=True)
