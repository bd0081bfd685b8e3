"""From an SPSS, Stata or SAS file to columns of cells that show their value labels."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from latentia.data.cells import DECLARED_MISSING, Cells, Floats, is_non_answer, number_label
from latentia.data.codes import MAX_SCALE_POINTS, are_whole
from latentia.data.frames import series_cells
from latentia.data.limits import MAX_ROWS, check_shape, check_unpacked
from latentia.data.marks import plain_decimals
from latentia.data.reading import Reading
from latentia.data.table import Table

Code = float | str


def read_sav(path: Path, name: str, reading: Reading) -> Table:
    return _read(pyreadstat.read_sav, path, name, reading, "pandas")


def read_dta(path: Path, name: str, reading: Reading) -> Table:
    # In a data frame, pyreadstat gives 0 for a blank that follows .a in a column of integers.
    return _read(pyreadstat.read_dta, path, name, reading, "dict")


def read_sas7bdat(path: Path, name: str, reading: Reading) -> Table:
    table = _read(pyreadstat.read_sas7bdat, path, name, reading, "dict")
    table.notes.append(
        "A SAS data file holds no value labels, so answers are shown as their codes. To see the "
        "labels, export it from SAS as an SPSS or Stata file."
    )
    return table


def _read(read: Any, path: Path, name: str, reading: Reading, form: str) -> Table:
    encoding = reading.encoding and reading.encoding.replace("iso8859", "iso-8859")  # for iconv
    _, about = read(path, metadataonly=True, encoding=encoding)
    n_rows = about.number_rows or 0  # a file need not say
    check_shape(name, n_rows, about.number_columns)
    check_unpacked(name, n_rows * sum(about.variable_storage_width.values()))
    limit = 0 if n_rows else MAX_ROWS + 1
    columns, about = read(
        path, user_missing=True, encoding=encoding, row_limit=limit, output_format=form
    )
    cells = [
        _cells(
            pd.Series(columns[column]),
            about.variable_value_labels.get(column, {}),
            about.missing_ranges.get(column, []),
            about.missing_user_values.get(column, []),
            single=about.readstat_variable_types[column] == "float",
        )
        for column in about.column_names
    ]
    return Table(about.column_names, cells, [label or "" for label in about.column_labels])


def _cells(
    series: pd.Series,
    labels: dict[Code, str],
    ranges: list[dict[str, Any]],
    letters: list[str],
    single: bool,
) -> Cells:
    """`ranges` are SPSS's missing values. `letters` are Stata's and SAS's: 'd' for .d."""
    values = pd.to_numeric(series.mask(series.isin(letters))) if letters else series
    if values.dtype.kind == "f" and _are_codes(numbers := values.to_numpy()):
        # Or a long ID would be shown as 1.2e+10.
        cells = pa.array(numbers, pa.int64(), from_pandas=True)
    else:
        cells = series_cells(values.astype("float32") if single else values)
    codes = [] if not (labels or ranges) else values.dropna().unique().tolist()
    missing = {code for code in codes if any(r["lo"] <= code <= r["hi"] for r in ranges)}
    shown = {code: _labelled(code, labels.get(code)) for code in codes if code in labels}
    answers = set(codes) - missing - {code for code, text in shown.items() if is_non_answer(text)}
    if len(answers) > max(MAX_SCALE_POINTS, 2 * len(shown)):  # a measurement: "90 = 90 or older"
        shown = {code: shown[code] for code in shown.keys() - answers}
    for code in [*missing, *letters]:
        text = _labelled(f".{code}" if code in letters else code, labels.get(code))
        shown[code] = f"{text} {DECLARED_MISSING}"
    if not shown:
        return cells
    places = pd.Index(list(shown), dtype=object if letters else None).get_indexer(pd.Index(series))
    texts = pa.array(shown.values(), pa.string()).take(pa.array(places, mask=places < 0))
    if pa.types.is_floating(cells.type):
        cells = plain_decimals(pc.if_else(pc.is_nan(cells), None, cells).cast(pa.string()))
    return pc.coalesce(texts, cells.cast(pa.string()))


def _are_codes(numbers: Floats) -> bool:
    given = numbers[~np.isnan(numbers)]
    return len(given) > 0 and are_whole(given) and np.abs(given).max() < 2**53


def _labelled(code: Code, label: str | None) -> str:
    """'1 = Never', whether the label is 'Never' or '1. Never'."""
    text = code if isinstance(code, str) else number_label(code)
    label = re.sub(
        rf"^[(\[]?{re.escape(text)}($|[.:)\]] | ?= ?| - (?=\D))", "", label or ""
    ).strip()
    return f"{text} = {label}" if label else text
