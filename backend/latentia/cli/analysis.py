"""One analysis in a terminal: checked, run, shown and saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from latentia.analyses.panel.preview import preview
from latentia.analyses.panel.spec import Layout, PanelSpec, Unit
from latentia.analyses.results import ClassModel, FitResult
from latentia.analyses.spec import FitSpec
from latentia.api import display
from latentia.api.choice import Choice
from latentia.api.fits import Fit
from latentia.api.kinds import Assumption, check_analysis, runnable_variants
from latentia.api.nesting import Tester
from latentia.api.panels import Panel, result_type
from latentia.api.settings import check_choice, readable_errors
from latentia.api.terminal import Terminal
from latentia.cli.arguments import check_output, flag, is_given, not_a_panel, parse_list, spell
from latentia.cli.running import introduce, print_json, progress_bar
from latentia.data.dataset import Dataset
from latentia.errors import InputError
from latentia.report.csv_export import csv_chunks
from latentia.report.model_tables import model_tables
from latentia.report.states import worded


@dataclass
class Output:
    """What the user wants recorded, shown and saved. The fields are named like the options."""

    inputs: list[Path]
    choose: int | None
    reason: str | None
    model: int | None
    details: list[int] | None
    save_classes: Path | None
    as_json: bool | None
    id_column: str | None
    preview: bool | None
    test: list[str] | None
    layout: Layout | None
    by: Unit | None

    @property
    def assumptions(self) -> Sequence[Assumption]:
        names = dict.fromkeys(parse_list(self.test or []))
        return [check_choice("--test", name, Assumption) for name in names]


def analyse(dataset: Dataset, spec: FitSpec, workers: int | None, output: Output) -> None:
    stdout, stderr = Terminal(), Terminal(stderr=True)
    _check(dataset, spec, output)
    if output.preview and isinstance(spec, PanelSpec):
        _preview(dataset, spec, output, stdout)
        return
    with progress_bar(stderr) as advance:
        result = result_type(spec).run(dataset, spec, workers, advance)
    if output.choose is not None:
        result.choose(_fitted(result, output.choose).n_classes, output.reason or "")
    wanted = output.model or output.choose
    shown = next((model for model in result.models if model.n_classes == wanted), result.suggested)
    if isinstance(result, Panel) and shown and shown.class_shares:
        for which in output.assumptions:
            with progress_bar(stderr, f"Testing {which}: ") as advance:
                tester = Tester(dataset, workers, advance)
                result.tests[which] = tester.assumption(result, shown.n_classes, which)

    introduce(stderr if output.as_json else stdout, result, spec)
    if output.as_json:
        display.show_advice(stderr, result, spell)
        print_json(result)
    else:
        display.show_fit(stdout, result, result.choice, spell)
        display.show_advice(stdout, result, spell)
        display.show_search(stdout, result, spell)
    model = _fitted(result, wanted) if wanted else shown
    evident = wanted or len(result.models) == 1
    reason = "" if evident else " (lowest BIC; choose another with --model)"
    if not output.as_json:
        _show(stdout, result, model, reason, output.details or [])
    if model is None and (output.save_classes or output.test):
        undone = "no classes were saved" if output.save_classes else "none was tested"
        raise InputError(f"No model is usable, so {undone}. Pick one with --model.")
    if model and output.save_classes:
        _save(_classes(result, model, output), output.save_classes)
        saved = worded(result, f"Saved the {model.n_classes}-class model{reason}")
        stderr.say(f"{saved} as {output.save_classes}")


def _preview(dataset: Dataset, spec: PanelSpec, output: Output, stdout: Terminal) -> None:
    if output.as_json:
        print_json(preview(dataset, spec))
    else:
        display.show_preview(stdout, preview(dataset, spec), output.model)


def _show(
    stdout: Terminal, result: Fit, model: ClassModel | None, reason: str, details: list[int]
) -> None:
    if model and not (isinstance(result, Panel) and model.n_classes in details):
        display.show_model(stdout, result, model, reason, spell)
    for n_classes in details:
        _fitted(result, n_classes)
        stdout.heading(worded(result, f"Details of the {n_classes}-class model"))
        display.show_tables(stdout, model_tables(result, n_classes), spell)
    for which, test in result.tests.items() if isinstance(result, Panel) else []:
        test.show(stdout, f"Test of {'equal ' * (which == 'measurement')}{which}")


def _check(dataset: Dataset, spec: FitSpec, output: Output) -> None:
    """Refuse before fitting what would otherwise fail after it."""
    classes = check_analysis(dataset, spec)
    named = [("--choose", output.choose), ("--model", output.model)]
    for option, n_classes in [*named, *(("--details", k) for k in output.details or [])]:
        if n_classes is not None and n_classes not in classes:
            raise InputError(
                f"{option} {n_classes} is not among the numbers of classes to fit. "
                f"Choose one of {', '.join(map(str, classes))}."
            )
    for name in "preview", "test", "layout", "by":
        if is_given(getattr(output, name)) and not isinstance(spec, PanelSpec):
            raise not_a_panel(flag(name))
    for which in output.assumptions:
        runnable_variants(dataset, spec, which)
    if (output.layout or output.by) and not output.save_classes:
        raise InputError("--layout and --by shape a saved file. Add --save-classes OUT.csv.")
    if output.choose is not None:
        with readable_errors():
            Choice(n_classes=output.choose, reason=output.reason or "")
    elif output.reason:
        raise InputError("--reason is given, but no model is chosen. Add --choose K.")
    if output.id_column is not None:
        dataset.cells(output.id_column)
    if output.save_classes:
        check_output(output.save_classes, output.inputs)


def _fitted(result: FitResult, n_classes: int) -> ClassModel:
    model = next(model for model in result.models if model.n_classes == n_classes)
    if model.class_shares is None:
        reasons = " ".join(flag.message for flag in model.flags)
        raise InputError(worded(result, f"The {n_classes}-class model was not fitted. ") + reasons)
    return model


def _classes(result: Fit, model: ClassModel, output: Output) -> pd.DataFrame:
    if isinstance(result, Panel):
        layout, by = output.layout or "wide", output.by or "person"
        return result.recruitment(model, layout, by, output.id_column)
    return result.classify(model, output.id_column)


def _save(classes: pd.DataFrame, path: Path) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(csv_chunks(classes))
    except OSError as error:
        raise InputError(f"The classes could not be saved as {path}: {error.strerror}.") from error
