"""The bootstrap likelihood ratio test of each model against the one with a class fewer."""

import itertools
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from latentia.analyses.evidence import Blrt
from latentia.analyses.fit import NO_BOOTSTRAP, run_fit, solve, warm_up
from latentia.analyses.progress import Listener, Reporter
from latentia.analyses.results import ClassModel, FitResult, Progress
from latentia.analyses.sample import Sample
from latentia.analyses.spec import Draws, FitSpec
from latentia.data.dataset import Dataset
from latentia.engine.climb import CONVERGED
from latentia.engine.lanes import Floats
from latentia.engine.model import Model
from latentia.engine.search import CLOSE, SAME
from latentia.engine.workers import Check, Workers, local_workers
from latentia.inference.bootstrap import MOST_DRAWS, fixed_p, resample, sequential_p

FITTING = 0.1  # the fit's share of the progress, when the test follows


def run_analysis(
    dataset: Dataset, spec: FitSpec, workers: int | None = None, on_progress: Listener | None = None
) -> FitResult:
    """The fit, and then the test if the spec asks for it."""
    if spec.blrt is None:
        return run_fit(dataset, spec, workers, on_progress)

    def relay(
        start: float, share: float, offset: int, progress: Progress, so_far: FitResult
    ) -> None:
        if on_progress:
            fraction, revision = start + share * progress.fraction, offset + progress.revision
            on_progress(
                Progress(fraction=fraction, message=progress.message, revision=revision), so_far
            )

    result = run_fit(dataset, spec, workers, partial(relay, 0, FITTING, 0))
    later = partial(relay, FITTING, 1 - FITTING, len(result.models) + 1)
    return run_blrt(dataset, result, spec.blrt, workers, later)


def run_blrt(
    dataset: Dataset,
    result: FitResult,
    draws: Draws,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> FitResult:
    """A copy of the result with the test. It goes on from the draws that the result holds."""
    spec = FitSpec.model_validate(dict(result.spec) | {"blrt": draws})
    models = [_resumable(model, result.spec.blrt, draws) for model in result.models]
    result = result.model_copy(update={"spec": spec, "models": models})
    reporter = Reporter(result, on_progress)
    tested = [m for m in models if m.n_classes > 1 and m.loglik is not None]
    with local_workers(workers) as pool:
        sample = Sample(dataset, spec)
        warm_up()
        for i, model in enumerate(tested):

            def report(share: float, message: str, changed: bool, i: int = i) -> None:
                (reporter.changed if changed else reporter.tick)((i + share) / len(tested), message)

            null = next((m for m in models if m.n_classes == model.n_classes - 1), None)
            if reason := _obstacle(sample, model, null):
                model.unavailable["blrt"] = reason
            else:
                _Test(sample, model, draws, pool, report).run(null)
    reporter.changed(1, "Finished")
    return result


def _resumable(model: ClassModel, before: Draws | None, draws: Draws) -> ClassModel:
    """Draws are kept only where a fresh run would make the same ones."""
    test = model.blrt
    kept = test and (draws == before or (draws != "auto" and draws >= _n_tried(test)))
    reasons = {part: why for part, why in model.unavailable.items() if part != "blrt"}
    if draws == before and test:
        return model.model_copy(update={"unavailable": reasons})
    return model.model_copy(
        update={"blrt": test if kept else None, "blrt_p": None, "unavailable": reasons}
    )


def _n_tried(test: Blrt) -> int:
    return len(test.draws) + test.n_failed


def _obstacle(sample: Sample, model: ClassModel, null: ClassModel | None) -> str:
    if not sample.is_simple:
        return NO_BOOTSTRAP
    if model.flags or (null and null.flags):
        which = "This model" if model.flags else "The model with one class fewer"
        return f"{which} is not usable, so the test does not apply."
    return ""


class _Test:
    """Draw i depends only on the seed, the number of classes and i."""

    def __init__(
        self,
        sample: Sample,
        model: ClassModel,
        wanted: Draws,
        workers: Workers,
        report: Callable[[float, str, bool], None],
    ) -> None:
        self.sample, self.model, self.wanted = sample, model, wanted
        self.workers, self.report = workers, report
        self.draws = [*model.blrt.draws] if model.blrt else []
        self.n_failed = model.blrt.n_failed if model.blrt else 0
        self.statistic = model.blrt.statistic if model.blrt else 0.0

    def run(self, stored: ClassModel | None) -> None:
        if self.model.blrt and self._record():
            return
        if stored and stored.loglik is not None:
            (null, theta), loglik = self.sample.restore(stored), stored.loglik
        else:
            null = Model(self.sample.measurement, self.model.n_classes - 1)
            solution = solve(null, self.sample.spec, self.workers, lambda _: self._tell())
            theta, loglik = self.sample.in_order(null, solution.theta), solution.loglik
        assert self.model.loglik is not None  # only fitted models are tested
        self.statistic = max(2 * (self.model.loglik - loglik), 0.0)
        first = len(self.draws) + self.n_failed
        numbers = itertools.count(first) if self.wanted == "auto" else range(first, self.wanted)
        outcomes = self.workers.each(partial(self._draw, null, theta), numbers, self._tell)
        with closing(outcomes):
            for statistic in outcomes:
                if statistic is None:
                    self.n_failed += 1
                else:
                    self.draws.append(statistic)
                over = self._record()
                self._tell(changed=True)
                if over:
                    break

    def _draw(self, null: Model, theta: Floats, number: int, check: Check) -> float | None:
        """The statistic in new data from the smaller model, searched like the observed data."""
        spec, workers = self.sample.spec, self.workers.alone
        data = resample(null, theta, np.random.default_rng([spec.seed, null.n_classes, number]))
        model = Model(data, null.n_classes)
        known = model.theta(null.estimates(theta))
        smaller = solve(model, spec, workers, lambda _: check(), known=known)
        # Further rounds of starts gain too little to matter in a draw that is far below.
        bar = smaller.loglik + self.statistic / 2 - CLOSE
        model = Model(data, null.n_classes + 1)
        larger = solve(model, spec, workers, lambda _: check(), smaller, worthwhile=bar)
        if smaller.status != CONVERGED or larger.status != CONVERGED:
            return None
        return max(2 * (larger.loglik - smaller.loglik), 0.0)

    def _record(self) -> bool:
        """Put the draws so far into the model. Returns whether the test is over."""
        n, n_failed = len(self.draws), self.n_failed
        n_exceeding = sum(draw > self.statistic - SAME for draw in self.draws)
        if self.wanted == "auto":
            p = sequential_p(n_exceeding, n)
            over = p is not None or n_failed >= MOST_DRAWS
        else:
            over = n + n_failed >= self.wanted
            p = fixed_p(n_exceeding, n) if over and n else None
        early = self.wanted == "auto" and p is not None and n < MOST_DRAWS
        message = f"{n_exceeding:,} of {n:,} draws reached the observed statistic."
        message += f" {n_failed:,} more failed to converge." if n_failed else ""
        message += " The test stopped there, because its decision was clear." if early else ""
        self.model.blrt_p = p
        self.model.blrt = Blrt(
            statistic=self.statistic,
            draws=self.draws,
            n_exceeding=n_exceeding,
            n_failed=n_failed,
            stop="settled" if early else "complete" if over else "running",
            message=message,
        )
        if over and p is None:
            self.model.unavailable["blrt"] = f"Too many draws failed to converge: {n_failed:,}."
        return over

    def _tell(self, changed: bool = False) -> None:
        n, n_classes = len(self.draws) + self.n_failed, self.model.n_classes
        share = min(n / (MOST_DRAWS if self.wanted == "auto" else self.wanted), 1)
        self.report(share, f"Bootstrapping {n_classes - 1} against {n_classes} classes", changed)
