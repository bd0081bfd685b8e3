"""Starting, following and ending analyses."""

from fastapi import APIRouter
from sqlalchemy import delete
from sqlalchemy.orm import defer

from latentia.analyses.results import Progress
from latentia.data.selection import choose_items
from latentia.server.pool import WorkerPool
from latentia.server.routes.access import (
    Folder,
    FoundAnalysis,
    Pool,
    UserId,
    bearer_token,
    find_analysis,
    find_dataset,
    visible_analyses,
)
from latentia.server.schemas import AnalysisDetail, AnalysisSummary, NewAnalysis
from latentia.server.tables import AnalysisRow, JobRow

router = APIRouter(prefix="/api/analyses", tags=["analyses"], dependencies=[bearer_token])


@router.post("", status_code=201)
def start_analysis(
    folder: Folder, pool: Pool, user_id: UserId, request: NewAnalysis
) -> AnalysisDetail:
    """Queue an analysis. A choice of items that cannot work is refused at once."""
    dataset = find_dataset(folder, user_id, request.dataset_id)
    choose_items(dataset.codebook, request.spec)
    analysis = AnalysisRow(dataset_id=dataset.id, owner_id=user_id, spec=request.spec, job=JobRow())
    with folder.transaction() as db:
        db.add(analysis)
    pool.wake()
    return get_analysis(pool, find_analysis(folder, user_id, analysis.id))


@router.get("")
def list_analyses(
    folder: Folder, pool: Pool, user_id: UserId, dataset_id: str | None = None
) -> list[AnalysisSummary]:
    """Newest first, without results."""
    query = visible_analyses(user_id).options(defer(AnalysisRow.result))
    if dataset_id is not None:
        query = query.where(AnalysisRow.dataset_id == dataset_id)
    with folder.transaction() as db:
        rows = db.scalars(query.order_by(AnalysisRow.created_at.desc()))
        return [_summary(pool, row) for row in rows]


@router.get("/{id}")
def get_analysis(pool: Pool, analysis: FoundAnalysis) -> AnalysisDetail:
    """The status, and the models finished so far. Poll this while the analysis runs."""
    return AnalysisDetail(**dict(_summary(pool, analysis)), result=analysis.result)


@router.post("/{id}/cancel")
def cancel_analysis(
    folder: Folder, pool: Pool, user_id: UserId, analysis: FoundAnalysis
) -> AnalysisDetail:
    """Stop an analysis, and keep the models that it has finished. An ended one is left as it is."""
    pool.queue.cancel(analysis.id)
    return get_analysis(pool, find_analysis(folder, user_id, analysis.id))


@router.delete("/{id}", status_code=204)
def delete_analysis(folder: Folder, analysis: FoundAnalysis) -> None:
    """Remove an analysis, and stop it if it is running."""
    with folder.transaction() as db:
        db.execute(delete(AnalysisRow).where(AnalysisRow.id == analysis.id))


def _summary(pool: WorkerPool, analysis: AnalysisRow) -> AnalysisSummary:
    job = analysis.job
    message = {"queued": pool.reason_to_wait, "running": "Reading the data"}.get(job.status, "")
    return AnalysisSummary(
        id=analysis.id,
        dataset_id=analysis.dataset_id,
        created_at=analysis.created_at,
        spec=analysis.spec,
        status=job.status,
        progress=job.progress or Progress(fraction=0, message=message),
        error=job.error,
        class_names=analysis.class_names,
    )
