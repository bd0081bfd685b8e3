"""The order of labels that state an amount: '30 minutes', '$1k to $5k', '65 or older'."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

_DAY = 86_400
_SECONDS = {
    name: seconds
    for names, seconds in {
        "second sec": 1,
        "minute min": 60,
        "hour hr h": 3_600,
        "day": _DAY,
        "week wk": 7 * _DAY,
        "month": 365 * _DAY // 12,
        "year yr": 365 * _DAY,
    }.items()
    for name in names.split()
}
_MULTIPLES = {None: 1.0, "k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_BELOW = r"less than|fewer than|under|below|up to|<=?|≤|(?:or|and) (?:less|fewer|under|younger)"
_ABOVE = r"more than|over|above|at least|>=?|≥|\+|(?:or|and) (?:more|over|above|older|up)"
_BOUND = re.compile(rf"(?<![a-z])(?:({_BELOW})|{_ABOVE})(?![a-z])")
# '1.500' is left unmatched, because it is 1500 in some countries.
_AMOUNT = (
    r"(-?\d{1,3}(?:,\d{3})+|-?\d+(?:[.,]\d\d?)?)(?:st|nd|rd|th)?"
    rf"(?: ?(k|thousand|million|billion)\b)?(?: ?({'|'.join(_SECONDS)})s?\b)?"
)
_QUANTITY = re.compile(rf"{_AMOUNT}(?: ?(?:-|to) ?{_AMOUNT})?(\D*)")
_SYMBOL = re.compile(r"[$€£¥%]")


class _Quantity(NamedTuple):
    low: float
    high: float
    periods: tuple[int | None, int | None]  # each end's unit in seconds, if it is one of time
    unit: str  # whatever else the label says
    side: int  # -1 for 'under 5', 1 for '5 or more'


def rank_quantities(labels: list[str]) -> dict[str, float]:
    """Ranks of the folded labels that state an amount, or none if their order is not certain."""
    found = {label: quantity for label in labels if (quantity := _parse(label))}
    some = [quantity for quantity in found.values() if quantity.high or quantity.side]
    periods = {period for quantity in some for period in quantity.periods}
    convert = len(periods - {None}) > 1
    if len({quantity.unit for quantity in some}) != 1 or (convert and None in periods):
        return {}
    spans = {label: _span(quantity, convert) for label, quantity in found.items()}
    ordered = sorted(spans, key=spans.__getitem__)
    if any(a[1] > b[0] or a == b for a, b in pairwise(sorted(spans.values()))):
        return {}
    numbers = [found[label].low for label in ordered]
    exact = not convert and all(quantity.low == quantity.high for quantity in found.values())
    if exact and len(set(numbers)) == len(numbers) and numbers[-1] - numbers[0] <= 10:
        return dict(zip(ordered, numbers, strict=True))
    return {label: float(position) for position, label in enumerate(ordered, 1)}


def is_period(word: str) -> bool:
    return word.removesuffix("s") in _SECONDS


def _parse(label: str) -> _Quantity | None:
    bound = _BOUND.search(label)
    match = _QUANTITY.fullmatch(" ".join(_BOUND.sub("", _SYMBOL.sub("", label)).split()))
    if not match or re.match(r" ?[ap]\.?m\b", match[7]):  # 12 pm comes before 1 pm
        return None
    first, last = match.groups()[:3], match.groups()[3:6] if match[4] else match.groups()[:3]
    low, high = (_number(digits) * _MULTIPLES[multiple] for digits, multiple, _ in (first, last))
    if not first[1] and low * _MULTIPLES[last[1]] <= high:  # '10-20k', but not '500-1k'
        low *= _MULTIPLES[last[1]]
    words = [word.removesuffix("s") for word in match[7].split()]
    unit = [*sorted(set(_SYMBOL.findall(label))), *(w for w in words if w not in ("old", "time"))]
    periods = _SECONDS.get(first[2] or last[2]), _SECONDS.get(last[2])
    if low * (periods[0] or 1) > high * (periods[1] or 1):
        return None
    return _Quantity(low, high, periods, " ".join(unit), (-1 if bound[1] else 1) if bound else 0)


def _number(digits: str) -> float:
    return float(re.sub(r",(?=\d{3})", "", digits).replace(",", "."))


def _span(quantity: _Quantity, convert: bool) -> tuple[float, float]:
    first, last = quantity.periods if convert else (1, 1)
    low, high = quantity.low * (first or 1), quantity.high * (last or 1)
    if quantity.side < 0:
        return (0 if high > 0 else -math.inf), high  # so that '0' comes before 'under 5'
    return low, (math.inf if quantity.side else high)
