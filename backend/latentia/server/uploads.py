"""Storing a data set, wholly or not at all."""

import multiprocessing
import os
import re
import shutil
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

import pandas as pd

from latentia.data.codebook import Codebook
from latentia.data.formats import find_format
from latentia.data.reader import read_dataset
from latentia.data.reading import Reading
from latentia.errors import InputError
from latentia.server.folder import DataFolder
from latentia.server.tables import DatasetRow, new_id
from latentia.server.worker import attach_to_server

# Below this, reading a text file takes less time than starting a process.
LARGE_FILE_BYTES = 4 * 2**20
MAX_NAME_LENGTH = 200


def store_upload(
    folder: DataFolder, owner_id: str, filename: str, content: BinaryIO, reading: Reading
) -> str:
    """Returns the new data set's ID."""
    # A client may send a whole path, with either kind of slash.
    basename = PureWindowsPath(filename).name
    name = "".join(filter(str.isprintable, basename))[-MAX_NAME_LENGTH:] or "Untitled"
    suffix = re.search(r"\.[A-Za-z0-9]{1,10}$", name)
    with folder.scratch() as scratch:
        upload, saved = scratch / f"upload{suffix[0] if suffix else ''}", scratch / "saved"
        with upload.open("wb") as file:
            shutil.copyfileobj(content, file)
        # Other formats can be compressed, so their size says nothing about the memory they need.
        is_text = find_format(upload, f"'{name}'").key == "text"
        is_small = is_text and upload.stat().st_size <= LARGE_FILE_BYTES
        codebook = (_convert if is_small else _convert_apart)(upload, name, saved, reading)
        return _keep(folder, owner_id, name, codebook, saved, simulated=False)


def store_simulated(folder: DataFolder, owner_id: str, name: str, frame: pd.DataFrame) -> str:
    with folder.scratch() as scratch:
        saved = scratch / "saved"
        return _keep(folder, owner_id, name, _convert(frame, name, saved), saved, simulated=True)


def _convert(
    source: Path | pd.DataFrame, name: str, target: Path, reading: Reading | None = None
) -> Codebook:
    dataset = read_dataset(source, name, reading)
    dataset.save(target)
    with target.open("rb+") as file:
        os.fsync(file.fileno())  # The file must be on disk before its row is.
    return dataset.codebook


def _convert_apart(source: Path, name: str, target: Path, reading: Reading) -> Codebook:
    """In a process of its own, a large file takes neither the server's GIL nor its memory."""
    spawn = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(1, spawn, initializer=attach_to_server) as process:
            return process.submit(_convert, source, name, target, reading).result()
    except (BrokenExecutor, MemoryError) as error:
        raise InputError(
            f"Reading '{name}' was cut short, most likely for lack of memory. "
            "Remove the columns that you do not need, and upload it again."
        ) from error


def _keep(
    folder: DataFolder, owner_id: str, name: str, codebook: Codebook, saved: Path, simulated: bool
) -> str:
    row = DatasetRow(
        id=new_id(),
        owner_id=owner_id,
        name=name,
        n_rows=codebook.n_rows,
        n_columns=len(codebook.columns),
        simulated=simulated,
        codebook=codebook,
    )
    with folder.transaction() as db:
        db.add(row)
        db.flush()
        # The commit comes last. A file without a row is removed at the next start.
        saved.rename(folder.dataset_path(row.id))
    return row.id
