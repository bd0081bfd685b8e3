"""Turning what was typed into values, and back."""

import csv
import os
import re
import shlex
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from latentia.analyses.spec import FitSpec
from latentia.api.settings import CODE_LISTS, COLUMN_LISTS, make_spec
from latentia.data.codebook import Codebook
from latentia.data.merging import Merge
from latentia.errors import InputError


def parse_spec(options: Mapping[str, Any], codebook: Codebook) -> FitSpec:
    """From a command's options, of which those named like the spec's fields count."""
    columns = {column.name for column in codebook.columns}
    return make_spec(
        {
            name: _parse(name, typed, columns)
            for name, typed in options.items()
            if name in FitSpec.model_fields and typed not in (None, (), [])
        }
    )


def spell(settings: Mapping[str, Any]) -> str:
    """The options that give these settings."""
    words = []
    for name, value in settings.items():
        if value == []:
            words.append(f"without --{name}")
        else:
            values = value if name in ("merge", "dependent") else [value]
            words += [f"--{name} {shlex.quote(_spell_value(each))}" for each in values]
    return " ".join(words)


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


def parse_merge(text: str, columns: Collection[str]) -> Merge:
    """Read '1,2' or '1,2@q1,q2'. An @ within double quotes is part of a category."""
    found = re.fullmatch(r'((?:"[^"]*"|[^@])*+)@(.*)', text)
    categories, items = (found[1], parse_list([found[2]], columns)) if found else (text, None)
    return Merge(categories=parse_list([categories]), items=items)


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


def _parse(name: str, typed: Any, columns: Collection[str]) -> Any:
    if name in COLUMN_LISTS:
        return parse_list(typed, columns)
    if name in CODE_LISTS:
        return parse_list(typed)
    match name:
        case "classes":
            return parse_classes(typed)
        case "dependent" | "order":
            return [parse_list([text]) for text in typed]
        case "merge":
            return [parse_merge(text, columns) for text in typed]
    return typed


def _spell_value(value: Any) -> str:
    if isinstance(value, Mapping):  # A merge.
        return "@".join(map(_spell_value, filter(None, [value["categories"], value["items"]])))
    if not isinstance(value, list | tuple):
        return str(value)
    quoted = (
        '"' + name.replace('"', '""') + '"' if set(name) & set(',"@') else name for name in value
    )
    return ",".join(quoted)
