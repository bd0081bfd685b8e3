"""Every change of a job's state. Each is one guarded UPDATE, so races have a single winner."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Update, select, update
from sqlalchemy.orm import Session

from latentia.analyses.results import FitResult, Progress
from latentia.analyses.spec import FitSpec
from latentia.server.folder import DataFolder
from latentia.server.tables import AnalysisRow, JobRow, now

LEASE = timedelta(seconds=60)
MAX_CRASHES = 3
# A stopped server is rarely a job's fault, but a job that exhausts the machine must end too.
MAX_ATTEMPTS = 25


@dataclass(frozen=True)
class Lease:
    """The right to run a job. A cancellation or a later attempt makes it void."""

    job_id: str
    attempt: int
    analysis_id: str
    dataset_id: str
    spec: FitSpec


class JobQueue:
    def __init__(self, folder: DataFolder) -> None:
        self._transaction = folder.transaction

    def claim(self) -> Lease | None:
        """Lease the oldest job that is waiting."""
        oldest = select(JobRow.id).where(JobRow.status == "queued").order_by(JobRow.created_at)
        with self._transaction() as db:
            _requeue(db, JobRow.leased_until < now())
            job = db.scalar(
                update(JobRow)
                .where(JobRow.id == oldest.limit(1).scalar_subquery())
                .values(status="running", attempts=JobRow.attempts + 1, leased_until=now() + LEASE)
                .returning(JobRow)
            )
            if job is None:
                return None
            analysis = db.get_one(AnalysisRow, job.analysis_id)
            return Lease(job.id, job.attempts, analysis.id, analysis.dataset_id, analysis.spec)

    def renew(
        self, lease: Lease, progress: Progress | None = None, result: FitResult | None = None
    ) -> bool:
        """Extend the lease, and record any news. False means that the work is no longer wanted."""
        news = {"progress": progress} if progress else {}
        return self._write(lease, result, leased_until=now() + LEASE, **news)

    def finish(self, lease: Lease, result: FitResult) -> None:
        self._write(lease, result, status="done", progress=Progress(fraction=1, message="Done"))

    def fail(self, lease: Lease, error: str) -> None:
        self._write(lease, None, status="failed", error=error)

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

    def cancel(self, analysis_id: str) -> None:
        with self._transaction() as db:
            db.execute(
                update(JobRow)
                .where(JobRow.analysis_id == analysis_id, JobRow.status.in_(["queued", "running"]))
                .values(status="cancelled")
            )

    def _write(self, lease: Lease, result: FitResult | None, **changes: Any) -> bool:
        with self._transaction() as db:
            held = db.scalar(_running(_held(lease)).values(changes).returning(JobRow.id))
            if held and result:
                analysis = update(AnalysisRow).where(AnalysisRow.id == lease.analysis_id)
                db.execute(analysis.values(result=result))
            return held is not None


def _held(lease: Lease) -> ColumnElement[bool]:
    return (JobRow.id == lease.job_id) & (JobRow.attempts == lease.attempt)


def _running(*conditions: ColumnElement[bool]) -> Update:
    return update(JobRow).where(JobRow.status == "running", *conditions)


def _requeue(db: Session, *conditions: ColumnElement[bool]) -> None:
    error = f"This analysis was interrupted {MAX_ATTEMPTS} times, and was given up. Run it again."
    interrupted = _running(*conditions)
    exhausted = interrupted.where(JobRow.attempts >= MAX_ATTEMPTS)
    db.execute(exhausted.values(status="failed", error=error))
    db.execute(interrupted.values(status="queued", progress=None))
