"""Which model an index prefers. Flagged models never compete."""

from typing import Literal, get_args

from latentia.analyses.results import ClassModel, FitResult

Criterion = Literal["aic", "aicc", "bic", "ssbic", "caic", "awe"]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)


def best_by(result: FitResult, criterion: Criterion) -> ClassModel | None:
    usable = [m for m in result.models if not m.flags and getattr(m, criterion) is not None]
    return min(usable, key=lambda model: getattr(model, criterion), default=None)


def suggested_model(result: FitResult) -> ClassModel | None:
    return best_by(result, "bic")
