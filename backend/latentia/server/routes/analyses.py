"""Starting, following and ending analyses, and recording which model was chosen."""

from fastapi import APIRouter, HTTPException
from sqlalchemy import delete, update

from latentia.analyses.results import Progress
from latentia.analyses.spec import Draws, FitSpec
from latentia.api.choice import Choice
from latentia.api.kinds import check_analysis
from latentia.report.classes import fitted_model
from latentia.server.folder import DataFolder
from latentia.server.pool import WorkerPool
from latentia.server.routes.access import (
    Folder,
    FoundAnalysis,
    FoundOutline,
    Pool,
    UserId,
    bearer_token,
    find_analysis,
    find_dataset,
    find_outline,
    load_dataset,
    require_fit,
    require_panel,
    visible_outlines,
    with_stored_edits,
)
from latentia.server.schemas import (
    AnalysisDetail,
    AnalysisStatus,
    AnalysisSummary,
    NewAnalysis,
    NewBlrt,
    NewBootstrap,
    NewChoice,
)
from latentia.server.tables import AnalysisRow, DatasetRow, JobRow, TestKind, tests_in

router = APIRouter(prefix="/api/analyses", tags=["analyses"], dependencies=[bearer_token])


@router.post("", status_code=201)
def start_analysis(
    folder: Folder, pool: Pool, user_id: UserId, request: NewAnalysis
) -> AnalysisDetail:
    """Queue an analysis, with any stored edits that it omits. A bad spec is refused at once."""
    dataset = find_dataset(folder, user_id, request.dataset_id)
    spec = with_stored_edits(request.spec, dataset)
    check_analysis(load_dataset(folder, dataset.id), spec)
    analysis_id = queue_analysis(folder, pool, user_id, dataset, spec)
    return get_analysis(pool, find_analysis(folder, user_id, analysis_id))


@router.get("")
def list_analyses(
    folder: Folder, pool: Pool, user_id: UserId, dataset_id: str | None = None
) -> list[AnalysisSummary]:
    """Newest first, without results."""
    query = visible_outlines(user_id)
    if dataset_id is not None:
        query = query.where(AnalysisRow.dataset_id == dataset_id)
    with folder.transaction() as db:
        return [summarise(pool, row) for row in db.scalars(query)]


@router.get("/{id}")
def get_analysis(pool: Pool, analysis: FoundAnalysis) -> AnalysisDetail:
    """The status, and the result so far."""
    return AnalysisDetail(**dict(summarise(pool, analysis)), result=analysis.result)


@router.get("/{id}/status")
def get_status(pool: Pool, analysis: FoundOutline) -> AnalysisStatus:
    """Poll this, and fetch the result again when `revision` has risen."""
    blrt, bootstrap = analysis.blrt_job, analysis.bootstrap_job
    return AnalysisStatus(
        status=analysis.status,
        progress=_progress(pool, analysis.last_job),
        error=analysis.last_job.error,
        revision=analysis.revision,
        blrt_status=blrt.status if blrt else None,
        blrt_progress=_progress(pool, blrt) if blrt else None,
        blrt_error=blrt.error if blrt else None,
        blrt_draws=blrt.draws if blrt else None,
        bootstrap_status=bootstrap.status if bootstrap else None,
        bootstrap_progress=_progress(pool, bootstrap) if bootstrap else None,
        bootstrap_error=bootstrap.error if bootstrap else None,
        bootstrap_draws=bootstrap.draws if bootstrap else None,
    )


@router.post("/{id}/cancel")
def cancel_analysis(
    folder: Folder, pool: Pool, user_id: UserId, analysis: FoundOutline
) -> AnalysisDetail:
    """Stop an analysis and its bootstrap tests, and keep what they have finished."""
    pool.queue.cancel(analysis.id, "fit", "blrt", "bootstrap")
    return get_analysis(pool, find_analysis(folder, user_id, analysis.id))


@router.delete("/{id}", status_code=204)
def delete_analysis(folder: Folder, analysis: FoundOutline) -> None:
    """Remove an analysis, and stop it if it is running."""
    with folder.transaction() as db:
        db.execute(delete(AnalysisRow).where(AnalysisRow.id == analysis.id))


@router.post("/{id}/blrt")
def start_blrt(
    folder: Folder,
    pool: Pool,
    user_id: UserId,
    analysis: FoundOutline,
    request: NewBlrt | None = None,
) -> AnalysisStatus:
    """Run the bootstrap test, going on from any draws so far. Asking twice changes nothing."""
    _request_test(pool, analysis, "blrt", (request or NewBlrt()).draws)
    return get_status(pool, find_outline(folder, user_id, analysis.id))


@router.post("/{id}/blrt/cancel")
def cancel_blrt(
    folder: Folder, pool: Pool, user_id: UserId, analysis: FoundOutline
) -> AnalysisStatus:
    """Stop the bootstrap test, and keep its draws. An ended one is left as it is."""
    pool.queue.cancel(analysis.id, "blrt")
    return get_status(pool, find_outline(folder, user_id, analysis.id))


@router.post("/{id}/bootstrap")
def start_bootstrap(
    folder: Folder,
    pool: Pool,
    user_id: UserId,
    analysis: FoundOutline,
    request: NewBootstrap | None = None,
) -> AnalysisStatus:
    """Bootstrap a panel's G², going on from any draws so far. Asking twice changes nothing."""
    require_panel(analysis, "The bootstrap of G²")
    _request_test(pool, analysis, "bootstrap", (request or NewBootstrap()).draws)
    return get_status(pool, find_outline(folder, user_id, analysis.id))


@router.post("/{id}/bootstrap/cancel")
def cancel_bootstrap(
    folder: Folder, pool: Pool, user_id: UserId, analysis: FoundOutline
) -> AnalysisStatus:
    """Stop the bootstrap of G², and keep its draws. An ended one is left as it is."""
    pool.queue.cancel(analysis.id, "bootstrap")
    return get_status(pool, find_outline(folder, user_id, analysis.id))


@router.put("/{id}/choice")
def choose_model(folder: Folder, analysis: FoundAnalysis, request: NewChoice) -> Choice:
    """Record which of the fitted models the user chose, and why."""
    if analysis.result is None:
        raise HTTPException(409, "This analysis has no models yet. Choose when it has some.")
    fitted_model(analysis.result, request.n_classes)
    _store_choice(folder, analysis, request)
    return request


@router.delete("/{id}/choice", status_code=204)
def withdraw_choice(folder: Folder, analysis: FoundOutline) -> None:
    """Leave the analysis without a chosen model."""
    _store_choice(folder, analysis, None)


def queue_analysis(
    folder: DataFolder, pool: WorkerPool, user_id: str, dataset: DatasetRow, spec: FitSpec
) -> str:
    """Returns the new analysis's ID."""
    analysis = AnalysisRow(dataset_id=dataset.id, owner_id=user_id, spec=spec, job=JobRow())
    with folder.transaction() as db:
        db.add(analysis)
    pool.wake()
    return analysis.id


def summarise(pool: WorkerPool, analysis: AnalysisRow) -> AnalysisSummary:
    return AnalysisSummary(
        **dict(get_status(pool, analysis)),
        id=analysis.id,
        dataset_id=analysis.dataset_id,
        created_at=analysis.created_at,
        spec=analysis.spec,
        class_names=analysis.class_names,
        choice=analysis.choice,
    )


def _request_test(pool: WorkerPool, analysis: AnalysisRow, kind: TestKind, draws: Draws) -> None:
    require_fit(analysis, "A bootstrap test")
    if analysis.status == "running" and tests_in(analysis.spec).get(kind, draws) != draws:
        raise HTTPException(
            409,
            "This analysis is still running the bootstrap test that its spec asks for. "
            "Wait for that test, or cancel it, before asking for other draws.",
        )
    pool.queue.request_test(analysis.id, kind, draws)
    pool.wake()


def _progress(pool: WorkerPool, job: JobRow) -> Progress:
    message = "Reading the data" if job.status == "running" else ""
    progress = job.progress or Progress(fraction=0, message=message)
    if job.status == "queued":
        return progress.model_copy(update={"message": pool.reason_to_wait})
    return progress


def _store_choice(folder: DataFolder, analysis: AnalysisRow, choice: Choice | None) -> None:
    with folder.transaction() as db:
        db.execute(update(AnalysisRow).filter_by(id=analysis.id).values(choice=choice))
