"""One group of a panel over its waves."""

import math
from dataclasses import replace

from latentia.analyses.panel.results import PanelModel, PanelResult
from latentia.report.alluvial import Stage, alluvial
from latentia.report.classes import LatentClass
from latentia.report.colours import WHITE
from latentia.report.plotting import MARKERS, Json, axis, figure, inert
from latentia.report.text import wave_names

_MOST_TICKS = 12


def flow_diagram(
    result: PanelResult, model: PanelModel, states: list[LatentClass], group: int, waves: range
) -> Json:
    names = wave_names(result.waves)
    stages = [
        Stage(
            inert(names[wave], 12, 2),
            [
                replace(state, share=share)
                for state, share in zip(states, model.wave_shares[group][wave], strict=True)
            ],
            range(len(states)),
            model.flows[group][wave - 1] if wave else [],
        )
        for wave in waves
    ]
    return alluvial(stages, same_classes=True)


def shares_figure(
    result: PanelResult, model: PanelModel, states: list[LatentClass], group: int
) -> Json:
    """The waves are placed at their times, and all groups have the same scale."""
    names = [inert(name, 12, 2) for name in wave_names(result.waves)]
    times = result.spec.times or list(range(len(names)))
    stride = math.ceil(len(names) / _MOST_TICKS)
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": inert(state.name, 24, 1),
            "x": times,
            "y": [shares[k] for shares in model.wave_shares[group]],
            "text": names,
            "hovertemplate": "%{text}: %{y:.1%}",
            "cliponaxis": False,
            "line": {"color": state.colour, "width": 2},
            "marker": {
                "symbol": MARKERS[state.look % len(MARKERS)],
                "size": 9 if stride == 1 else 6,
                "line": {"color": WHITE, "width": 1},
            },
        }
        for k, state in enumerate(states)
    ]
    largest = max(max(shares) for by_wave in model.wave_shares for shares in by_wave)
    return figure(
        lines,
        height=300,
        showlegend=True,
        xaxis=axis(tickvals=times[::stride], ticktext=names[::stride], showgrid=False),
        yaxis=axis("Share of people", tickformat=".0%", range=[0, min(1.1 * largest, 1.02)]),
    )
