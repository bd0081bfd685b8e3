"""How often the indices are right, in panels that share their axes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from latentia.analyses.simulation.results import Rate
from latentia.report.colours import CLASS_COLOURS, GRID, MUTED
from latentia.report.plotting import MARKERS, Json, axis, figure, inert, paper_note
from latentia.report.simulation.grid import (
    ENOUGH,
    TREATMENTS,
    Grid,
    format_interval,
    format_rate,
    index_name,
)
from latentia.report.text import sentence_case

MOST_PANELS = 12  # in one figure
_TITLE, _TICKS, _LEGEND, _LEFT = 34, 40, 28, 64  # pixels
_GAP = 0.035


class Scale(NamedTuple):
    """The horizontal axis."""

    title: str
    places: list[float]
    labels: list[str]


class Panel(NamedTuple):
    title: str
    rates: dict[str, list[Rate | None]]  # by treatment, along the scale


def rate_figures(grid: Grid) -> dict[str, Json]:
    """By title, which is empty if there is only one."""
    if len(grid.sizes) == 1:
        names = [index_name(index) for index in grid.indices]
        panels = [
            Panel(
                _title(grid, levels),
                {t: [grid.rate(condition, t, i) for i in grid.indices] for t in grid.treats},
            )
            for levels, [condition] in grid.curves.items()
        ]
        return _pages(grid, "", panels, Scale("", [*range(len(names))], names))
    places = [math.log(n) for n in grid.sizes]
    scale = Scale("People (on a log scale)", places, [f"{n:,}" for n in grid.sizes])
    by_index = {
        index_name(index): [
            Panel(
                _title(grid, levels) or index_name(index),
                {t: [grid.rate(each, t, index) for each in curve] for t in grid.treats},
            )
            for levels, curve in grid.curves.items()
        ]
        for index in grid.indices
    }
    if not grid.others:
        return _pages(grid, "", [panel for [panel] in by_index.values()], scale)
    pages = (_pages(grid, name, panels, scale) for name, panels in by_index.items())
    return {title: page for each in pages for title, page in each.items()}


def _title(grid: Grid, levels: Sequence[str]) -> str:
    words = zip(levels, grid.others, strict=True)
    return ", ".join(level + " missing" * (factor == "missing") for level, factor in words)


def _pages(grid: Grid, name: str, panels: list[Panel], scale: Scale) -> dict[str, Json]:
    """`name` is the index, if all the panels are of one."""
    # The last factor runs along the rows, so that each column is one of its levels.
    n_levels = grid.n_levels(grid.others[-1]) if grid.others else len(panels)
    n_columns = 2 if n_levels == 4 and not grid.others else n_levels if n_levels <= 4 else 3
    starts, pages = range(0, len(panels), MOST_PANELS), {}
    for number, start in enumerate(starts, 1):
        title = ", ".join(filter(None, [name, f"{number} of {len(starts)}" * (len(starts) > 1)]))
        pages[title] = _facets(grid, name, panels[start : start + MOST_PANELS], scale, n_columns)
    return pages


def _facets(grid: Grid, name: str, panels: list[Panel], scale: Scale, n_columns: int) -> Json:
    n_rows, has_legend = math.ceil(len(panels) / n_columns), len(grid.treats) > 1
    panel_height = 240 if n_rows == 1 else 150
    step = panel_height + _TITLE + _TICKS
    height = n_rows * step - _TITLE - _TICKS
    width = (1 + _GAP) / n_columns
    spacing = (scale.places[-1] - scale.places[0]) / max(len(scale.places) - 1, 1) or 1
    reach = [scale.places[0] - 0.45 * spacing, scale.places[-1] + 0.45 * spacing]
    layout: Json = {"annotations": [], "shapes": []}
    traces = []
    for i, panel in enumerate(panels):
        down, along = divmod(i, n_columns)
        left, top, number = along * width, 1 - down * step / height, str(i + 1) * (i > 0)
        x, y = f"x{number}", f"y{number}"
        layout[f"xaxis{number}"] = axis(
            domain=[left, min(left + width - _GAP, 1)],
            anchor=y,
            range=reach,
            tickvals=scale.places,
            ticktext=scale.labels,
            tickangle=-45 if len(scale.places) * n_columns > 15 else 0,
            tickfont={"size": 11},
            ticklabelstandoff=2,
            automargin=False,
            showgrid=False,
            linecolor=GRID,
        )
        layout[f"yaxis{number}"] = axis(
            domain=[max(top - panel_height / height, 0), top],
            anchor=x,
            range=[-0.05, 1.05],
            dtick=0.2,
            tickformat=".0%",
            showticklabels=along == 0,
        )
        place = {"x": left + (width - _GAP) / 2, "y": top, "xanchor": "center", "yanchor": "bottom"}
        layout["annotations"].append(paper_note(inert(panel.title, 96 // n_columns, 2), **place))
        ends = {"xref": f"{x} domain", "x0": 0, "x1": 1, "yref": y, "y0": ENOUGH, "y1": ENOUGH}
        line = {"color": MUTED, "width": 1.2, "dash": "dot"}
        layout["shapes"].append({"type": "line", "layer": "above", "line": line, **ends})
        for j, (treat, rates) in enumerate(panel.rates.items()):
            aside = (j - (len(panel.rates) - 1) / 2) * 0.12 * spacing
            trace = _trace(treat, rates, scale, aside)
            traces.append(trace | {"xaxis": x, "yaxis": y, "showlegend": has_legend and i == 0})
    measure = f"How often {name or 'the index'} is right"
    muted = {"font": {"color": MUTED}}
    side = {"x": 0, "y": 0.5, "xanchor": "right", "xshift": -44, "textangle": -90}
    layout["annotations"].append(paper_note(measure, **side, **muted))
    if scale.title:
        below = {"x": 0.5, "y": 0, "yanchor": "top", "yshift": -_TICKS}
        layout["annotations"].append(paper_note(scale.title, **below, **muted))
    margin = {"l": _LEFT, "r": 8, "t": _TITLE + _LEGEND * has_legend, "b": _TICKS + 22}
    meta = {"min_width": _LEFT + n_columns * max(150, 22 * len(scale.places))}
    return figure(traces, height + margin["t"] + margin["b"], margin=margin, meta=meta, **layout)


def _trace(treat: str, rates: list[Rate | None], scale: Scale, aside: float) -> Json:
    """A treatment looks the same in every study."""
    look = [*TREATMENTS].index(treat)
    colour = CLASS_COLOURS[look]
    points = [
        (place + aside, label, rate)
        for place, label, rate in zip(scale.places, scale.labels, rates, strict=True)
        if rate
    ]
    return {
        "type": "scatter",
        "mode": "lines+markers" if scale.title else "markers",
        "name": sentence_case(treat),
        "legendgroup": treat,
        "x": [round(place, 4) for place, _, _ in points],
        "y": [round(rate.correct, 5) for *_, rate in points],
        "error_y": {
            "array": [round(rate.upper - rate.correct, 5) for *_, rate in points],
            "arrayminus": [round(rate.correct - rate.lower, 5) for *_, rate in points],
            "symmetric": False,
            "color": colour,
            "thickness": 1,
            "width": 2,
        },
        "hovertext": [
            f"{label}, {treat}: {format_rate(r.correct)} ({format_interval(r.lower, r.upper)})"
            for _, label, r in points
        ],
        "hoverinfo": "text",
        "line": {"color": colour, "width": 1.8},
        "marker": {"color": colour, "symbol": MARKERS[look], "size": 7},
    }
