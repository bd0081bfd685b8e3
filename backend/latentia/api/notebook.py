"""What a terminal would print, as HTML for a notebook."""

from html import escape
from itertools import groupby

from latentia.api.terminal import Terminal, as_text, footnotes
from latentia.report.table import Cell, Table

_STYLES = {"bold": "font-weight:bold", "dim": "opacity:0.7;font-size:90%"}


class Notebook(Terminal):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def say(self, text: str, style: str | None = None) -> None:
        self.pieces.append(f'<p style="{_STYLES.get(style or "", "")}">{escape(text)}</p>')

    def line(self, count: int = 1) -> None:
        """Paragraphs have their own margins."""

    def code(self, text: str) -> None:
        self.pieces.append(f"<pre>{escape(text)}</pre>")

    def table(self, table: Table) -> None:
        self.heading(table.title)
        if table.rows:
            self.pieces.append(f"<table><thead>{_head(table)}</thead>{_body(table)}</table>")
        for note in filter(None, [table.note, *footnotes(table)]):
            self.say(note, "dim")


class Shown:
    """Prints as text, and shows as HTML in a notebook. List it first among the base classes."""

    def show(self, terminal: Terminal) -> None:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self.show)

    def __str__(self) -> str:
        return repr(self)

    def _repr_html_(self) -> str:
        self.show(page := Notebook())
        # These classes keep MathJax from reading dollar signs as TeX.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(page.pieces)}</div>'


def _head(table: Table) -> str:
    groups = groupby(column.group for column in table.columns)
    above = "".join(
        f'<th colspan="{len([*same])}" style="text-align:center">{escape(name)}</th>'
        for name, same in groups
    )
    titles = "".join(
        _cell("th", Cell(text=c.title, swatch=c.colour, note=c.explanation), j < table.n_labels)
        for j, c in enumerate(table.columns)
    )
    return f"<tr>{above}</tr>" * any(c.group for c in table.columns) + f"<tr>{titles}</tr>"


def _body(table: Table) -> str:
    lines = []
    for row in table.rows:
        first = row.cells[0].model_copy(update={"text": row.cells[0].text + " !" * bool(row.flags)})
        cells = enumerate([first, *row.cells[1:]])
        lines.append(f"<tr>{''.join(_cell('td', c, j < table.n_labels) for j, c in cells)}</tr>")
    return f"<tbody>{''.join(lines)}</tbody>"


def _cell(tag: str, cell: Cell, is_label: bool) -> str:
    text = escape(cell.text).replace("\n", "<br>")
    text = f"<b>*{text}</b>" if cell.best else text
    swatch = f'<span style="color:{escape(cell.swatch)}">■</span> ' if cell.swatch else ""
    style = f"text-align:{'left' if is_label else 'right'}"
    style += f";background:{escape(cell.fill)};color:black" if cell.fill else ""
    return f'<{tag} style="{style}" title="{escape(cell.note)}">{swatch}{text}</{tag}>'
