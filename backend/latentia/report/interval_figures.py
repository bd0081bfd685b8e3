"""Figures of estimates with their intervals, in the colours and markers of the classes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from latentia.analyses.followups.results import Measure
from latentia.report.classes import LatentClass
from latentia.report.colours import GREY, INK, WHITE
from latentia.report.plotting import (
    MARKERS,
    Json,
    axis,
    caption,
    column_domains,
    figure,
    inert,
    paper_note,
    row_axis,
)

_ACROSS = 3  # panels in a row
_LEGEND, _TITLE, _FOOTER = 34, 22, 56  # pixels


@dataclass(frozen=True)
class Series:
    of: LatentClass
    measures: Sequence[Measure]


def forest(rows: list[str], series: list[Series], title: str) -> Json:
    """Ratios, on a log axis around 1."""
    ends = [m.lower for s in series for m in s.measures] + [1]
    ends += [m.upper for s in series for m in s.measures]
    logs = [math.log10(end) for end in ends if end]
    pad = 0.06 * (max(logs) - min(logs)) or 0.3
    low, high = min(logs) - pad, max(logs) + pad
    one = {"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    ticks = _log_ticks(low, high)
    return figure(
        _dots(rows, series, ".3~r"),
        height=_LEGEND + len(rows) * _row_height(series) + _FOOTER,
        margin={"l": 8, "r": 16, "t": _LEGEND, "b": 8},
        showlegend=True,
        xaxis=axis(
            inert(title, 90, 2),
            type="log",
            range=[low, high],
            **({"tickvals": ticks, "ticktext": [f"{t:g}" for t in ticks]} if ticks else {}),
        ),
        yaxis=_rows(rows),
        shapes=[one | {"line": {"color": INK, "width": 1.5}}, *_stripes(len(rows))],
    )


def means_figure(series: list[Series], title: str) -> Json:
    """A row for each class, whose series has one measure."""
    names = [each.of.name for each in series]
    traces = [_dot_trace(each, [k], [names[k]], ",.4~r") for k, each in enumerate(series)]
    return figure(
        traces,
        height=len(names) * 40 + _FOOTER,
        margin={"l": 8, "r": 16, "t": 8, "b": 8},
        showlegend=False,
        xaxis=axis(inert(title, 90, 2)),
        yaxis=_rows(names),
    )


def shares_figure(rows: list[str], panels: dict[str, list[Series]], title: str) -> Json:
    """Probabilities by category, with a panel for each title."""
    traces = [_dots(rows, series, ".1%") for series in panels.values()]
    height = len(rows) * _row_height(max(panels.values(), key=len))
    x_axis = axis(tickformat=".0%", range=[-0.02, 1.02], nticks=6, tickangle=0)
    return _grid(list(panels), traces, x_axis, _rows(rows), title, height, len(rows))


def curves_figure(
    steps: list[float], panels: dict[str, list[Series]], title: str, y_title: str
) -> Json:
    """Probabilities along a number, each within its band."""
    traces = [
        [_band(steps, each) for each in series] + [_curve(steps, each) for each in series]
        for series in panels.values()
    ]
    x_axis = axis(range=[steps[0], steps[-1]], nticks=7, tickangle=0, showgrid=False)
    y_axis = axis(y_title, tickformat=".0%", range=[0, 1.02])
    return _grid(list(panels), traces, x_axis, y_axis, title, 260 if len(panels) == 1 else 200)


def _grid(
    titles: list[str],
    traces: list[list[Json]],
    x_axis: Json,
    y_axis: Json,
    x_title: str,
    panel_height: int,
    n_stripes: int = 0,
) -> Json:
    across = 2 if len(titles) == 4 else min(len(titles), _ACROSS)
    down, head = math.ceil(len(titles) / across), _TITLE * any(titles)
    gap = head + 36
    whole = down * (panel_height + gap) - gap
    domains = [[left + 0.03 * (left > 0), right] for left, right in column_domains(across)]
    placed, shown, layout = [], set(), {}
    notes, shapes = [caption(inert(x_title, 90, 1))], []
    for i, (title, own) in enumerate(zip(titles, traces, strict=True)):
        line, column = divmod(i, across)
        top, suffix = 1 - line * (panel_height + gap) / whole, i + 1 if i else ""
        x, y = f"x{suffix}", f"y{suffix}"
        inner = {"showticklabels": False, "title": {"text": ""}} if column else {}
        layout[f"xaxis{suffix}"] = x_axis | {"domain": domains[column], "anchor": y}
        bottom = max(top - panel_height / whole, 0)
        layout[f"yaxis{suffix}"] = y_axis | inner | {"domain": [bottom, top], "anchor": x}
        shapes += _stripes(n_stripes, x, y)
        if title:
            place = {"x": sum(domains[column]) / 2, "xanchor": "center", "yanchor": "bottom"}
            notes.append(paper_note(f"<b>{inert(title, 30, 1)}</b>", y=top, yshift=2, **place))
        for trace in own:
            is_first = "name" in trace and trace["legendgroup"] not in shown
            shown |= {trace["legendgroup"]} if is_first else set()
            placed.append(trace | {"xaxis": x, "yaxis": y, "showlegend": is_first})
    return figure(
        placed,
        height=_LEGEND + head + whole + _FOOTER,
        margin={"l": 8, "r": 20, "t": _LEGEND + head, "b": _FOOTER},
        showlegend=True,
        annotations=notes,
        shapes=shapes,
        **layout,
    )


def _dots(rows: list[str], series: list[Series], number_format: str) -> list[Json]:
    step = 0.76 / len(series)
    offsets = [(k - (len(series) - 1) / 2) * step for k in range(len(series))]
    return [
        _dot_trace(each, [i + offset for i in range(len(rows))], rows, number_format)
        for each, offset in zip(series, offsets, strict=True)
    ]


def _dot_trace(
    series: Series, places: Sequence[float], names: list[str], number_format: str
) -> Json:
    def reach(end: float | None, value: float | None) -> float:
        return 0 if end is None or value is None else abs(end - value)

    measures = series.measures
    return _named(series.of) | {
        "mode": "markers",
        "x": [each.value for each in measures],
        "y": list(places),
        "text": [inert(name) for name in names],
        "hovertemplate": f"%{{text}}: %{{x:{number_format}}}",
        "marker": _marker(series.of, 10),
        "error_x": {
            "array": [reach(each.upper, each.value) for each in measures],
            "arrayminus": [reach(each.lower, each.value) for each in measures],
            "color": series.of.colour,
            "thickness": 1.5,
            "width": 0,
        },
    }


def _curve(steps: list[float], series: Series) -> Json:
    return _named(series.of) | {
        "mode": "lines+markers",
        "x": steps,
        "y": [each.value for each in series.measures],
        "hovertemplate": "At %{x:,.4~r}: %{y:.1%}",
        "line": {"color": series.of.colour, "width": 2},
        "marker": _marker(series.of, 9) | {"maxdisplayed": 5},
    }


def _band(steps: list[float], series: Series) -> Json:
    known = [
        (step, each)
        for step, each in zip(steps, series.measures, strict=True)
        if each.lower is not None and each.upper is not None
    ]
    return {
        "type": "scatter",
        "mode": "none",
        "legendgroup": _group(series.of),
        "x": [step for step, _ in known + known[::-1]],
        "y": [each.upper for _, each in known] + [each.lower for _, each in known[::-1]],
        "fill": "toself",
        "fillcolor": "rgba({},{},{},0.16)".format(*bytes.fromhex(series.of.colour[1:])),
        "hoverinfo": "skip",
    }


def _named(each: LatentClass) -> Json:
    name = inert(each.name, 24, 1)
    return {"type": "scatter", "name": name, "legendgroup": _group(each), "cliponaxis": False}


def _group(each: LatentClass) -> str:
    return f"look {each.look}"


def _marker(each: LatentClass, size: int) -> Json:
    symbol, edge = MARKERS[each.look % len(MARKERS)], {"color": WHITE, "width": 1}
    return {"symbol": symbol, "size": size, "color": each.colour, "line": edge}


def _rows(names: list[str]) -> Json:
    return row_axis(names, showgrid=False)


def _row_height(series: list[Series]) -> int:
    return max(36, 14 * len(series) + 8)


def _stripes(n_rows: int, x: str = "x", y: str = "y") -> list[Json]:
    """Thin rules, which show the dots that belong to one row."""
    rule = {"type": "line", "xref": f"{x} domain", "x0": 0, "x1": 1, "yref": y, "layer": "below"}
    line = {"color": GREY, "width": 0.5, "dash": "dot"}
    return [rule | {"y0": i - 0.5, "y1": i - 0.5, "line": line} for i in range(1, n_rows)]


def _log_ticks(low: float, high: float) -> list[float]:
    """Round ratios. Within a narrow range, Plotly's own are round."""
    if high - low < 0.7:
        return []
    stride = math.ceil((high - low) / 8)
    powers = range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
    steps = (1, 2, 3, 5) if high - low < 2 else (1, 3) if high - low < 4 else (1,)
    return [step * 10.0**power for power in powers for step in steps]
