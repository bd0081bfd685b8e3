"""Where a wide or a long file keeps each person's answers at each wave."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from latentia.data.cells import as_number, is_non_answer, natural_key
from latentia.data.codebook import find_columns
from latentia.data.dataset import Dataset
from latentia.data.labels import Labels, read_people
from latentia.data.wave_names import item_names
from latentia.data.wave_order import known_order
from latentia.data.waves import PanelSelection
from latentia.data.wording import counted, listing, quote
from latentia.errors import InputError

_MOST_EMPTY_VISITS = 50_000_000
_MOST_WAVES_PER_VISIT = 20


@dataclass(frozen=True)
class Layout:
    """An item's stack is the kept rows of its columns, one column after another."""

    columns: dict[str, list[str | None]]  # by item: one for each wave if wide, just one if long
    rows: NDArray[np.intp]  # the rows that are kept
    places: NDArray[np.intp]  # [person, wave]: the place in a stack, or -1
    person_of_row: NDArray[np.intp]  # [row]: numbered in order of appearance, or -1
    waves: list[str]
    times: list[float] | None = None


def wide_layout(dataset: Dataset, grid: list[list[str | None]], kept: NDArray[np.bool_]) -> Layout:
    _check_grid(grid)
    named = [name for wave in grid for name in wave if name]
    found = [column.name for column in find_columns(dataset.codebook, named)]
    if repeated := [name for name, times in Counter(found).items() if times > 1]:
        raise InputError(
            f"The waves list {listing(repeated)} more than once. Give each column one place, and "
            "put null where an item was not asked."
        )
    exact = dict(zip(named, found, strict=True))
    items = [[exact.get(name or "") for name in item] for item in zip(*grid, strict=True)]
    names = item_names([list(filter(None, item)) for item in items])
    rows = np.flatnonzero(kept)
    places = np.full((len(kept), len(grid)), -1, np.intp)
    places[rows] = np.arange(len(grid) * len(rows)).reshape(len(grid), -1).T
    waves = [str(number) for number in range(1, len(grid) + 1)]
    return Layout(dict(zip(names, items, strict=True)), rows, places, np.arange(len(kept)), waves)


def _check_grid(grid: list[list[str | None]]) -> None:
    if len(grid) < 2:
        raise InputError(
            f"'waves' lists {counted(len(grid), 'wave')}, and a panel needs two or more. Give one "
            "list of columns for each wave."
        )
    if not any(grid):
        raise InputError("The waves list no columns. Give each wave one column for each item.")
    for number, wave in enumerate(grid, 1):
        if len(wave) != len(grid[0]):
            raise InputError(
                f"Wave {number} lists {counted(len(wave), 'column')}, but wave 1 lists "
                f"{len(grid[0])}. Give every wave one for each item, in the same order, with null "
                "where an item was not asked."
            )
    for number, item in enumerate(zip(*grid, strict=True), 1):
        if not any(item):
            raise InputError(
                f"Item {number} has no column at any wave. Give it one, or remove it from 'waves'."
            )


def long_layout(dataset: Dataset, selection: PanelSelection, kept: NDArray[np.bool_]) -> Layout:
    names = [selection.id or "", selection.wave or "", *(selection.items or [])]
    id_name, wave_name, *items = (column.name for column in find_columns(dataset.codebook, names))
    person = read_people(dataset, id_name)
    _refuse_blank(kept & (person < 0), "id", id_name)
    waves = _read_waves(dataset, selection, wave_name, kept)
    rows, shape = np.flatnonzero(kept), (int(person.max()) + 1, len(waves.names))
    n_visits = int(np.bincount(person[rows]).max())
    if shape[0] * shape[1] > _MOST_EMPTY_VISITS and shape[1] > _MOST_WAVES_PER_VISIT * n_visits:
        raise InputError(
            f"The wave column {quote(wave_name)} has {shape[1]:,} different values, but nobody has "
            f"more than {counted(n_visits, 'row')}. Choose a column that numbers the visits."
        )
    visits = person[rows] * shape[1] + waves.of_row[rows]
    if (repeats := pd.Index(visits).duplicated()).any():
        first, second = rows[visits == visits[repeats.argmax()]][:2]
        raise InputError(
            f"Data rows {first + 1:,} and {second + 1:,} both hold wave "
            f"{quote(waves.names[waves.of_row[first]])} of {id_name} "
            f"{quote(dataset.cells(id_name).iloc[first])}. Keep one row for each person and wave, "
            "or choose an id column that tells people apart."
        )
    places = np.full(shape, -1, np.intp)
    places.flat[visits] = np.arange(len(rows))
    numbers = [number for wave in waves.names if (number := as_number(wave)) is not None]
    times = numbers if len(numbers) == len(waves.names) else None
    return Layout({item: [item] for item in items}, rows, places, person, waves.names, times)


def _read_waves(
    dataset: Dataset, selection: PanelSelection, name: str, kept: NDArray[np.bool_]
) -> Labels:
    labels = Labels.read(dataset, name)
    shown = [label for label in labels.shown_in(kept) if not is_non_answer(label)]
    _refuse_blank(kept & (labels.among(shown).of_row < 0), "wave", name)
    if len(shown) < 2:
        raise InputError(
            f"The wave column {quote(name)} holds only {listing(shown)}, and a panel needs two or "
            "more waves. Choose another column, or keep more rows."
        )
    ordered = known_order(shown, dataset.table[name], selection.order)
    if ordered is None:
        raise InputError(
            f"The order of the waves {listing(sorted(shown, key=natural_key), 12)} in column "
            f"{quote(name)} is unknown. List them all under 'order', earliest first."
        )
    return labels.among(ordered)


def _refuse_blank(blank: NDArray[np.bool_], role: str, name: str) -> None:
    if n_rows := int(blank.sum()):
        others = f" and {counted(n_rows - 1, 'other row')}" if n_rows > 1 else ""
        raise InputError(
            f"The {role} column {quote(name)} is blank or missing in data row "
            f"{blank.argmax() + 1:,}{others}. Give every row its {role}, or remove the row."
        )
