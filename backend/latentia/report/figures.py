"""The figures of an enumeration, as Plotly JSON."""

from typing import Literal

from latentia.analyses.choice import CRITERIA, Criterion, best_by
from latentia.analyses.results import FitResult
from latentia.errors import InputError
from latentia.report.colours import INK, WHITE
from latentia.report.indices import COLUMNS
from latentia.report.plotting import MARKERS, Json, axis, figure, message_figure
from latentia.report.profile_bars import profile_bars
from latentia.report.profile_lines import profile_lines

# Greys, because colour means a class everywhere else.
_GREY = "#7b8794"
_DASHES = ("dot", "dash", "solid")


def elbow_figure(result: FitResult) -> Json:
    """Each criterion by number of classes, with a filled marker at its lowest value."""
    if all(model.flags for model in result.models):
        return message_figure("There is no usable model to plot.")
    traces = [_criterion_line(result, criterion, i) for i, criterion in enumerate(CRITERIA)]
    classes = result.spec.classes
    flagged = {model.n_classes for model in result.models if model.flags}
    return figure(
        traces,
        height=340,
        hovermode="x unified",
        xaxis=axis(
            "Number of classes",
            tickvals=classes,
            ticktext=[f"{k} ⚠" if k in flagged else str(k) for k in classes],
            range=[classes[0] - 0.3, classes[-1] + 0.3],
            showgrid=False,
        ),
        yaxis=axis("Criterion (lower is better)", tickformat=",~f", hoverformat=",.1f"),
    )


def profile_figure(
    result: FitResult,
    n_classes: int,
    style: Literal["lines", "bars"] = "lines",
    class_names: list[str] | None = None,
) -> Json:
    """How the classes of one model answer the items."""
    model = next((model for model in result.models if model.n_classes == n_classes), None)
    if model is None or model.class_shares is None:
        raise InputError(
            f"This analysis has no fitted model with {n_classes} classes. "
            "Choose a row of the fit table that has figures."
        )
    names = [name or f"Class {i}" for i, name in enumerate(class_names or [""] * n_classes, 1)]
    draw = profile_lines if style == "lines" else profile_bars
    return draw(result.items, model.profiles, names, model.class_shares)


def _criterion_line(result: FitResult, criterion: Criterion, position: int) -> Json:
    best = best_by(result, criterion)
    leads = criterion == "bic"
    colour = INK if leads else _GREY
    is_best = [model is best for model in result.models]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": COLUMNS[criterion].title,
        "x": [model.n_classes for model in result.models],
        # A degenerate model's criteria can be low enough to flatten the rest of the plot.
        "y": [None if model.flags else getattr(model, criterion) for model in result.models],
        "zorder": int(leads),
        "line": {"color": colour, "width": 2.5 if leads else 1.2, "dash": _DASHES[position % 3]},
        "marker": {
            "symbol": MARKERS[position],
            "size": [11 if chosen else 7 for chosen in is_best],
            "color": [colour if chosen else WHITE for chosen in is_best],
            "opacity": 1,
            "line": {"color": colour, "width": 1.2},
        },
    }
