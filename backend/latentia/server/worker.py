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
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from latentia.errors import InputError

if TYPE_CHECKING:
    from latentia.analyses.progress import Listener
    from latentia.analyses.results import FitResult, Progress
    from latentia.analyses.spec import Draws, FitSpec
    from latentia.data.dataset import Dataset

log = logging.getLogger(__name__)

READY, STOP = "ready", "stop"
DRAWS_SECONDS = 0.5  # between updates of a test: storing the result can cost more than a draw


@dataclass
class Test:
    """A job that follows the fit: what it goes on from, and how far."""

    kind: str
    result: FitResult
    draws: Draws


@dataclass
class Task:
    dataset_path: Path
    spec: FitSpec
    test: Test | None  # If given, the task is this test and not the fit.
    workers: int | None


@dataclass
class Update:
    progress: Progress
    result: FitResult | None  # Sent only when it has changed.


@dataclass
class Finished:
    result: FitResult


@dataclass
class Failed:
    error: str


class _StoppedError(Exception):
    """The server no longer wants the task."""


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
    from latentia.data.dataset import Dataset

    revision_sent, next_due = None, 0.0

    def report(progress: Progress, result: FitResult) -> None:
        nonlocal revision_sent, next_due
        if server.poll():
            raise _StoppedError
        if task.test is None or time.monotonic() > next_due:
            server.send(Update(progress, result if progress.revision != revision_sent else None))
            revision_sent, next_due = progress.revision, time.monotonic() + DRAWS_SECONDS

    try:
        return Finished(_compute(task, Dataset.load(task.dataset_path), report))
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


def _compute(task: Task, dataset: Dataset, report: Listener) -> FitResult:
    from latentia.analyses.blrt import run_blrt, run_bootstrap
    from latentia.analyses.fit import run_fit
    from latentia.analyses.panel.results import PanelResult

    match task.test:
        case Test("bootstrap", PanelResult() as result, int(draws)):
            return run_bootstrap(dataset, result, draws, task.workers, report)
        case Test(_, result, draws):
            return run_blrt(dataset, result, draws, task.workers, report)
    return run_fit(dataset, task.spec, task.workers, report)
