"""The one way in for data, whichever interface it comes from."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from latentia.data.cells import Cells
from latentia.data.dataset import Dataset
from latentia.data.delimited import read_delimited
from latentia.data.limits import MAX_FILE_BYTES, check_shape
from latentia.data.wording import quote
from latentia.errors import InputError

_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"$FL2": "an SPSS file",
    b"$FL3": "an SPSS file",
    b"<stata_dta>": "a Stata file",
    b"PAR1\x15": "a Parquet file",
    b"\x1f\x8b": "a compressed file",
    b"%PDF": "a PDF document",
    b"{\\rtf": "a formatted document",
    b"<?xml": "an XML document",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b'{"': "a JSON document",
    b"{\n": "a JSON document",
    b"[{": "a JSON document",
    b"[\n": "a JSON document",
}


def read_dataset(source: str | Path | pd.DataFrame, name: str | None = None) -> Dataset:
    """Read a delimited text file or a data frame. `name` is what messages call it."""
    if isinstance(source, pd.DataFrame):
        return _read_frame(source, name or "The data frame")
    if not isinstance(source, str | Path):
        raise InputError(
            f"The data are of type {type(source).__name__}. Give a pandas data frame or a path."
        )
    path = Path(source).expanduser()
    name = f"'{name or path.name}'"
    try:
        _check_file(path, name)
        return Dataset.from_columns(*read_delimited(path, name))
    except OSError as error:
        raise InputError(
            f"{name} cannot be opened: {error.strerror or error}. Check the path."
        ) from error


def _check_file(path: Path, name: str) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {MAX_FILE_BYTES / 1024**3:g} GB. "
            "Remove the columns that you do not need."
        )
    with path.open("rb") as file:
        start = file.read(16)
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InputError(f"{name} is {kind}, not a table in plain text. Save it as CSV.")


def _read_frame(frame: pd.DataFrame, name: str) -> Dataset:
    check_shape(name, *frame.shape)
    if frame.empty:
        raise InputError(f"{name} is empty. Give one row per person and one column per item.")
    names = [
        " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        for label in frame.columns.tolist()
    ]
    return Dataset.from_columns(names, [_frame_cells(series) for _, series in frame.items()], [])


def _frame_cells(series: pd.Series) -> Cells:
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered:
        codes = series.cat.codes.to_numpy("int32")
        labels = pa.array([str(label) for label in series.cat.categories], pa.string())
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), labels, ordered=True)
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(series.to_numpy())
    if series.dtype.kind == "f":
        return pa.array(series.to_numpy("float64", na_value=float("nan"), copy=True))
    if series.dtype.kind in "iu":
        return pa.array(series.copy())
    try:
        return pa.array(series.astype("string")).cast(pa.string())
    except UnicodeError as error:
        raise InputError(
            f"Column {quote(str(series.name))} holds bytes that are not UTF-8 text. "
            "Decode the column, or leave it out of the data frame."
        ) from error
