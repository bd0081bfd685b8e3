"""A column and its cells, once the user has answered the reader's questions about it."""

import pyarrow as pa
import pyarrow.compute as pc

from latentia.data.cells import Cells, answer_key
from latentia.data.codebook import BLANK, Category, Column
from latentia.data.marks import without_separators
from latentia.data.order import on_scale
from latentia.data.wording import listing, quote
from latentia.errors import InputError


def settle_marks(column: Column, decimal: bool, thousands: bool) -> Column:
    if decimal and thousands:
        raise InputError(
            f"Both 'decimal' and 'thousands' list {quote(column.name)}. Remove one of the two."
        )
    if thousands and not (column.as_thousands or column.thousands_mark):
        raise InputError(
            f"Column {quote(column.name)} is listed under 'thousands', but its digits are not in "
            "groups of three. Remove it from the list, or correct its cells."
        )
    return (column.as_decimal if decimal else column.as_thousands if thousands else None) or column


def scale_from(labels: list[str]) -> list[Category]:
    if len(set(map(answer_key, labels))) < max(len(labels), 2):
        raise InputError("An order needs two or more answers, lowest first, and each only once.")
    return [Category(label=label, count=0, score=n) for n, label in enumerate(labels, 1)]


def settle_order(columns: list[Column], labels: list[str], missing: set[str]) -> list[Column]:
    """Give the order of the labels to each column whose answers are among them. One that an
    edit reversed stays reversed."""
    scales = scale_from(labels), scale_from(labels[::-1])
    ordered = [on_scale(column, scales[column.is_reversed], missing) for column in columns]
    if not any(ordered):
        raise InputError(
            f"The order {listing(labels, 12)} fits no item. "
            "List all the answers of an item, as the data show them."
        )
    return [new or old for new, old in zip(ordered, columns, strict=True)]


def settled_cells(table: pa.RecordBatch, column: Column) -> Cells:
    """The cells, spelled as the column's description spells them."""
    cells = table[column.name]
    if column.thousands_mark:
        cells = without_separators(cells, column.thousands_mark)
    if column.tick_box:
        texts = cells.cast(pa.string()).fill_null("")
        blank = "^nan$|^$" if pa.types.is_floating(cells.type) else r"^[\s\pZ\pC]*$"
        cells = pc.if_else(pc.match_substring_regex(texts, blank), BLANK, texts)
    return cells
