"""The numbers that users read off a model, each with its slopes for the delta method."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from latentia.analyses.evidence import EstimateKind
from latentia.analyses.sample import Sample
from latentia.engine.derivatives import Point
from latentia.engine.families.table import UNIT
from latentia.engine.lanes import Floats


class Name(NamedTuple):
    kind: EstimateKind
    item: str | None = None
    category: str | None = None
    other_item: str | None = None
    other_category: str | None = None


class Quantity(NamedTuple):
    """One number in each of some classes."""

    name: Name
    classes: Sequence[int | None]  # from 1, or None for a number that all share
    values: Floats  # [class]
    slopes: Floats  # [class, direction], in units
    unit: float = 1.0
    limits: tuple[float, float] = (-np.inf, np.inf)


def quantities(sample: Sample, point: Point) -> list[Quantity]:
    shares = Quantity(Name("share"), _every(point), point.theta[0], point.directions[0], 1, (0, 1))
    place = {item.name: j for j, item in enumerate(sample.items)}
    found = [*_answers(sample, point), *_effects(sample, point), *_moments(sample, point)]
    found.sort(key=lambda each: (each.name.other_item is not None, place[each.name.item or ""]))
    return [shares, *found] if point.model.n_classes > 1 else found


def _every(point: Point) -> range:
    return range(1, point.model.n_classes + 1)


def _answers(sample: Sample, point: Point) -> Iterator[Quantity]:
    model, classes = point.model, _every(point)
    family, rows = model.measurement.loglinear, model.effect_rows
    cells = [
        table.probability_slopes(point.theta[rows][own], point.directions[rows][own])
        for table, own in zip(family.tables, family.rows, strict=True)
    ]
    tables = model.estimates(point.theta).probabilities, model.by_item(point.directions, cells)
    for j, (item, values, slopes) in enumerate(zip(sample.discrete, *tables, strict=True)):
        for c, category in enumerate(sample.categories(j)):
            name = Name("probability", item.name, category)
            yield Quantity(name, classes, values[:, c], slopes[c], 1, (0, 1))
        if item.scores:
            scores = np.array(item.scores)[sample.chosen[j]]
            low, high = scores.min(), scores.max()
            if high > low:
                slope = np.tensordot((scores - low) / (high - low), slopes, 1)
                name = Name("mean", item.name)
                yield Quantity(name, classes, values @ scores, slope, high - low, (low, high))


def _effects(sample: Sample, point: Point) -> Iterator[Quantity]:
    data, rows = point.model.measurement, point.model.effect_rows
    family, ordinal = data.loglinear, data.structure.positions
    for items, table, own in zip(data.table_items, family.tables, family.rows, strict=True):
        values, slopes = UNIT * point.theta[rows][own], UNIT * point.directions[rows][own]
        names = [sample.discrete[j].name for j in items]
        for a, j in enumerate(items):
            if j in ordinal:
                row, step = table.main[a].start, table.steps[a]
                gaps = step * (values[row, 1:] - values[row, 0]), slopes[row, 1:] - slopes[row, 0]
                yield Quantity(Name("location", names[a]), _every(point)[1:], *gaps, step)
        against = [[None] if j in ordinal else [*sample.categories(j)[1:]] for j in items]
        for (a, b), effects in table.associations.items():
            step = table.steps[a] * table.steps[b]
            for row, (one, other) in enumerate(product(against[a], against[b]), effects.start):
                name = Name("association", names[a], one, names[b], other)
                yield Quantity(name, [None], step * values[row, :1], slopes[row, :1], step)


def _moments(sample: Sample, point: Point) -> Iterator[Quantity]:
    model, names = point.model, [item.name for item in sample.continuous]
    family, rows = model.measurement.continuous, model.continuous_rows
    values, slopes = point.theta[rows], point.directions[rows]

    def spread(name: Name, row: int, unit: float, least: float) -> Quantity:
        shared = len(set(model.map.parameter[rows][row])) < model.n_classes
        classes, n = ([None], 1) if shared else (_every(point), model.n_classes)
        return Quantity(
            name, classes, unit * values[row, :n], slopes[row, :n], unit, (least, np.inf)
        )

    for j, (name, scale) in enumerate(zip(names, family.scale, strict=True)):
        means = family.centre[j] + scale * values[j]
        yield Quantity(Name("mean", name), _every(point), means, slopes[j], scale)
        yield spread(Name("variance", name), family.variance_rows[j], scale**2, 0)
    for a, b in combinations(range(model.measurement.multinormal.n_items), 2):
        if model.measurement.multinormal.covaries[a, b]:
            pair = Name("covariance", names[a], other_item=names[b])
            unit = family.scale[a] * family.scale[b]
            yield spread(pair, family.variance_rows[a] + b - a, unit, -np.inf)
