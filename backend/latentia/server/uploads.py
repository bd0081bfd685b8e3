"""Storing a data set, wholly or not at all."""

import re
import shutil
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

import pandas as pd

from latentia.data.codebook import Codebook
from latentia.data.formats import find_format
from latentia.data.isolation import read_apart
from latentia.data.reader import read_and_save
from latentia.data.reading import Reading
from latentia.server.folder import DataFolder
from latentia.server.tables import DatasetRow, new_id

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
        convert = partial(read_and_save, name=name, target=saved.absolute(), reading=reading)
        # Apart, a file can neither crash the server nor take its GIL or its memory.
        codebook = convert(upload) if is_small else read_apart(convert, upload, f"'{name}'")
        return _keep(folder, owner_id, name, codebook, saved, simulated=False)


def store_simulated(folder: DataFolder, owner_id: str, name: str, frame: pd.DataFrame) -> str:
    with folder.scratch() as scratch:
        saved = scratch / "saved"
        codebook = read_and_save(frame, name, saved)
        return _keep(folder, owner_id, name, codebook, saved, simulated=True)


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
