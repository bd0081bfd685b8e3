"""Class profiles as one line per class across the items."""

from dataclasses import dataclass

from latentia.analyses.results import ItemSummary, Profile
from latentia.report.colours import CLASS_COLOURS, MUTED, WHITE
from latentia.report.plotting import (
    MARKERS,
    Json,
    axis,
    figure,
    inert,
    message_figure,
    row_axis,
    row_height,
)
from latentia.report.text import format_share

STANDARDISED = "Standard deviations from the sample mean"
_DASHES = ("solid", "dash", "dot")


@dataclass(frozen=True)
class Levels:
    """Where each class stands on one item."""

    item: ItemSummary
    label: str
    values: list[float]
    mean: float
    sd: float

    def standardised(self) -> list[float]:
        return [(value - self.mean) / (self.sd or 1) for value in self.values]

    def hover(self, class_index: int, class_name: str) -> str:
        value = format(self.values[class_index], ",.2f" if self.sd > 0.1 else ".4g")
        return f"<b>{inert(class_name)}</b><br>{inert(self.item.name)}<br>{self.label}: {value}"


def item_levels(item: ItemSummary, profile: Profile) -> Levels | None:
    """None for a nominal item, which has no single level."""
    if _is_binary(item) and profile.probabilities:
        share = item.counts[1] / sum(item.counts)
        values = [row[1] for row in profile.probabilities]
        label = f"Probability of “{inert(item.categories[1], 30, 1)}”"
        return Levels(item, label, values, share, (share * (1 - share)) ** 0.5)
    if profile.means is None or item.mean is None or item.sd is None:
        return None
    label = "Mean" if item.treat == "continuous" else "Expected score"
    return Levels(item, label, profile.means, item.mean, item.sd)


def profile_lines(
    items: list[ItemSummary], profiles: list[Profile], names: list[str], shares: list[float]
) -> Json:
    """Items run across if their names fit side by side, and otherwise down."""
    levels = [level for pair in zip(items, profiles, strict=True) if (level := item_levels(*pair))]
    if not levels:
        return message_figure("These items have no order, so they have no lines. See the bars.")
    value_axis, values = _common_axis(levels)
    labels = _item_labels(levels)
    places = list(range(len(levels)))
    across = len(labels) * (max(map(len, labels)) + 2) <= 130
    item_letter, value_letter = "xy" if across else "yx"

    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": f"{inert(name, 32, 1)} ({inert(format_share(share))})",
            item_letter: places,
            value_letter: [by_class[k] for by_class in values],
            "hovertext": [level.hover(k, name) for level in levels],
            "hoverinfo": "text",
            "cliponaxis": False,
            **_class_style(k),
        }
        for k, (name, share) in enumerate(zip(names, shares, strict=True))
    ]
    legend_height = 20 * (len(names) // 4 + 1)
    if across:
        item_axis = axis(
            tickvals=places,
            ticktext=[inert(label, 130) for label in labels],
            range=[-0.4, len(places) - 0.6],
            showgrid=False,
        )
        return figure(
            traces, 400 + legend_height, xaxis=item_axis, yaxis=value_axis, showlegend=True
        )
    height = 90 + legend_height + len(labels) * row_height(labels)
    # A tall figure is read from the top, so its scale goes there.
    value_axis |= {"side": "top" if height > 700 else "bottom", "ticklabeloverflow": "allow"}
    margin = {"l": 8, "r": 48, "t": 8, "b": 8}
    return figure(
        traces, height, xaxis=value_axis, yaxis=row_axis(labels), showlegend=True, margin=margin
    )


def _is_binary(item: ItemSummary) -> bool:
    return item.treat == "categorical" and len(item.categories) == 2


def _common_axis(levels: list[Levels]) -> tuple[Json, list[list[float]]]:
    """The axis that all items can share, and the values on it as [item][class]."""
    items = [level.item for level in levels]
    raw = [level.values for level in levels]
    if all(map(_is_binary, items)):
        title = levels[0].label if _same_label(levels) else "Probability of the answer named"
        return axis(title, range=[-0.02, 1.02], dtick=0.25, tickformat=".0%"), raw

    first = items[0]
    if first.scores and all(item.scores == first.scores for item in items):
        low, high = min(first.scores), max(first.scores)
        padding = (high - low) * 0.02
        scale = axis(levels[0].label, range=[low - padding, high + padding])
        if len(first.scores) <= 11 and all(item.categories == first.categories for item in items):
            scale["tickvals"] = first.scores
            scale["ticktext"] = [inert(category, 16, 2) for category in first.categories]
        return scale, raw

    standardised = [level.standardised() for level in levels]
    return axis(STANDARDISED, zeroline=True, zerolinecolor=MUTED), standardised


def _same_label(levels: list[Levels]) -> bool:
    return len({level.label for level in levels}) == 1


def _item_labels(levels: list[Levels]) -> list[str]:
    """A binary item names the answer that is plotted, unless the axis does so for all."""
    name_answers = not _same_label(levels)
    return [
        f"{item.name}: {item.categories[1]}" if name_answers and _is_binary(item) else item.name
        for item in (level.item for level in levels)
    ]


def _class_style(class_index: int) -> Json:
    """Marker and dash tell the classes apart in greyscale."""
    dash, marker = divmod(class_index, len(MARKERS))
    colour = CLASS_COLOURS[class_index]
    return {
        "line": {"color": colour, "width": 2, "dash": _DASHES[dash]},
        "marker": {"symbol": MARKERS[marker], "size": 11, "line": {"color": WHITE, "width": 1}},
    }
