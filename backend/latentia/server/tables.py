"""The database's tables. Every change here needs a revision in migrations/versions."""

import secrets
from datetime import UTC, datetime
from typing import Any, ClassVar, Literal, get_args

from pydantic import TypeAdapter
from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    Enum,
    ForeignKey,
    Text,
    TypeDecorator,
    UniqueConstraint,
    func,
    select,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, column_property, mapped_column, relationship

from latentia.analyses.results import FitResult, Progress
from latentia.analyses.spec import Draws, FitSpec
from latentia.api.choice import Choice
from latentia.api.kinds import AnyResult, AnySpec
from latentia.data.codebook import Codebook
from latentia.data.edits import Edits

Status = Literal["queued", "running", "done", "failed", "cancelled"]
TestKind = Literal["blrt", "bootstrap"]  # the jobs that can follow a fit
JobKind = Literal["fit", TestKind]
TokenKind = Literal["api", "link", "session"]

_URGENCY: list[Status] = ["running", "queued", "failed", "cancelled", "done"]


def tests_in(spec: FitSpec) -> dict[TestKind, Draws]:
    """The tests that a spec asks for, in the order in which they run."""
    return {kind: draws for kind in get_args(TestKind) if (draws := getattr(spec, kind, None))}


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> datetime:
    return datetime.now(UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would otherwise drop the zone."""

    impl = DateTime
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.replace(tzinfo=UTC)


class Document(TypeDecorator[Any]):
    """A pydantic model, or one of a union of them, stored as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model  # SQLAlchemy's cache tells instances apart by their arguments.
        self.adapter: TypeAdapter[Any] = TypeAdapter(model)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else self.adapter.dump_json(value).decode()

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self.adapter.validate_json(value)


class Row(DeclarativeBase):
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    created_at: Mapped[datetime] = mapped_column(Moment, default=now)


def _belongs_to(table: str) -> Mapped[str]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


class UserRow(Row):
    __tablename__ = "users"

    name: Mapped[str] = mapped_column(unique=True)


class TokenRow(Row):
    __tablename__ = "tokens"

    user_id: Mapped[str] = _belongs_to("users")
    kind: Mapped[TokenKind] = mapped_column(Enum(*get_args(TokenKind), length=16))
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime | None] = mapped_column(Moment)


class JobRow(Row):
    """The queue. It is apart from the analyses so that a heartbeat does not rewrite a result."""

    __tablename__ = "jobs"
    __table_args__ = (UniqueConstraint("analysis_id", "kind"),)

    analysis_id: Mapped[str] = _belongs_to("analyses")
    kind: Mapped[JobKind] = mapped_column(Enum(*get_args(JobKind), length=16), default="fit")
    draws: Mapped[Draws | None] = mapped_column(JSON(none_as_null=True))
    status: Mapped[Status] = mapped_column(
        Enum(*get_args(Status), length=16), default="queued", index=True
    )
    attempts: Mapped[int] = mapped_column(default=0)
    crashes: Mapped[int] = mapped_column(default=0)
    lease_id: Mapped[str | None]
    leased_until: Mapped[datetime | None] = mapped_column(Moment)
    progress: Mapped[Progress | None] = mapped_column(Document(Progress))
    error: Mapped[str | None]


def _job_of_kind(kind: JobKind) -> Mapped[Any]:
    return relationship(
        primaryjoin=lambda: (JobRow.analysis_id == AnalysisRow.id) & (JobRow.kind == kind),
        lazy="joined",
        overlaps="job,blrt_job,bootstrap_job",
    )


class AnalysisRow(Row):
    __tablename__ = "analyses"

    dataset_id: Mapped[str] = _belongs_to("datasets")
    owner_id: Mapped[str] = _belongs_to("users")
    spec: Mapped[FitSpec] = mapped_column(Document(AnySpec))
    class_names: Mapped[dict[str, list[str]]] = mapped_column(JSON, default=dict)
    choice: Mapped[Choice | None] = mapped_column(Document(Choice))
    revision: Mapped[int] = mapped_column(default=0)
    result: Mapped[FitResult | None] = mapped_column(Document(AnyResult))

    # One query reads them all, so a reader never pairs "done" with a partial result.
    job: Mapped[JobRow] = _job_of_kind("fit")
    blrt_job: Mapped[JobRow | None] = _job_of_kind("blrt")
    bootstrap_job: Mapped[JobRow | None] = _job_of_kind("bootstrap")

    @property
    def last_job(self) -> JobRow:
        """The job that speaks for the analysis. A test counts if the spec asks for it."""
        asked = tests_in(self.spec).items()
        tests = [j for j in (self.blrt_job, self.bootstrap_job) if j and (j.kind, j.draws) in asked]
        return min(tests, key=lambda job: _URGENCY.index(job.status), default=self.job)

    @property
    def status(self) -> Status:
        between_jobs = self.last_job is not self.job and self.last_job.status == "queued"
        return "running" if between_jobs else self.last_job.status


class DatasetRow(Row):
    """The answers themselves are in a file: see `DataFolder.dataset_path`."""

    __tablename__ = "datasets"

    owner_id: Mapped[str] = _belongs_to("users")
    name: Mapped[str]
    n_rows: Mapped[int]
    n_columns: Mapped[int]
    simulated: Mapped[bool]
    # Defaults for new analyses. The codebook and the cells stay as they were read.
    edits: Mapped[Edits] = mapped_column(Document(Edits), default=Edits(), deferred=True)
    codebook: Mapped[Codebook] = mapped_column(Document(Codebook), deferred=True)

    n_analyses: ClassVar[Mapped[int]]


DatasetRow.n_analyses = column_property(
    select(func.count()).where(AnalysisRow.dataset_id == DatasetRow.id).scalar_subquery()
)
