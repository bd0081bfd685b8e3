"""The probabilities that a model with predictors gives at chosen values of them."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from latentia.analyses.followups.logits import predict
from latentia.analyses.followups.results import Equation, Measure, PredictorsResult, Variable
from latentia.report.classes import LatentClass, class_columns
from latentia.report.interval_figures import Series, curves_figure, shares_figure
from latentia.report.matrix_tables import heat
from latentia.report.measures import BRACKETS, format_value, stacked_cell
from latentia.report.table import Cell, Section, Table, columns, row
from latentia.report.text import format_number, joined, sentence_case

Values = Mapping[str, float | str]  # by predictor

_SUBJECTS = {
    "classes": "Class probabilities",
    "initial": "Shares at the first wave",
    "transitions": "Transitions",
}
_CURVE_STEPS = 33
_MATRICES_AT_ONCE = 6


def at_values(
    found: PredictorsResult, classes: list[LatentClass], block: str, values: Values
) -> Section:
    """Shares, or a transition matrix for each set of groups, chains and waves."""
    chances = predict(found, values)
    parts = []
    for label, own in _by_label(found, block).items():
        corner = columns(origin="From ↓ to →") * (block == "transitions")
        rows = []
        for i in own:
            equation = found.equations[i]
            cells = [
                cell.model_copy(update={"fill": heat(chance.value or 0)})
                for cell, chance in zip(_cells(equation, chances[i]), chances[i], strict=True)
            ]
            rows.append(row(*[_origin(equation, classes) for _ in corner], *cells))
        heads = corner + class_columns(classes)
        table = Table(title=sentence_case(label), columns=heads, rows=rows, n_labels=len(corner))
        parts.append(Section(table=table))
    chosen = ", ".join(f"{name} = {_typed(value)}" for name, value in values.items())
    title = f"{_SUBJECTS[block]} at {chosen or 'average values'}"
    note = f"With {_held(found.variables, values)}. {BRACKETS}"
    if len(parts) == 1:
        return Section(table=parts[0].table.model_copy(update={"title": title, "note": note}))
    return Section(
        table=Table(title=title, note=note), parts=parts, parts_at_once=_MATRICES_AT_ONCE
    )


def by_predictor(
    found: PredictorsResult, classes: list[LatentClass], block: str, values: Values
) -> Section:
    """A table and a figure for each predictor, with the others held."""
    scopes, parts = _by_label(found, block), []
    for variable in found.variables:
        listed, drawn = _listed(variable), _drawn(variable)
        chances = {v: predict(found, {**values, variable.name: v}) for v in {*listed, *drawn}}
        others = [each for each in found.variables if each is not variable]
        note = f"With {_held(others, values)}." if others else ""
        for label, own in scopes.items():
            title = ", ".join(filter(None, [variable.name, label * (len(scopes) > 1)]))
            corner = columns(origin="From") * (block == "transitions")
            rows = [
                row(
                    *[_origin(found.equations[i], classes) for _ in corner],
                    name,
                    *_cells(found.equations[i], chances[value][i]),
                )
                for i in own
                for value, name in listed.items()
            ]
            heads = corner + columns(value=variable.name) + class_columns(classes)
            table = Table(
                title=title, note=note, columns=heads, rows=rows, n_labels=len(corner) + 1
            )
            panels = {
                _panel_title(found.equations[i], classes): [
                    Series(each, [chances[value][i][k] for value in drawn])
                    for k, each in enumerate(classes)
                    if found.equations[i].fixed[k] != 0
                ]
                for i in own
            }
            if variable.categories:
                figure = shares_figure(
                    variable.categories, panels, "Probability, with 95% interval"
                )
            else:
                steps = [float(value) for value in drawn]
                figure = curves_figure(steps, panels, variable.name, "Probability")
            parts.append(Section(table=table, figure=figure))
    note = f"What the model predicts as one predictor changes. {BRACKETS}"
    return Section(table=Table(title=f"{_SUBJECTS[block]} by predictor", note=note), parts=parts)


def _by_label(found: PredictorsResult, block: str) -> dict[str, list[int]]:
    """The positions of a block's equations, for each set of groups, chains and waves."""
    scopes: dict[str, list[int]] = {}
    for i, equation in enumerate(found.equations):
        if equation.block == block:
            scopes.setdefault(equation.label, []).append(i)
    return scopes


def _cells(equation: Equation, chances: list[Measure]) -> list[Cell]:
    return [
        stacked_cell(chance) if fixed is None else Cell(text=f"{format_number(fixed, 3)}\nfixed")
        for chance, fixed in zip(chances, equation.fixed, strict=True)
    ]


def _origin(equation: Equation, classes: list[LatentClass]) -> Cell:
    history = [classes[number - 1] for number in equation.origin]
    return Cell(text=" → ".join(each.name for each in history), swatch=history[-1].colour)


def _panel_title(equation: Equation, classes: list[LatentClass]) -> str:
    return f"From {_origin(equation, classes).text}" if equation.origin else ""


def _listed(variable: Variable) -> dict[float | str, str]:
    """The values to tabulate, with their names. None lies outside the data."""
    if variable.categories:
        return {category: category for category in variable.categories}
    mean, sd, low, high = (
        figure or 0 for figure in (variable.mean, variable.sd, variable.low, variable.high)
    )
    marks = {mean - sd: "mean − SD", mean: "mean", mean + sd: "mean + SD"}
    marks = {value: mark for value, mark in marks.items() if low < value < high}
    marks = {low: "lowest", **marks, high: "highest"}
    return {value: f"{format_value(variable, value)} ({mark})" for value, mark in marks.items()}


def _drawn(variable: Variable) -> Sequence[float | str]:
    steps = np.linspace(variable.low or 0, variable.high or 0, _CURVE_STEPS)
    return variable.categories or [float(step) for step in steps]


def _typed(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"


def _held(variables: Sequence[Variable], values: Values) -> str:
    def how(variable: Variable) -> str:
        if variable.name in values:
            return f"at {_typed(values[variable.name])}"
        if variable.categories:
            return "at the sample’s shares"
        return f"at its mean ({format_value(variable, variable.mean)})"

    runs = groupby(variables, how)
    return joined([f"{joined([each.name for each in run])} {phrase}" for phrase, run in runs])
