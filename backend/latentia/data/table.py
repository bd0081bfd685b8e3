"""What the reader of any format hands over."""

from dataclasses import dataclass, field

from latentia.data.cells import Cells


@dataclass
class Table:
    """Columns of cells, not yet described."""

    names: list[str]  # blank where the file gives none
    cells: list[Cells]
    labels: list[str] = field(default_factory=list)  # each column's wording, if the file has any
    notes: list[str] = field(default_factory=list)
    decimal_mark: str = "."  # the one that is usual in files of this kind
    found: dict[str, str | int] = field(default_factory=dict)  # settings of `Reading`
    # By position: the order in which to list categories that form no scale.
    listed: dict[int, list[str]] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
