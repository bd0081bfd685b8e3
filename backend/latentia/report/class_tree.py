"""The class tree: how people move from each model's classes to those of the next."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from latentia.analyses.results import ClassModel, FitResult
from latentia.report.classes import ClassNames, LatentClass, latent_classes
from latentia.report.colours import WHITE
from latentia.report.plotting import Json, axis, figure, inert, message_figure, model_title
from latentia.report.text import class_count, format_share

# In pixels. The gap leaves room for the label of even the smallest class.
_EVERYONE, _GAP, _NARROWEST_STEP = 280, 16, 120
_NODE_WIDTH = 0.07  # of the step between models
_SMALLEST_FLOW = 0.002
_ALONG = np.linspace(0, 1, 17)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


@dataclass(frozen=True)
class _Column:
    model: ClassModel
    classes: list[LatentClass]
    tops: dict[int, float]
    """Each class's upper edge, from the top down."""


def class_tree(result: FitResult, names: ClassNames) -> Json:
    columns: list[_Column] = []
    for model in result.models:
        if model.lineage:
            classes = latent_classes(model, names.get(str(model.n_classes)))
            order = _order(model.lineage.flows, columns[-1]) if columns else range(len(classes))
            columns.append(_Column(model, classes, _stack(classes, list(order))))
    if len(columns) < 2:
        return message_figure("The class tree needs two or more fitted models.")

    ribbons = [trace for x, pair in enumerate(pairwise(columns)) for trace in _ribbons(x, *pair)]
    reach = (_EVERYONE + _GAP * len(columns[-1].classes)) / 2
    return figure(
        ribbons + [_nodes(x, column) for x, column in enumerate(columns)],
        height=round(2 * reach) + 48,
        showlegend=False,
        barmode="overlay",
        margin={"l": 32, "r": 130, "t": 40, "b": 8},
        xaxis=axis(
            side="top",
            showgrid=False,
            tickvals=list(range(len(columns))),
            ticktext=[model_title(column.model) for column in columns],
            range=[-_NODE_WIDTH / 2, len(columns) - 1 + _NODE_WIDTH / 2],
            ticklabeloverflow="allow",
        ),
        yaxis=axis(visible=False, range=[reach, -reach]),
        annotations=[label for x, column in enumerate(columns) for label in _labels(x, column)],
        meta={"min_width": 162 + _NARROWEST_STEP * (len(columns) - 1)},
    )


def _order(flows: list[list[float]], parent: _Column) -> list[int]:
    """Each class goes where its people come from, so that few ribbons cross."""
    middles = np.array([_middle(parent, k) for k in range(len(parent.classes))])
    origins = middles @ flows / np.maximum(np.sum(flows, axis=0), 1e-12)
    return sorted(range(len(origins)), key=origins.__getitem__)


def _stack(classes: list[LatentClass], order: list[int]) -> dict[int, float]:
    tops, top = {}, -(_EVERYONE + _GAP * (len(classes) - 1)) / 2
    for k in order:
        tops[k] = top
        top += _EVERYONE * classes[k].share + _GAP
    return tops


def _middle(column: _Column, k: int) -> float:
    return column.tops[k] + _EVERYONE * column.classes[k].share / 2


def _ribbons(x: int, left: _Column, right: _Column) -> list[Json]:
    """In the colour of the class they lead to, which shows where a new class comes from."""
    flows = right.model.lineage.flows if right.model.lineage else []
    starts, ends, traces = dict(left.tops), dict(right.tops), []
    along = (x + _NODE_WIDTH / 2 + (1 - _NODE_WIDTH) * _ALONG).round(3).tolist()
    for source in left.tops:
        for target in right.tops:
            share = flows[source][target]
            upper = starts[source] + (ends[target] - starts[source]) * _EASED
            starts[source] += _EVERYONE * share
            ends[target] += _EVERYONE * share
            if share < _SMALLEST_FLOW:
                continue
            origin, destination = left.classes[source], right.classes[target]
            traces.append(
                {
                    "type": "scatter",
                    "mode": "none",
                    "x": along + along[::-1],
                    "y": np.r_[upper, upper[::-1] + _EVERYONE * share].round(1).tolist(),
                    "fill": "toself",
                    "fillcolor": destination.colour,
                    "opacity": 0.25,
                    "hoveron": "fills",
                    "hoverinfo": "text",
                    "text": f"{inert(origin.name)} → {inert(destination.name)}<br>"
                    f"{inert(format_share(share))} of all people",
                }
            )
    return traces


def _nodes(x: int, column: _Column) -> Json:
    model = class_count(column.model.n_classes)
    return {
        "type": "bar",
        "x": [x] * len(column.classes),
        "base": [column.tops[k] for k in range(len(column.classes))],
        "y": [max(_EVERYONE * each.share, 1) for each in column.classes],
        "width": _NODE_WIDTH,
        "marker": {"color": [each.colour for each in column.classes], "line": {"width": 0}},
        "hoverinfo": "text",
        "hovertext": [
            f"<b>{inert(each.name)}</b><br>{inert(format_share(each.share))} of people, in {model}"
            for each in column.classes
        ],
    }


def _labels(x: int, column: _Column) -> list[Json]:
    return [
        {
            "text": f"{inert(each.name, 14, 1)} <b>{inert(format_share(each.share))}</b>",
            "x": x + _NODE_WIDTH / 2,
            "y": _middle(column, k),
            "xanchor": "left",
            "xshift": 2,
            "showarrow": False,
            "font": {"size": 11, "shadow": f"0 0 3px {WHITE}"},
        }
        for k, each in enumerate(column.classes)
    ]
