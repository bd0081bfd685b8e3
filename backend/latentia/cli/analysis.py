"""Running an analysis in a terminal. The result goes to stdout, and all else to stderr."""

import sys
from dataclasses import dataclass
from pathlib import Path

from rich import progress as bars

from latentia.analyses.choice import suggested_model
from latentia.analyses.fit import COMPILING, is_compiled, run_fit
from latentia.analyses.membership import classify
from latentia.analyses.results import ClassModel, FitResult, Progress
from latentia.analyses.spec import FitSpec
from latentia.cli.arguments import check_output
from latentia.cli.display import show_comparison, show_model, show_sample
from latentia.cli.terminal import Terminal
from latentia.data.dataset import Dataset
from latentia.data.selection import choose_items
from latentia.errors import InputError
from latentia.report.csv_export import csv_chunks


@dataclass
class Output:
    """What the user wants shown and saved."""

    n_classes: int | None
    id_column: str | None
    classes_path: Path | None
    as_json: bool
    inputs: list[Path]


def analyse(dataset: Dataset, spec: FitSpec, workers: int | None, output: Output) -> None:
    stdout, stderr = Terminal(), Terminal(stderr=True)
    _check(dataset, spec, output)
    result = _fit(dataset, spec, workers, stderr)
    items_were_guessed = spec.items is None
    if output.as_json:
        sys.stdout.buffer.write(result.model_dump_json(indent=2).encode() + b"\n")
        sys.stdout.buffer.flush()
        show_sample(stderr, result, items_were_guessed)
    else:
        show_sample(stdout, result, items_were_guessed)
        show_comparison(stdout, result)

    model = _chosen_model(result, output.n_classes)
    reason = "" if output.n_classes else " (lowest BIC; choose another with --model)"
    if model and not output.as_json:
        show_model(stdout, result, model, reason)
    if output.classes_path:
        if model is None:
            raise InputError("No model is usable, so no classes were saved. Pick one with --model.")
        _save(dataset, result, model, output.id_column, output.classes_path)
        stderr.say(f"Saved the {model.n_classes}-class model{reason} as {output.classes_path}")


def _check(dataset: Dataset, spec: FitSpec, output: Output) -> None:
    """Refuse before fitting what would otherwise fail after it."""
    choose_items(dataset.codebook, spec)
    if output.n_classes is not None and output.n_classes not in spec.classes:
        raise InputError(
            f"--model {output.n_classes} is not among the numbers of classes to fit. "
            f"Choose one of {', '.join(map(str, spec.classes))}."
        )
    if output.id_column is not None:
        dataset.cells(output.id_column)
    if output.classes_path:
        check_output(output.classes_path, output.inputs)


def _fit(dataset: Dataset, spec: FitSpec, workers: int | None, stderr: Terminal) -> FitResult:
    if not is_compiled():
        stderr.say(COMPILING)  # Also for those who get no progress bar.
    with bars.Progress(
        bars.BarColumn(bar_width=24),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False),
        console=stderr,
        transient=True,
        disable=not stderr.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", total=1)

        def advance(progress: Progress, _: FitResult) -> None:
            bar.update(task, completed=progress.fraction, description=progress.message)

        return run_fit(dataset, spec, workers, advance)


def _chosen_model(result: FitResult, n_classes: int | None) -> ClassModel | None:
    if n_classes is None:
        return suggested_model(result)
    model = next(model for model in result.models if model.n_classes == n_classes)
    if model.class_shares is None:
        reasons = " ".join(flag.message for flag in model.flags)
        raise InputError(f"The {n_classes}-class model was not fitted. {reasons}")
    return model


def _save(
    dataset: Dataset, result: FitResult, model: ClassModel, id_column: str | None, path: Path
) -> None:
    classes = classify(dataset, result, model.n_classes, id_column)
    try:
        with path.open("wb") as file:
            file.writelines(csv_chunks(classes))
    except OSError as error:
        raise InputError(f"The classes could not be saved as {path}: {error.strerror}.") from error
