"""Columns that say who a person is."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from latentia.data.cells import Cells, read_numbers
from latentia.data.names import identifying_name

_SAMPLE = 500
_COORDINATES = "coordinates"
_SIGN = re.compile(r"[@:]|\d\..*\.\d")  # what each of the slower patterns below needs
_CONTENTS = {
    "e-mail addresses": r"^[^@\s]+@[^@\s]+\.\pL{2,}$",
    "IP addresses": r"^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$"
    r"|(?i)^([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}$|^[0-9a-f]{4}:[0-9a-f:]*:[0-9a-f]{0,4}$",
    _COORDINATES: r"^\(?-?\d{1,2}\.\d{4,}[,; ] ?-?\d{1,3}\.\d{4,}\b",
}


def identifying_content(name: str, cells: Cells) -> str | None:
    """What the column seems to hold, if that identifies people."""
    named = identifying_name(name)
    if not named and not (pa.types.is_string(cells.type) or pa.types.is_dictionary(cells.type)):
        return None
    given = cells[: 10 * _SAMPLE].drop_null()
    if len(given) < _SAMPLE and len(cells) > 10 * _SAMPLE:
        given = cells.drop_null()
    texts = given[:_SAMPLE].cast(pa.string())
    if not named and not any(_SIGN.search(text) for text in texts.unique().to_pylist()):
        return None
    texts = pc.utf8_trim_whitespace(texts)
    texts = texts.filter(pc.invert(pc.is_in(texts, pa.array(["", "nan", "NA"]))))
    if not len(texts):
        return None
    distinct = texts.unique()
    for holds, pattern in _CONTENTS.items():
        if pc.match_substring_regex(distinct, pattern).true_count > len(distinct) / 2:
            return holds
    if not named:
        return None
    # An item may be called 'phone' or 'lat' too, but its answers are short numbers or repeat.
    numbers = read_numbers(distinct)
    if named == _COORDINATES:
        precise = (np.abs(numbers) <= 180) & (numbers != np.round(numbers, 2))
        return named if precise.mean() > 0.5 else None
    small = np.abs(numbers) < 1e5
    return named if len(distinct) > max(len(texts) / 2, 2) and small.mean() < 0.5 else None
