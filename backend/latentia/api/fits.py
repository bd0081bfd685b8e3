"""The Python interface."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import PrivateAttr, ValidationError

from latentia.analyses.choice import suggested_model
from latentia.analyses.examples import EXAMPLES
from latentia.analyses.fit import COMPILING, is_compiled, run_fit
from latentia.analyses.membership import classify
from latentia.analyses.results import ClassModel, FitResult
from latentia.analyses.spec import FitSpec
from latentia.data.dataset import Dataset
from latentia.data.reader import read_dataset
from latentia.errors import InputError
from latentia.report.fit_table import fit_table
from latentia.report.validation import describe_invalid


class Fit(FitResult):
    """A result that keeps its data, so that it can say who is in which class."""

    _dataset: Dataset = PrivateAttr()

    @property
    def suggested(self) -> ClassModel | None:
        """The usable model with the lowest BIC."""
        return suggested_model(self)

    def classify(self, n_classes: int, id: str | None = None) -> pd.DataFrame:
        """One row per input row, in order: its `id` column, likeliest class and posteriors."""
        return classify(self._dataset, self, n_classes, id)

    def __repr__(self) -> str:
        table = fit_table(self)
        cells = [[cell.text + " *"[cell.best] for cell in row.cells] for row in table.rows]
        frame = pd.DataFrame(cells, columns=[f"{column.title} " for column in table.columns])
        flags = [f"K = {m.n_classes}: {flag.message}" for m in self.models for flag in m.flags]
        heading = f"{self.n:,} people, {len(self.items):,} items"
        return "\n".join(
            [heading, *self.notes, frame.to_string(index=False), *flags, table.summary]
        )

    __str__ = __repr__


def fit(
    data: pd.DataFrame | str | Path,
    items: Iterable[Any] | None = None,
    classes: int | Iterable[int] = range(1, 6),
    *,
    workers: int | None = None,
    **settings: Any,
) -> Fit:
    """Fit one model for each number of `classes` to a data frame or a file.

    `items` defaults to the columns that look like items, and `workers` to all cores. The `settings`
    are the other fields of the spec: `starts`, `seed`, `treat`, `categorical`, `continuous`,
    `variances`, `covariances`, `frequency`, `missing` and `valid`.
    Raises InputError if the data or the settings cannot be used.
    """
    given = {name: value for name, value in settings.items() if value is not None}
    given |= {} if items is None else {"items": items}
    for name in given.keys() & {"items", "categorical", "continuous", "missing", "valid"}:
        given[name] = [str(value) for value in _as_list(given[name])]
    try:
        spec = FitSpec(classes=_as_list(classes), **given)
    except ValidationError as error:
        raise InputError(describe_invalid(error.errors())) from None
    dataset = read_dataset(data)
    if not is_compiled():
        print(COMPILING, file=sys.stderr)
    result = Fit(**dict(run_fit(dataset, spec, workers)))
    result._dataset = dataset
    return result


def example(name: str = "student-life") -> pd.DataFrame:
    """A bundled, simulated data set."""
    if name not in EXAMPLES:
        raise InputError(f"There is no example '{name}'. Choose from {', '.join(EXAMPLES)}.")
    return EXAMPLES[name].frame()


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
