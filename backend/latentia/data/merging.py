"""Several of an item's categories read as one."""

from statistics import fmean

from pydantic import BaseModel, ConfigDict, Field

from latentia.data.cells import answer_key
from latentia.data.codebook import Category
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
