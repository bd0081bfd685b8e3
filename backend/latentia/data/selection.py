"""Which columns an analysis uses, and how it reads them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Treatment = Literal["categorical", "continuous"]


class Selection(BaseModel):
    """The user's choices about the columns."""

    model_config = ConfigDict(extra="forbid")

    items: list[str] | None = Field(
        default=None, description="The columns to model. Default: those that look like items."
    )
    treat: Treatment | None = Field(
        default=None,
        description="How to model every item. Default: rating scales and labels as categorical, "
        "measurements as continuous.",
    )
    categorical: list[str] = Field(
        default=[], description="Items that are categorical, whatever `treat` says."
    )
    continuous: list[str] = Field(
        default=[], description="Items that are continuous, whatever `treat` says."
    )
    frequency: str | None = Field(
        default=None, description="A column that says how many people each row stands for."
    )
    missing: list[str] = Field(default=[], description="Further codes that mean 'no answer'.")


class Item(BaseModel):
    """A column as it enters a model."""

    name: str
    treat: Treatment
    categories: list[str] = Field(
        default=[], description="The scale in order, with any category that nobody chose."
    )
    scores: list[float] | None = Field(
        default=None, description="Each category's number on the scale; null if it has no order."
    )
