"""Class profiles as bars: a column for each class and a row for each item.

Categorical items are stacked by category. Continuous ones follow below, as standardised means.
"""

import re
from itertools import accumulate

from latentia.analyses.results import ItemSummary, Profile
from latentia.report.colours import CLASS_COLOURS, MUTED, WHITE, category_colours, text_colour
from latentia.report.plotting import LEGEND_ON_TOP, Json, axis, figure, inert, row_axis, row_height
from latentia.report.profile_lines import STANDARDISED, Levels, item_levels
from latentia.report.text import format_share

# In pixels.
_HEADER, _LEGEND, _FOOTER, _BETWEEN_BLOCKS = 76, 24, 56, 24
_NARROWEST_COLUMN, _CHARACTER = 64, 6

# With more classes, percentages in the bars are clutter.
_MOST_CLASSES_WITH_FIGURES = 6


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
    margin = {"l": 8, "r": 8, "t": _HEADER, "b": _FOOTER if levels else 8}

    if stacked:
        stacked_items = [item for item, _ in stacked]
        domain = [1 - row * len(stacked) / plot_height, 1]
        layout["yaxis"] = row_axis(
            [item.name for item in stacked_items], domain=domain, showgrid=False
        )
        for k, name in enumerate(names):
            traces.append(_stacks(stacked, k, name) | {"xaxis": _axis_id(k)})
            layout[f"xaxis{k + 1}"] = axis(domain=columns[k], range=[0, 1], visible=False)
        if _share_one_short_scale(stacked_items):
            traces += _legend_entries(stacked_items[0])
            margin["t"] += _LEGEND
        else:
            keys = [_row_key(item, row) for row, item in enumerate(stacked_items)]
            layout["annotations"] += keys
            margin["r"] += 8 + _CHARACTER * max(_length(key["text"]) for key in keys)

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

    return figure(
        traces,
        height=margin["t"] + plot_height + margin["b"],
        margin=margin,
        legend=LEGEND_ON_TOP | {"itemclick": False, "itemdoubleclick": False},
        barmode="overlay",
        bargap=0.22,
        uniformtext={"minsize": 11, "mode": "hide"},
        # The page scrolls sideways rather than squeeze many classes into slivers.
        meta={"min_width": 200 + margin["r"] + _NARROWEST_COLUMN * len(names)},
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
    width = max(8, 88 // len(names))
    titles = [
        f"<b>{inert(name, width, 3)}</b><br>{inert(format_share(share))}"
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
    has_room = len(stacked[0][1]) <= _MOST_CLASSES_WITH_FIGURES
    return _bars(
        y=rows,
        base=starts,
        x=shares,
        hovertext=hovers,
        text=[f"{share:.0%}" if has_room and share >= 0.1 else "" for share in shares],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"size": 11, "color": [text_colour(colour) for colour in colours]},
        marker={"color": colours, "line": {"color": WHITE, "width": 0.5}},
    )


def _means(levels: list[Levels], k: int, name: str) -> Json:
    return _bars(
        y=list(range(len(levels))),
        x=[level.standardised()[k] for level in levels],
        hovertext=[level.hover(k, name) for level in levels],
        marker={"color": CLASS_COLOURS[k]},
    )


def _share_one_short_scale(items: list[ItemSummary]) -> bool:
    scales = {(_is_ordered(item), *item.categories) for item in items}
    return len(scales) == 1 and len(items[0].categories) <= 7


def _legend_entries(item: ItemSummary) -> list[Json]:
    """Empty traces that name the colours."""
    return [
        _bars(
            x=[None], y=[None], name=inert(label, 24, 1), marker={"color": colour}, showlegend=True
        )
        for label, colour in zip(item.categories, _colours(item), strict=True)
    ]


def _row_key(item: ItemSummary, row: int) -> Json:
    """Names an item's colours beside its row: the two ends of a scale, or the first categories."""
    squares = [f'<span style="color:{colour}">■</span>' for colour in _colours(item)]
    if _is_ordered(item):
        low, high = (inert(item.categories[end], 18, 1) for end in (0, -1))
        text = f"{low} {''.join(squares[:: len(squares) // 8 + 1])} {high}"
    else:
        pairs = zip(squares, item.categories, strict=True)
        entries = [f"{square} {inert(label, 12, 1)}" for square, label in pairs]
        if len(entries) > 6:
            entries[5:] = [f"and {len(entries) - 5} more"]
        text = "<br>".join("  ".join(line) for line in (entries[:3], entries[3:]) if line)
    place = {"x": 1, "y": row, "yref": "y", "xanchor": "left", "xshift": 10, "align": "left"}
    return _annotation(text, **place, font={"size": 11, "color": MUTED})


def _length(markup: str) -> int:
    """Roughly how many characters wide a text is. A square takes the room of two."""
    lines = [re.sub("<.*?>", "", line) for line in markup.split("<br>")]
    return max(len(line) + line.count("■") for line in lines)
