"""What chance alone gives: the bootstrap's draws, and where the random starts ended."""

import math
from itertools import accumulate

from latentia.analyses.evidence import Blrt
from latentia.analyses.results import SearchRecord
from latentia.report.colours import GREY, INK, WHITE
from latentia.report.plotting import Json, axis, figure

_HEIGHT = 260
_GAP_TICKS = [0, *(step * 10**power for power in range(8) for step in (1, 3))]


def null_distribution(test: Blrt, title: str) -> Json:
    """The draws, with the real data's statistic among them or pointed to beyond the edge."""
    low, high = min(test.draws), max(test.draws)
    # A statistic far beyond the draws would squeeze them into one bar.
    in_view = test.statistic <= high + 2 * (high - low)
    label = {"text": f"<b>Your data: {test.statistic:,.1f}</b>", "showarrow": False}
    label |= {"yref": "paper", "y": 1, "yanchor": "bottom"}
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": INK, "width": 2}}
    if in_view:
        label |= {"x": test.statistic, "xanchor": "right" if test.statistic > high else "center"}
    else:
        label |= {"text": f"{label['text']} →", "xref": "paper", "x": 1, "xanchor": "right"}
    bars = {
        "type": "histogram",
        "x": test.draws,
        "nbinsx": min(round(2.5 * math.sqrt(len(test.draws))), 40),
        "marker": {"color": GREY, "opacity": 0.6, "line": {"color": WHITE, "width": 1}},
        "hoverinfo": "x+y",
    }
    return figure(
        [bars],
        _HEIGHT,
        margin={"l": 8, "r": 16, "t": 28, "b": 8},
        xaxis=axis(title, showgrid=False),
        yaxis=axis("Draws", tickformat=",d", **({"dtick": 1} if len(test.draws) < 20 else {})),
        shapes=[line | {"x0": test.statistic, "x1": test.statistic}] if in_view else [],
        annotations=[label],
    )


def starts_figure(search: SearchRecord) -> Json:
    """The starts from best to worst. A level stretch is a maximum that many of them reached."""
    ends = list(accumulate(found.n_starts for found in search.maxima))
    best = search.maxima[0].loglik
    logliks = [best, *(found.loglik for found in search.maxima)]
    # One poor start can end thousands below the best, while the rivals that matter are within 10.
    depths = [math.log1p(best - loglik) for loglik in logliks]
    steps = {
        "type": "scatter",
        "mode": "lines",
        "x": [0, *ends],
        "y": depths,
        "hovertext": [f"{loglik:,.3f}" for loglik in logliks],
        "line": {"shape": "vh", "color": GREY, "width": 2},
        "name": "Other solutions",
        "hoverinfo": "text",
    }
    plateau = steps | {
        "mode": "lines+markers",
        "x": [0, ends[0]],
        "y": [0, 0],
        "line": {"color": INK, "width": 4},
        "name": "Best solution",
        "cliponaxis": False,
    }
    return figure(
        [plateau | {"zorder": 1}, *([steps] if search.maxima[1:] else [])],
        _HEIGHT,
        showlegend=True,
        xaxis=axis("Converged starts, from best to worst", showgrid=False, tickformat=",d"),
        yaxis=axis(
            "Log-likelihood below the best",
            tickvals=list(map(math.log1p, _GAP_TICKS)),
            ticktext=[f"{gap:,}" for gap in _GAP_TICKS],
            range=[1.05 * max(depths[-1], 1), -0.05 * max(depths[-1], 1)],
        ),
    )
