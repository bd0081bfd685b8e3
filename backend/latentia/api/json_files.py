"""Saved models and specs, on disk."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue, TypeAdapter

from latentia.api.settings import readable_errors
from latentia.errors import InputError
from latentia.report.data_files import save_file


def read_json(path: str | Path) -> Any:
    try:
        saved = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error
    with readable_errors(f"In {path}: "):
        return TypeAdapter(JsonValue).validate_json(saved.removeprefix(BOM_UTF8))


class JsonFile(BaseModel):
    def to_bytes(self) -> bytes:
        return f"{self.model_dump_json(indent=2)}\n".encode()

    def save(self, path: str | Path) -> None:
        save_file(iter([self.to_bytes()]), path)
