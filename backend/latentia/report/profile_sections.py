"""Class profiles in pieces that can be read on a page, however many items and classes there are."""

import math

from latentia.analyses.panel.results import PanelModel
from latentia.analyses.results import ClassModel, FitResult, Profile
from latentia.report.classes import ClassNames, LatentClass, class_columns
from latentia.report.profile_bars import profile_bars
from latentia.report.profile_lines import Levels, profile_lines
from latentia.report.profile_panels import model_levels, profile_panels
from latentia.report.states import worded
from latentia.report.table import Section, Table, columns, row
from latentia.report.text import decimals_for, format_number, format_share

_MOST_ITEMS, _MOST_BARS, _MOST_MODELS = 25, 5, 3
_LONGEST_NAME = 14


def profile_sections(
    result: FitResult, model: ClassModel, classes: list[LatentClass]
) -> list[Section]:
    """The model's profiles as a table, as lines and as bars."""
    scope = ""
    if isinstance(model, PanelModel) and len(model.responses) > 1:
        shown = [each for each in model.responses if each.profiles == model.profiles]
        scope = f"The states' answers are not the same throughout. These are for: {shown[0].label}."
    sections = [Section(table=_profile_table(result, model, classes, scope))]
    for part in (parts := _pieces(len(result.items), _MOST_ITEMS)):
        items, profiles = result.items[part], model.profiles[part]
        if any(map(Levels.of, items, profiles)):
            heading = Table(title="Profile plot" + _span("items", part, parts), note=scope)
            sections.append(Section(table=heading, figure=profile_lines(items, profiles, classes)))
    # The line of a yes/no item already says all.
    detailed = [j for j, item in enumerate(result.items) if len(item.categories) > 2]
    for part in (parts := _pieces(len(detailed), _MOST_ITEMS)):
        for some in (bars := _pieces(len(classes), _MOST_BARS)):
            items = [result.items[j] for j in detailed[part]]
            profiles = [_of_classes(model.profiles[j], some) for j in detailed[part]]
            title = "Answers by class" + _span("classes", some, bars)
            title += f", “{items[0].name}” to “{items[-1].name}”" if parts[1:] else ""
            note = f"A bar is divided by the probability of each answer. {scope}".strip()
            heading = Table(title=worded(result, title), note=note)
            figure = profile_bars(items, profiles, classes[some])
            sections.append(Section(table=heading, figure=figure))
    return sections


def every_profile(result: FitResult, names: ClassNames) -> list[Section]:
    """Those of all the models with two classes or more, side by side."""
    models = [model for model in result.models if model.profiles and model.n_classes > 1]
    short = {k: [_shortened(name) for name in own] for k, own in names.items()}  # for the legends
    sections = []
    for some in (runs := _pieces(len(models), _MOST_MODELS)) if models[1:] else []:
        for part in (parts := _pieces(len(result.items), _MOST_ITEMS)):
            cut = [
                each.model_copy(update={"profiles": each.profiles[part]}) for each in models[some]
            ]
            piece = result.model_copy(update={"items": result.items[part], "models": cut})
            sizes = " to ".join(dict.fromkeys(str(cut[end].n_classes) for end in (0, -1)))
            title = "Profiles of every model" + f", {sizes} classes" * bool(runs[1:])
            note = "A model marked ⚠ is not usable." * any(each.flags for each in cut)
            heading = Table(title=worded(result, title + _span("items", part, parts)), note=note)
            sections.append(Section(table=heading, figure=profile_panels(piece, short)))
    return sections


def _pieces(n: int, most: int) -> list[slice]:
    """As few as will do, of nearly equal sizes."""
    count = math.ceil(n / most)
    return [slice(-(-i * n // count), -(-(i + 1) * n // count)) for i in range(count)]


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def _span(noun: str, part: slice, parts: list[slice]) -> str:
    return f", {noun} {part.start + 1} to {part.stop}" if parts[1:] else ""


def _of_classes(profile: Profile, some: slice) -> Profile:
    return Profile(item=profile.item, probabilities=(profile.probabilities or [])[some])


def _profile_table(
    result: FitResult, model: ClassModel, classes: list[LatentClass], scope: str
) -> Table:
    rows = [
        row(
            level.item.name,
            level.label if level.answer is None else f"P({level.answer})",
            *(
                format_number(value, decimals_for(level.sd) if level.answer is None else 3)
                for value in level.values
            ),
        )
        for level in model_levels(result, model)
    ]
    whose = "Average over the waves" if isinstance(model, PanelModel) else "Estimated"
    shares = row("Share of people", whose, *(format_share(each.share) for each in classes))
    meanings = {
        "P(": "P is the probability of the answer in brackets.",
        "Expected": "An expected score is the mean of the answers’ numbers on the item’s scale.",
    }
    used = [text for key, text in meanings.items() if any(key in r.cells[1].text for r in rows)]
    return Table(
        title=worded(result, "Class profiles"),
        note=" ".join([*used, scope]).strip(),
        columns=columns(item="Item", statistic="Statistic") + class_columns(classes),
        rows=[shares, *rows],
        n_labels=2,
    )
