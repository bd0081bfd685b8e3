"""One column's entry in the codebook, from its own cells."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from latentia.data.cells import (
    Cells,
    Floats,
    answer_key,
    as_number,
    distinct_texts,
    is_non_answer,
    number_label,
    read_words,
)
from latentia.data.codebook import Category, Column, Histogram
from latentia.data.codes import MAX_SCALE_POINTS, are_whole, is_scale, sort_out_codes
from latentia.data.limits import MAX_CATEGORIES
from latentia.data.names import is_id_name
from latentia.data.scales import score_labels
from latentia.data.wording import listing, quote

_MAX_SPELLINGS = 20 * MAX_CATEGORIES
_MAX_STRAY_WORDS = 5
_HISTOGRAM_BARS = 20
_LARGEST_NUMBER = 1e100  # squares must not overflow
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b|\d{1,2}:\d\d")


def describe_column(name: str, cells: Cells, numbers: Floats) -> Column:
    """`numbers` are the cells as `read_numbers` gives them."""
    present = numbers[~np.isnan(numbers)]
    column = Column(name=name, kind="text", n_missing=len(cells) - len(present))
    spellings = read_words(cells, numbers)
    if len(spellings.dictionary) > _MAX_SPELLINGS:
        column.n_missing = cells.null_count
        column.not_a_count = spellings[0].as_py()
        column.note = _text_note(column.not_a_count or "")
        return column

    words = []
    for word in _merge_spellings(spellings):
        if not is_non_answer(word.label):
            words.append(word)
            column.n_missing -= word.count
        elif word.label:
            column.missing_codes.append(word)
    column.not_a_count = _first_non_count(cells, numbers)

    if pa.types.is_dictionary(cells.type) and cells.type.ordered and column.n_missing < len(cells):
        _describe_declared(column, cells)
    elif flaw := _number_flaw(column, cells, present):
        column.note = flaw
        column.not_a_count = column.not_a_count or number_label(present[0])
    else:
        _describe_answers(column, cells, present, words)
    if column.doubtful_codes:
        column.note = (
            f"Unlike its other answers, {listing(column.doubtful_codes)} may mean 'no answer'."
        )
    return column


def _describe_answers(column: Column, cells: Cells, present: Floats, words: list[Category]) -> None:
    values, counts = np.unique(present, return_counts=True)
    missing, doubtful = sort_out_codes(values, counts)
    absent = np.isin(values, missing)
    column.missing_codes += _number_categories(values[absent], counts[absent])
    column.n_missing += int(counts[absent].sum())
    values, counts = values[~absent], counts[~absent]
    if not len(values) and not words:
        column.kind, column.note = "empty", "It has no answers."
        return

    few = len(values) <= MAX_CATEGORIES
    categories = (_number_categories(values, counts) if few else []) + words
    numbered = few and words and len(score_labels([c.label for c in categories])) == len(categories)
    mostly_numbers = counts.sum() > sum(word.count for word in words)
    if mostly_numbers and len(words) <= _MAX_STRAY_WORDS and not numbered:
        if _is_identifier(column.name, cells, values, counts):
            column.note = "It looks like an ID."
            return
        column.doubtful_codes = [*map(number_label, doubtful), *(word.label for word in words)]
        column.categories = categories if few else []
        sure = ~np.isin(values, doubtful)
        _describe_numbers(column, values[sure], counts[sure])
    elif few and not _is_free_text(categories):
        _describe_labels(column, categories)
    elif mostly_numbers:
        column.note = f"It mixes numbers with text such as {quote(words[0].label)}."
    else:
        column.note = _text_note(words[0].label)


def _describe_numbers(column: Column, values: Floats, counts: np.ndarray) -> None:
    column.numeric = column.ordered = True
    if is_scale(values):
        column.kind = "categorical"
        _fill_gaps(column, values)
        return
    column.kind = "continuous"
    bars = np.linspace(values[0], values[-1], _HISTOGRAM_BARS + 1)
    span = values[-1] - values[0]
    if span < 1e9 and are_whole(values):  # bars of unequal numbers of values would look like a comb
        width = np.ceil((span + 1) / _HISTOGRAM_BARS)
        bars = np.arange(values[0] - 0.5, values[-1] + width, width)
    heights, edges = np.histogram(values, bars, weights=counts)
    column.histogram = Histogram(edges=edges.tolist(), counts=heights.tolist())


def _fill_gaps(column: Column, values: Floats) -> None:
    """Add the 2 to 1, 3, 4, 5, but nothing to 1, 3 or to 10, 20, 30."""
    n_points = values[-1] - values[0] + 1
    if n_points < min(2 * len(values), MAX_SCALE_POINTS) and 1 in np.diff(values):
        gaps = np.setdiff1d(np.arange(values[0], values[-1]), values)
        column.categories += _number_categories(gaps, np.zeros(len(gaps), int))
        column.categories.sort(key=scale_order)


def _describe_labels(column: Column, categories: list[Category]) -> None:
    scores = score_labels([category.label for category in categories])
    scores = scores or score_labels([c.label for c in categories if c.count > 1])
    strays = [category for category in categories if category.label not in scores]
    # A few odd cells beside a known scale are more often slips than a reason to drop its order.
    slips = len(scores) >= 2 and len(strays) < len(scores)
    slips &= sum(c.count for c in strays) < 0.1 * sum(c.count for c in categories)
    column.kind = "categorical"
    column.ordered = not strays or slips
    column.doubtful_codes = [category.label for category in strays] if slips else []
    for category in categories:
        category.score = scores.get(category.label) if column.ordered else None
    column.categories = sorted(categories, key=scale_order)


def _describe_declared(column: Column, cells: Cells) -> None:
    """An ordered categorical of a data frame states its own scale."""
    categories = [c for c in _merge_spellings(cells) if not is_non_answer(c.label)]
    if len(categories) > MAX_CATEGORIES:
        column.note = f"It has more than the limit of {MAX_CATEGORIES} categories."
        return
    numbers = [as_number(category.label) for category in categories]
    rising = numbers == sorted(number for number in numbers if number is not None)
    for position, (category, number) in enumerate(zip(categories, numbers, strict=True), 1):
        category.score = number if rising else float(position)
    column.kind, column.ordered, column.categories = "categorical", True, categories


def scale_order(category: Category) -> tuple[bool, float, str]:
    return category.score is None, category.score or 0.0, category.label.casefold()


def _merge_spellings(cells: Cells) -> list[Category]:
    """One category for each answer in a dictionary array, under its commonest spelling."""
    texts = cells.dictionary.to_pylist()
    counts = np.bincount(cells.indices.drop_null().to_numpy(), minlength=len(texts))
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, count in zip(texts, counts.tolist(), strict=True):
        groups[answer_key(text)][" ".join(text.split())] += count
    keys = list(groups) if cells.type.ordered else sorted(groups)
    return [
        Category(
            label=max(sorted(groups[key]), key=groups[key].__getitem__), count=groups[key].total()
        )
        for key in keys
    ]


def _number_categories(values: Floats, counts: np.ndarray) -> list[Category]:
    return [
        Category(label=number_label(value), count=count, score=value)
        for value, count in zip(values.tolist(), counts.tolist(), strict=True)
    ]


def _first_non_count(cells: Cells, numbers: Floats) -> str | None:
    counts = (numbers >= 0) & (numbers == np.round(numbers)) & (numbers < 1e15)
    if counts.all():
        return None
    cell = cells[int(counts.argmin())].as_py()
    return "" if pd.isna(cell) else str(cell)[:100]


def _number_flaw(column: Column, cells: Cells, present: Floats) -> str | None:
    """Why the numbers cannot be taken as read, judged by the first of the column's texts."""
    if not len(present):
        return None
    if np.abs(present).max() > _LARGEST_NUMBER:
        return "It holds numbers too large to compute with."
    sample = distinct_texts(cells)[:200]
    if not pa.types.is_string(sample.type):
        return None
    texts = [text.strip() for text in sample.to_pylist() if text]
    commas = [text for text in texts if re.fullmatch(r"[-−]?\d*(,\d+)+", text)]
    points = [text for text in texts if re.fullmatch(r"-?\d*\.\d+", text)]
    whole = {text for text in texts if text.isdecimal() and not re.fullmatch("99+", text)}
    column.decimal_comma = bool(commas)

    choices = [text.split(",") for text in commas]
    if (
        choices
        and all(re.fullmatch(r"[1-9]\d?(,[1-9]\d?)+", text) for text in commas)
        and all(sorted(set(parts), key=int) == parts for parts in choices)
        and any(set(parts) & whole for parts in choices)
        and any(parts[1:] not in (["5"], ["25"], ["75"], ["33"], ["67"]) for parts in choices)
    ):
        return (
            f"Cells such as {quote(commas[0])} look like several answers, which need a yes/no "
            "column each (if they are decimals, write them with a point)."
        )
    for marked, beside in (commas, whole or points), (points, any(len(w) == 3 for w in whole)):
        grouped = all(re.fullmatch(r"-?[1-9]\d{0,2}([.,]\d{3})+", text) for text in marked)
        if marked and beside and grouped:
            return (
                f"{quote(marked[0])} may be a decimal or have a thousands separator, so save the "
                "column without separators, or with another number of decimals."
            )
    return None


def _is_identifier(name: str, cells: Cells, values: Floats, counts: np.ndarray) -> bool:
    unique = counts.max() == 1
    if is_id_name(name):
        return bool(unique or len(values) > MAX_SCALE_POINTS)
    if not unique or len(values) <= MAX_SCALE_POINTS or not are_whole(values):
        return False
    padded = pc.match_substring_regex(cells[:1000].cast(pa.string()), r"^0\d")
    return bool(values[-1] - values[0] + 1 == len(values) or pc.any(padded).as_py())


def _is_free_text(categories: list[Category]) -> bool:
    n_distinct, n_answers = len(categories), sum(category.count for category in categories)
    if n_distinct > MAX_CATEGORIES or all(_DATE.match(category.label) for category in categories):
        return True
    seldom_repeated = n_distinct >= 5 and n_distinct > (0.5 if n_distinct > 10 else 0.9) * n_answers
    return seldom_repeated and len(score_labels([c.label for c in categories])) < n_distinct


def _text_note(example: str) -> str:
    if _DATE.match(example):
        return "It holds dates or times."
    return f"It holds free text, IDs or too many different labels, such as {quote(example, 30)}."
