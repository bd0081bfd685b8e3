"""An item's cells as the codes of its categories, or as numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from latentia.data.cells import Cells, Floats, answer_key, as_number, read_numbers, spread
from latentia.data.codebook import Column
from latentia.data.dataset import Dataset
from latentia.data.merging import MergedCategory
from latentia.data.selection import Item, Selection, missing_codes
from latentia.data.settling import settled_cells

Answers = NDArray[Any]  # codes with -1 for a missing answer, or numbers with NaN


def read_answers(dataset: Dataset, selection: Selection, item: Item, column: Column) -> Answers:
    """[row]: the answer to the item."""
    cells = settled_cells(dataset.table, column)
    if item.treat != "continuous":
        return read_codes(cells, item.categories, item.merged)
    numbers = _read_values(cells, column, missing_codes(column, selection))
    for whole in item.merged:
        numbers = np.where(read_codes(cells, whole.parts) >= 0, whole.score or 0, numbers)
    return numbers


def are_codes(answers: Answers) -> bool:
    return bool(answers.dtype.kind == "i")


def given(answers: Answers) -> NDArray[np.bool_]:
    return answers >= 0 if are_codes(answers) else ~np.isnan(answers)


def read_codes(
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
        return np.array([*scores.values(), np.nan], float)[read_codes(cells, list(scores))]
    numbers = read_numbers(cells)
    absent = np.isin(
        numbers, [number for code in missing if (number := as_number(code)) is not None]
    )
    return np.where(absent, np.nan, numbers) if absent.any() else numbers
