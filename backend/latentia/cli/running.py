"""What analysis commands share. A result goes to stdout, and all else to stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import BaseModel
from rich import progress as bars

from latentia.analyses.progress import Listener
from latentia.analyses.results import FitResult, Progress
from latentia.analyses.spec import FitSpec
from latentia.api import display
from latentia.api.terminal import Terminal
from latentia.api.text import printable


@contextmanager
def progress_bar(stderr: Terminal, label: str = "") -> Iterator[Listener]:
    with _bar(stderr) as bar:
        task = bar.add_task("Starting", total=1)

        def advance(progress: Progress, _: FitResult) -> None:
            bar.update(task, completed=progress.fraction, description=label + progress.message)

        yield advance


@contextmanager
def fraction_bar(stderr: Terminal, label: str) -> Iterator[Callable[[float], None]]:
    with _bar(stderr) as bar:
        task = bar.add_task(printable(label), total=1)
        yield lambda fraction: bar.update(task, completed=fraction)


def introduce(terminal: Terminal, result: FitResult, asked: FitSpec) -> None:
    display.show_sample(terminal, result)
    if asked.kind == "fit" and asked.items is None:
        terminal.say("The items are the columns that look like items. Choose others with --items.")


def print_json(record: BaseModel) -> None:
    sys.stdout.buffer.write(record.model_dump_json(indent=2).encode() + b"\n")
    sys.stdout.buffer.flush()


def _bar(stderr: Terminal) -> bars.Progress:
    return bars.Progress(
        bars.BarColumn(bar_width=24),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False),
        console=stderr,
        transient=True,
        disable=not stderr.is_terminal,
    )
