"""A model's estimates: a table for each kind, with a column for each class."""

from latentia.analyses.evidence import Estimate, EstimateKind
from latentia.analyses.results import ClassModel, FitResult
from latentia.report.classes import LatentClass, class_columns
from latentia.report.table import Cell, Table, columns, row
from latentia.report.text import NOT_APPLICABLE, decimals_for, format_number

_KINDS: dict[EstimateKind, tuple[str, str]] = {
    "share": ("Class shares", "The share of people in each class."),
    "mean": ("Means", "For an ordered item, the expected score."),
    "probability": ("Answer probabilities", "The chance that a member gives each answer."),
    "variance": ("Variances", "The spread of each item within a class."),
    "covariance": ("Covariances", "How two items vary together within a class."),
    "location": (
        "Locations of ordinal items",
        "The log odds of answering one step higher, compared with the first class.",
    ),
    "association": (
        "Local dependence",
        "The log odds ratio between two items that stay associated within a class.",
    ),
}
_READING = "Robust standard errors are in brackets, above the 95% interval."
_WITHOUT_ERROR = {
    "boundary": ("boundary", "An estimate at the edge of its range has no error or interval."),
    "unidentified": ("not identified", "Other values fit the data equally well."),
}


def estimate_tables(
    result: FitResult, model: ClassModel, classes: list[LatentClass]
) -> list[Table]:
    if not model.estimates:
        reason = model.unavailable.get("estimates")
        return [Table(title="Estimates", note=reason)] if reason else []
    spreads = {item.name: item.sd or 1 for item in result.items if item.treat == "continuous"}
    return [
        _table(kind, estimates, classes, spreads)
        for kind in _KINDS
        if (estimates := [each for each in model.estimates if each.kind == kind])
    ]


def _table(
    kind: EstimateKind,
    estimates: list[Estimate],
    classes: list[LatentClass],
    spreads: dict[str, float],
) -> Table:
    by_row: dict[tuple[str, str], dict[int | None, Cell]] = {}
    for each in estimates:
        item = " with ".join(filter(None, [each.item, each.other_item]))
        item = ", ".join(filter(None, [item, each.scope]))
        answer = " with ".join(filter(None, [each.category, each.other_category]))
        by_row.setdefault((item, answer), {})[each.class_number] = _cell(each, spreads)

    has_answers = any(answer for _, answer in by_row)
    labels = columns(item="" if kind == "share" else "Item", answer="Answer")[: 1 + has_answers]
    shared = all(each.class_number is None for each in estimates)
    values = columns(shared="Every class") if shared else class_columns(classes)
    rows = [
        row(
            *[item or "Share", answer][: len(labels)],
            *(cells.get(k + 1, cells.get(None, NOT_APPLICABLE)) for k in range(len(values))),
        )
        for (item, answer), cells in by_row.items()
    ]
    title, meaning = _KINDS[kind]
    note = f"{meaning} {_READING}"
    return Table(title=title, note=note, columns=labels + values, rows=rows, n_labels=len(labels))


def _cell(estimate: Estimate, spreads: dict[str, float]) -> Cell:
    decimals = _decimals(estimate, spreads)
    value, se, lower, upper = (
        format_number(number, decimals)
        for number in (estimate.value, estimate.se, estimate.lower, estimate.upper)
    )
    if estimate.status != "ok":
        mark, note = _WITHOUT_ERROR[estimate.status]
        return Cell(text=f"{value}\n{mark}", note=note)
    return Cell(text=value if estimate.se is None else f"{value} ({se})\n{lower} to {upper}")


def _decimals(estimate: Estimate, spreads: dict[str, float]) -> int:
    if estimate.item not in spreads:
        return 3
    scale = spreads[estimate.item]
    if estimate.kind != "mean":
        scale *= spreads.get(estimate.other_item or estimate.item, 1)
    return decimals_for(scale / 10)
