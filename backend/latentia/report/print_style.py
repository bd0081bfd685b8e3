"""Figures for paper, where nothing can be hovered over and there may be no colour."""

import copy
import re
from typing import Any

from latentia.report.colours import CLASS_COLOURS, NOMINAL_COLOURS, WHITE, luminance
from latentia.report.plotting import MARKERS, Json
from latentia.report.residual_map import CLICK_HINT

WIDTH = 680  # pixels, of which an inch has 96
_PAGE_SHAPE = 0.85  # width for each unit of height
_FONT = "Arial, Helvetica, sans-serif"
_LEGEND_LINE, _BELOW_AXIS, _CHARACTER = 19, 56, 9  # pixels

_BLACK = "#000000"
# The lengths have no common factor, so every class has a combination of its own.
_INKS = (_BLACK, "#707070", "#383838")
_DASHES = ("solid", "9px,4px", "2px,3px", "10px,3px,2px,3px", "4px,4px", "16px,4px", "2px,6px")
_FILLS = ("#404040", "#d9d9d9", "#8c8c8c")
_PATTERNS = ("", "/", "", ".", "x", "\\", "-", "|", "+", "/")
_HATCHING = {"fillmode": "overlay", "size": 6, "solidity": 0.18, "fgopacity": 1}
# A key beside a row cannot show a pattern, so unordered answers get greys that are far apart.
_NOMINAL_GREYS = {
    colour: "#" + f"{level:02x}" * 3
    for colour, level in zip(NOMINAL_COLOURS, (64, 226, 112, 176, 16, 146, 200, 244), strict=True)
}
_COLOUR = re.compile(r"#[0-9a-f]{6}|rgba?\((\d+), ?(\d+), ?(\d+)(, ?[\d.]+)?\)", re.IGNORECASE)
_SPAN = re.compile(r'(?<=<span style="color:)#[0-9a-f]{6}')


def still(figure: Json) -> Json:
    """A copy with a fixed size, a font that everyone has, and no need of a pointer."""
    figure = copy.deepcopy(figure)
    layout = figure["layout"]
    meta = layout.pop("meta", {})
    if meta.get("panels"):
        _add_legends(figure["data"], layout)
    # A tall figure shrinks to fit a page, which leaves room at its sides.
    layout["width"] = max(WIDTH, meta.get("min_width", 0), round(_PAGE_SHAPE * layout["height"]))
    layout.setdefault("font", {})["family"] = _FONT
    x_axis = layout.get("xaxis", {})
    if title := x_axis.get("title"):
        title["text"] = title["text"].removesuffix(CLICK_HINT)
    ticks = [line for text in x_axis.get("ticktext", []) for line in text.split("<br>")[:1]]
    if len(ticks) * max(map(len, ticks), default=0) * _CHARACTER > layout["width"]:
        x_axis.setdefault("tickangle", -40)
    return figure


def for_print(figure: Json) -> Json:
    """In greys. Dashes, markers and patterns tell the classes apart."""
    figure = still(figure)
    for trace in figure["data"]:
        if trace.get("type") == "bar":
            _restyle_bars(trace.get("marker", {}))
        elif trace.get("fill"):
            _restyle_area(trace)
        else:
            _restyle_line(trace)
    for note in figure["layout"].get("annotations", []):
        if note.get("font", {}).pop("shadow", None):  # too faint to set it off from a pattern
            note["bgcolor"] = "rgba(255,255,255,0.85)"
    figure["layout"].setdefault("legend", {}).setdefault("itemwidth", 44)  # to show the dashes
    return dict(_greyed(figure))


def _add_legends(traces: list[Json], layout: Json) -> None:
    """One under each panel."""
    axes = [trace["xaxis"] for trace in traces]
    room = _LEGEND_LINE * max(map(axes.count, axes)) + 16
    plot_height = layout["height"] - layout["margin"]["t"] - layout["margin"]["b"]
    layout["showlegend"] = True
    layout["height"] += room
    layout["margin"]["b"] += room
    for number, axis in enumerate(dict.fromkeys(axes), 1):
        if layout[f"xaxis{number}"].get("tickformat"):  # 100% would run into the next panel's 0%
            layout[f"xaxis{number}"]["tickvals"] = [0, 0.25, 0.5, 0.75]
        name = f"legend{number}" if number > 1 else "legend"
        place = {"x": layout[f"xaxis{number}"]["domain"][0], "y": -_BELOW_AXIS / plot_height}
        layout[name] = place | {"xanchor": "left", "yanchor": "top", "font": {"size": 10}}
        layout[name] |= {"itemwidth": 30, "bgcolor": "rgba(255,255,255,0)"}
        for trace in traces:
            if trace["xaxis"] == axis:
                trace["legend"] = name


def _look(colour: object) -> int | None:
    return CLASS_COLOURS.index(str(colour)) if colour in CLASS_COLOURS else None


def _restyle_line(trace: Json) -> None:
    colours = (trace.get(part, {}).get("color") for part in ("line", "marker"))
    look = next((look for look in map(_look, colours) if look is not None), None)
    if look is None:
        return
    ink = _INKS[look % len(_INKS)]
    trace.setdefault("line", {}).update(color=ink, dash=_DASHES[look % len(_DASHES)])
    marker = trace.setdefault("marker", {})
    marker.setdefault("symbol", MARKERS[look % len(MARKERS)])
    marker.update(color=WHITE if look % 2 else ink, line={"color": ink, "width": 1.2})
    for bars in filter(None, map(trace.get, ("error_x", "error_y"))):
        bars["color"] = ink


def _texture(look: int | None, colour: object) -> tuple[object, Json]:
    if look is None:
        return colour, {"shape": "", "fgcolor": _BLACK}
    fill = _FILLS[look % len(_FILLS)]
    hatch = WHITE if fill == _FILLS[0] else _BLACK
    return fill, {"shape": _PATTERNS[look % len(_PATTERNS)], "fgcolor": hatch}


def _restyle_bars(marker: Json) -> None:
    given = marker.get("color")
    colours = given if isinstance(given, list) else [given]
    if all(_look(colour) is None for colour in colours):
        return
    fills, patterns = zip(*(_texture(_look(colour), colour) for colour in colours), strict=True)
    if isinstance(given, list):
        pattern = {key: [each[key] for each in patterns] for key in patterns[0]}
        marker.update(color=list(fills), pattern=_HATCHING | pattern)
    else:
        marker.update(color=fills[0], pattern=_HATCHING | patterns[0])
    marker["line"] = {"color": _BLACK, "width": 0.6}


def _restyle_area(trace: Json) -> None:
    if (look := _look(trace.get("fillcolor"))) is None:
        return
    trace["fillcolor"], pattern = _texture(look, None)
    if trace.get("hoveron") == "fills":  # a ribbon, which must be followed through those it crosses
        trace.update(mode="lines", line={"color": _BLACK, "width": 0.6})
        trace["fillpattern"] = _HATCHING | pattern | {"bgcolor": trace["fillcolor"]}
    else:
        trace["fillcolor"] = _FILLS[2]


def _greyed(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _greyed(each, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_greyed(each, key) for each in value]
    if isinstance(value, str):
        return (_COLOUR if "color" in key else _SPAN).sub(_grey, value)
    return value


def _grey(found: re.Match[str]) -> str:
    """As bright as the colour, so that text keeps its contrast."""
    colour, opacity = found[0], None
    if not colour.startswith("#"):
        *channels, opacity = found.groups()
        colour = "#" + bytes(min(int(channel), 255) for channel in channels).hex()
    level = round(255 * luminance(colour) ** (1 / 2.2))
    if opacity:
        return f"rgba({level},{level},{level}{opacity})"
    return _NOMINAL_GREYS.get(colour, "#" + f"{level:02x}" * 3)
