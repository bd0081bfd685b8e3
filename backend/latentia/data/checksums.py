"""Checksums of what columns hold, whichever kind of file they came from."""

from hashlib import sha256

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from latentia.data.cells import Cells, read_numbers

_BLANKS = pa.array(["", "NA", "nan", "NaN"])  # as R and pandas write an empty cell


def column_checksum(cells: Cells) -> str:
    """Of the cells in order. 1, 1.0 and '1,00' are one number, and words lose their padding."""
    numbers = read_numbers(cells)
    wordy = np.isnan(numbers)
    words = pc.utf8_trim_whitespace(cells.filter(pa.array(wordy)).cast(pa.string()))
    words = pc.if_else(pc.is_in(words, _BLANKS), "", words).fill_null("")
    declared = pa.types.is_dictionary(cells.type) and cells.type.ordered
    digest = sha256((np.where(wordy, np.inf, numbers) + 0.0).astype("<f8").tobytes())
    for texts in words.to_pylist(), cells.dictionary.to_pylist() if declared else []:
        digest.update("".join(f"{len(text)}:{text}" for text in texts).encode() + b"\n")
    return digest.hexdigest()
