"""Rows reduced to their distinct response patterns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from latentia.data.cells import Cells, Floats, answer_key, as_number, read_numbers, spread
from latentia.data.codebook import Column
from latentia.data.codes import magnitude_flaw, varies
from latentia.data.dataset import Dataset
from latentia.data.design import Design, read_frequencies
from latentia.data.merging import MergedCategory
from latentia.data.notes import reading_notes
from latentia.data.selection import (
    Item,
    Selection,
    choose_columns,
    constant_item_error,
    missing_codes,
)
from latentia.data.settling import settled_cells
from latentia.data.wording import quote
from latentia.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Responses:
    """The distinct patterns of answers, sorted so that the order of the rows leaves no trace."""

    items: list[Item]
    codes: NDArray[np.int16]  # [pattern, categorical or ordinal item]: its category, or -1
    values: NDArray[np.float64]  # [pattern, continuous item]: NaN where missing
    counts: NDArray[np.float64]  # [pattern]: people, always above zero
    weights: NDArray[np.float64]  # [pattern]: Σw over its people; all patterns' add up to n
    squared_weights: NDArray[np.float64]  # [pattern]: Σw² over its people
    clusters: "csr_array[np.float64] | None"  # [cluster, pattern]: Σw
    pattern_of_row: NDArray[np.intp]  # [row]: -1 for a row with no answer or a frequency of zero
    notes: list[str]  # what the user should know about how the answers were read


def collect_responses(dataset: Dataset, selection: Selection) -> Responses:
    """Pool the rows that gave the same answers to the selected items."""
    codebook = dataset.codebook
    chosen = choose_columns(codebook, selection)
    columns = {column.name: column for _, column in chosen}
    codes, values = {}, {}
    answered = np.zeros(codebook.n_rows, bool)
    for item, column in chosen:
        cells = settled_cells(dataset.table, column)
        if item.treat != "continuous":
            codes[item.name] = _read_codes(cells, item.categories, item.merged)
            answered |= codes[item.name] >= 0
        else:
            numbers = _read_values(cells, column, missing_codes(column, selection))
            for whole in item.merged:
                numbers = np.where(_read_codes(cells, whole.parts) >= 0, whole.score or 0, numbers)
            values[item.name] = numbers
            answered |= ~np.isnan(numbers)

    people = read_frequencies(dataset, selection)
    used = answered & (people > 0)
    if not used.any():
        raise InputError(
            "No row has both an answer and a frequency above zero. Check the frequency column "
            "and the codes listed as missing."
        )

    keys = [*_pack(list(codes.values())), *values.values()]
    pattern_of_row, examples = _find_patterns(keys, used)
    design = Design(dataset, selection, pattern_of_row)
    weights = design.total(1)
    for name, answers in codes.items():
        codes[name] = answers = answers[examples]
        _check_varies(columns[name], answers, answers >= 0, weights)
    pattern_values = np.empty((len(examples), len(values)))
    for position, (name, numbers) in enumerate(values.items()):
        pattern_values[:, position] = numbers = numbers[examples] + 0.0  # no negative zeros
        _check_varies(columns[name], numbers, ~np.isnan(numbers), weights)
    return Responses(
        items=[item for item, _ in chosen],
        codes=np.array([*codes.values()], np.int16).reshape(-1, len(examples)).T.copy(),
        values=pattern_values,
        counts=design.total(0),
        weights=weights,
        squared_weights=design.total(2),
        clusters=design.clusters(selection.cluster) if selection.cluster else None,
        pattern_of_row=pattern_of_row,
        notes=reading_notes(codebook, selection, list(columns.values()), answered, people),
    )


def _read_codes(
    cells: Cells, labels: list[str], merged: Sequence[MergedCategory] = ()
) -> NDArray[np.int16]:
    parts = {whole.label: whole.parts for whole in merged}
    position = {
        answer_key(part): index
        for index, label in enumerate(labels)
        for part in parts.get(label, [label])
    }
    cells = cells.dictionary_encode()
    keys = (answer_key(str(text)) for text in cells.dictionary.to_pylist())
    return spread(np.array([position.get(key, -1) for key in keys], np.int16), cells, -1)


def _read_values(cells: Cells, column: Column, missing: list[str]) -> Floats:
    if not column.numeric:
        keys = set(map(answer_key, missing))
        scores = {c.label: c.score for c in column.categories if answer_key(c.label) not in keys}
        return np.array([*scores.values(), np.nan], float)[_read_codes(cells, list(scores))]
    numbers = read_numbers(cells)
    absent = np.isin(
        numbers, [number for code in missing if (number := as_number(code)) is not None]
    )
    return np.where(absent, np.nan, numbers) if absent.any() else numbers


def _pack(codes: list[NDArray[np.int16]]) -> list[NDArray[np.int64]]:
    """Many items' codes as the digits of a few integers, which sort the same way but faster."""
    words: list[NDArray[np.int64]] = []
    room = 0
    for answers in codes:
        base = int(answers.max()) + 2
        if room < base:
            words.append(np.zeros(len(answers), np.int64))
            room = 2**62
        words[-1] *= base
        words[-1] += answers + 1
        room //= base
    return words


def _find_patterns(
    keys: list[NDArray[Any]], used: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each row's pattern, and one row for each pattern."""
    table = pa.record_batch(keys, names=[str(position) for position in range(len(keys))])
    order = pc.sort_indices(table, [(name, "ascending") for name in table.schema.names])
    rows = order.to_numpy().astype(np.intp)
    rows = rows[used[rows]]
    same = np.arange(1, len(rows))  # the places in `rows` that are, so far, like the one before
    for key in keys:
        this, previous = key[rows[same]], key[rows[same - 1]]
        same = same[(this == previous) | (np.isnan(this) & np.isnan(previous))]
    is_new = np.ones(len(rows), bool)
    is_new[same] = False
    pattern_of_row = np.full(len(used), -1, np.intp)
    pattern_of_row[rows] = np.cumsum(is_new) - 1
    return pattern_of_row, rows[is_new]


def _check_varies(
    column: Column, answers: NDArray[Any], given: NDArray[np.bool_], weights: Floats
) -> None:
    """The codebook judged all rows. Those that are used, less their missing codes, may differ."""
    if not varies(answers[given]):
        raise constant_item_error(column)
    weighted = answers[given & (weights > 0)]
    if not varies(weighted):
        raise InputError(
            f"Column {quote(column.name)} has fewer than two different answers in the rows whose "
            "weight is above zero. Leave it out of the items, or check the weights."
        )
    if flaw := magnitude_flaw(weighted.astype(np.float64)):
        raise InputError(f"Column {quote(column.name)} cannot be an item. {flaw}")
