"""The rows that the filters keep."""

import numpy as np
from numpy.typing import NDArray

from latentia.data.cells import answer_key, natural_key
from latentia.data.dataset import Dataset
from latentia.data.edits import Edits
from latentia.data.labels import Labels
from latentia.data.wording import listing, quote
from latentia.errors import InputError


def kept_rows(dataset: Dataset, edits: Edits) -> NDArray[np.bool_]:
    """[row]: whether it has one of the values that `only` lists, in each of its columns."""
    kept = np.ones(dataset.codebook.n_rows, bool)
    for name, values in edits.only.items():
        labels = Labels.read(dataset, name)
        known = set(map(answer_key, labels.names))
        absent = [value for value in values if answer_key(value) not in known]
        if absent or not values:
            raise InputError(
                f"For column {quote(name)}, 'only' lists "
                f"{f'{listing(absent)}, which no row has' if absent else 'no value'}. "
                f"Choose from {listing(sorted(labels.names, key=natural_key), 12)}."
            )
        kept &= labels.among(values).of_row >= 0
    if not kept.any():
        raise InputError(
            f"No row has the values that 'only' lists in all of {listing(list(edits.only))}. "
            "Keep more values, or filter on fewer columns."
        )
    return kept
