"""What columns say about each other: shared scales, the likely items, a frequency column."""

import math
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from latentia.data import names
from latentia.data.cells import Cells, answer_key, as_number, read_numbers
from latentia.data.codebook import Column
from latentia.data.describe import codes_note, doubt_note, scale_order
from latentia.data.marks import without_separators
from latentia.data.order import on_scale

Scale = frozenset[str]

_SAMPLE_ROWS = 2000
_BATTERY = 5  # items on one scale that make a column on another an outsider
_RARE = 10  # answers: a category that so few choose in one item may go unchosen in the next
_USABLE = ("categorical", "continuous")
_OTHER_SCALE = "It does not share a scale with the other items."


def assign_roles(columns: list[Column], cells: list[Cells]) -> None:
    """Complete the columns' descriptions in place."""
    _mark_frequency(columns, cells)
    _share_end_labels(columns)
    candidates = []
    for column in columns:
        if reason := _why_no_item(column):
            column.note = reason
        elif column.kind in _USABLE and not column.tick_box:
            candidates.append(column)
    outsiders = _outsiders(candidates)
    for column in candidates:
        if column.name in outsiders:
            column.note = _OTHER_SCALE
    candidates = [column for column in candidates if column.name not in outsiders]
    _share_scales([column for column in candidates if column.kind == "categorical"])
    _mark_items(candidates)
    _mark_tick_boxes(columns)
    for column in columns:
        if column.missing_codes and not column.note:
            column.note = codes_note(column)


def _why_no_item(column: Column) -> str | None:
    if column.likely_frequency:
        return "It looks like the number of people who gave each row's answers."
    if column.choices:
        return column.note
    if sum(category.count > 0 for category in column.categories) == 1:
        return "Everyone gave the same answer."
    if column.kind in _USABLE and names.is_design_name(column.name):
        return "Its name suggests a sampling weight, a cluster or a stratum."
    if column.kind in _USABLE and names.is_metadata_name(column.name):
        return "Its name suggests a record of the survey rather than an answer."
    return None


def _scale(column: Column) -> Scale:
    sure = (label for label in _labels(column) if label not in column.doubtful_codes)
    return frozenset(map(answer_key, sure))


def _share_end_labels(columns: list[Column]) -> None:
    """'Not at all', 2, 3, 4 lies on the scale of a sibling in which someone chose 'Very much'."""
    mixed = {
        position: column
        for position, column in enumerate(columns)
        if {as_number(label) is None for label in _labels(column)} == {True, False}
        and not column.tick_box
    }
    ordered = {_scale(c): c for c in mixed.values() if c.ordered and not c.numeric}
    models = sorted(ordered, key=len, reverse=True)[:20]
    for position, column in mixed.items():
        words = {answer_key(label) for label in _labels(column) if as_number(label) is None}
        if column.ordered and not column.numeric:
            continue
        for scale in filter(words.issubset, models):
            points = [c for c in ordered[scale].categories if answer_key(c.label) in scale]
            if placed := on_scale(column, points, set()):
                placed.order_assumed, placed.note = ordered[scale].order_assumed, doubt_note(placed)
                columns[position] = placed
                break


def _labels(column: Column) -> list[str]:
    return [category.label for category in column.categories]


def _outsiders(columns: list[Column]) -> set[str]:
    """Columns beside a battery with codes only like its own: a vote of 1-3 after 1-4 ratings."""
    coded = [c for c in columns if c.kind == "categorical" and c.numeric]
    scales = [_scale(column) for column in coded]
    n_with_scale = Counter(scales)
    n_with_stem = Counter(names.stem(column.name) for column in columns)
    if max(n_with_scale.values(), default=0) < _BATTERY:
        return set()
    [(usual, _)] = n_with_scale.most_common(1)
    members = [position for position, scale in enumerate(scales) if scale == usual]
    tallies = [_tally(coded[position]) for position in members]
    fewest = {key: min(tally[key] for tally in tallies) for key in usual}
    return {
        column.name
        for position, (column, own) in enumerate(zip(coded, scales, strict=True))
        if not members[0] < position < members[-1]
        and n_with_scale[own] == n_with_stem[names.stem(column.name)] == 1
        and not names.is_background_name(column.name)
        and any((fewest | _tally(column))[key] > _RARE for key in own ^ usual)
    }


def _tally(column: Column) -> dict[str, int]:
    return {answer_key(category.label): category.count for category in column.categories}


def _mark_tick_boxes(columns: list[Column]) -> None:
    """They are items if nothing else is. Beside ratings, their question would hold up the fit."""
    if not any(column.likely_item for column in columns):
        for column in columns:
            column.likely_item = column.tick_box and not _why_no_item(column)


def _share_scales(columns: list[Column]) -> None:
    """Give an item the categories that nobody chose in it, but that its siblings show."""
    n_with_stem = Counter(names.stem(column.name) for column in columns)
    batteries = defaultdict(list)
    for column in columns:
        stem = names.stem(column.name)
        if column.ordered and not names.is_background_name(column.name):
            batteries[stem if n_with_stem[stem] > 1 else None].append((column, _scale(column)))
    for battery in batteries.values():
        n_with_scale = Counter(scale for _, scale in battery)
        example = {scale: column.categories for column, scale in battery}
        for column, own in battery:
            # Codes 1 to 4 may be a scale of their own, and are if enough items show them.
            # Labels leave no such doubt.
            wider = [
                scale
                for scale, n_items in n_with_scale.most_common(20)
                if own < scale
                and len(scale) - len(own) <= 2 < len(own)
                and (n_items > n_with_scale[own] or not column.numeric)
            ]
            if wider:
                counts = {answer_key(c.label): c.count for c in column.categories}
                shared = [
                    category.model_copy(update={"count": counts.get(key, 0)})
                    for category in example[wider[0]]
                    if (key := answer_key(category.label)) in wider[0]
                ]
                strays = [c for c in column.categories if answer_key(c.label) not in wider[0]]
                column.categories = sorted(shared + strays, key=scale_order)


def _mark_items(candidates: list[Column]) -> None:
    questions = [column for column in candidates if not names.is_background_name(column.name)]
    ratings = [column for column in questions if column.kind == "categorical"]
    measures = [column for column in questions if column.kind == "continuous"]
    block = _with_siblings(ratings)
    if len(block) >= 3 or len(block) > len(measures):
        # A block of two is too little to say that the other columns are something else.
        items = block if len(block) >= 3 else ratings
        batteries = Counter(names.stem(column.name) for column in items)
        items = items + [c for c in measures if c.categories and batteries[names.stem(c.name)] > 1]
        reason = _OTHER_SCALE
    elif len(measures) >= 2 or len(ratings) < 2:
        items, reason = measures or ratings, "It is not a measurement like the other items."
    else:
        items, reason = ratings, "It is a measurement, and the other items are not."
    for column in items:
        column.likely_item = True
    for column in candidates:
        if not column.likely_item:
            background = names.is_background_name(column.name)
            column.note = "Its name suggests a background variable." if background else reason


def _with_siblings(columns: list[Column]) -> list[Column]:
    """The columns that share most of their scale, or the stem of their name, with another."""
    scales = [_scale(column) for column in columns]
    n_with_scale = Counter(scales)
    n_with_stem = Counter(names.stem(column.name) for column in columns)
    common = [scale for scale, _ in n_with_scale.most_common(50)]
    return [
        column
        for column, own in zip(columns, scales, strict=True)
        if n_with_scale[own] > 1
        or n_with_stem[names.stem(column.name)] > 1
        or any(own != scale and len(own & scale) >= 0.6 * len(own | scale) for scale in common)
    ]


def _mark_frequency(columns: list[Column], cells: list[Cells]) -> None:
    """A table of patterns gives itself away by a count beside rows that never repeat."""
    for position, column in enumerate(columns):
        named = names.is_frequency_name(column.name)
        hinted = names.may_be_frequency_name(column.name)
        at_edge = position in (0, len(columns) - 1) and column.kind != "text"
        if not (named or hinted or at_edge):
            continue
        first = cells[position][:_SAMPLE_ROWS]
        if mark := (column.as_thousands or column).thousands_mark:
            first = without_separators(first, mark) if named or column.kind == "text" else first
        counts = read_numbers(first)
        # A few bad cells must lead to a question, not to the column's being passed over.
        if np.mean((counts >= 0) & (counts == np.round(counts))) < 0.8:
            continue
        others = [index for index in range(len(columns)) if index != position]
        items = [index for index in others if columns[index].kind == "categorical"]
        only_items = not any(columns[index].kind in ("text", "continuous") for index in others)
        if np.nanmax(counts) <= 1 or not (items or named):
            continue

        # Were the rows people, at least this many pairs of them would be expected to agree.
        log_cells = sum(math.log(len(columns[index].categories)) for index in items)
        expected_pairs = math.comb(len(counts), 2) * math.exp(-log_cells)
        mostly_ones = np.mean(counts == 1) > 0.5
        if named:
            no_ids = not any(columns[index].kind == "text" for index in others)
            plausible = no_ids or mostly_ones or expected_pairs > 3
        elif hinted:
            plausible = expected_pairs > 3 or (only_items and mostly_ones and 0 not in counts)
        else:
            plausible = only_items and expected_pairs > 7 and len(items) > 2
        if plausible:
            shown = others if named and len(items) < 2 else items
            sample = pd.DataFrame({i: cells[i][:_SAMPLE_ROWS].to_pandas() for i in shown})
            column.likely_frequency = bool(sample.duplicated().mean() <= (0.1 if named else 0))
