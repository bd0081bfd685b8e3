"""Every change of a job's state. Each is one guarded UPDATE, so races have a single winner."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Update, case, select, update
from sqlalchemy.orm import Session, aliased

from latentia.analyses.results import Progress
from latentia.server.folder import DataFolder
from latentia.server.jobs import KINDS, Compute
from latentia.server.tables import UNFINISHED, JobKind, JobRow, new_id, now

LEASE = timedelta(seconds=60)
MAX_CRASHES = 3
# A stopped server is rarely a job's fault, but a job that exhausts the machine must end too.
MAX_ATTEMPTS = 25

_other = aliased(JobRow)
_RANK = case({name: kind.rank for name, kind in KINDS.items()}, value=JobRow.kind)
_TOO_EARLY = select(_other.id).where(_other.id == JobRow.after_id, _other.status != "done").exists()
_WAITING = select(JobRow.id).where(JobRow.status == "queued", ~_TOO_EARLY)
# Each job stores its subject's whole result, so two jobs of one subject must take turns.
_BUSY = select(_other.subject_id).where(_other.status == "running")


@dataclass(frozen=True)
class Lease:
    """The right to run a job. A cancellation or a later attempt makes it void."""

    id: str
    job_id: str
    kind: JobKind
    subject_id: str
    compute: Compute


class JobQueue:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._transaction = folder.transaction

    def claim(self) -> Lease | None:
        """Lease the oldest job of the lowest rank that can run."""
        lease_id = new_id()
        ready = _WAITING.where(JobRow.subject_id.not_in(_BUSY))
        first = ready.order_by(_RANK, JobRow.created_at).limit(1).correlate(None)
        with self._transaction() as db:
            _requeue(db, JobRow.leased_until < now())
            job = db.scalar(
                update(JobRow)
                .where(JobRow.id == first.scalar_subquery())
                .values(status="running", attempts=JobRow.attempts + 1)
                .values(lease_id=lease_id, leased_until=now() + LEASE)
                .returning(JobRow)
            )
            if job is None:
                return None
            compute = KINDS[job.kind].prepare(db, self._folder, job)
        return Lease(lease_id, job.id, job.kind, job.subject_id, compute)

    def renew(self, lease: Lease, progress: Progress | None = None, result: Any = None) -> bool:
        """Extend the lease, and record any news. False means that the work is no longer wanted."""
        news = {"progress": progress} if progress else {}
        with self._transaction() as db:
            return _write(db, lease, result, leased_until=now() + LEASE, **news)

    def make_way(self, lease: Lease) -> bool:
        """Put a resumable job back in the queue if quicker work waits. That costs no attempt."""
        if not (rank := KINDS[lease.kind].rank):
            return False
        could_run = (JobRow.subject_id == lease.subject_id) | JobRow.subject_id.not_in(_BUSY)
        with self._transaction() as db:
            if not db.scalar(_WAITING.where(rank > _RANK, could_run).limit(1)):
                return False
            return _write(db, lease, None, status="queued", attempts=JobRow.attempts - 1)

    def finish(self, lease: Lease, result: Any) -> None:
        done = Progress(fraction=1, message="Done")
        with self._transaction() as db:
            if _write(db, lease, result, status="done", progress=done):
                KINDS[lease.kind].conclude(db, lease.subject_id)

    def fail(self, lease: Lease, error: str) -> None:
        with self._transaction() as db:
            _write(db, lease, None, status="failed", error=error)
            _fail_orphans(db)

    def record_crash(self, lease: Lease) -> None:
        """The worker died. Try again, unless this job keeps doing that."""
        error = (
            f"The process running this analysis died {MAX_CRASHES} times, most likely for lack of "
            "memory. Try fewer classes, items or rows, or a machine with more memory."
        )
        with self._transaction() as db:
            held = _running(_held(lease))
            db.execute(held.values(crashes=JobRow.crashes + 1))
            hopeless = held.where(JobRow.crashes >= MAX_CRASHES)
            db.execute(hopeless.values(status="failed", error=error))
            _requeue(db, _held(lease))

    def recover(self) -> None:
        """End the leases of an earlier server. The caller holds the folder, so that one is gone."""
        with self._transaction() as db:
            _requeue(db)

    def cancel(self, subject_id: str, *kinds: JobKind) -> None:
        """With the jobs that were to come after them."""
        ids = select(_other.id).where(_other.subject_id == subject_id, _other.kind.in_(kinds))
        with self._transaction() as db:
            db.execute(
                update(JobRow)
                .where(JobRow.id.in_(ids) | JobRow.after_id.in_(ids))
                .where(JobRow.status.in_(UNFINISHED))
                .values(status="cancelled")
            )


def _write(db: Session, lease: Lease, result: Any, **changes: Any) -> bool:
    held = db.scalar(_running(_held(lease)).values(changes).returning(JobRow.id))
    if held and result is not None:
        KINDS[lease.kind].store(db, lease.subject_id, result)
    return held is not None


def _fail_orphans(db: Session) -> None:
    failed = select(_other.id).where(_other.status == "failed")
    orphans = update(JobRow).where(JobRow.status == "queued", JobRow.after_id.in_(failed))
    db.execute(orphans.values(status="failed", error="The analysis that it follows has failed."))


def _held(lease: Lease) -> ColumnElement[bool]:
    return (JobRow.id == lease.job_id) & (JobRow.lease_id == lease.id)


def _running(*conditions: ColumnElement[bool]) -> Update:
    return update(JobRow).where(JobRow.status == "running", *conditions)


def _requeue(db: Session, *conditions: ColumnElement[bool]) -> None:
    error = f"This analysis was interrupted {MAX_ATTEMPTS} times, and was given up. Run it again."
    interrupted = _running(*conditions)
    exhausted = interrupted.where(JobRow.attempts >= MAX_ATTEMPTS)
    db.execute(exhausted.values(status="failed", error=error))
    db.execute(interrupted.values(status="queued", progress=None))
    _fail_orphans(db)
