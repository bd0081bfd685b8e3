"""Class enumeration: one model for each number of classes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version

import numpy as np

from latentia.analyses.classification import FamilyTree
from latentia.analyses.describe import describe
from latentia.analyses.judge import judge
from latentia.analyses.progress import Listener, Reporter
from latentia.analyses.results import ClassModel, FitResult, Flag
from latentia.analyses.sample import Sample
from latentia.analyses.spec import FitSpec
from latentia.data.dataset import Dataset
from latentia.engine.lanes import Floats
from latentia.engine.model import Model
from latentia.engine.search import Search, Solution
from latentia.engine.warm_up import is_compiled, warm_up
from latentia.engine.workers import Workers, local_workers
from latentia.errors import InputError

__all__ = ["COMPILING", "Listener", "is_compiled", "run_fit", "warm_up"]

MAX_CELLS = 500_000  # probabilities, means and covariances in one model: some 1 GB per worker
COMPILING = "Compiling the numerical kernels. Only the first run after installing does this."
NO_BOOTSTRAP = "Not valid with sampling weights or clusters: its draws are simple random samples."
VERSION = version("latentia")
SEARCHING = 0.9  # the search's share of the progress


def run_fit(
    dataset: Dataset, spec: FitSpec, workers: int | None = None, on_progress: Listener | None = None
) -> FitResult:
    """`on_progress` sees each model as it is finished, and may raise to cancel."""
    with local_workers(workers) as pool:
        sample = Sample(dataset, spec)
        _check_size(sample, spec)
        result = _empty_result(sample, spec)
        reporter = Reporter(result, on_progress)
        if not is_compiled():
            reporter.tick(0, COMPILING)
        warm_up()
        solutions = _enumerate(sample, pool, reporter)

        def tick(share: float) -> None:
            reporter.tick(SEARCHING + share * (1 - SEARCHING), "Computing errors and tests")

        judge(sample, result, solutions, pool, tick)
    for model in result.models:
        if model.n_classes > 1 and model.loglik is not None and not sample.is_simple:
            model.unavailable["blrt"] = NO_BOOTSTRAP
    reporter.changed(1, "Finished")
    return result


def _enumerate(sample: Sample, workers: Workers, reporter: Reporter) -> list[Solution]:
    spec, tree = sample.spec, FamilyTree(sample.responses.weights)
    # The model with one class fewer is needed for the tests, and to grow starts from.
    needed = sorted({*spec.classes, *(k - 1 for k in spec.classes)} - {0})

    def fraction(n_classes: int, share: float) -> float:
        """More classes need both longer steps and more of them."""
        done = sum(k**2 for k in needed if k < n_classes) + share * n_classes**2
        return SEARCHING * done / sum(k**2 for k in needed)

    def tick(n_classes: int, share: float) -> None:
        reporter.tick(fraction(n_classes, share), f"Fitting the {n_classes}-class model")

    solutions: list[Solution] = []
    for n_classes in needed:
        model, smaller = Model(sample.measurement, n_classes), solutions[-1] if solutions else None
        if sample.table_df is not None and model.map.n_parameters > sample.table_df:
            described = _skipped(model, sample.table_df)
        else:
            solution = solve(model, spec, workers, partial(tick, n_classes), smaller)
            solutions.append(replace(solution, theta=sample.in_order(model, solution.theta)))
            if n_classes in spec.classes:
                described = describe(sample, solutions[-1], smaller, tree)
        if n_classes in spec.classes:
            reporter.result.models.append(described)
            reporter.changed(fraction(n_classes, 1), f"Finished the {n_classes}-class model")
    return solutions


def solve(
    model: Model,
    spec: FitSpec,
    workers: Workers,
    tick: Callable[[float], None],
    smaller: Solution | None = None,
    known: Floats | None = None,
    worthwhile: float = -np.inf,
) -> Solution:
    """Search as the spec says, and also from a `known` theta."""
    search = Search(model, spec.seed, workers, tick)
    if known is not None:
        search.consider(known)
    if spec.starts:
        return search.fixed(spec.starts, smaller)
    return search.adaptive(smaller, spec.effort, worthwhile)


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
