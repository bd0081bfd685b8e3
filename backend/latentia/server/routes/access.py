"""What a route can ask for. Stored things are reached only through these checks."""

from collections.abc import AsyncIterator, Iterable
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer
from sqlalchemy import Select, select
from sqlalchemy.orm import defer, undefer

from latentia.analyses.findings import Findings
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.results import FitResult
from latentia.data.dataset import Dataset
from latentia.data.edits import Edits
from latentia.errors import InputError
from latentia.server.folder import DataFolder
from latentia.server.followups import result_of
from latentia.server.pool import WorkerPool
from latentia.server.processes import TrialProcess
from latentia.server.tables import AnalysisRow, DatasetRow, FollowupRow, StudyRow

Spec = TypeVar("Spec", bound=Edits)

# `Guard` has checked the token already; this only declares it in the OpenAPI schema.
bearer_token = Depends(HTTPBearer(auto_error=False, description="From `latentia token`."))


async def _folder(request: Request) -> DataFolder:
    folder: DataFolder = request.app.state.folder
    return folder


async def _pool(request: Request) -> WorkerPool:
    pool: WorkerPool = request.app.state.pool
    return pool


async def _user_id(request: Request) -> str:
    user_id: str = request.state.user_id
    return user_id


async def _take_turn(request: Request) -> AsyncIterator[None]:
    """Waiting here holds none of the threads that other requests need."""
    async with request.app.state.export_turns:
        yield


async def _trials(request: Request) -> AsyncIterator[TrialProcess]:
    async with request.app.state.trial_turn:
        yield request.app.state.trials


heavy = Depends(_take_turn, scope="function")
Folder = Annotated[DataFolder, Depends(_folder)]
Pool = Annotated[WorkerPool, Depends(_pool)]
Trials = Annotated[TrialProcess, Depends(_trials, scope="function")]
UserId = Annotated[str, Depends(_user_id)]


def visible_datasets(user_id: str) -> Select[DatasetRow]:
    return select(DatasetRow).where(DatasetRow.owner_id == user_id)


def visible_analyses(user_id: str) -> Select[AnalysisRow]:
    """An analysis is as private as its data."""
    datasets = visible_datasets(user_id).with_only_columns(DatasetRow.id)
    return select(AnalysisRow).where(AnalysisRow.dataset_id.in_(datasets))


def visible_outlines(user_id: str) -> Select[AnalysisRow]:
    """Newest first, without their results."""
    query = visible_analyses(user_id).options(defer(AnalysisRow.result))
    return query.order_by(AnalysisRow.created_at.desc())


def visible_studies(user_id: str) -> Select[StudyRow]:
    """Without their results. A study of a fitted model is as private as its data."""
    datasets = visible_datasets(user_id).with_only_columns(DatasetRow.id)
    own = StudyRow.dataset_id.is_(None) & (StudyRow.owner_id == user_id)
    return select(StudyRow).where(own | StudyRow.dataset_id.in_(datasets))


def find_dataset(folder: Folder, user_id: UserId, id: str) -> DatasetRow:
    query = visible_datasets(user_id).options(
        undefer(DatasetRow.codebook), undefer(DatasetRow.edits)
    )
    with folder.transaction() as db:
        if row := db.scalar(query.where(DatasetRow.id == id)):
            return row
    raise HTTPException(404, f"There is no data set '{id}'. It may have been deleted.")


def find_analysis(folder: Folder, user_id: UserId, id: str) -> AnalysisRow:
    return _find(folder, visible_analyses(user_id), id)


def find_outline(folder: Folder, user_id: UserId, id: str) -> AnalysisRow:
    """An analysis without its result, which can be megabytes."""
    return _find(folder, visible_outlines(user_id), id)


def find_followup(folder: Folder, user_id: UserId, id: str, followup_id: str) -> FollowupRow:
    query = _followups_of(find_outline(folder, user_id, id)).filter_by(id=followup_id)
    with folder.transaction() as db:
        if row := db.scalar(query):
            return row
    raise HTTPException(404, f"There is no follow-up '{followup_id}'. It may have been deleted.")


def find_study(folder: Folder, user_id: UserId, id: str) -> StudyRow:
    return _find_study(folder, visible_studies(user_id).options(undefer(StudyRow.result)), id)


def find_study_outline(folder: Folder, user_id: UserId, id: str) -> StudyRow:
    return _find_study(folder, visible_studies(user_id), id)


def list_followups(folder: DataFolder, analysis: AnalysisRow, results: bool) -> list[FollowupRow]:
    """Those of an analysis that has been found already, oldest first."""
    query = _followups_of(analysis).order_by(FollowupRow.created_at)
    with folder.transaction() as db:
        return list(db.scalars(query if results else query.options(defer(FollowupRow.result))))


def load_findings(
    folder: DataFolder, analysis: AnalysisRow, followups: Iterable[FollowupRow] = ()
) -> Findings:
    """With those of the follow-ups that are done."""
    dataset = load_dataset(folder, analysis.dataset_id)
    done = [found for row in followups if (found := result_of(row))]
    return Findings(dataset, find_result(analysis), done, analysis.class_names, analysis.choice)


def load_dataset(folder: DataFolder, dataset_id: str) -> Dataset:
    """The answers of a data set that has been found already."""
    return Dataset.load(folder.dataset_path(dataset_id))


def with_stored_edits(spec: Spec, dataset: DatasetRow) -> Spec:
    """A field that was sent stands, even if it is empty, so that a refit keeps its old edits."""
    unsent = {name: edit for name, edit in dataset.edits if name not in spec.model_fields_set}
    return spec.model_copy(update=unsent)


def require_fit(analysis: AnalysisRow, purpose: str) -> None:
    if analysis.job.status != "done":
        raise HTTPException(
            409,
            f"{purpose} needs a finished fit, but this analysis is '{analysis.status}'. "
            "Ask when it is done, or start it again if it has stopped.",
        )


def require_panel(analysis: AnalysisRow, purpose: str) -> None:
    if not isinstance(analysis.spec, PanelSpec):
        raise InputError(
            f"{purpose} needs a panel, but this analysis is of one wave. "
            "Start one whose spec has the kind 'panel'."
        )


def _followups_of(analysis: AnalysisRow) -> Select[FollowupRow]:
    return select(FollowupRow).filter_by(analysis_id=analysis.id)


def _find(folder: DataFolder, analyses: Select[AnalysisRow], id: str) -> AnalysisRow:
    with folder.transaction() as db:
        if row := db.scalar(analyses.where(AnalysisRow.id == id)):
            return row
    raise HTTPException(404, f"There is no analysis '{id}'. It may have been deleted.")


def _find_study(folder: DataFolder, studies: Select[StudyRow], id: str) -> StudyRow:
    with folder.transaction() as db:
        if row := db.scalar(studies.where(StudyRow.id == id)):
            return row
    raise HTTPException(404, f"There is no study '{id}'. It may have been deleted.")


FoundDataset = Annotated[DatasetRow, Depends(find_dataset)]
FoundAnalysis = Annotated[AnalysisRow, Depends(find_analysis)]
FoundOutline = Annotated[AnalysisRow, Depends(find_outline)]
FoundFollowup = Annotated[FollowupRow, Depends(find_followup)]
FoundStudy = Annotated[StudyRow, Depends(find_study)]
FoundStudyOutline = Annotated[StudyRow, Depends(find_study_outline)]


def find_result(analysis: FoundAnalysis) -> FitResult:
    if analysis.result is None:
        raise HTTPException(409, "This analysis has no models yet. Ask again when it has some.")
    return analysis.result


def find_result_with_model(analysis: FoundAnalysis, k: int) -> FitResult:
    result = analysis.result
    if result and any(model.n_classes == k and model.class_shares for model in result.models):
        return result
    raise HTTPException(404, f"This analysis has no fitted {k}-class model.")


def _model_findings(folder: Folder, analysis: FoundAnalysis, k: int) -> Findings:
    find_result_with_model(analysis, k)
    return load_findings(folder, analysis)


Result = Annotated[FitResult, Depends(find_result)]
ResultWithModel = Annotated[FitResult, Depends(find_result_with_model)]
ModelFindings = Annotated[Findings, Depends(_model_findings)]
