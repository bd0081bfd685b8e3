"""Users, tokens, data sets, analyses, follow-ups, studies and jobs."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.schema import SchemaItem

revision = "0001"
down_revision = None


def _create(table: str, *columns: SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        *columns,
    )


def _belongs_to(name: str, table: str, nullable: bool = False) -> SchemaItem:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.String, parent, nullable=nullable, index=True)


def upgrade() -> None:
    _create("users", sa.Column("name", sa.String, nullable=False, unique=True))
    _create(
        "tokens",
        _belongs_to("user_id", "users"),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("digest", sa.String, nullable=False, unique=True),
        sa.Column("expires_at", sa.DateTime),
    )
    _create(
        "datasets",
        _belongs_to("owner_id", "users"),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("n_rows", sa.Integer, nullable=False),
        sa.Column("n_columns", sa.Integer, nullable=False),
        sa.Column("simulated", sa.Boolean, nullable=False),
        sa.Column("overrides", sa.Text, nullable=False),
        sa.Column("edits", sa.Text, nullable=False),
        sa.Column("codebook", sa.Text, nullable=False),
    )
    _create(
        "analyses",
        _belongs_to("dataset_id", "datasets"),
        _belongs_to("owner_id", "users"),
        sa.Column("spec", sa.Text, nullable=False),
        sa.Column("class_names", sa.JSON, nullable=False),
        sa.Column("choice", sa.Text),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("result", sa.Text),  # Last, so that reading the others need not pass over it.
    )
    _create(
        "followups",
        _belongs_to("analysis_id", "analyses"),
        sa.Column("spec", sa.Text, nullable=False),
        sa.Column("result", sa.Text),
    )
    origin = sa.ForeignKey("analyses.id", ondelete="SET NULL")
    _create(
        "studies",
        _belongs_to("owner_id", "users"),
        _belongs_to("dataset_id", "datasets", nullable=True),
        sa.Column("analysis_id", sa.String, origin, index=True),
        sa.Column("n_classes", sa.Integer),
        sa.Column("design", sa.Text, nullable=False),
        sa.Column("n_total", sa.Integer, nullable=False),
        sa.Column("n_done", sa.Integer, nullable=False),
        sa.Column("seconds_left", sa.Double),
        sa.Column("truth", sa.Text),
        sa.Column("result", sa.Text),
    )
    _create(
        "jobs",
        _belongs_to("analysis_id", "analyses", nullable=True),
        _belongs_to("followup_id", "followups", nullable=True),
        _belongs_to("study_id", "studies", nullable=True),
        sa.Column(
            "subject_id",
            sa.String,
            sa.Computed("coalesce(analysis_id, followup_id, study_id)"),
            nullable=False,
        ),
        _belongs_to("after_id", "jobs", nullable=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("draws", sa.JSON),
        sa.Column("status", sa.String(16), nullable=False, index=True),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("crashes", sa.Integer, nullable=False),
        sa.Column("lease_id", sa.String),
        sa.Column("leased_until", sa.DateTime),
        sa.Column("progress", sa.Text),
        sa.Column("error", sa.String),
        sa.UniqueConstraint("subject_id", "kind"),
    )
