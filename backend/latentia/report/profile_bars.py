"""Class profiles as bars: a column for each class and a row for each item.

Categorical items are stacked by category. Continuous ones follow below, as standardised means.
"""

from itertools import accumulate

from latentia.analyses.results import ItemSummary, Profile
from latentia.report.colours import CLASS_COLOURS, MUTED, WHITE, category_colours
from latentia.report.fit_table import format_share
from latentia.report.plotting import LEGEND_ON_TOP, Json, axis, figure, inert, row_axis, row_height
from latentia.report.profile_lines import STANDARDISED, Levels, item_levels

# In pixels.
_HEADER, _FOOTER, _BETWEEN_BLOCKS = 64, 56, 24
_NARROWEST_COLUMN = 64


def profile_bars(
    items: list[ItemSummary], profiles: list[Profile], names: list[str], shares: list[float]
) -> Json:
    pairs = list(zip(items, profiles, strict=True))
    stacked = [(item, profile.probabilities) for item, profile in pairs if profile.probabilities]
    levels = [
        level
        for item, profile in pairs
        if not profile.probabilities and (level := item_levels(item, profile))
    ]
    row = row_height([item.name for item in items])
    plot_height = row * len(items) + (_BETWEEN_BLOCKS if stacked and levels else 0)
    columns = _column_domains(len(names))
    traces: list[Json] = []
    layout = _class_headers(names, shares, columns)

    if stacked:
        domain = [1 - row * len(stacked) / plot_height, 1]
        layout["yaxis"] = row_axis(
            [item.name for item, _ in stacked], domain=domain, showgrid=False
        )
        for k, name in enumerate(names):
            traces.append(_stacks(stacked, k, name) | {"xaxis": _axis_id(k)})
            layout[f"xaxis{k + 1}"] = axis(domain=columns[k], range=[0, 1], visible=False)
        legend_traces, layout["legend"] = _category_legend([item for item, _ in stacked])
        traces += legend_traces

    if levels:
        first = len(names) if stacked else 0
        y_id, y_name = ("y2", "yaxis2") if stacked else ("y", "yaxis")
        layout[y_name] = row_axis(
            [level.item.name for level in levels],
            domain=[0, row * len(levels) / plot_height],
            anchor=_axis_id(first),
            showgrid=False,
        )
        reach = 1.1 * max(0.5, *(abs(z) for level in levels for z in level.standardised()))
        for k, name in enumerate(names):
            traces.append(_means(levels, k, name) | {"xaxis": _axis_id(first + k), "yaxis": y_id})
            layout[f"xaxis{first + k + 1}"] = axis(
                domain=columns[k],
                anchor=y_id,
                range=[-reach, reach],
                nticks=5,
                tickangle=0,
                zeroline=True,
                zerolinecolor=MUTED,
            )
        caption = _annotation(STANDARDISED, x=0.5, y=0, yanchor="top", yshift=-30)
        layout["annotations"].append(caption | {"font": {"color": MUTED}})

    header = _HEADER + (32 if layout.get("legend", {}).get("orientation") == "h" else 0)
    footer = _FOOTER if levels else 8
    return figure(
        traces,
        height=header + plot_height + footer,
        margin={"l": 8, "r": 8, "t": header, "b": footer},
        barmode="overlay",
        bargap=0.22,
        uniformtext={"minsize": 11, "mode": "hide"},
        # The page scrolls sideways rather than squeeze many classes into slivers.
        meta={"min_width": 300 + _NARROWEST_COLUMN * len(names)},
        **layout,
    )


def _axis_id(index: int) -> str:
    return f"x{index + 1}" if index else "x"


def _column_domains(n_classes: int) -> list[list[float]]:
    gap = min(0.02, 0.1 / n_classes)
    step = (1 + gap) / n_classes
    return [[k * step, min((k + 1) * step - gap, 1)] for k in range(n_classes)]


def _annotation(text: str, **place: object) -> Json:
    return {"text": text, "xref": "paper", "yref": "paper", "showarrow": False, **place}


def _class_headers(names: list[str], shares: list[float], columns: list[list[float]]) -> Json:
    """Each class's name and share, over a rule in its colour."""
    width = max(8, 80 // len(names))
    titles = [
        f"<b>{inert(name, width, 2)}</b><br>{inert(format_share(share))}"
        for name, share in zip(names, shares, strict=True)
    ]
    rule = {"type": "rect", "xref": "paper", "yref": "paper", "line": {"width": 0}}
    rule_height = {"ysizemode": "pixel", "yanchor": 1, "y0": 4, "y1": 8}
    return {
        "annotations": [
            _annotation(
                title, x=left, y=1, xanchor="left", yanchor="bottom", yshift=10, align="left"
            )
            for title, (left, _) in zip(titles, columns, strict=True)
        ],
        "shapes": [
            {**rule, **rule_height, "x0": left, "x1": right, "fillcolor": colour}
            for (left, right), colour in zip(columns, CLASS_COLOURS, strict=False)
        ],
    }


def _colours(item: ItemSummary) -> list[str]:
    return category_colours(len(item.categories), ordered=_is_ordered(item))


def _is_ordered(item: ItemSummary) -> bool:
    return item.scores is not None or len(item.categories) == 2


def _bars(**trace: object) -> Json:
    return {"type": "bar", "orientation": "h", "hoverinfo": "text", "showlegend": False, **trace}


def _stacks(stacked: list[tuple[ItemSummary, list[list[float]]]], k: int, name: str) -> Json:
    """All of a class's segments in one trace: a trace for each category would be slow to draw."""
    rows, starts, shares, colours, hovers = [], [], [], [], []
    class_title = f"<b>{inert(name)}</b>"
    for row, (item, probabilities) in enumerate(stacked):
        title = f"{class_title}<br>{inert(item.name)}"
        rows += [row] * len(item.categories)
        starts += list(accumulate(probabilities[k][:-1], initial=0.0))
        shares += probabilities[k]
        colours += _colours(item)
        hovers += [
            f"{title}<br>{inert(category)}: {share:.1%}"
            for category, share in zip(item.categories, probabilities[k], strict=True)
        ]
    return _bars(
        y=rows,
        base=starts,
        x=shares,
        hovertext=hovers,
        text=[f"{share:.0%}" if share >= 0.15 else "" for share in shares],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"size": 11},
        marker={"color": colours, "line": {"color": WHITE, "width": 0.5}},
    )


def _means(levels: list[Levels], k: int, name: str) -> Json:
    return _bars(
        y=list(range(len(levels))),
        x=[level.standardised()[k] for level in levels],
        hovertext=[level.hover(k, name) for level in levels],
        marker={"color": CLASS_COLOURS[k]},
    )


def _category_legend(items: list[ItemSummary]) -> tuple[list[Json], Json]:
    """Empty traces that name the colours: on top for one scale, in groups at the side for more."""
    scales: dict[tuple[bool, tuple[str, ...]], list[ItemSummary]] = {}
    for item in items:
        scales.setdefault((_is_ordered(item), tuple(item.categories)), []).append(item)
    on_top = len(scales) == 1 and len(items[0].categories) <= 7

    traces = []
    for group, (item, *others) in enumerate(scales.values()):
        title = inert(item.name, 18, 1) + (f" and {len(others)} more" if others else "")
        grouping = {"legendgroup": str(group), "legendgrouptitle": {"text": title}}
        traces += [
            _bars(x=[None], y=[None], name=inert(category, 24, 1), marker={"color": colour})
            | {"showlegend": True}
            | ({} if on_top else grouping)
            for category, colour in zip(item.categories, _colours(item), strict=True)
        ]
    place = LEGEND_ON_TOP if on_top else {"x": 1.01, "y": 1, "yanchor": "top"}
    return traces, {**place, "itemclick": False, "itemdoubleclick": False}
