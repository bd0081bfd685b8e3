"""A file's format, from its first bytes."""

import re
from dataclasses import dataclass
from pathlib import Path

from latentia.data.reading import Format
from latentia.errors import InputError


@dataclass(frozen=True)
class FileFormat:
    key: Format
    title: str
    signature: bytes  # a pattern for the start of the file
    suffixes: tuple[str, ...]
    options: tuple[str, ...]  # those of `Reading` that apply, besides `names` and `keep`


_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_FORMATS = [
    FileFormat(
        "workbook",
        "a workbook",
        rb"PK\x03\x04|" + _OLD_WORKBOOK,
        (".xlsx", ".xlsm", ".xls", ".ods"),
        ("sheet", "skip", "header"),
    ),
    FileFormat("sav", "an SPSS file", rb"\$FL[23]", (".sav", ".zsav"), ("encoding",)),
    FileFormat(
        "dta", "a Stata file", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", (".dta",), ("encoding",)
    ),
    FileFormat(
        "sas7bdat", "a SAS file", rb"\x00{12}\xc2\xea\x81\x60", (".sas7bdat",), ("encoding",)
    ),
    FileFormat("parquet", "a Parquet file", rb"PAR1[\x00-\x08\x15-\x1f]", (".parquet",), ()),
    FileFormat(
        "text",
        "plain text",
        rb"",
        (".csv", ".tsv", ".txt"),
        ("skip", "header", "delimiter", "encoding"),
    ),
]
_NO_TABLES = {
    rb"\x1f\x8b": "a compressed file",
    rb"%PDF": "a PDF document",
    rb"\{\\rtf": "a formatted document",
    rb"<\?xml": "an XML document",
    rb"(?i)<!doctype|<html|<table": "a web page",
    rb'\{["\n]|\[[{\n]': "a JSON document",
}


def is_old_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OLD_WORKBOOK)) == _OLD_WORKBOOK


def find_format(path: Path, name: str) -> FileFormat:
    """Raises InputError if the file holds no table, or is not what its name says."""
    with path.open("rb") as file:
        start = file.read(32)
    if not start:
        raise InputError(f"{name} is empty. Choose a file with one row per person.")
    for signature, title in _NO_TABLES.items():
        if re.match(signature, start):
            raise InputError(f"{name} is {title}, not a table in plain text. Save it as CSV.")
    found = next(each for each in _FORMATS if re.match(each.signature, start))
    suffix = path.suffix.lower()
    named = next((each for each in _FORMATS if suffix in each.suffixes), found)
    if named is not found:
        raise InputError(
            f"{name} starts like {found.title}, but a name ending in {suffix} stands for "
            f"{named.title}. If it is {found.title}, end its name with "
            f"{' or '.join(found.suffixes)}. Otherwise it is damaged: export it again."
        )
    return found
