"""Which model an index prefers, and which the user chose. Flagged models never compete."""

from typing import Annotated, Literal, get_args

from pydantic import Field, StringConstraints

from latentia.analyses.record import Record
from latentia.analyses.results import ClassModel, FitResult

Criterion = Literal["aic", "aicc", "bic", "ssbic", "caic", "awe"]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)


class Choice(Record):
    """The model to report, and why."""

    n_classes: int
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)] = Field(
        default="", description="In the user's words."
    )


def best_by(result: FitResult, criterion: Criterion) -> ClassModel | None:
    usable = [m for m in result.models if not m.flags and getattr(m, criterion) is not None]
    return min(usable, key=lambda model: getattr(model, criterion), default=None)


def suggested_model(result: FitResult) -> ClassModel | None:
    return best_by(result, "bic")
