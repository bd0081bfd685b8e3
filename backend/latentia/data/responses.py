"""Rows reduced to their distinct response patterns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from latentia.data.selection import Item


@dataclass(frozen=True)
class Responses:
    """The distinct patterns of answers, sorted so that the order of the rows leaves no trace."""

    items: list[Item]
    codes: NDArray[np.int16]  # [pattern, categorical item]: position in `categories`, or -1
    values: NDArray[np.float64]  # [pattern, continuous item]: NaN where missing
    counts: NDArray[np.float64]  # [pattern]: people, always above zero
    pattern_of_row: NDArray[np.intp]  # [row]: -1 for a row with no answer or a frequency of zero
    notes: list[str]  # what the user should know about how the answers were read
