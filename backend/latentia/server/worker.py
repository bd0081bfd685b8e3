"""What runs inside a worker process. It talks only to the server, through a pipe.

Heavy imports wait until `attach_to_server` has run: they take seconds, and a Ctrl-C in that time
would print a traceback.
"""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any

from latentia.analyses.cluster import cluster_notice, using_cluster
from latentia.errors import InputError

if TYPE_CHECKING:
    from latentia.analyses.results import Progress

log = logging.getLogger(__name__)

READY, STOP = "ready", "stop"

Report = Callable[["Progress", Any], None]  # hears the result so far, if any. Raises to cancel


@dataclass
class Task:
    compute: Callable[[int | None, Report], Any]  # given the number of threads. It must pickle
    workers: int | None
    scheduler: str | None
    quiet_seconds: float  # between updates


@dataclass
class Update:
    progress: Progress
    result: Any  # Sent only when it has changed.


@dataclass
class Finished:
    result: Any


@dataclass
class Failed:
    error: str


class _StoppedError(Exception):
    """The server no longer wants the task."""


@contextmanager
def spawn() -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")  # Forking a threaded server is unsafe.
    ours, theirs = context.Pipe()
    process = context.Process(target=work, args=[theirs], name="latentia-worker", daemon=True)
    with theirs:  # Our copy must close, or the worker's death would go unnoticed.
        process.start()
    with ours:
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def attach_to_server() -> None:
    """Leave Ctrl-C to the server, and end when it does, even if it is killed."""

    def follow() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def work(server: Connection) -> None:
    """Warm up, saying so if that is slow. Then answer each Task with Updates and one outcome."""
    attach_to_server()
    from latentia.analyses.fit import COMPILING, is_compiled, warm_up

    with suppress(EOFError, ConnectionError):
        if not is_compiled():
            server.send(COMPILING)
        warm_up()
        server.send(READY)
        while True:
            # A STOP can arrive just after its task has ended.
            if isinstance(task := server.recv(), Task):
                server.send(_run(task, server))


def _run(task: Task, server: Connection) -> Finished | Failed:
    revision_sent, next_due = None, 0.0

    def report(progress: Progress, result: Any) -> None:
        nonlocal revision_sent, next_due
        if server.poll():
            raise _StoppedError
        if time.monotonic() >= next_due:
            if notice := cluster_notice():
                progress = progress.model_copy(update={"message": notice})
            server.send(Update(progress, result if progress.revision != revision_sent else None))
            revision_sent, next_due = progress.revision, time.monotonic() + task.quiet_seconds

    try:
        with using_cluster(task.scheduler):
            return Finished(task.compute(task.workers, report))
    except (_StoppedError, ConnectionError):
        return Failed("The analysis was stopped.")
    except InputError as error:
        return Failed(str(error))
    except MemoryError:
        return Failed("The analysis ran out of memory. Try fewer classes, items or rows.")
    except Exception as error:
        log.exception("An analysis failed")
        return Failed(
            f"The analysis met an unexpected {type(error).__name__}. "
            "The server's log has the details."
        )
