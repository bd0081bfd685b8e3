"""Saved codebooks and the shorthands for edits, spelled out as the fields of a spec."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from latentia.api.settings import make_spec, readable_errors
from latentia.data.cells import answer_key
from latentia.data.codebook import Codebook, find_columns
from latentia.data.edits import Edits, Recode, SavedCodebook
from latentia.data.filtering import ranges_among
from latentia.data.order import on_scale
from latentia.data.recoding import settle_codebook, with_labelled
from latentia.data.settling import scale_from
from latentia.data.waves import PanelSelection
from latentia.errors import InputError


class _Asked(PanelSelection):
    """With the two edits that need nothing but columns."""

    split: list[str] = Field(default=[])
    reverse: list[str] = Field(default=[])


def spell_out(settings: Mapping[str, Any], codebook: Codebook, pin: bool = False) -> dict[str, Any]:
    """The settings, with `codebook`, `split` and `reverse` turned into a spec's own edits.

    With `pin`, the items' `missing`, `valid` and `order` become edits too, so they can be saved.
    """
    asked = make_spec({k: v for k, v in settings.items() if k in _Asked.model_fields}, _Asked)
    edits = _joined(read_codebook(settings.get("codebook")), asked)
    columns = asked.reverse
    if pin:
        settled = settle_codebook(codebook, edits)
        items = asked.items or [name for wave in asked.waves or [] for name in wave if name]
        filters = zip(find_columns(settled, list(edits.only)), edits.only.values(), strict=True)
        columns = [
            *columns,
            *(items or [column.name for column in settled.columns if column.likely_item]),
            *(column.name for column, values in filters if ranges_among(values, column)),
        ]
    # An analysis's own codes and orders apply after its edits, which is too late for a reversal.
    orders = _pin(edits, codebook, asked, list(dict.fromkeys(columns))) if columns else asked.order
    if asked.reverse:
        edits.recode.append(Recode(columns=asked.reverse, reverse=True))
    rest = {k: v for k, v in settings.items() if k not in ("codebook", "split", "reverse")}
    return rest | dict(edits) | {"order": orders}


def read_codebook(source: object) -> SavedCodebook:
    """From a saved codebook's path, or from what it holds."""
    if isinstance(source, Edits | Mapping | None):
        return make_spec(dict(source or {}), SavedCodebook)
    if not isinstance(source, str | Path):
        raise InputError(f"'codebook' cannot be {source!r:.60}. Give the path of a saved one.")
    try:
        saved = Path(source).expanduser().read_bytes()
    except OSError as error:
        raise InputError(
            f"The codebook {source} cannot be opened: {error.strerror}. Check the path."
        ) from error
    with readable_errors(f"In the codebook {source}: "):
        return SavedCodebook.model_validate_json(saved.removeprefix(BOM_UTF8))


def write_codebook(saved: SavedCodebook, path: str | Path) -> None:
    text = saved.model_dump_json(indent=2, exclude_defaults=True)
    try:
        Path(path).expanduser().write_text(f"{text}\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"The codebook could not be saved as {path}: {error.strerror}.") from error


def _joined(saved: Edits, asked: _Asked) -> Edits:
    """A spec made with this codebook has its entries already, and must not reverse twice."""
    split = [Recode(columns=asked.split, split=True, valid=asked.valid)] if asked.split else []
    return Edits(
        decimal=list(dict.fromkeys(saved.decimal + asked.decimal)),
        thousands=list(dict.fromkeys(saved.thousands + asked.thousands)),
        recode=[each for each in saved.recode if each not in asked.recode] + split + asked.recode,
        only=saved.only | asked.only,
    )


def _pin(edits: Edits, codebook: Codebook, asked: _Asked, names: list[str]) -> list[list[str]]:
    """Add the codes and orders of these columns to the edits. Returns the orders that are left."""
    codes: dict[str, Any] = {"missing": asked.missing, "valid": asked.valid}
    left, pinned = [], []
    if asked.order:
        settled = settle_codebook(codebook, edits)
        wanted = {column.name for column in find_columns(settled, names)}
        missing = set(map(answer_key, with_labelled(asked.missing, settled.columns)))
        for labels in asked.order:
            fitting = [c.name for c in settled.columns if on_scale(c, scale_from(labels), missing)]
            if wanted.intersection(fitting):
                pinned.append(Recode(columns=fitting, order=labels, **codes))
            else:
                left.append(labels)
    ordered = {name for recode in pinned for name in recode.columns}
    if any(codes.values()) and (others := [name for name in names if name not in ordered]):
        pinned.append(Recode(columns=others, **codes))
    edits.recode += pinned
    return left
