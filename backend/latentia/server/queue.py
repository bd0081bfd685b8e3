"""Every change of a job's state. Each is one guarded UPDATE, so races have a single winner."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Update, select, update
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.orm import Session, aliased

from latentia.analyses.results import FitResult, Progress
from latentia.analyses.spec import Draws, FitSpec
from latentia.server.folder import DataFolder
from latentia.server.tables import AnalysisRow, JobKind, JobRow, TestKind, new_id, now, tests_in
from latentia.server.worker import Test

LEASE = timedelta(seconds=60)
MAX_CRASHES = 3
# A stopped server is rarely a job's fault, but a job that exhausts the machine must end too.
MAX_ATTEMPTS = 25

_WAITING = select(JobRow.id).where(JobRow.status == "queued")
# Each job stores the whole result, so two tests of one analysis must take turns.
_sibling = aliased(JobRow)
_BUSY = select(_sibling.analysis_id).where(_sibling.status == "running")


@dataclass(frozen=True)
class Lease:
    """The right to run a job. A cancellation or a later attempt makes it void."""

    id: str
    job_id: str
    analysis_id: str
    dataset_id: str
    spec: FitSpec
    test: Test | None


class JobQueue:
    def __init__(self, folder: DataFolder) -> None:
        self._transaction = folder.transaction

    def claim(self) -> Lease | None:
        """Lease the oldest job that is waiting. Fits go first, and the slow BLRT last."""
        lease_id = new_id()
        ready = _WAITING.where(JobRow.analysis_id.not_in(_BUSY))
        first = ready.order_by(
            JobRow.kind != "fit", JobRow.kind == "blrt", JobRow.created_at
        ).limit(1)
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
            analysis = db.get_one(AnalysisRow, job.analysis_id)
        result = analysis.result
        test = Test(job.kind, result, job.draws) if result and job.draws else None
        return Lease(lease_id, job.id, analysis.id, analysis.dataset_id, analysis.spec, test)

    def request_test(self, analysis_id: str, kind: TestKind, draws: Draws) -> None:
        """Queue a test of a finished fit, unless that very test is under way or done."""
        with self._transaction() as db:
            _request_test(db, analysis_id, kind, draws)

    def renew(
        self, lease: Lease, progress: Progress | None = None, result: FitResult | None = None
    ) -> bool:
        """Extend the lease, and record any news. False means that the work is no longer wanted."""
        news = {"progress": progress} if progress else {}
        with self._transaction() as db:
            return _write(db, lease, result, leased_until=now() + LEASE, **news)

    def make_way(self, lease: Lease) -> bool:
        """Put a bootstrap test back in the queue if quicker work waits. That costs no attempt."""
        if lease.test is None:
            return False
        own_bootstrap = (JobRow.kind == "bootstrap") & (JobRow.analysis_id == lease.analysis_id)
        with self._transaction() as db:
            if not db.scalar(_WAITING.where((JobRow.kind == "fit") | own_bootstrap).limit(1)):
                return False
            return _write(db, lease, None, status="queued", attempts=JobRow.attempts - 1)

    def finish(self, lease: Lease, result: FitResult) -> None:
        done = Progress(fraction=1, message="Done")
        with self._transaction() as db:
            held = _write(db, lease, result, status="done", progress=done)
            if held and lease.test is None:
                for kind, draws in tests_in(lease.spec).items():
                    _request_test(db, lease.analysis_id, kind, draws)

    def fail(self, lease: Lease, error: str) -> None:
        with self._transaction() as db:
            _write(db, lease, None, status="failed", error=error)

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

    def cancel(self, analysis_id: str, *kinds: JobKind) -> None:
        with self._transaction() as db:
            db.execute(
                update(JobRow)
                .where(JobRow.analysis_id == analysis_id, JobRow.kind.in_(kinds))
                .where(JobRow.status.in_(["queued", "running"]))
                .values(status="cancelled")
            )


def _write(db: Session, lease: Lease, result: FitResult | None, **changes: Any) -> bool:
    held = db.scalar(_running(_held(lease)).values(changes).returning(JobRow.id))
    if held and result:
        analysis = update(AnalysisRow).where(AnalysisRow.id == lease.analysis_id)
        db.execute(analysis.values(result=result, revision=AnalysisRow.revision + 1))
    return held is not None


def _request_test(db: Session, analysis_id: str, kind: TestKind, draws: Draws) -> None:
    fresh = {"status": "queued", "attempts": 0, "crashes": 0, "progress": None, "error": None}
    job = insert(JobRow).values(analysis_id=analysis_id, kind=kind, draws=draws)
    db.execute(
        job.on_conflict_do_update(
            index_elements=[JobRow.analysis_id, JobRow.kind],
            set_={**fresh, "draws": job.excluded.draws},
            where=(JobRow.draws != job.excluded.draws) | JobRow.status.in_(["failed", "cancelled"]),
        )
    )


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
