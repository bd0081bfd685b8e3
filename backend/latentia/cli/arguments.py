"""Turning what was typed into values."""

import csv
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from latentia.errors import InputError
from latentia.report.validation import describe_invalid


def parse_classes(text: str) -> list[int]:
    """Read '3', '1-5', '2,4' or '1-3,6'."""
    classes: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
        if not span:
            raise InputError(
                f"--classes cannot be '{text}'. Give a number (3), a rising range (1-5) "
                "or a list (2,4)."
            )
        classes += span
    return classes


def parse_list(values: list[str], known: Collection[str] = ()) -> list[str]:
    """Split each value at its commas as in a CSV row, unless the whole of it is a known name."""
    names = []
    for value in values:
        if value in known:
            names.append(value)
        else:
            rows = csv.reader(value.splitlines(), skipinitialspace=True)
            names += [name.strip() for row in rows for name in row if name.strip()]
    return names


def check_output(path: Path, inputs: Collection[Path]) -> None:
    """Find out now, rather than after a long fit, that the file cannot be saved."""
    try:
        if path.is_dir():
            finding = "it is a folder"
        elif not path.parent.is_dir():
            finding = f"the folder {path.parent} does not exist"
        elif path.exists() and any(path.samefile(source.expanduser()) for source in inputs):
            finding = "that would overwrite the input"
        elif not os.access(path if path.exists() else path.parent, os.W_OK):
            finding = "you may not write there"
        else:
            return
    except OSError as error:
        finding = str(error.strerror)
    raise InputError(f"The classes cannot be saved as {path}: {finding}. Choose another path.")


@contextmanager
def readable_errors(place: str = "") -> Iterator[None]:
    """Report pydantic's refusals like any other bad input."""
    try:
        yield
    except ValidationError as error:
        raise InputError(place + describe_invalid(error.errors())) from error
