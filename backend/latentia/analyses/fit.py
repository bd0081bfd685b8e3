"""Class enumeration: one model for each number of classes."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version

import numpy as np

from latentia.analyses.describe import describe
from latentia.analyses.results import ClassModel, FitResult, Flag, Progress
from latentia.analyses.sample import Sample
from latentia.analyses.spec import FitSpec
from latentia.data.dataset import Dataset
from latentia.data.responses import collect_responses
from latentia.engine.model import Model
from latentia.engine.search import Search, Solution
from latentia.engine.warm_up import is_compiled, warm_up
from latentia.engine.workers import Workers, available_cores
from latentia.errors import InputError

__all__ = ["COMPILING", "is_compiled", "run_fit", "warm_up"]

MAX_CELLS = 500_000  # probabilities, means and covariances in one model: some 1 GB per worker
COMPILING = "Compiling the numerical kernels. Only the first run after installing does this."
VERSION = version("latentia")

Listener = Callable[[Progress, FitResult], None]


def run_fit(
    dataset: Dataset, spec: FitSpec, workers: int | None = None, on_progress: Listener | None = None
) -> FitResult:
    """`on_progress` sees each model as it is finished, and may raise to cancel."""
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers is {workers}. Give 1 or more.")
    sample = Sample(collect_responses(dataset, spec), spec)
    _check_size(sample, spec)
    result = _empty_result(sample, spec)
    reporter = _Reporter(result, on_progress)
    if not is_compiled():
        reporter.say(0, COMPILING)
    warm_up()

    count = workers or available_cores()
    with ThreadPoolExecutor(count) as executor:
        pool = Workers(executor, count)
        smaller: Solution | None = None
        for n_classes in spec.classes:
            model, tick = Model(sample.measurement, n_classes), partial(reporter.tick, n_classes)
            if sample.table_df is not None and model.map.n_parameters > sample.table_df:
                result.models.append(_skipped(model, sample.table_df))
            else:
                search = Search(model, spec.seed, pool, tick)
                if spec.starts:
                    solution = search.fixed(spec.starts, smaller)
                else:
                    solution = search.adaptive(_stepping_stone(search, smaller))
                result.models.append(describe(sample, solution, smaller))
                smaller = solution
            reporter.finished(n_classes)
    return result


def _stepping_stone(search: Search, smaller: Solution | None) -> Solution | None:
    """A solution with one class fewer, because starts grown from it find the rarest maxima."""
    n_classes = search.model.n_classes - 1
    if n_classes == 0 or (smaller and smaller.model.n_classes == n_classes):
        return smaller
    model = Model(search.model.measurement, n_classes)
    return Search(model, search.seed, search.workers, lambda _: search.tick(0)).adaptive(smaller, 1)


def _check_size(sample: Sample, spec: FitSpec) -> None:
    n_classes = spec.classes[-1]
    cells = n_classes * sum(family.n_rows for family in sample.measurement.families)
    if cells > MAX_CELLS:
        raise InputError(
            f"The {n_classes}-class model would hold {cells:,} estimates, and the limit is "
            f"{MAX_CELLS:,}. Use fewer items or classes, or no covariances."
        )


def _empty_result(sample: Sample, spec: FitSpec) -> FitResult:
    responses = sample.responses
    return FitResult(
        version=VERSION,
        spec=spec.model_copy(update={"items": [item.name for item in sample.items]}),
        n=sample.n,
        n_rows=len(responses.pattern_of_row),
        n_rows_excluded=int(np.sum(responses.pattern_of_row < 0)),
        notes=responses.notes,
        items=sample.items,
        models=[],
    )


def _skipped(model: Model, table_df: int) -> ClassModel:
    n_parameters = model.map.n_parameters
    message = (
        f"Skipped: it has {n_parameters:,} parameters, but the table of answers has only "
        f"{table_df:,} degrees of freedom. More classes need more items."
    )
    flags = [Flag(code="skipped", message=message)]
    return ClassModel(n_classes=model.n_classes, n_parameters=n_parameters, flags=flags)


class _Reporter:
    """Tells the listener of progress, at most ten times a second unless a model has finished."""

    def __init__(self, result: FitResult, listener: Listener | None) -> None:
        self.result, self.listener, self.last = result, listener, 0.0

    def tick(self, n_classes: int, share: float) -> None:
        if time.monotonic() - self.last > 0.1:
            self.say(self._fraction(n_classes, share), f"Fitting the {n_classes}-class model")

    def finished(self, n_classes: int) -> None:
        self.say(self._fraction(n_classes, 1), f"Finished the {n_classes}-class model")

    def say(self, fraction: float, message: str) -> None:
        if self.listener:
            self.listener(Progress(fraction=fraction, message=message), self.result)
        self.last = time.monotonic()

    def _fraction(self, n_classes: int, share: float) -> float:
        """More classes need both longer steps and more of them."""
        classes = self.result.spec.classes
        done = sum(k**2 for k in classes if k < n_classes) + share * n_classes**2
        return done / sum(k**2 for k in classes)
