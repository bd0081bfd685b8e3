"""Warm worker processes, each fed from the queue by a thread of the server."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection

from latentia.analyses.results import Progress
from latentia.server.folder import DataFolder
from latentia.server.jobs import KINDS
from latentia.server.queue import JobQueue, Lease
from latentia.server.tables import JobRow
from latentia.server.worker import READY, STOP, Failed, Finished, Task, Update, spawn

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
STOP_GRACE_SECONDS = 3.0
IDLE_SECONDS = 2.0  # Only dead workers and lapsed leases wait for this; new jobs wake a thread.
RESTART_PAUSE_SECONDS = 1.0

# Why a job has to wait, by the state of the workers.
_STARTING = "Starting the engine"
_BUSY = "Waiting for a free worker"
_AFTER = "Waiting for the fit, and for a free worker"
_BROKEN = "The engine could not start, and is being tried again. The server's log says why"


class _WorkerLostError(Exception):
    """The worker process died, or must be replaced."""


class WorkerPool:
    """Runs queued jobs, one to a process, so that a crash costs only the job that caused it."""

    def __init__(
        self, folder: DataFolder, n_processes: int, n_threads: int | None, scheduler: str | None
    ) -> None:
        self.queue = JobQueue(folder)
        self._folder = folder
        self.reason_to_wait = _STARTING
        self.n_threads, self._scheduler = n_threads, scheduler
        self._wake_ups = [threading.Event() for _ in range(n_processes)]
        self._closing = threading.Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Jobs that are unfinished at the end stay in the queue for the next start."""
        self.queue.recover()
        threads = [
            threading.Thread(target=self._keep_worker, args=[wake_up], daemon=True)
            for wake_up in self._wake_ups
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._closing.set()
            self.wake()
            for thread in threads:
                thread.join()

    def wake(self) -> None:
        """Tell idle workers that the queue has a new job."""
        for wake_up in self._wake_ups:
            wake_up.set()

    def progress_of(self, job: JobRow) -> Progress:
        message = "Reading the data" if job.status == "running" and job.kind != "study" else ""
        progress = job.progress or Progress(fraction=0, message=message)
        if job.status == "queued":
            reason = _AFTER if job.after_id else self.reason_to_wait
            return progress.model_copy(update={"message": reason})
        return progress

    def _keep_worker(self, wake_up: threading.Event) -> None:
        while not self._closing.is_set():
            try:
                with spawn() as worker:
                    self._await_warm_up(worker)
                    self._feed(worker, wake_up)
            except _WorkerLostError:
                continue
            except Exception:  # Such as a full disk. The lease lapses, and the job is run again.
                log.exception("A worker had to be restarted")
                self._closing.wait(RESTART_PAUSE_SECONDS)

    def _await_warm_up(self, worker: Connection) -> None:
        try:
            while (message := self._receive(worker)) != READY:
                if isinstance(message, str) and message != self.reason_to_wait:
                    self.reason_to_wait = message
                    log.info(message)
        except _WorkerLostError:
            if not self._closing.wait(RESTART_PAUSE_SECONDS):
                self.reason_to_wait = _BROKEN
            raise
        self.reason_to_wait = _BUSY

    def _feed(self, worker: Connection, wake_up: threading.Event) -> None:
        # An idle worker says nothing, so its pipe is readable only if it has died.
        while not self._closing.is_set() and not worker.poll():
            wake_up.clear()
            lease = self.queue.claim()
            if lease is None:
                if not self._closing.is_set():
                    wake_up.wait(IDLE_SECONDS)
                continue
            try:
                self._run(worker, lease)
                self.wake()  # Jobs may have been waiting for this one.
                self._folder.remove_stray_journals()  # A study may be deleted as it starts.
            except _WorkerLostError:
                if not self._closing.is_set():
                    self.queue.record_crash(lease)
                    self.wake()
                raise

    def _run(self, worker: Connection, lease: Lease) -> None:
        quiet_seconds = KINDS[lease.kind].quiet_seconds
        _send(worker, Task(lease.compute, self.n_threads, self._scheduler, quiet_seconds))
        wanted = True
        while wanted and not self.queue.make_way(lease):
            match self._receive(worker):
                case Finished(result):
                    return self.queue.finish(lease, result)
                case Failed(error):
                    return self.queue.fail(lease, error)
                case Update(progress, partial):
                    wanted = self.queue.renew(lease, progress, partial)
                case _:
                    wanted = self.queue.renew(lease)
        return self._stop_task(worker)

    def _stop_task(self, worker: Connection) -> None:
        """Ask first, because a worker that obeys stays warm."""
        _send(worker, STOP)
        deadline = time.monotonic() + STOP_GRACE_SECONDS
        while not isinstance(self._receive(worker), Finished | Failed):
            if time.monotonic() > deadline:
                raise _WorkerLostError

    def _receive(self, worker: Connection) -> object:
        """The worker's next message, or None if it is silent for a heartbeat."""
        if self._closing.is_set():
            raise _WorkerLostError
        try:
            return worker.recv() if worker.poll(HEARTBEAT_SECONDS) else None
        except (EOFError, OSError) as error:
            raise _WorkerLostError from error


def _send(worker: Connection, message: object) -> None:
    try:
        worker.send(message)
    except OSError as error:
        raise _WorkerLostError from error
