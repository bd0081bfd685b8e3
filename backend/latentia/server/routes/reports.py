"""Tables, figures, names and exports of an analysis's models."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException
from fastapi.responses import StreamingResponse
from sqlalchemy import func, update

from latentia.analyses.results import FitResult
from latentia.data.dataset import Dataset
from latentia.errors import InputError
from latentia.report.colours import CLASS_COLOURS
from latentia.report.csv_export import csv_chunks
from latentia.report.figures import elbow_figure, profile_figure
from latentia.report.fit_table import fit_table
from latentia.server.routes.access import Folder, FoundAnalysis, bearer_token
from latentia.server.schemas import ClassNames, Figure, Report
from latentia.server.tables import AnalysisRow

router = APIRouter(prefix="/api/analyses/{id}", tags=["reports"], dependencies=[bearer_token])


def _result_with_model(analysis: FoundAnalysis, k: int) -> FitResult:
    result = analysis.result
    if result and any(model.n_classes == k and model.class_shares for model in result.models):
        return result
    raise HTTPException(404, f"This analysis has no fitted {k}-class model.")


ResultWithModel = Annotated[FitResult, Depends(_result_with_model)]


@router.get("/report")
def get_report(analysis: FoundAnalysis) -> Report:
    """The fit table and the elbow plot, of the models finished so far."""
    result = analysis.result
    return Report(
        table=fit_table(result) if result else None,
        elbow=elbow_figure(result) if result else None,
        class_colours=list(CLASS_COLOURS),
    )


@router.get("/models/{k}/profiles")
def get_profiles(
    analysis: FoundAnalysis,
    result: ResultWithModel,
    k: int,
    style: Literal["lines", "bars"] = "lines",
) -> Figure:
    """How each class answers, as a Plotly figure."""
    return profile_figure(result, k, style, analysis.class_names.get(str(k)))


@router.put("/models/{k}/names", dependencies=[Depends(_result_with_model)])
def name_classes(folder: Folder, analysis: FoundAnalysis, k: int, body: ClassNames) -> ClassNames:
    """Name the classes of one model."""
    if len(body.names) != k:
        raise InputError(
            f"The {k}-class model needs one name for each class, but got {len(body.names)}. "
            "Send an empty name to leave a class unnamed."
        )
    # Changed inside the database, so that naming two models at once loses neither.
    names = func.json_set(AnalysisRow.class_names, f'$."{k}"', func.json(json.dumps(body.names)))
    with folder.transaction() as db:
        db.execute(update(AnalysisRow).filter_by(id=analysis.id).values(class_names=names))
    return body


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


@router.get("/models/{k}/classes.csv", response_class=CsvResponse)
def export_classes(
    folder: Folder,
    analysis: FoundAnalysis,
    result: ResultWithModel,
    k: int,
    id_column: str | None = None,
) -> CsvResponse:
    """One row for each row of the data: its ID, most likely class and posterior probabilities."""
    from latentia.analyses.membership import classify  # Loading numba would slow every start.

    dataset = Dataset.load(folder.dataset_path(analysis.dataset_id))
    classes = classify(dataset, result, k, id_column or None)
    download = {"Content-Disposition": f'attachment; filename="classes-{k}.csv"'}
    return CsvResponse(csv_chunks(classes), headers=download)
