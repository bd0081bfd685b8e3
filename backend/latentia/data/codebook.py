"""What each column holds. Its size does not grow with the number of rows."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Kind = Literal["categorical", "continuous", "text", "empty"]

BLANK = "blank"  # what the empty cells of a tick box are called


class _Model(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Category(_Model):
    """One of a column's distinct answers."""

    label: str
    count: int
    score: float | None = Field(default=None, description="Its number on the scale, if it has one.")


class Histogram(_Model):
    """Counts of the values between neighbouring edges."""

    edges: list[float]
    counts: list[int]


class Column(_Model):
    """A column as it is read when the user says nothing."""

    name: str
    kind: Kind
    categories: list[Category] = Field(
        default_factory=list,
        description="The scale in order, with any category that nobody chose. A continuous "
        "column has them only if its values are few enough to be treated as categories.",
    )
    ordered: bool = False
    order_assumed: bool = Field(
        default=False,
        description="Whether the labels at its ends might belong the other way round.",
    )
    tick_box: bool = Field(default=False, description="Whether it holds one answer and blanks.")
    histogram: Histogram | None = None
    n_missing: int = 0
    likely_item: bool = False
    likely_frequency: bool = False
    note: str | None = Field(
        default=None,
        description="What is ambiguous, or why it is not a likely item, or what counts as missing.",
    )
    doubtful_codes: list[str] = Field(
        default_factory=list, description="Codes that may or may not be answers."
    )
    missing_codes: list[Category] = Field(
        default_factory=list, description="The codes that were read as 'no answer'."
    )
    numeric: bool = Field(default=False, description="Whether the answers are written as numbers.")
    decimal_comma: bool = False
    thousands_mark: str | None = None
    as_decimal: "Column | None" = Field(
        default=None, description="What it is if its doubtful commas or points are decimal marks."
    )
    as_thousands: "Column | None" = Field(
        default=None, description="What it is if its commas or points separate thousands."
    )
    not_a_count: str | None = Field(
        default=None, description="A cell that keeps it from being a frequency column, if any."
    )


class Codebook(_Model):
    """Every column of a data set."""

    n_rows: int
    columns: list[Column]
    notes: list[str] = Field(default_factory=list, description="How the file was read.")
