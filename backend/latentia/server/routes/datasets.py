"""Uploaded and example data sets."""

from fastapi import APIRouter, HTTPException, UploadFile
from sqlalchemy import delete

from latentia.analyses.examples import EXAMPLES
from latentia.server.routes.access import (
    Folder,
    FoundDataset,
    UserId,
    bearer_token,
    find_dataset,
    visible_datasets,
)
from latentia.server.schemas import DatasetDetail, DatasetSummary, ExampleInfo
from latentia.server.tables import DatasetRow
from latentia.server.uploads import store_simulated, store_upload

router = APIRouter(prefix="/api", tags=["datasets"], dependencies=[bearer_token])


@router.get("/examples")
def list_examples() -> list[ExampleInfo]:
    """The bundled data sets. All are simulated."""
    return [
        ExampleInfo(
            name=name,
            title=example.title,
            description=example.description,
            kind=example.kind,
        )
        for name, example in EXAMPLES.items()
    ]


@router.post("/examples/{name}", status_code=201)
def add_example(folder: Folder, user_id: UserId, name: str) -> DatasetDetail:
    """Add a copy of an example to one's data sets."""
    if name not in EXAMPLES:
        raise HTTPException(404, f"There is no example '{name}'. Choose {', '.join(EXAMPLES)}.")
    dataset_id = store_simulated(folder, user_id, EXAMPLES[name].title, EXAMPLES[name].frame())
    return get_dataset(find_dataset(folder, user_id, dataset_id))


@router.post("/datasets", status_code=201)
def upload_dataset(folder: Folder, user_id: UserId, file: UploadFile) -> DatasetDetail:
    """Store a file of answers. If it cannot be read, nothing is stored."""
    dataset_id = store_upload(folder, user_id, file.filename or "", file.file)
    return get_dataset(find_dataset(folder, user_id, dataset_id))


@router.get("/datasets")
def list_datasets(folder: Folder, user_id: UserId) -> list[DatasetSummary]:
    """Newest first."""
    with folder.transaction() as db:
        rows = db.scalars(visible_datasets(user_id).order_by(DatasetRow.created_at.desc()))
        return [DatasetSummary.model_validate(row) for row in rows]


@router.get("/datasets/{id}")
def get_dataset(dataset: FoundDataset) -> DatasetDetail:
    """A data set, with the description of each column."""
    return DatasetDetail.model_validate(dataset)


@router.delete("/datasets/{id}", status_code=204)
def delete_dataset(folder: Folder, dataset: FoundDataset) -> None:
    """Remove a data set with all its analyses, and stop those that are running."""
    with folder.transaction() as db:
        db.execute(delete(DatasetRow).where(DatasetRow.id == dataset.id))
    folder.dataset_path(dataset.id).unlink(missing_ok=True)
