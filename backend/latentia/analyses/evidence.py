"""The parts of a result that judge a model: tests, errors and diagnostics."""

from typing import Literal

from pydantic import Field

from latentia.analyses.record import Record

EstimateKind = Literal[
    "share", "probability", "mean", "variance", "covariance", "location", "association"
]


class Estimate(Record):
    """One number of a model, with its robust standard error and 95% interval."""

    kind: EstimateKind = Field(
        description="An ordered item's `mean` is its expected score. `location` is an ordinal "
        "item's adjacent-category log odds ratio against class 1. `association` is a log odds "
        "ratio between two locally dependent items."
    )
    class_number: int | None = Field(description="From 1; null if all classes share the number.")
    item: str | None = None
    category: str | None = None
    other_item: str | None = None
    other_category: str | None = None
    scope: str = Field(default="", description="In a panel: its groups, chains and waves.")
    value: float
    se: float | None
    lower: float | None
    upper: float | None
    status: Literal["ok", "boundary", "unidentified"] = Field(
        description="Only an `ok` estimate has an error and an interval."
    )


class Vlmr(Record):
    """The Vuong-Lo-Mendell-Rubin test against the model with one class fewer."""

    statistic: float
    adjusted_statistic: float
    mean: float = Field(description="Of the statistic, if the smaller model is true.")
    sd: float


class Blrt(Record):
    """The bootstrap likelihood ratio test against the model with one class fewer."""

    statistic: float
    draws: list[float] = Field(description="The statistic in each successful draw so far.")
    n_exceeding: int
    n_failed: int
    stop: Literal["running", "settled", "complete"] = Field(
        description="`settled` means stopped early, because the decision was clear."
    )
    message: str = Field(description="The counts in one sentence.")


class TableFit(Record):
    """The model against the unrestricted table of all the items."""

    g2: float
    x2: float | None = Field(description="Null if it is too large to represent.")
    df: float = Field(description="A whole number, though it can be astronomical.")
    g2_p: float | None
    x2_p: float | None
    sparse: bool = Field(description="Too many cells expect under 5 people to trust the p-values.")


class Residual(Record):
    """How far the model is from two items' association."""

    item: str
    other_item: str
    chi_square: float = Field(description="Pearson's, for two categorical items.")
    df: int
    bvr: float = Field(description="chi_square / df.")
    large: bool
    likelihood_ratio: float | None = None
    z: list[list[float]] | None = Field(
        default=None, description="[category][other category], over the categories chosen."
    )
    can_depend: bool = Field(description="Whether the pair can be added to the spec's `dependent`.")


class Pattern(Record):
    answers: list[str | None] = Field(description="One per item; null if missing.")
    n: int
    posteriors: list[float]


class Classification(Record):
    modal_counts: list[float] = Field(description="[class]: people for whom it is the likeliest.")
    average_posteriors: list[list[float] | None] = Field(
        description="[likeliest class][class]; null for a class that is nobody's likeliest."
    )
    error_matrix: list[list[float]] = Field(
        description="[class][likeliest class]: where each class's members are assigned."
    )
    odds_correct: list[float | None] = Field(
        description="[class]: odds of correct classification; null if infinite or undefined."
    )
    patterns: list[Pattern] = Field(description="The commonest, if any is given more than once.")


class Lineage(Record):
    """How a model's classes descend from those of the next smaller fitted model."""

    parent_classes: int | None = Field(description="That model; null for the smallest.")
    flows: list[list[float]] = Field(description="[its class][class]: shares of all people.")
    colours: list[int] = Field(
        description="[class]: a colour's number. A class keeps that of its main parent."
    )
