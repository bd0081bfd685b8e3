"""The files that a command line asks for. The fields are named like the options."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from latentia.analyses.panel.spec import Layout, PanelSpec, Unit
from latentia.analyses.spec import FitSpec
from latentia.api.panels import Panel
from latentia.api.paths import check_output, extension
from latentia.api.results import Analysis, ReportFormat
from latentia.api.settings import check_choices
from latentia.cli.arguments import flag, not_a_panel, parse_list
from latentia.data.dataset import Dataset
from latentia.errors import InputError
from latentia.report.csv_export import csv_chunks
from latentia.report.data_files import format_of, save_file
from latentia.report.figure_export import FigureFormat
from latentia.report.table_export import TableFormat

_NEEDS = {
    "table_format": "save_tables",
    "figure_format": "save_figures",
    "print_style": "save_figures",
    "layout": "save_classes",
    "by": "save_classes",
}


@dataclass
class Saving:
    id_column: str | None
    save_classes: Path | None
    layout: Layout | None
    by: Unit | None
    report: list[Path] | None
    save_tables: Path | None
    table_format: list[str] | None
    save_figures: Path | None
    figure_format: list[str] | None
    print_style: bool | None
    save_model: Path | None
    save_spec: Path | None

    def check(self, dataset: Dataset, spec: FitSpec, inputs: list[Path]) -> None:
        if (self.layout or self.by) and not isinstance(spec, PanelSpec):
            raise not_a_panel("--layout" if self.layout else "--by")
        for name, needed in _NEEDS.items():
            if getattr(self, name) and not getattr(self, needed):
                raise InputError(f"{flag(name)} has no effect without {flag(needed)}. Add that.")
        if self.id_column is not None:
            dataset.cells(self.id_column)
        named = [self.save_classes, self.save_model, self.save_spec, *(self.report or [])]
        files = [check_output(path, inputs).resolve() for path in filter(None, named)]
        folders = {
            check_output(path, inputs, is_folder=True).resolve()
            for path in filter(None, [self.save_tables, self.save_figures])
        }
        if twice := [path for path in files if [*files, *folders].count(path) > 1]:
            raise InputError(f"Two things would be saved as {twice[0]}. Give each its own path.")
        if self.save_classes and format_of(self.save_classes) != "csv" and (self.layout or self.by):
            raise InputError("--layout and --by save only CSV. End the file's name with .csv.")
        for path in self.report or []:
            extension(path, ReportFormat)
        self._formats()

    def tasks(self, result: Analysis, k: int | None) -> Iterator[tuple[str, Callable[[], object]]]:
        """What is saved where, and how. Those that need a browser come last."""
        tables, figures = self._formats()
        if path := self.save_spec:
            yield f"the spec as {path}", partial(result.save_spec, path)
        if path := self.save_classes:
            yield f"the classes as {path}", partial(self._save_classes, result, k, path)
        if path := self.save_model:
            yield f"the model as {path}", partial(result.save_model, k, path)
        if table_folder := self.save_tables:
            yield (
                f"the tables in {table_folder}",
                lambda: result.tables(k).save(table_folder, tables),
            )
        for path in self.report or []:
            yield f"the report as {path}", partial(result.report, path, k)
        if folder := self.save_figures:
            style = bool(self.print_style)
            yield f"the figures in {folder}", lambda: result.figures(k, style).save(folder, figures)

    def _formats(self) -> tuple[list[str], list[str]]:
        tables = parse_list(self.table_format or ["csv"])
        figures = parse_list(self.figure_format or ["svg", "png"])
        return (
            check_choices("--table-format", tables, TableFormat),
            check_choices("--figure-format", figures, FigureFormat),
        )

    def _save_classes(self, result: Analysis, k: int | None, path: Path) -> None:
        if isinstance(result, Panel) and (self.layout or self.by):
            layout, by = self.layout or "wide", self.by or "person"
            save_file(csv_chunks(result.recruitment(k, layout, by, self.id_column)), path)
        else:
            result.save_classes(k, path, self.id_column)
