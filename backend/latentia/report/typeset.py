"""A table as it stands on paper, whatever then writes it: HTML, LaTeX or Word."""

import re
from dataclasses import dataclass
from itertools import groupby
from unicodedata import east_asian_width

from latentia.report.table import Cell, Row, Table

PAGE = 468  # points between margins of an inch, on US Letter
FONT_SIZE, PADDING = 9, 4  # points; the padding is on each side of a cell
FLAGGED = "†"

_LONGEST_LINE, _LONGEST_WORD, _SHORT_LINE = 200, 90, 60  # points
_FEW_LINES = 20
# XML cannot hold most control characters, and TeX stumbles on them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MINUS = re.compile(r"(?<![^\s(\[])-(?=\d)")


@dataclass(frozen=True)
class Panel:
    """The columns that fit across a page. Every panel of a table repeats those that name a row."""

    spanners: list[tuple[str, int]]
    """Headings over several columns, each with how many. Empty if there are none."""
    heads: list[str]
    rows: list[list[Cell]]
    widths: list[float]
    """In points. They add up to the page."""
    is_text: list[bool]
    """Whether a column holds words, which wrap and stand at the left."""

    @property
    def insets(self) -> list[float | None]:
        """Plain numbers stand at the right, so that their digits line up, but are set in by so many
        points that they are under their head. None for other columns."""
        columns = [[row[j].text for row in self.rows] for j in range(len(self.heads))]
        return [
            None
            if is_text or any(map(re.compile(r"\s").search, column))
            else max(width - max(map(_width, column)), 0) / 2
            for column, is_text, width in zip(columns, self.is_text, self.widths, strict=True)
        ]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def true_minus(figures: str) -> str:
    return _MINUS.sub("−", figures)


def table_note(table: Table) -> str:
    """Paper has no tooltips, so whatever explains a cell or a row goes below the table."""
    cells = [cell for row in table.rows for cell in row.cells]
    flags = [
        f"{FLAGGED} Not usable ({row.cells[0].text}): {' '.join(f.message for f in row.flags)}"
        for row in table.rows
        if row.flags
    ]
    remarks = [cell.note for cell in cells if cell.note not in table.note]
    return printable(" ".join(filter(None, dict.fromkeys([table.note, *remarks, *flags]))))


def panels(table: Table, split: bool = True) -> list[Panel]:
    if not table.rows:
        return []
    heads = [printable(column.title) for column in table.columns]
    above = [None, *table.rows[:-1]]
    rows = [_cells(*pair, table.n_labels) for pair in zip(table.rows, above, strict=True)]
    texts = [[row[j].text for row in rows] for j in range(len(heads))]
    is_text = [j < table.n_labels or _is_prose(column) for j, column in enumerate(texts)]
    needs = [_needs(*column) for column in zip(heads, texts, is_text, strict=True)]
    labels, others = [*range(table.n_labels)], [*range(table.n_labels, len(heads))]
    # Long labels may wrap, but not into slivers for the sake of one more column.
    stub = sum(max(needs[j][0], min(needs[j][1], PAGE / 3 / len(labels))) for j in labels)
    runs = _runs(table, others, [least for least, _ in needs], PAGE - stub) if split else [others]
    found = []
    for run in runs:
        shown = labels + run
        groups = [printable(table.columns[j].group) for j in shown]
        found.append(
            Panel(
                [(name, len([*same])) for name, same in groupby(groups)] if any(groups) else [],
                [heads[j] for j in shown],
                [[row[j] for j in shown] for row in rows],
                _share_out([needs[j] for j in shown]),
                [is_text[j] for j in shown],
            )
        )
    return found


def is_short(found: list[Panel]) -> bool:
    """Whether these are better moved to the next page than divided."""
    rows = [row for panel in found for row in panel.rows]
    return sum(1 + max(cell.text.count("\n") for cell in row) for row in rows) <= _FEW_LINES


def _cells(row: Row, above: Row | None, n_labels: int) -> list[Cell]:
    texts = [printable(cell.text) for cell in row.cells]
    if row.flags:
        texts[0] += FLAGGED
    elif above and n_labels > 1 and above.cells[0].text == row.cells[0].text:
        texts[0] = ""
    return [Cell(text=text, best=cell.best) for text, cell in zip(texts, row.cells, strict=True)]


def _is_prose(column: list[str]) -> bool:
    firsts = [text.partition("\n")[0] for text in column]
    is_long = any(_width(line) > _LONGEST_LINE / 2 for line in "\n".join(column).split("\n"))
    return is_long or all(not text or text[0].isalpha() for text in firsts)


def _width(text: str) -> float:
    """In points, in Times. A little too much, since the reader's font may be another."""
    ems = sum(
        0.3 if c in " .,:;()iljtf'" else 1 if c in "%MWm→↓" or east_asian_width(c) in "WF"
        else 0.72 if c.isupper() else 0.53
        for c in text
    )  # fmt: skip
    return FONT_SIZE * ems + 2 * PADDING + 1


def _needs(head: str, column: list[str], is_text: bool) -> tuple[float, float]:
    """The least width that a column can do with, and the most that it can use."""
    lines = {line for text in column for line in text.split("\n")}
    words = {word for text in [head, *lines] for word in text.split()}
    longest = max(map(_width, lines))
    least = min(max(map(_width, words), default=0), _LONGEST_WORD)
    least = max(least, min(longest, _SHORT_LINE) if is_text else longest)
    return least, max(least, min(longest, _LONGEST_LINE), min(_width(head), _LONGEST_WORD))


def _runs(table: Table, columns: list[int], least: list[float], room: float) -> list[list[int]]:
    """Columns under one heading stay together if they can, and runs are about equally long."""
    blocks: list[list[int]] = []
    for name, same in groupby(columns, lambda j: table.columns[j].group):
        block = [*same]
        blocks += [block] if name and sum(least[j] for j in block) <= room else [[j] for j in block]

    def packed(limit: float) -> list[list[int]]:
        runs: list[list[int]] = [[]]
        for block in blocks:
            if runs[-1] and sum(least[j] for j in runs[-1] + block) > limit:
                runs.append([])
            runs[-1] += block
        return runs

    n_runs = len(packed(room))
    tighter = (packed(room * percent / 100) for percent in range(50, 101, 5))
    return next((runs for runs in tighter if len(runs) == n_runs), packed(room))


def _share_out(needs: list[tuple[float, float]]) -> list[float]:
    least, most = (sum(ends) for ends in zip(*needs, strict=True))
    if most <= PAGE:
        return [high + (PAGE - most) / len(needs) for _, high in needs]
    if least >= PAGE:
        return [low * PAGE / least for low, _ in needs]
    return [low + (high - low) * (PAGE - least) / (most - least) for low, high in needs]
