"""The predictors' effects on the odds of each class, initial state or move."""

import math
from dataclasses import dataclass, replace

from latentia.analyses.followups.results import Effect, Equation, Measure, PredictorsResult
from latentia.report.classes import LatentClass
from latentia.report.interval_figures import Series, forest
from latentia.report.measures import UNBOUNDED, decimals_of, format_value, interval, term_name
from latentia.report.plotting import Json
from latentia.report.table import Cell, Row, Section, Table, columns, row
from latentia.report.text import NOT_APPLICABLE, format_number, format_p, sentence_case

_TITLES = {
    "classes": "Odds ratios of class membership",
    "initial": "Odds ratios of the state at the first wave",
    "transitions": "Odds ratios of moving",
}
_READING = (
    "An odds ratio above 1 means higher odds: for one unit more of a number, or for a category "
    "against its baseline, with the other predictors held constant."
)
_MOST_PLOTTED = 90
_LARGEST_LOGIT = 30  # beyond it, an axis would show nothing else


@dataclass(frozen=True)
class Contrast:
    """One effect, with the names of what it compares."""

    equation: Equation
    effect: Effect
    target: str  # the class, or the move
    against: str
    term: str


def contrasts(found: PredictorsResult, classes: list[LatentClass], block: str) -> list[Contrast]:
    listed = []
    for equation in (each for each in found.equations if each.block == block):
        origin = [classes[number - 1].name for number in equation.origin]
        stays = equation.origin[-1:] == [equation.reference]
        against = "staying" if stays else classes[equation.reference - 1].name
        for effect in sorted(equation.effects, key=lambda effect: effect.class_number):
            target = " → ".join([*origin, classes[effect.class_number - 1].name])
            term = term_name(effect, found.variables)
            listed.append(Contrast(equation, effect, target, against, term))
    return listed


def odds_ratio_section(found: PredictorsResult, classes: list[LatentClass], block: str) -> Section:
    """With a part for each set of groups, chains and waves, if a panel has several."""
    listed = contrasts(found, classes, block)
    if not listed:
        note = "These probabilities are fixed, so the predictors cannot act on them."
        return Section(table=Table(title=_TITLES[block], note=note))
    references = {each.against for each in listed}
    title = _TITLES[block] + (f", against {listed[0].against}" if len(references) == 1 else "")
    parts = []
    for label in dict.fromkeys(each.equation.label for each in listed):
        own = [each for each in listed if each.equation.label == label]
        table = _table(sentence_case(label), own, classes, len(references) > 1)
        parts.append(Section(table=table, figure=_figure(found, own, classes)))
    if len(parts) > 1:
        return Section(table=Table(title=title, note=_READING), parts=parts)
    table = parts[0].table.model_copy(update={"title": title, "note": _READING})
    return Section(table=table, figure=parts[0].figure)


def _table(
    title: str, listed: list[Contrast], classes: list[LatentClass], with_against: bool
) -> Table:
    noun = {"classes": "Class", "initial": "State", "transitions": "Move"}[listed[0].equation.block]
    labels = [
        *columns(target=noun),
        *columns(against="Against") * with_against,
        *columns(term="Predictor"),
    ]
    heads = columns(
        logit=("B", "The change in the log odds."),
        se=("SE", "Its robust standard error."),
        odds_ratio=("Odds ratio", "The factor by which the odds change."),
        interval=("95% CI", "The confidence interval of the odds ratio."),
        p=("p", "Of the test that the odds do not change."),
    )
    rows = [_row(each, classes, with_against) for each in listed]
    return Table(title=title, columns=labels + heads, rows=rows, n_labels=len(labels))


def _row(contrast: Contrast, classes: list[LatentClass], with_against: bool) -> Row:
    effect = contrast.effect
    logit, ratio, decimals = effect.logit, effect.odds_ratio, decimals_of(effect.logit)
    target = Cell(text=contrast.target, swatch=classes[effect.class_number - 1].colour)
    labels: list[Cell | str] = [target, *[contrast.against] * with_against, contrast.term]
    if logit.value is None:
        return row(*labels, UNBOUNDED, *[NOT_APPLICABLE] * 4)
    if effect.variable is None:  # Its exponential is not a ratio of odds.
        ratio = Measure(value=None)
    return row(
        *labels,
        format_number(logit.value, decimals),
        format_number(logit.se, decimals),
        format_number(ratio.value, ratio_decimals(effect)),
        interval(ratio, ratio_decimals(effect)),
        format_p(logit.p),
    )


def ratio_decimals(effect: Effect) -> int:
    """So that neither a ratio near 1 nor one near 0 is rounded away."""
    smallest = effect.odds_ratio.lower or 1
    return max(decimals_of(effect.logit), min(-math.floor(math.log10(smallest)), 4))


def _figure(
    found: PredictorsResult, listed: list[Contrast], classes: list[LatentClass]
) -> Json | None:
    """A number's effect is drawn for one SD, since its own unit may be of any size."""
    numbers = {each.name: each for each in found.variables if not each.categories}
    slopes = [each for each in listed if each.effect.variable is not None]
    if not 0 < len(slopes) <= _MOST_PLOTTED:
        return None
    rows: dict[tuple[object, ...], str] = {}
    points: dict[int, dict[tuple[object, ...], Measure]] = {}
    for each in slopes:
        number = numbers.get(each.effect.variable or "")
        name = each.term + (f", per SD ({format_value(number, number.sd)})" if number else "")
        if each.equation.origin:
            origin = " → ".join(classes[number - 1].name for number in each.equation.origin)
            name = f"From {origin}: {name}"
        key = (*each.equation.origin, each.effect.variable, each.effect.category)
        rows[key] = name
        step = (number.sd if number else None) or 1
        points.setdefault(each.effect.class_number, {})[key] = _per(step, each.effect.logit)
    if slopes[0].equation.origin:
        classes = [replace(each, name=f"To {each.name}") for each in classes]
    series = [
        Series(classes[number - 1], [by_row.get(key, Measure(value=None)) for key in rows])
        for number, by_row in sorted(points.items())
    ]
    references = {each.against for each in slopes}
    against = f" against {slopes[0].against}" if len(references) == 1 else ""
    return forest(list(rows.values()), series, f"Odds ratio{against}, with 95% interval")


def _per(step: float, logit: Measure) -> Measure:
    figures = [logit.value, logit.lower, logit.upper]
    scaled = [step * each for each in figures if each is not None]
    if len(scaled) < len(figures) or max(map(abs, scaled)) > _LARGEST_LOGIT:
        return Measure(value=None)
    value, lower, upper = map(math.exp, scaled)
    return Measure(value=value, lower=lower, upper=upper)
