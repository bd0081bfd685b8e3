"""Printing sentences and tables. Text is only ever text, and no number is cut short."""

import io
import shutil
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import Any

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console

from latentia.api.text import printable
from latentia.report.table import Row, Table
from latentia.report.text import joined

MAX_LABEL_WIDTH = 36
GAP = 2
NOTEBOOK_SIZE = (120, 40)


class Terminal(Console):
    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, emoji=False, highlight=False, force_jupyter=False, **options)

    def say(self, text: str, style: str | None = None) -> None:
        # A file or a pipe gets whole lines, which can be searched.
        self.print(printable(text), style=style, soft_wrap=not self.is_terminal)

    def code(self, text: str) -> None:
        """Never wrapped, so that it can be pasted."""
        self.print(printable(text), soft_wrap=True)

    def heading(self, text: str) -> None:
        self.line()
        self.say(text, "bold")

    def table(self, table: Table) -> None:
        """A wide table is printed in parts, each with the columns that name the rows."""
        self.heading(table.title)
        if table.rows:
            lines = [[printable(column.title) for column in table.columns]]
            lines += map(_texts, table.rows)
            widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
            _fit_labels(widths, table.n_labels, self.width)
            for part in _parts(table, widths, self.width):
                self._grid(table, lines, {i: widths[i] for i in [*range(table.n_labels), *part]})
            self.line()
        for note in filter(None, [table.note, *footnotes(table)]):
            self.say(note, "dim")

    def _grid(self, table: Table, lines: list[list[str]], widths: dict[int, int]) -> None:
        grid = rich.table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, GAP - 1)
        )
        for i, width in widths.items():
            justify: Any = "left" if i < table.n_labels else "right"
            grid.add_column(lines[0][i], justify=justify, max_width=width, overflow="fold")
        for line in lines[1:]:
            grid.add_row(*(line[i] for i in widths))
        self.line()
        if groups := _group_line(table, widths):
            self.say(groups, "dim")
        self.print(grid)


def as_text(show: Callable[[Terminal], None]) -> str:
    """What `show` prints, without colours."""
    text = io.StringIO()
    width = shutil.get_terminal_size(NOTEBOOK_SIZE).columns
    show(Terminal(file=text, width=width, force_terminal=False))
    return text.getvalue().strip("\n")


def _texts(row: Row) -> list[str]:
    texts = ["*" * c.best + "\n".join(map(printable, c.text.split("\n"))) for c in row.cells]
    return [f"{texts[0]} !" if row.flags else texts[0], *texts[1:]]


def _width(text: str) -> int:
    return max(map(cell_len, text.split("\n")))


def _fit_labels(widths: list[int], n_labels: int, room: int) -> None:
    """Labels wrap only in a table that is too wide, and then take at most half the room."""
    spare = room - sum(widths[n_labels:]) - GAP * (len(widths) - 1)
    if sum(widths[:n_labels]) > spare:
        for i in range(n_labels):
            widths[i] = min(widths[i], MAX_LABEL_WIDTH, room // 2 // n_labels)


def _group_line(table: Table, widths: dict[int, int]) -> str:
    """Each group's name, over its first column or as near to it as the name before allows."""
    line, start = "", 0
    for name, members in groupby(widths, lambda i: table.columns[i].group):
        if name:
            line += " " * max(start - cell_len(line), GAP * bool(line)) + printable(name)
        start += sum(widths[i] + GAP for i in members)
    return line


def _parts(table: Table, widths: list[int], room: int) -> list[list[int]]:
    """The columns of each part. A group stays together, in the first part that has room for it."""

    def fits(columns: list[int]) -> bool:
        return sum(GAP + widths[i] for i in [*range(table.n_labels), *columns]) - GAP <= room

    parts: list[list[int]] = []
    for name, found in groupby(
        range(table.n_labels, len(widths)), lambda i: table.columns[i].group
    ):
        group = list(found)
        whole = bool(name) and fits(group)
        for columns in [group] if whole else [[i] for i in group]:
            home = next((p for p in (parts if whole else parts[-1:]) if fits(p + columns)), None)
            if home is None:
                parts.append(columns)
            else:
                home.extend(columns)
    return parts or [[]]


def footnotes(table: Table) -> list[str]:
    """Each different note once: after the word that only its cells show, or else their places."""
    cases: dict[str, list[tuple[str, str, str]]] = {}
    for row in table.rows:
        for column, cell in zip(table.columns, row.cells, strict=True):
            if cell.note:
                case = (cell.text.split("\n")[-1], column.title, row.cells[0].text)
                cases.setdefault(cell.note, []).append(case)
    n_notes = Counter(text for found in cases.values() for text in {case[0] for case in found})
    lines = []
    for note, found in cases.items():
        texts, titles, rows = (list(dict.fromkeys(part)) for part in zip(*found, strict=True))
        if len(texts) == n_notes[texts[0]] == 1 and not any(map(str.isdigit, texts[0])):
            lines.append(f"{texts[0]}: {note}")
        else:
            lines.append(f"{joined(titles)}, row{'s' * (len(rows) > 1)} {joined(rows)}: {note}")
    return lines
