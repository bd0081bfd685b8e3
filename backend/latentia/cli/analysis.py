"""One analysis in a terminal: checked, run, shown and saved."""

from dataclasses import dataclass
from pathlib import Path

from latentia.analyses.results import ClassModel, FitResult
from latentia.analyses.spec import FitSpec
from latentia.analyses.structure import check_spec
from latentia.api import display
from latentia.api.choice import Choice
from latentia.api.fits import Fit
from latentia.api.settings import readable_errors
from latentia.api.terminal import Terminal
from latentia.cli.arguments import check_output, spell
from latentia.cli.running import fit_with_progress, introduce, print_json
from latentia.data.dataset import Dataset
from latentia.errors import InputError
from latentia.report.csv_export import csv_chunks


@dataclass
class Output:
    """What the user wants recorded, shown and saved."""

    choose: int | None
    reason: str
    n_classes: int | None
    details: list[int]
    id_column: str | None
    classes_path: Path | None
    as_json: bool
    inputs: list[Path]


def analyse(dataset: Dataset, spec: FitSpec, workers: int | None, output: Output) -> None:
    stdout, stderr = Terminal(), Terminal(stderr=True)
    _check(dataset, spec, output)
    result = fit_with_progress(dataset, spec, workers, stderr)
    if output.choose is not None:
        result.choose(_fitted(result, output.choose).n_classes, output.reason)
    introduce(stderr if output.as_json else stdout, result, spec)
    if output.as_json:
        display.show_advice(stderr, result, spell)
        print_json(result)
    else:
        display.show_fit(stdout, result, result.choice, spell)
        display.show_advice(stdout, result, spell)
        display.show_search(stdout, result, spell)

    wanted = output.n_classes or output.choose
    model = _fitted(result, wanted) if wanted else result.suggested
    reason = "" if wanted else " (lowest BIC; choose another with --model)"
    if model and not output.as_json:
        display.show_model(stdout, result, model, reason)
    if output.classes_path:
        if model is None:
            raise InputError("No model is usable, so no classes were saved. Pick one with --model.")
        _save(result, model, output.id_column, output.classes_path)
        stderr.say(f"Saved the {model.n_classes}-class model{reason} as {output.classes_path}")
    for n_classes in [] if output.as_json else output.details:
        stdout.heading(f"Details of the {_fitted(result, n_classes).n_classes}-class model")
        display.show_tables(stdout, result.details(n_classes), spell)


def _check(dataset: Dataset, spec: FitSpec, output: Output) -> None:
    """Refuse before fitting what would otherwise fail after it."""
    check_spec(dataset.codebook, spec)
    named = [("--choose", output.choose), ("--model", output.n_classes)]
    for flag, n_classes in [*named, *(("--details", k) for k in output.details)]:
        if n_classes is not None and n_classes not in spec.classes:
            raise InputError(
                f"{flag} {n_classes} is not among the numbers of classes to fit. "
                f"Choose one of {', '.join(map(str, spec.classes))}."
            )
    if output.choose is not None:
        with readable_errors():
            Choice(n_classes=output.choose, reason=output.reason)
    elif output.reason:
        raise InputError("--reason is given, but no model is chosen. Add --choose K.")
    if output.id_column is not None:
        dataset.cells(output.id_column)
    if output.classes_path:
        check_output(output.classes_path, output.inputs)


def _fitted(result: FitResult, n_classes: int) -> ClassModel:
    model = next(model for model in result.models if model.n_classes == n_classes)
    if model.class_shares is None:
        reasons = " ".join(flag.message for flag in model.flags)
        raise InputError(f"The {n_classes}-class model was not fitted. {reasons}")
    return model


def _save(result: Fit, model: ClassModel, id_column: str | None, path: Path) -> None:
    classes = result.classify(model.n_classes, id_column)
    try:
        with path.open("wb") as file:
            file.writelines(csv_chunks(classes))
    except OSError as error:
        raise InputError(f"The classes could not be saved as {path}: {error.strerror}.") from error
