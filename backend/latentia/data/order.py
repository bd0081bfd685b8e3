"""Scales whose order comes from outside their labels: from end points, siblings or the user."""

import re

from latentia.data.cells import answer_key, fold
from latentia.data.codebook import Category, Column
from latentia.data.scales import score_labels

_NOTHING = re.compile(r"(not|never|none)\b.*")


def place_end_labels(
    column: Column, numbers: list[float], labels: list[Category]
) -> dict[str, float]:
    """Scores for the words of a scale such as 'Not at all', 2, 3, 4, 'Very much', if it is one."""
    if len(numbers) < 2:
        return {}
    words = [word.label for word in labels if word.count > 1]  # one that occurs once may be a slip
    if len(score_labels(every := [word.label for word in labels])) == len(every):
        words = every
    ranks = score_labels(words)
    if len(words) not in (2, 3) or len(ranks) < len(words):
        return {}
    low, *middle, high = sorted(words, key=ranks.__getitem__)
    first, last = numbers[0], numbers[-1]
    if not (first in (1, 2, 3) or first == -last) or last > 9 or any(n % 1 for n in numbers):
        return {}
    holes = [float(n) for n in range(int(first), int(last)) if n not in numbers]
    if (middle and len(holes) != 1) or fold(high) in ("yes", "y", "true"):
        return {}
    # Amounts rise with their numbers, but 1 is 'Strongly agree' in many surveys. And words beside
    # 1 to 5 may be what is left of a recoding.
    rising = bool(_NOTHING.fullmatch(fold(low)))
    column.order_assumed = not rising or (first == 1 and last not in (3, 9))
    return {low: min(first - 1, 1), **dict(zip(middle, holes, strict=False)), high: last + 1}


def on_scale(column: Column, scale: list[Category], ignored: set[str]) -> Column | None:
    """The column with the scale's order, if all its answers but the ignored ones are on it."""
    keys = {answer_key(category.label) for category in scale}
    ignored = ignored | set(map(answer_key, column.doubtful_codes))
    strays = [c for c in column.categories if c.count and answer_key(c.label) not in keys]
    if not column.categories or any(answer_key(c.label) not in ignored for c in strays):
        return None
    own = {answer_key(c.label): c for c in column.categories + column.missing_codes}
    categories = [
        Category(label=found.label, count=found.count, score=point.score)
        if (found := own.get(answer_key(point.label)))
        else Category(label=point.label, count=0, score=point.score)
        for point in scale
    ]
    if not any(category.count for category in categories):
        return None
    return column.model_copy(
        update={
            "categories": categories + [Category(label=c.label, count=c.count) for c in strays],
            "doubtful_codes": [c for c in column.doubtful_codes if answer_key(c) not in keys],
            "missing_codes": [c for c in column.missing_codes if answer_key(c.label) not in keys],
            "ordered": True,
            "order_assumed": False,
            "numeric": False,
        }
    )
