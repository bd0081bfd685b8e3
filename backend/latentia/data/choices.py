"""Answers to 'select all that apply', which list several options in one cell."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from latentia.data.cells import Cells, fold, is_non_answer, natural_key, spread
from latentia.data.codebook import Category, Choices, Column
from latentia.data.limits import MAX_CATEGORIES

_MAX_COMBINATIONS = 50_000
_FIRST_TEXTS = 1_000
_NO, _YES = "No", "Yes"


def find_choices(cells: Cells, sure: bool) -> Choices | None:
    """The options, if the cells list any. If `sure`, they need not look like recurring options."""
    texts = cells.drop_null().cast(pa.string())
    for separator in ";|,":
        if not pc.match_substring(texts[:_FIRST_TEXTS], separator).true_count and not sure:
            continue
        first = texts[:_FIRST_TEXTS].unique().to_pylist()
        if not (sure or _recur([_options(text, separator) for text in first])):
            continue
        tally = texts.value_counts()
        if len(tally) > _MAX_COMBINATIONS or not pc.match_substring(texts, separator).true_count:
            continue
        counts: Counter[str] = Counter()
        spelling: dict[str, str] = {}
        n_answers = 0
        for text, count in sorted((e["values"], e["counts"]) for e in tally.to_pylist()):
            options = _options(text, separator)
            for key, label in options.items():
                spelling.setdefault(key, label)
            counts.update(dict.fromkeys(options, count))
            n_answers += count * bool(options)
        keys = sorted((key for key, _ in counts.most_common(MAX_CATEGORIES)), key=natural_key)
        return Choices(
            separator=separator,
            options=[Category(label=spelling[key], count=counts[key]) for key in keys],
            n_answers=n_answers,
        )
    return None


def option_columns(
    column: Column, choices: Choices, n_rows: int, blank_is_no: bool
) -> list[Column]:
    n_answers = n_rows if blank_is_no else choices.n_answers
    if blank_is_no:
        n_answers -= sum(code.count for code in column.missing_codes)
    return [
        Column(
            name=f"{column.name} [{option.label}]",
            label=column.label and f"{column.label} [{option.label}]",
            kind="categorical",
            ordered=True,
            categories=[
                Category(label=_NO, count=n_answers - option.count, score=0),
                Category(label=_YES, count=option.count, score=1),
            ],
            n_missing=n_rows - n_answers,
            not_a_count=_YES,
            note="It is an option of a select-all question.",
        )
        for option in choices.options
    ]


def option_cells(cells: Cells, choices: Choices, blank_is_no: bool) -> list[Cells]:
    """[option]: 'Yes' or 'No' in each row that has an answer."""
    cells = cells.cast(pa.string()).fill_null("").dictionary_encode()
    texts = cells.dictionary.to_pylist()
    listed = [_options(text, choices.separator) for text in texts]
    answered = [
        bool(o) or (blank_is_no and not fold(t)) for o, t in zip(listed, texts, strict=True)
    ]
    unanswered = ~spread(np.array(answered), cells, False)
    columns = []
    for key in (fold(option.label) for option in choices.options):
        ticks = spread(np.array([key in options for options in listed], np.int32), cells, 0)
        columns.append(
            pa.DictionaryArray.from_arrays(pa.array(ticks, mask=unanswered), [_NO, _YES])
        )
    return columns


def _options(text: str, separator: str) -> dict[str, str]:
    """A cell's options by their folded spelling. A separator within brackets is part of one."""
    if is_non_answer(text) or re.fullmatch(r"-9+|9{3,}", text.strip()):
        return {}
    parts = re.findall(rf"(?:\([^()]*\)|[^{separator}])+", text)
    return {fold(part): " ".join(part.split()) for part in parts if fold(part)}


def _recur(answers: list[dict[str, str]]) -> bool:
    """Options appear in several different answers, unlike the halves of 'Yes, often'."""
    times = Counter(key for options in answers for key in options)
    listed = [key for options in answers if len(options) > 1 for key in options]
    alone = {key for options in answers if len(options) == 1 for key in options}
    recurring = sum(times[key] > 1 for key in listed)
    varied = len(alone.intersection(listed)) >= 2 or len(set(map(len, answers)) - {0, 1}) > 1
    return varied and recurring >= 0.8 * len(listed)
