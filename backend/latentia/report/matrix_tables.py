"""A panel's shares, transitions and responses, as tables that can be shaded like heat maps."""

from collections.abc import Sequence

from latentia.analyses.panel import results as panel
from latentia.analyses.panel.results import Matrix, Outline
from latentia.analyses.panel.spec import Block
from latentia.report.classes import LatentClass, class_columns, unfitted_states
from latentia.report.colours import HEAT, WHITE, blend
from latentia.report.table import Cell, Column, Row, Table
from latentia.report.text import NOT_APPLICABLE, decimals_for, format_count, format_number

TITLES: dict[Block, str] = {
    "chains": "Shares of the chains",
    "initial": "Shares at the first wave",
    "transitions": "Transitions",
    "responses": "Answers in each state",
}
_MEANINGS: dict[Block, str] = {
    "chains": "A person follows one chain throughout.",
    "initial": "Where people start.",
    "transitions": "The chance of moving from the row’s state to the column’s.",
    "responses": "How people in each state answer.",
}
READING = (
    "Robust standard errors are in brackets, above the 95% interval. The expected count, n, is "
    "summed over the waves that a matrix covers."
)
_MARKS = {
    "fixed": ("fixed", ""),
    "boundary": ("boundary", "An estimate on the boundary has no error or interval."),
    "unidentified": ("not identified", "Where not identified, other values fit equally well."),
    "unreachable": ("not estimable", "A row that nobody reaches is not estimable."),
}
_NOBODY = 0.001  # expected people
_MOMENTS = ("mean", "variance")


def matrix_table(
    matrix: Matrix, outline: Outline, states: list[LatentClass] | None = None
) -> Table:
    """Also serves a preview, whose free cells have no value yet."""
    states = states or unfitted_states(outline, _n_states(matrix))
    if matrix.block in ("initial", "transitions"):
        heads = class_columns(states)
    else:
        names = outline.chains if matrix.block == "chains" else matrix.columns
        heads = [Column(key=f"column_{i}", title=name) for i, name in enumerate(names, 1)]
    corner = {"transitions": "From ↓ to →", "responses": "State"}.get(matrix.block)
    rows = [
        Row(cells=([_label(history, states)] if corner else []) + _cells(matrix, cells))
        for history, cells in zip(matrix.rows, matrix.cells, strict=True)
    ]
    return Table(
        title=": ".join(filter(None, [TITLES[matrix.block], matrix_place(matrix)])),
        note=matrices_note([matrix]),
        columns=([Column(key="state", title=corner)] if corner else []) + heads,
        rows=rows,
        n_labels=1 if corner else 0,
    )


def matrix_place(matrix: Matrix) -> str:
    """What sets it apart from the other matrices of its block."""
    return ", ".join(filter(None, [matrix.item and f"“{matrix.item}”", matrix.label]))


def matrices_note(matrices: Sequence[Matrix]) -> str:
    """How to read some matrices of one block."""
    rows = [cells for matrix in matrices for cells in matrix.cells]
    statuses = {_status(cell, cells) for cells in rows for cell in cells}
    has_errors = any(cell.se is not None for cells in rows for cell in cells)
    marks = (note for status, (_, note) in _MARKS.items() if status in statuses)
    block = matrices[0].block
    reading = READING if has_errors and block in ("transitions", "responses") else ""
    return " ".join(filter(None, [_MEANINGS[block], reading, *marks]))


def _n_states(matrix: Matrix) -> int:
    return len(matrix.rows if matrix.block == "responses" else matrix.columns)


def _label(history: list[int], states: list[LatentClass]) -> Cell:
    text = " → ".join(states[number - 1].name for number in history)
    return Cell(text=text, swatch=states[history[-1] - 1].colour)


def _status(cell: panel.Cell, row: list[panel.Cell]) -> str:
    counts = [each.count for each in row if each.count is not None]
    is_idle = cell.status == "unidentified" and cell.value is None
    is_empty = cell.status != "fixed" and counts and sum(counts) < _NOBODY
    return "unreachable" if is_idle or is_empty else cell.status


def _cells(matrix: Matrix, row: list[panel.Cell]) -> list[Cell]:
    is_chance = not (matrix.block == "responses" and set(matrix.columns) <= set(_MOMENTS))
    return [_cell(cell, _status(cell, row), is_chance) for cell in row]


def _cell(cell: panel.Cell, status: str, is_chance: bool) -> Cell:
    tie = f"tie {cell.tie}" if cell.tie is not None else ""
    if status == "unreachable":
        return Cell(text=f"{NOT_APPLICABLE}\n{_MARKS[status][0]}")
    if cell.value is None:
        return Cell(text=tie or "free")
    decimals = 3 if is_chance else decimals_for(cell.se or abs(cell.value) / 10)
    value, se, lower, upper = (
        format_number(number, decimals) for number in (cell.value, cell.se, cell.lower, cell.upper)
    )
    if status != "ok":
        lines = [value, _MARKS[status][0]]
    else:
        lines = [value] if cell.se is None else [f"{value} ({se})", f"{lower} to {upper}"]
    people = format_count(cell.count) if is_chance and cell.count is not None else ""
    lines.append(", ".join(filter(None, [people, tie])))
    return Cell(text="\n".join(filter(None, lines)), fill=heat(cell.value if is_chance else 0))


def heat(chance: float) -> str:
    # Most of what matters in a transition matrix is small, so the scale is steepest near zero.
    return blend(WHITE, HEAT, 0.05 + 0.95 * min(max(chance, 0), 1) ** 0.8)
