"""The table that compares the numbers of classes."""

import math

from pydantic import Field

from latentia.analyses.choice import suggested_model
from latentia.analyses.results import ClassModel, FitResult, Part
from latentia.analyses.spec import FitSpec
from latentia.report.indices import COLUMNS, DECIMALS, PANEL_ONLY
from latentia.report.overall_fit import invalid_in_design
from latentia.report.states import is_panel, table_in_states
from latentia.report.table import Cell, Row, Table
from latentia.report.text import NOT_APPLICABLE, format_number, format_p, format_share
from latentia.report.verdict import choices, verdict

_TEST_PARTS: dict[str, Part] = {"vlmr_p": "vlmr", "almr_p": "vlmr", "blrt_p": "blrt"}


class FitTable(Table):
    """Its rows are the result's models, in order."""

    summary: str
    suggested: int | None = Field(description="The usable number of classes with the lowest BIC.")


def fit_table(result: FitResult) -> FitTable:
    """One row per model. Flagged models stay in, and are never best."""
    chosen = choices(result)
    discrete = all(item.treat != "continuous" for item in result.items)
    keys = [key for key in COLUMNS if key not in PANEL_ONLY or (is_panel(result) and discrete)]
    rows = [
        Row(
            cells=[
                _cell(result.spec, model, key).model_copy(
                    update={"best": chosen.get(key) == model.n_classes}
                )
                for key in keys
            ],
            n_classes=model.n_classes,
            flags=model.flags,
        )
        for model in result.models
    ]
    table = FitTable(
        title="Fit of each model",
        note="A test chooses the last model before its first p above 0.05.",
        columns=[COLUMNS[key] for key in keys],
        rows=rows,
        summary=verdict(result),
        suggested=best.n_classes if (best := suggested_model(result)) else None,
    )
    return table_in_states(table) if is_panel(result) else table


def _cell(spec: FitSpec, model: ClassModel, key: str) -> Cell:
    match key:
        case _ if key in _TEST_PARTS:
            return _test_cell(spec, model, key)
        case "g2" | "df" if model.table_fit:
            return Cell(text=format_number(getattr(model.table_fit, key), 1 if key == "g2" else 0))
        case "smallest_class" if model.class_shares:
            return Cell(text=format_share(min(model.class_shares)))
        case "n_at_best" if model.search:
            return Cell(text=f"{model.search.n_at_best:,} of {model.search.n_starts:,}")
        case "log_bayes_factor" if model.log_bayes_factor is not None:
            return Cell(text=_bayes_factor(model.log_bayes_factor))
        case "correct_model_probability" if (chance := model.correct_model_probability) is not None:
            return Cell(text=">0.999" if chance > 0.999 else format_p(chance))
    return Cell(text=format_number(getattr(model, key, None), DECIMALS.get(key, 1)))


def _test_cell(spec: FitSpec, model: ClassModel, key: str) -> Cell:
    p, bootstrap = getattr(model, key), key == "blrt_p"
    if reason := model.unavailable.get(_TEST_PARTS[key]):
        return Cell(text=(bootstrap and invalid_in_design(spec)) or "n/a", note=reason)
    if bootstrap and model.blrt:
        # The count shows when p is only as small as the number of draws allows.
        count = f"{model.blrt.n_exceeding:,} of {len(model.blrt.draws):,}"
        text = f"{count}\nso far" if p is None else f"{format_p(p)}\n{count}"
        return Cell(text=text, note=model.blrt.message)
    if p is not None:
        return Cell(text=format_p(p))
    return Cell(text=NOT_APPLICABLE, awaited=model.n_classes > 1 and not model.flags)


def _bayes_factor(logarithm: float) -> str:
    """Beyond a hundred either way, more digits say nothing more."""
    if abs(logarithm) > math.log(100):
        return ">100" if logarithm > 0 else "<0.01"
    return format_number(math.exp(logarithm), 2)
