"""An item's scale, on which several categories may be read as one."""

from itertools import accumulate, pairwise
from math import isclose
from statistics import fmean

from pydantic import BaseModel, ConfigDict, Field

from latentia.data.cells import answer_key
from latentia.data.codebook import Category, Column
from latentia.data.codes import MAX_SCALE_POINTS
from latentia.data.wording import listing, quote
from latentia.errors import InputError

Scale = list[list[Category]]  # the categories in order, each as the answers that it stands for


class Merge(BaseModel):
    """Categories to read as one. Merges apply in turn, so one may extend an earlier one."""

    model_config = ConfigDict(extra="forbid")

    categories: list[str] = Field(description="Two or more; neighbours, if the item is ordered.")
    items: list[str] | None = Field(
        default=None, description="Default: every item that has these categories."
    )


class MergedCategory(BaseModel):
    """What a merge made of an item's answers."""

    label: str
    parts: list[str]
    score: float | None


def apply_merge(scales: dict[str, Scale], categories: list[str], items: list[str] | None) -> None:
    """Replace the scales, which are given by item."""
    keys = set(map(answer_key, categories))
    if len(keys) < 2:
        found = f"only {quote(categories[0])}" if categories else "no category"
        raise InputError(f"A merge lists {found}. List two or more different categories.")
    if items is None:
        items = [name for name, scale in scales.items() if keys <= _keys(scale)]
    if not items:
        raise InputError(
            f"The merge of {listing(categories)} applies to no item. "
            "Give the categories as the data show them, and items that have them."
        )
    for name in dict.fromkeys(items):
        scales[name] = _merged(name, scales[name], categories)


def scale_of(column: Column, categories: list[Category]) -> Scale:
    """The categories, merged as the column's edits say."""
    scales = {column.name: [[category] for category in categories]}
    for merge in column.merges:
        apply_merge(scales, merge, [column.name])
    return scales[column.name]


def pooled(parts: list[Category]) -> Category:
    scores = [part.score for part in parts if part.score is not None]
    return Category(
        label=" + ".join(part.label for part in parts),
        count=sum(part.count for part in parts),
        score=fmean(scores) if len(scores) == len(parts) else None,
    )


def merged_categories(scale: Scale) -> list[MergedCategory]:
    wholes = ((pooled(parts), parts) for parts in scale if len(parts) > 1)
    return [
        MergedCategory(label=whole.label, parts=[part.label for part in parts], score=whole.score)
        for whole, parts in wholes
    ]


def positions(scale: Scale) -> list[float]:
    """Each category's place on an ordered scale. A merge takes one place, and a gap is kept."""
    scores = [part.score or 0.0 for parts in scale for part in parts]
    steps = [after - before for before, after in pairwise(scores)]
    unit = min(steps)
    strides = [round(step / unit) for step in steps]
    # 10, 20, 40, 50 has a gap, but 1, 2, 5, 10 is four codes in a row.
    on_grid = all(isclose(step, n * unit) for step, n in zip(steps, strides, strict=True))
    if not on_grid or sum(strides) + 1 >= min(2 * len(scores), MAX_SCALE_POINTS):
        strides = [1] * len(steps)
    starts = accumulate(map(len, scale[:-1]))
    origin = scores[0] if unit == 1 and scores[0].is_integer() else 1.0
    return list(accumulate((float(strides[start - 1]) for start in starts), initial=origin))


def _keys(scale: Scale) -> set[str]:
    return {answer_key(c.label) for parts in scale for c in [*parts, pooled(parts)]}


def _merged(name: str, scale: Scale, categories: list[str]) -> Scale:
    labels = [pooled(parts).label for parts in scale]
    if absent := [label for label in categories if answer_key(label) not in _keys(scale)]:
        remedy = f"Choose from {listing(labels, 12)}." if labels else "Leave it out of the merge."
        raise InputError(f"Item {quote(name)} has no category {listing(absent)} to merge. {remedy}")
    keys = set(map(answer_key, categories))
    places = [place for place, parts in enumerate(scale) if keys & _keys([parts])]
    between = [labels[place] for place in range(places[0], places[-1]) if place not in places]
    if between and all(part.score is not None for parts in scale for part in parts):
        raise InputError(
            f"In item {quote(name)}, {listing(categories)} are not neighbours on the scale. "
            f"Add {listing(between)} to the merge, or merge other categories."
        )
    merged = [parts for place, parts in enumerate(scale) if place not in places]
    merged.insert(places[0], [part for place in places for part in scale[place]])
    if sum(pooled(parts).count > 0 for parts in merged) < 2:
        raise InputError(
            f"Merging {listing(categories)} leaves item {quote(name)} with only one answer. "
            "Merge fewer categories, or name the items that the merge is for."
        )
    return merged
