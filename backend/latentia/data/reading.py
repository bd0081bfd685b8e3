"""How a file is to be read, and the record of how it was."""

import codecs
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Format = Literal["text", "workbook", "sav", "dta", "sas7bdat", "parquet", "frame"]
Delimiter = Literal["\t", ";", ",", "|", " "]  # in order of preference


class Reading(BaseModel):
    """Overrides. Whatever is left out is worked out from the file."""

    model_config = ConfigDict(extra="forbid")

    sheet: str | None = Field(default=None, description="The name of a workbook's sheet.")
    skip: int | None = Field(
        default=None, ge=0, le=100, description="Rows of titles above the header, less empty ones."
    )
    header: int | None = Field(default=None, ge=0, le=10, description="Header rows; 0 for none.")
    names: list[str] | None = Field(
        default=None,
        description="A name for each column. One text may list them all, as Mplus does: "
        "'NAMES ARE id u1-u6;'.",
    )
    delimiter: Delimiter | None = Field(
        default=None, description="Between the cells of a text file. A space is any run of blanks."
    )
    encoding: str | None = Field(
        default=None, description="Of a text, SPSS, Stata or SAS file, such as 'cp1251'."
    )
    keep: list[str] = Field(
        default=[], description="Columns to keep although they seem to identify people."
    )

    @field_validator("encoding")
    @classmethod
    def _known(cls, encoding: str | None) -> str | None:
        try:
            "".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError("Give an encoding such as 'utf-8' or 'cp1251'") from None
        return codecs.lookup(encoding).name if encoding else None


class Identifier(BaseModel):
    """A column that seems to identify people."""

    column: str
    holds: str = Field(description="Such as 'e-mail addresses'.")
    kept: bool


class Source(BaseModel):
    """How a file was read."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    format: Format = "frame"
    reading: Reading = Field(
        default_factory=Reading, description="The overrides, completed by what was worked out."
    )
    sheets: list[str] = Field(default=[], description="Those of a workbook.")
    identifiers: list[Identifier] = []
