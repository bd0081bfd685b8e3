"""Class profiles as bars: a column for each class and a row for each item.

Categorical items are stacked by category. Continuous ones follow below, as standardised means.
"""

import re
from itertools import accumulate

from latentia.analyses.results import ItemSummary, Profile
from latentia.report.classes import LatentClass
from latentia.report.colours import MUTED, WHITE, category_colours, text_colour
from latentia.report.plotting import (
    LEGEND_ON_TOP,
    Json,
    axis,
    axis_id,
    caption,
    column_domains,
    figure,
    inert,
    paper_note,
    row_axis,
    row_height,
)
from latentia.report.profile_lines import STANDARDISED, Levels, item_title
from latentia.report.text import format_share

# In pixels.
_HEADER, _LEGEND, _FOOTER, _BETWEEN_BLOCKS = 76, 24, 56, 24
_NARROWEST_COLUMN, _CHARACTER = 64, 6

# With more classes, percentages in the bars are clutter.
_MOST_CLASSES_WITH_FIGURES = 6


def profile_bars(
    items: list[ItemSummary], profiles: list[Profile], classes: list[LatentClass]
) -> Json:
    pairs = list(zip(items, profiles, strict=True))
    stacked = [(item, profile.probabilities) for item, profile in pairs if profile.probabilities]
    levels = [
        level
        for item, profile in pairs
        if not profile.probabilities and (level := Levels.of(item, profile))
    ]
    row = row_height([item.name for item in items])
    plot_height = row * len(items) + (_BETWEEN_BLOCKS if stacked and levels else 0)
    columns = column_domains(len(classes))
    traces: list[Json] = []
    layout = _class_headers(classes, columns)
    margin = {"l": 8, "r": 8, "t": _HEADER, "b": _FOOTER if levels else 8}

    if stacked:
        stacked_items = [item for item, _ in stacked]
        domain = [1 - row * len(stacked) / plot_height, 1]
        layout["yaxis"] = row_axis(
            [item.name for item in stacked_items], domain=domain, showgrid=False
        )
        for k, each in enumerate(classes):
            traces.append(_stacks(stacked, k, each.name) | {"xaxis": axis_id(k)})
            layout[f"xaxis{k + 1}"] = axis(domain=columns[k], range=[0, 1], visible=False)
        if _share_one_short_scale(stacked_items):
            traces += _legend_entries(stacked_items[0])
            margin["t"] += _LEGEND
        else:
            keys = [_row_key(item, row) for row, item in enumerate(stacked_items)]
            layout["annotations"] += keys
            margin["r"] += 8 + _CHARACTER * max(_length(key["text"]) for key in keys)

    if levels:
        first = len(classes) if stacked else 0
        y_id, y_name = ("y2", "yaxis2") if stacked else ("y", "yaxis")
        layout[y_name] = row_axis(
            [level.item.name for level in levels],
            domain=[0, row * len(levels) / plot_height],
            anchor=axis_id(first),
            showgrid=False,
        )
        reach = 1.1 * max(0.5, *(abs(z) for level in levels for z in level.standardised()))
        for k, each in enumerate(classes):
            traces.append(_means(levels, k, each) | {"xaxis": axis_id(first + k), "yaxis": y_id})
            layout[f"xaxis{first + k + 1}"] = axis(
                domain=columns[k],
                anchor=y_id,
                range=[-reach, reach],
                nticks=5,
                tickangle=0,
                zeroline=True,
                zerolinecolor=MUTED,
            )
        layout["annotations"].append(caption(STANDARDISED))

    return figure(
        traces,
        height=margin["t"] + plot_height + margin["b"],
        margin=margin,
        legend=LEGEND_ON_TOP | {"itemclick": False, "itemdoubleclick": False},
        barmode="overlay",
        bargap=0.22,
        uniformtext={"minsize": 11, "mode": "hide"},
        # The page scrolls sideways rather than squeeze many classes into slivers.
        meta={"min_width": 200 + margin["r"] + _NARROWEST_COLUMN * len(classes)},
        **layout,
    )


def _class_headers(classes: list[LatentClass], columns: list[list[float]]) -> Json:
    """Each class's name and share, over a rule in its colour."""
    width = max(8, 88 // len(classes))
    titles = [
        f"<b>{inert(each.name, width, 3)}</b><br>{inert(format_share(each.share))}"
        for each in classes
    ]
    rule = {"type": "rect", "xref": "paper", "yref": "paper", "line": {"width": 0}}
    rule_height = {"ysizemode": "pixel", "yanchor": 1, "y0": 4, "y1": 8}
    return {
        "annotations": [
            paper_note(
                title, x=left, y=1, xanchor="left", yanchor="bottom", yshift=10, align="left"
            )
            for title, (left, _) in zip(titles, columns, strict=True)
        ],
        "shapes": [
            {**rule, **rule_height, "x0": left, "x1": right, "fillcolor": each.colour}
            for (left, right), each in zip(columns, classes, strict=True)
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
        title = f"{class_title}<br>{item_title(item)}"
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


def _means(levels: list[Levels], k: int, each: LatentClass) -> Json:
    return _bars(
        y=list(range(len(levels))),
        x=[level.standardised()[k] for level in levels],
        hovertext=[level.hover(k, each.name) for level in levels],
        marker={"color": each.colour},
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
    return paper_note(text, **place, font={"size": 11, "color": MUTED})


def _length(markup: str) -> int:
    """Roughly how many characters wide a text is. A square takes the room of two."""
    lines = [re.sub("<.*?>", "", line) for line in markup.split("<br>")]
    return max(len(line) + line.count("■") for line in lines)
