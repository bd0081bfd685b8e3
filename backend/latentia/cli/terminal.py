"""Printing sentences and tables. Text is only ever text, and no number is cut short."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

from latentia.cli.text import printable

MAX_LABEL_WIDTH = 36
GAP = 2


class Terminal(Console):
    def __init__(self, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)

    def say(self, text: str, style: str | None = None) -> None:
        # A file or a pipe gets whole lines, which can be searched.
        self.print(printable(text), style=style, soft_wrap=not self.is_terminal)

    def heading(self, text: str) -> None:
        self.line()
        self.say(text, "bold")

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Print a wide table in parts, each with the first column, which holds the labels."""
        lines = [[printable(cell) for cell in line] for line in (header, *rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        widths[0] = min(widths[0], MAX_LABEL_WIDTH, self.width // 2)
        for part in self._parts(widths):
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, GAP - 1))
            table.pad_edge = False
            table.add_column(lines[0][0], max_width=widths[0], overflow="fold")
            for column in part:
                table.add_column(lines[0][column], justify="right", overflow="fold")
            for line in lines[1:]:
                table.add_row(line[0], *(line[column] for column in part))
            self.line()
            self.print(table)

    def _parts(self, widths: list[int]) -> Iterator[list[int]]:
        part: list[int] = []
        for column in range(1, len(widths)):
            if part and widths[0] + sum(GAP + widths[c] for c in [*part, column]) > self.width:
                yield part
                part = []
            part.append(column)
        yield part
