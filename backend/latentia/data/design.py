"""How the rows were sampled: frequencies, sampling weights and clusters."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from latentia.data.cells import Floats, read_numbers
from latentia.data.codes import are_whole
from latentia.data.dataset import Dataset
from latentia.data.selection import Selection, find_columns
from latentia.data.wording import counted, quote
from latentia.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def read_frequencies(dataset: Dataset, selection: Selection) -> Floats:
    """[row]: how many people it stands for."""
    if not selection.frequency:
        return np.ones(dataset.codebook.n_rows)
    [column] = find_columns(dataset.codebook, [selection.frequency])
    return read_numbers(dataset.table[column.name])


class Design:
    """The rows in use, in an order that makes their sums independent of the file's order."""

    def __init__(
        self, dataset: Dataset, selection: Selection, pattern_of_row: NDArray[np.intp]
    ) -> None:
        self._dataset = dataset
        self._rows = np.flatnonzero(pattern_of_row >= 0)
        people = read_frequencies(dataset, selection)
        weight = np.ones(len(self._rows))
        if selection.weight:
            weight = self._read_weights(selection.weight)
            order = np.lexsort((people[self._rows], weight))
            self._rows, weight = self._rows[order], weight[order] / weight.max()
            weight *= people[self._rows].sum() / (people[self._rows] * weight).sum()
        self._patterns, self._people = pattern_of_row[self._rows], people[self._rows]
        self._weight = weight

    def total(self, power: int) -> Floats:
        """[pattern]: the sum over its people of a power of their weights."""
        return np.bincount(self._patterns, self._people * self._weight**power).astype(np.float64)

    def clusters(self, name: str) -> "csr_array[np.float64]":
        """[cluster, pattern]: the sum of the weights. Clusters are in the order of their labels."""
        from scipy.sparse import csr_array

        labels = self._dataset.cells(name).iloc[self._rows].str.strip()
        cluster, _ = pd.factorize(labels.mask(labels == ""), sort=True)
        self._refuse(cluster < 0, "cluster", name, "a cluster")
        if np.ptp(cluster[self._weight > 0]) == 0:
            raise InputError(
                f"The cluster column {quote(name)} puts everyone in one cluster. Choose a column "
                "with two or more, or no cluster column."
            )
        return csr_array((self._people * self._weight, (cluster, self._patterns)))

    def _read_weights(self, name: str) -> Floats:
        [column] = find_columns(self._dataset.codebook, [name])
        weight = read_numbers(self._dataset.table[column.name])[self._rows]
        self._refuse(~(weight >= 0), "weight", name, "a weight of zero or more, in plain digits")
        if column.kind == "text" and not are_whole(weight):  # such as 1,200 beside 950
            raise InputError(f"Column {quote(name)} cannot be the weight. {column.note}")
        if not weight.any():
            raise InputError(
                f"The weight column {quote(name)} is zero in every row with answers. "
                "Choose another column, or no weights."
            )
        return weight

    def _refuse(self, wrong: NDArray[np.bool_], role: str, name: str, wanted: str) -> None:
        if not wrong.any():
            return
        first, n_others = self._rows[wrong].min(), int(wrong.sum()) - 1
        cell = self._dataset.cells(name).fillna("").iloc[first].strip()
        others = f", and is no better in {counted(n_others, 'other row')}" if n_others else ""
        raise InputError(
            f"The {role} column {quote(name)} {f'contains {quote(cell)}' if cell else 'is blank'} "
            f"in data row {first + 1:,}{others}. Give every row with answers {wanted}, or remove "
            "the row."
        )
