"""The order of labels of waves and groups, where it is certain."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from latentia.data.cells import Cells, answer_key, as_number, fold, natural_key
from latentia.data.scales import score_labels
from latentia.data.wave_names import PHASES

_DATE_FORMATS = [
    *(f"{day} {year}" for day in ("%d %m", "%m %d", "%d %b", "%d %B") for year in ("%Y", "%y")),
    *("%b %d %Y", "%B %d %Y", "%m %Y", "%b %Y", "%B %Y"),
]


def lists_all(scale: list[str], labels: list[str]) -> bool:
    return set(map(answer_key, labels)) <= set(map(answer_key, scale))


def known_order(labels: list[str], cells: Cells, scales: list[list[str]]) -> list[str] | None:
    """The labels of a column in order, or None if that would be a guess."""
    if all(as_number(label) is not None for label in labels):  # an item's scale may list them too
        return sorted(labels, key=natural_key)
    if pa.types.is_dictionary(cells.type) and cells.type.ordered:
        scales = [*scales, cells.dictionary.to_pylist()]
    for scale in scales:
        if lists_all(scale, labels):
            place = {answer_key(label): index for index, label in enumerate(scale)}
            return sorted(labels, key=lambda label: place[answer_key(label)])
    return _evident_order(labels)


def _evident_order(labels: list[str]) -> list[str] | None:
    if len(labels) < 2:
        return labels
    phases = {label: PHASES.get(re.sub(r"[\W_]", "", fold(label)), 0) for label in labels}
    if first := [label for label in labels if phases[label] < 0]:
        rest = _evident_order([label for label in labels if label not in first])
        return first + rest if len(first) == 1 and rest else None
    if readings := _date_orders(labels):
        return readings[0] if all(order == readings[0] for order in readings) else None
    return (
        _ranked(labels, {label: place for label, place in phases.items() if place})
        or _ranked(labels, _numbered(labels))
        or _ranked(labels, score_labels(labels))
    )


def _ranked(labels: list[str], ranks: Mapping[str, Any]) -> list[str] | None:
    complete = len(set(ranks.values())) == len(labels)
    return sorted(labels, key=ranks.__getitem__) if complete else None


def _date_orders(labels: list[str]) -> list[list[str] | None]:
    """Their order under each format that fits: 01/02/2020 may be in January or February."""
    texts = pd.Series([re.sub(r"[\s/.,-]+", " ", label) for label in labels])
    readings = (pd.to_datetime(texts, format=form, errors="coerce") for form in _DATE_FORMATS)
    return [
        _ranked(labels, dict(zip(labels, dates, strict=True)))
        for dates in readings
        if dates.notna().all()
    ]


def _numbered(labels: list[str]) -> dict[str, tuple[int, ...]]:
    """Labels that differ in one number, as 'wave 2' does, or start with a year, as ISO dates do."""
    if len({re.sub(r"\s*\d+\s*", "#", fold(label)) for label in labels}) > 1:
        return {}
    if any(re.search(r"(?<!\w)-\d|(?<!\d)\d{1,3}[.,]\d", fold(label)) for label in labels):
        return {}  # 'day -7' and 'month 1.25' are not in the order of their digits
    numbers = {label: tuple(map(int, re.findall(r"\d+", label))) for label in labels}
    n_varying = sum(len(set(place)) > 1 for place in zip(*numbers.values(), strict=True))
    dated = all(found and found[0] >= 1000 for found in numbers.values())
    return numbers if n_varying == 1 or dated else {}
