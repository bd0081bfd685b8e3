"""Tables as CSV files that are safe to open in a spreadsheet."""

import codecs
import re
from collections.abc import Iterator

import pandas as pd

ROWS_PER_CHUNK = 10_000

# A spreadsheet runs such a cell as a formula. A plain signed number is harmless, and may be an ID.
_FORMULA = re.compile(r"(?![+-]\d+([.,]\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def csv_chunks(table: pd.DataFrame) -> Iterator[bytes]:
    """The file in UTF-8, in pieces, so that a million rows are never one string."""
    header = [_inert(str(name)) for name in table.columns]
    safe = table.set_axis(range(len(header)), axis="columns")  # Names may repeat.
    is_ascii = "".join(header).isascii()
    for column in safe.select_dtypes(exclude="number"):
        safe[column] = safe[column].astype("str").map(_inert, na_action="ignore")
        is_ascii = is_ascii and "".join(safe[column].dropna()).isascii()
    if not is_ascii:
        yield codecs.BOM_UTF8  # Without it, Excel garbles accents.
    for start in range(0, max(len(safe), 1), ROWS_PER_CHUNK):
        rows = safe.iloc[start : start + ROWS_PER_CHUNK]
        # With both in the line ending, a cell that holds either \r or \n is quoted.
        text = rows.to_csv(index=False, header=start == 0 and header, lineterminator="\r\n")
        yield text.encode()


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
