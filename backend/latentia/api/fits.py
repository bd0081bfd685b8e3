"""Fitting from Python."""

import sys
from collections.abc import Iterable
from numbers import Integral
from typing import Any, Self

import pandas as pd
from pydantic import PrivateAttr

from latentia.analyses.blrt import run_analysis, run_blrt
from latentia.analyses.choice import suggested_model
from latentia.analyses.examples import EXAMPLES
from latentia.analyses.fit import COMPILING, Listener, is_compiled
from latentia.analyses.membership import classify
from latentia.analyses.results import ClassModel, FitResult, Progress
from latentia.analyses.spec import Draws, FitSpec
from latentia.api.choice import Choice
from latentia.api.display import show_advice, show_fit, show_sample, show_tables
from latentia.api.settings import read_draws, readable_errors, spell
from latentia.api.survey import Data, prepare
from latentia.api.terminal import Terminal, as_text
from latentia.data.dataset import Dataset
from latentia.errors import InputError
from latentia.report.classes import fitted_model
from latentia.report.model_tables import model_tables
from latentia.report.table import Table

Which = int | ClassModel  # a number of classes, or the model that has it


class Tables(list[Table]):
    """A list of tables that prints as text."""

    def __repr__(self) -> str:
        return as_text(lambda terminal: show_tables(terminal, self, spell))


class Fit(FitResult):
    """A result that keeps its data, so that it can be taken further."""

    choice: Choice | None = None
    _dataset: Dataset = PrivateAttr()

    @classmethod
    def run(
        cls,
        dataset: Dataset,
        spec: FitSpec,
        workers: int | None = None,
        on_progress: Listener | None = None,
    ) -> Self:
        if not is_compiled():
            print(COMPILING, file=sys.stderr)
        result = cls(**dict(run_analysis(dataset, spec, workers, on_progress)))
        result._dataset = dataset
        return result

    @property
    def suggested(self) -> ClassModel | None:
        """The usable model with the lowest BIC."""
        return suggested_model(self)

    def blrt(self, draws: Draws = "auto", *, workers: int | None = None) -> Self:
        """Add the bootstrap likelihood ratio test. If it is interrupted, it keeps its draws."""
        self._keep(None, run_blrt(self._dataset, self, read_draws(draws), workers, self._keep))
        return self

    def choose(self, n_classes: Which, reason: str = "") -> Self:
        """Record in this result which model you chose, and why."""
        model = fitted_model(self, number_of(n_classes))
        with readable_errors():
            self.choice = Choice(n_classes=model.n_classes, reason=reason)
        return self

    def estimates(self, n_classes: Which) -> pd.DataFrame:
        """One row per estimate, with its robust standard error and 95% interval."""
        model = fitted_model(self, number_of(n_classes))
        if not model.estimates:
            reason = model.unavailable.get("estimates", "")
            raise InputError(f"The {model.n_classes}-class model has no estimates. {reason}")
        frame = pd.DataFrame([estimate.model_dump() for estimate in model.estimates])
        return frame.astype({"class_number": "Int64", "se": float, "lower": float, "upper": float})

    def details(self, n_classes: Which) -> Tables:
        """One model's estimates, tests, fit, classification and search."""
        return Tables(model_tables(self, number_of(n_classes)))

    def classify(self, n_classes: Which, id: str | None = None) -> pd.DataFrame:
        """One row per input row, in order: its `id` column, likeliest class and posteriors."""
        return classify(self._dataset, self, number_of(n_classes), id)

    def _keep(self, _: Progress | None, so_far: FitResult) -> None:
        self.spec, self.models = so_far.spec, so_far.models

    def __repr__(self) -> str:
        def show(terminal: Terminal) -> None:
            show_sample(terminal, self)
            show_fit(terminal, self, self.choice, spell)
            show_advice(terminal, self, spell)

        return as_text(show)

    __str__ = __repr__


def fit(
    data: Data,
    items: Iterable[Any] | None = None,
    classes: int | Iterable[int] = range(1, 6),
    *,
    workers: int | None = None,
    **settings: Any,
) -> Fit:
    """Fit one model for each number of `classes` to a data frame, a file or what `read` gave.

    `items` defaults to the columns that look like items, and `workers` to all cores. The `settings`
    are those of `read`, and the other fields of the spec:

    - the items: `treat`, `categorical`, `ordinal`, `continuous`, `merge`
    - their cells: `missing`, `valid`, `order`, `decimal`, `thousands`
    - the rows: `frequency`, `weight`, `cluster`, `only`
    - the model: `variances`, `covariances`, `dependent`
    - the search and the test: `starts`, `effort`, `seed`, `blrt`

    Raises InputError if the data or the settings cannot be used.
    """
    dataset, spec = prepare(data, {"items": items, "classes": classes, **settings}, FitSpec)
    return Fit.run(dataset, spec, workers)


def example(name: str = "student-life") -> pd.DataFrame:
    """A bundled, simulated data set."""
    if name not in EXAMPLES:
        raise InputError(f"There is no example '{name}'. Choose from {', '.join(EXAMPLES)}.")
    return EXAMPLES[name].frame()


def number_of(which: object) -> int:
    if isinstance(which, ClassModel):
        return which.n_classes
    if not isinstance(which, Integral):
        raise InputError(f"{which!r:.60} names no model. Give a model, or its number of classes.")
    return int(which)
