"""The bodies of requests and responses."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator
from pydantic_core import PydanticSerializationError

from latentia.analyses.results import FitResult, Progress
from latentia.analyses.spec import FitSpec
from latentia.data.codebook import Codebook
from latentia.report.fit_table import FitTable
from latentia.server.tables import Status

Figure = dict[str, Any]


class Problem(BaseModel):
    """The body of every error."""

    detail: str


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class SessionInfo(BaseModel):
    user: str


class ExampleInfo(BaseModel):
    name: str
    title: str
    description: str


class DatasetSummary(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    name: str
    created_at: datetime
    n_rows: int
    n_columns: int
    simulated: bool
    n_analyses: int


class DatasetDetail(DatasetSummary):
    codebook: Codebook


class AnalysisSummary(BaseModel):
    id: str
    dataset_id: str
    created_at: datetime
    spec: FitSpec
    status: Status
    progress: Progress
    error: str | None = Field(description="Why the analysis failed.")
    class_names: dict[str, list[str]] = Field(description="By number of classes.")


class AnalysisDetail(AnalysisSummary):
    result: FitResult | None = Field(description="Until it is done, the models finished so far.")


class Report(BaseModel):
    """The table and the figure are null while there is no result."""

    table: FitTable | None
    elbow: Figure | None
    class_colours: list[str]


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="after")
    def _can_be_stored(self) -> Self:
        try:
            self.model_dump_json()
        except PydanticSerializationError:  # JSON allows half a surrogate pair; UTF-8 does not.
            raise ValueError("The text is not valid Unicode") from None
        return self


class NewAnalysis(RequestBody):
    dataset_id: str
    spec: FitSpec


class ClassNames(RequestBody):
    names: list[Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]] = Field(
        description="One for each class, in order. An empty name leaves its class unnamed."
    )
