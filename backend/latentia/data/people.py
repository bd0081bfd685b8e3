"""What holds for a person at every wave: group, frequency, weight and cluster."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from latentia.data.cells import answer_key, is_non_answer, natural_key, read_numbers
from latentia.data.codebook import find_columns
from latentia.data.dataset import Dataset
from latentia.data.labels import Labels
from latentia.data.layout import Layout
from latentia.data.limits import MAX_GROUPS
from latentia.data.recoding import settle_codebook
from latentia.data.selection import missing_codes
from latentia.data.settling import settled_cells
from latentia.data.wave_order import known_order
from latentia.data.waves import PanelSelection
from latentia.data.wording import quote
from latentia.errors import InputError


def first_rows(person_of_row: NDArray[np.intp]) -> NDArray[np.intp]:
    """[person]: the first row, or -1."""
    return _first(person_of_row, np.flatnonzero(person_of_row >= 0))


def read_groups(
    dataset: Dataset, selection: PanelSelection, layout: Layout
) -> tuple[list[str], NDArray[np.intp]]:
    """The groups in order, and each person's group or -1."""
    if not selection.group:
        return [], np.zeros(len(layout.places), np.intp)
    [column] = find_columns(dataset.codebook, [selection.group])
    labels = Labels.read(dataset, column.name)
    valid = set(map(answer_key, selection.valid))
    missing = set(map(answer_key, missing_codes(column, selection)))
    shown = [
        label
        for label in labels.shown_in(layout.rows)
        if label and answer_key(label) not in missing
        if answer_key(label) in valid or not is_non_answer(label)
    ]
    if len(shown) > MAX_GROUPS:
        raise InputError(
            f"The group column {quote(column.name)} has {len(shown):,} different values, and the "
            f"limit is {MAX_GROUPS:,}. Choose another column, or combine its values."
        )
    ordered = known_order(shown, dataset.table[column.name], selection.order)
    groups = labels.among(ordered or sorted(shown, key=natural_key))
    rows = _stating_rows(dataset, layout, "group", column.name, groups.of_row)
    return groups.names, np.append(groups.of_row, -1)[rows]


def design_rows(dataset: Dataset, selection: PanelSelection, layout: Layout) -> NDArray[np.intp]:
    """[person]: the row from which to read frequency, weight and cluster. None may change."""
    if selection.waves:
        return layout.person_of_row
    codebook = settle_codebook(dataset.codebook, selection)
    complete = np.ones(codebook.n_rows, bool)
    for role in "frequency", "weight", "cluster":
        if name := getattr(selection, role):
            [column] = find_columns(codebook, [name])
            if role == "cluster":
                labels = Labels.read(dataset, name)
                values = labels.among([c for c in labels.names if not is_non_answer(c)]).of_row
            else:
                values = pd.factorize(read_numbers(settled_cells(dataset.table, column)))[0]
            _stating_rows(dataset, layout, role, column.name, values)
            complete &= values >= 0
    best = _first(layout.person_of_row, layout.rows[complete[layout.rows]])
    return np.where(best >= 0, best, _first(layout.person_of_row, layout.rows))


def _first(person_of_row: NDArray[np.intp], rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """[person]: the first of these rows, or -1."""
    rows = rows[~pd.Index(person_of_row[rows]).duplicated()]
    first = np.full(person_of_row.max() + 1, -1, np.intp)
    first[person_of_row[rows]] = rows
    return first


def _stating_rows(
    dataset: Dataset, layout: Layout, role: str, name: str, values: NDArray[np.intp]
) -> NDArray[np.intp]:
    """[person]: the first row that has a value, or -1. The others must agree or be blank."""
    rows = layout.rows[values[layout.rows] >= 0]
    first = _first(layout.person_of_row, rows)
    earlier = first[layout.person_of_row[rows]]
    if (changed := values[rows] != values[earlier]).any():
        before, after = (
            f"{quote(dataset.cells(name).iloc[row])} in data row {row + 1:,}"
            for row in (earlier[changed.argmax()], rows[changed.argmax()])
        )
        raise InputError(
            f"The {role} column {quote(name)} changes within a person, from {before} to {after}. "
            f"Give each person one {role}, such as that of the first wave."
        )
    return first
