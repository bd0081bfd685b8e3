"""Class enumeration: one model for each number of classes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version

import numpy as np

from latentia.analyses.class_order import apply_orders
from latentia.analyses.classification import FamilyTree
from latentia.analyses.judge import judge
from latentia.analyses.kinds import KINDS, Kind, sample_of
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

__all__ = ["COMPILING", "Listener", "is_compiled", "run_fit", "sample_of", "solve", "warm_up"]

COMPILING = "Compiling the numerical kernels. Only the first run after installing does this."
NO_BOOTSTRAP = "Not valid with sampling weights or clusters: its draws are simple random samples."
NO_SMALLER = "With these restrictions there is no model with one state fewer to test against."
VERSION = version("latentia")
SEARCHING = 0.9  # the search's share of the progress


def run_fit(
    dataset: Dataset, spec: FitSpec, workers: int | None = None, on_progress: Listener | None = None
) -> FitResult:
    """`on_progress` sees each model as it is finished, and may raise to cancel."""
    with local_workers(workers) as pool:
        # Models are found in their default order, and the result's spec says so until they move.
        sample = sample_of(dataset, spec.model_copy(update={"class_order": {}}))
        models = _models(sample)
        result = _empty_result(sample)
        reporter = Reporter(result, on_progress)
        if not is_compiled():
            reporter.tick(0, COMPILING)
        warm_up()
        solutions = _enumerate(sample, models, pool, reporter)

        def tick(share: float) -> None:
            reporter.tick(SEARCHING + share * (1 - SEARCHING), "Computing errors and tests")

        judge(sample, result, solutions, pool, tick)
        apply_orders(sample, result, spec.class_order, lambda: tick(1))
    for model in result.models:
        if sample.is_tested(model) and not sample.is_simple:
            model.unavailable["blrt"] = NO_BOOTSTRAP
        if model.loglik is not None and not sample.is_ladder:
            model.unavailable["vlmr"] = NO_SMALLER
            if not sample.is_tested(model):
                model.unavailable["blrt"] = NO_SMALLER
    reporter.changed(1, "Finished")
    return result


def _models(sample: Sample) -> list[Model]:
    """Made before any is fitted, and the largest first, so that a refusal comes at once."""
    classes = sample.spec.classes
    # The model with one class fewer is needed for the tests, and to grow starts from.
    below = {k - 1 for k in classes if k > 1 and sample.is_ladder}
    return [sample.model(k) for k in sorted({*classes, *below}, reverse=True)][::-1]


def _enumerate(
    sample: Sample, models: list[Model], workers: Workers, reporter: Reporter
) -> list[Solution]:
    spec, needed = sample.spec, [model.n_classes for model in models]
    kind = KINDS[spec.kind]
    tree = FamilyTree(models[0].answers)

    def fraction(n_classes: int, share: float) -> float:
        """More classes need both longer steps and more of them."""
        done = sum(k**2 for k in needed if k < n_classes) + share * n_classes**2
        return SEARCHING * done / sum(k**2 for k in needed)

    def tick(n_classes: int, share: float) -> None:
        reporter.tick(fraction(n_classes, share), f"Fitting the {n_classes}-{sample.noun} model")

    solutions: list[Solution] = []
    for n_classes, model in zip(needed, models, strict=True):
        smaller, df = (
            solutions[-1] if solutions and sample.is_ladder else None,
            sample.table_df(model),
        )
        if df is not None and model.map.n_parameters > df:
            described = _skipped(kind, model, df)
        else:
            solution = solve(model, spec, workers, partial(tick, n_classes), smaller)
            solutions.append(replace(solution, theta=sample.in_order(model, solution.theta)))
            if n_classes in spec.classes:
                described = kind.describe(sample, solutions[-1], smaller, tree)
        if n_classes in spec.classes:
            reporter.result.models.append(described)
            reporter.changed(
                fraction(n_classes, 1), f"Finished the {n_classes}-{sample.noun} model"
            )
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
    if spec.starts and spec.finished:
        return search.staged(spec.starts, spec.finished, smaller)
    if spec.starts:
        return search.fixed(spec.starts, smaller)
    return search.adaptive(smaller, spec.effort, worthwhile)


def _empty_result(sample: Sample) -> FitResult:
    rows = sample.responses.pattern_of_row
    return sample.result(
        version=VERSION,
        n=sample.n,
        n_rows=len(rows),
        n_rows_excluded=int(np.sum(rows < 0)),
        notes=sample.responses.notes,
        items=sample.items,
        models=[],
    )


def _skipped(kind: Kind, model: Model, table_df: int) -> ClassModel:
    n_parameters = model.map.n_parameters
    message = (
        f"Skipped: it has {n_parameters:,} parameters, but the table of answers has only "
        f"{table_df:,} degrees of freedom. {kind.if_too_large}"
    )
    flags = [Flag(code="skipped", message=message)]
    return kind.stored(n_classes=model.n_classes, n_parameters=n_parameters, flags=flags)
