"""Which columns an analysis uses, and how it reads them."""

from collections import Counter
from difflib import get_close_matches
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from latentia.data.cells import answer_key, as_number, fold
from latentia.data.codebook import Category, Codebook, Column
from latentia.data.describe import scale_order
from latentia.data.limits import MAX_CATEGORIES
from latentia.data.wording import listing, quote
from latentia.errors import InputError

Treatment = Literal["categorical", "continuous"]


class Selection(BaseModel):
    """The user's choices about the columns."""

    model_config = ConfigDict(extra="forbid")

    items: list[str] | None = Field(
        default=None, description="The columns to model. Default: those that look like items."
    )
    treat: Treatment | None = Field(
        default=None,
        description="How to model every item. Default: rating scales and labels as categorical, "
        "measurements as continuous.",
    )
    categorical: list[str] = Field(
        default=[], description="Items that are categorical, whatever `treat` says."
    )
    continuous: list[str] = Field(
        default=[], description="Items that are continuous, whatever `treat` says."
    )
    frequency: str | None = Field(
        default=None,
        description="A column that says how many people each row stands for. An empty name says "
        "that each row is one person.",
    )
    missing: list[str] = Field(default=[], description="Further codes that mean 'no answer'.")
    valid: list[str] = Field(
        default=[], description="Codes that are real answers, though they look like 'no answer'."
    )


class Item(BaseModel):
    """A column as it enters a model."""

    name: str
    treat: Treatment
    categories: list[str] = Field(
        default=[], description="The scale in order, with any category that nobody chose."
    )
    scores: list[float] | None = Field(
        default=None, description="Each category's number on the scale; null if it has no order."
    )


def choose_items(codebook: Codebook, selection: Selection) -> list[Item]:
    """The items that a selection means. Raises InputError if it is wrong or leaves a doubt."""
    columns = _item_columns(codebook, selection)
    _check_frequency(codebook, selection, columns)
    treatments = _treatments(codebook, selection, columns)
    missing, valid = _keys(selection.missing), _keys(selection.valid)
    if both := sorted(missing & valid):
        raise InputError(f"Both 'missing' and 'valid' list {listing(both)}. Remove one of the two.")
    for column in columns:
        if column.kind in ("text", "empty"):
            raise InputError(
                f"Column {quote(column.name)} cannot be an item. {column.note} "
                "Leave it out of the items, or recode it."
            )
    _check_doubts(columns, missing | valid)
    return [_item(column, treatments.get(column.name), missing, valid) for column in columns]


def find_columns(codebook: Codebook, names: list[str]) -> list[Column]:
    by_name = {column.name: column for column in codebook.columns}
    columns = []
    for name in names:
        column = by_name.get(" ".join(name.split()))
        if column is None:
            folded = {fold(known): known for known in by_name}
            close = [folded[key] for key in get_close_matches(fold(name), folded, n=1)]
            hint = (
                f"Did you mean {listing(close)}?"
                if close
                else f"Choose from {listing([*by_name], 12)}."
            )
            raise InputError(f"There is no column {quote(name)}. {hint}")
        columns.append(column)
    return columns


def missing_codes(column: Column, selection: Selection) -> list[str]:
    """The codes that mean 'no answer' in a column, by the reader's judgement or the user's."""
    valid = _keys(selection.valid)
    found = [code.label for code in column.missing_codes if answer_key(code.label) not in valid]
    return found + selection.missing


def constant_item_error(name: str) -> InputError:
    return InputError(
        f"Column {quote(name)} has fewer than two different answers, so it cannot tell classes "
        "apart. Leave it out of the items."
    )


def _keys(codes: list[str]) -> set[str]:
    return set(map(answer_key, codes))


def _item_columns(codebook: Codebook, selection: Selection) -> list[Column]:
    if selection.items is None:
        named = find_columns(codebook, selection.categorical + selection.continuous)
        wanted = {column.name for column in named}
        columns = [
            column
            for column in codebook.columns
            if (column.likely_item or column.name in wanted) and column.name != selection.frequency
        ]
        if not columns:
            first = codebook.columns[0]
            raise InputError(
                f"No column looks like an item. Take {quote(first.name)}: {first.note} "
                "Choose the items yourself, or check that the data have one row per person."
            )
        return columns
    if not selection.items:
        raise InputError("No items are chosen. Choose at least one column as an item.")
    columns = find_columns(codebook, selection.items)
    times = Counter(column.name for column in columns)
    if repeated := [name for name, count in times.items() if count > 1]:
        raise InputError(f"The items list {listing(repeated)} more than once. List each item once.")
    return columns


def _check_frequency(codebook: Codebook, selection: Selection, items: list[Column]) -> None:
    if selection.frequency is None:
        for column in codebook.columns:
            if column.likely_frequency:
                raise InputError(
                    f"Column {quote(column.name)} looks like the number of people who gave each "
                    f"row's answers. If it is, set 'frequency' to {quote(column.name)}. If each "
                    "row is one person, set 'frequency' to none (an empty name, \"\")."
                )
    elif selection.frequency:
        [column] = find_columns(codebook, [selection.frequency])
        if any(item is column for item in items):
            raise InputError(
                f"Column {quote(column.name)} is both an item and the frequency. "
                "Leave it out of the items, or choose another frequency column."
            )
        if column.not_a_count is not None:
            cell = quote(column.not_a_count) if column.not_a_count else "a blank cell"
            raise InputError(
                f"The frequency column {quote(column.name)} contains {cell}. Give every row a "
                "whole number of people, zero or more, in plain digits, or choose another column."
            )


def _treatments(
    codebook: Codebook, selection: Selection, items: list[Column]
) -> dict[str, Treatment | None]:
    """The treatment that the user asks for, by item."""
    categorical = {column.name for column in find_columns(codebook, selection.categorical)}
    continuous = {column.name for column in find_columns(codebook, selection.continuous)}
    if both := sorted(categorical & continuous):
        raise InputError(
            f"Both 'categorical' and 'continuous' list {listing(both)}. Remove one of the two."
        )
    treatments = {column.name: selection.treat for column in items}
    if others := sorted((categorical | continuous) - set(treatments)):
        raise InputError(
            f"A treatment is given for {listing(others)}, which the items do not include. "
            "Add to the items, or remove the treatment."
        )
    treatments.update(dict.fromkeys(categorical, "categorical"))
    treatments.update(dict.fromkeys(continuous, "continuous"))
    return treatments


def _check_doubts(columns: list[Column], settled: set[str]) -> None:
    """Ask about all columns at once, so that one answer is enough."""
    doubts = [
        (column.name, code)
        for column in columns
        for code in column.doubtful_codes
        if answer_key(code) not in settled
    ]
    if doubts:
        names, codes = (list(dict.fromkeys(part)) for part in zip(*doubts, strict=True))
        place = f"Column {listing(names)} contains"
        if len(names) > 1:
            place = f"Columns {listing(names)} contain"
        raise InputError(
            f"{place} {listing(codes, 10)}, unlike the other answers. List a code under 'missing' "
            "if it means 'no answer', or under 'valid' if it is a real answer."
        )


def _item(column: Column, treat: Treatment | None, missing: set[str], valid: set[str]) -> Item:
    restored = [code for code in column.missing_codes if answer_key(code.label) in valid]
    categories = [c for c in column.categories if answer_key(c.label) not in missing]
    if restored:
        categories = _restore(column, categories, restored)
    if column.categories and sum(category.count > 0 for category in categories) < 2:
        raise constant_item_error(column.name)
    scores = [category.score for category in categories if category.score is not None]
    ordered = len(scores) == len(categories)

    if (treat or column.kind) == "categorical":
        if not column.categories or len(categories) > MAX_CATEGORIES + len(restored):
            raise InputError(
                f"Column {quote(column.name)} has more than {MAX_CATEGORIES} different values, "
                "too many for categories. Treat it as continuous, or group its values."
            )
        labels = [category.label for category in categories]
        return Item(
            name=column.name,
            treat="categorical",
            categories=labels,
            scores=scores if ordered else None,
        )

    words = [c.label for c in categories if c.score is None] or [
        code
        for code in column.doubtful_codes
        if column.numeric and answer_key(code) in valid and as_number(code) is None
    ]
    if words:
        raise InputError(
            f"Column {quote(column.name)} cannot be continuous, because the place of "
            f"{listing(words)} on its scale is unknown. Treat it as categorical, or recode its "
            "labels as numbers."
        )
    return Item(name=column.name, treat="continuous")


def _restore(column: Column, categories: list[Category], codes: list[Category]) -> list[Category]:
    """A number has its place among numbers. Any other code leaves the scale without an order."""
    if column.numeric:
        return sorted(categories + codes, key=scale_order)
    return categories + [Category(label=code.label, count=code.count) for code in codes]
