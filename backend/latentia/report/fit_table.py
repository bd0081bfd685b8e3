"""The table that compares the numbers of classes."""

from pydantic import Field

from latentia.analyses.choice import CRITERIA, best_by, suggested_model
from latentia.analyses.record import Record
from latentia.analyses.results import ClassModel, FitResult, Flag

NOT_APPLICABLE = "–"


class FitColumn(Record):
    key: str
    title: str
    explanation: str


class FitCell(Record):
    text: str
    best: bool = Field(description="Whether the column's criterion chooses this model.")


class FitRow(Record):
    n_classes: int
    cells: list[FitCell] = Field(description="One per column, in the columns' order.")
    flags: list[Flag]


class FitTable(Record):
    columns: list[FitColumn]
    rows: list[FitRow]
    summary: str
    suggested: int | None = Field(description="The usable number of classes with the lowest BIC.")


_COLUMN_TEXTS = {
    "n_classes": ("Classes", "The number of latent classes in the model."),
    "n_parameters": ("Parameters", "How many values the model estimates. Each class adds more."),
    "loglik": (
        "Log-likelihood",
        "How probable the data are under the model. It rises with every class, so cannot choose.",
    ),
    "aic": ("AIC", "Akaike’s criterion. Lower is better. It tends to choose too many classes."),
    "aicc": ("AICc", "AIC corrected for small samples. Lower is better."),
    "bic": ("BIC", "The Bayesian criterion, and the usual first guide. Lower is better."),
    "ssbic": ("ssBIC", "BIC adjusted for sample size, with a lighter penalty. Lower is better."),
    "caic": ("CAIC", "Consistent AIC, a little stricter than BIC. Lower is better."),
    "awe": ("AWE", "Approximate weight of evidence, the strictest criterion. Lower is better."),
    "entropy": (
        "Entropy",
        "How clearly people fall into classes, from 0 to 1. Not a way to choose their number.",
    ),
    "smallest_class": (
        "Smallest class",
        "The share of people in the smallest class. Under about 5%, it may not replicate.",
    ),
    "n_at_best": (
        "Starts at best",
        "How many random starts reached the best log-likelihood. With few, a better one may exist.",
    ),
}
COLUMNS = {
    key: FitColumn(key=key, title=title, explanation=explanation)
    for key, (title, explanation) in _COLUMN_TEXTS.items()
}


def fit_table(result: FitResult) -> FitTable:
    """One row per model. Flagged models stay in, and are never best."""
    choices: dict[str, int] = {
        criterion: model.n_classes
        for criterion in CRITERIA
        if (model := best_by(result, criterion))
    }
    rows = [
        FitRow(
            n_classes=model.n_classes,
            cells=[
                FitCell(text=_cell_text(model, key), best=choices.get(key) == model.n_classes)
                for key in COLUMNS
            ],
            flags=model.flags,
        )
        for model in result.models
    ]
    suggested = model.n_classes if (model := suggested_model(result)) else None
    return FitTable(
        columns=list(COLUMNS.values()),
        rows=rows,
        summary=_summary(result, suggested, choices),
        suggested=suggested,
    )


def format_share(share: float) -> str:
    """A percentage that never rounds a real class down to nothing."""
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _cell_text(model: ClassModel, key: str) -> str:
    if key == "smallest_class":
        return format_share(min(model.class_shares)) if model.class_shares else NOT_APPLICABLE
    if key == "n_at_best":
        search = model.search
        return f"{search.n_at_best:,} of {search.n_starts:,}" if search else NOT_APPLICABLE
    value = getattr(model, key)
    if value is None:
        return NOT_APPLICABLE
    decimals = {"n_classes": 0, "n_parameters": 0, "loglik": 2, "entropy": 3}.get(key, 1)
    return f"{value:,.{decimals}f}"


def _summary(result: FitResult, suggested: int | None, choices: dict[str, int]) -> str:
    if not result.models:
        return "No model has been fitted yet."
    if suggested is None:
        return "None of these models is usable. Each is marked with the reason."
    if sum(not model.flags for model in result.models) == 1:
        return f"The only usable model has {_classes(suggested)}, so there is nothing to compare."

    titles_by_choice: dict[int, list[str]] = {suggested: []}
    for criterion, n_classes in choices.items():
        titles_by_choice.setdefault(n_classes, []).append(COLUMNS[criterion].title)
    if len(titles_by_choice) == 1:
        summary = f"Every criterion favours {_classes(suggested)}."
    else:
        summary = "; ".join(_favour(titles, k) for k, titles in titles_by_choice.items()) + "."
    if suggested == max(model.n_classes for model in result.models):
        summary += " BIC is lowest for the largest model tried, so try more classes."
    return summary


def _favour(titles: list[str], n_classes: int) -> str:
    *others, last = titles
    subject = f"{', '.join(others)} and {last} favour" if others else f"{last} favours"
    return f"{subject} {_classes(n_classes)}"


def _classes(n_classes: int) -> str:
    return "1 class" if n_classes == 1 else f"{n_classes} classes"
