"""A table as a file, and names for files."""

import re
import unicodedata
from typing import Literal

from jinja2 import Environment, PackageLoader, StrictUndefined

from latentia.report.latex import latex_table
from latentia.report.spreadsheet import Number, csv_file, xlsx_file
from latentia.report.table import Table
from latentia.report.typeset import is_short, panels, printable, table_note

TableFormat = Literal["csv", "tex", "html", "xlsx"]

TEMPLATES = Environment(
    loader=PackageLoader("latentia.report"), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.globals.update(
    panels=panels, is_short=is_short, table_note=table_note, number=Number.read
)
TEMPLATES.filters["printable"] = printable

_LONGEST_NAME = 60
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows has no files of these names


def table_file(table: Table, format: TableFormat) -> bytes:
    match format:
        case "csv":
            return csv_file(table)
        case "xlsx":
            return xlsx_file(table)
        case "tex":
            return latex_table(table).encode()
        case "html":
            return TEMPLATES.get_template("table_file.html").render(table=table).encode()


def slug(text: str) -> str:
    """Small ASCII letters, digits and hyphens, which mean nothing to a header, path or shell."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(c for c in letters if not unicodedata.combining(c))
    return "-".join(re.findall("[a-z0-9]+", bare))[:_LONGEST_NAME].rstrip("-") or "latentia"


def download_name(title: str, extension: str) -> str:
    stem = slug(title)
    return f"{stem}{'-file' if _DEVICES.fullmatch(stem) else ''}.{extension}"
