"""Finding the rows whose answers are the same."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from latentia.data.answers import Answers, are_codes


def find_patterns(
    answers: list[Answers], used: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each row's pattern, and one row for each pattern."""
    codes = [column for column in answers if are_codes(column)]
    keys: list[NDArray[Any]] = [*_pack(codes), *(c for c in answers if not are_codes(c))]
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
