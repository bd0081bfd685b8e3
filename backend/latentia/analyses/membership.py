"""Who is in which class. Results store estimates only, so this is computed on demand."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from latentia.analyses.panel.results import PanelModel
from latentia.analyses.results import ClassModel, FitResult
from latentia.analyses.sample import Sample
from latentia.data.dataset import Dataset
from latentia.data.editing import split_columns
from latentia.data.filtering import kept_rows
from latentia.engine.mixture import Mixture
from latentia.engine.warm_up import warm_up
from latentia.errors import InputError

Stored = TypeVar("Stored", bound=ClassModel)


def fitted_model(models: Sequence[Stored], n_classes: int) -> Stored:
    fitted = {model.n_classes: model for model in models if model.loglik is not None}
    if n_classes not in fitted:
        panel = any(isinstance(model, PanelModel) for model in models)
        one, many = ("state", "states") if panel else ("class", "classes")
        raise InputError(
            f"No {n_classes}-{one} model was fitted. "
            f"The fitted numbers of {many} are: {', '.join(map(str, fitted)) or 'none'}."
        )
    return fitted[n_classes]


def classify(
    dataset: Dataset, result: FitResult, n_classes: int, id_column: str | None = None
) -> pd.DataFrame:
    """One row per input row: its ID, most likely class and posteriors, or why it was excluded."""
    stored = fitted_model(result.models, n_classes)
    sample = Sample(dataset, result.spec)
    model, theta = sample.restore(stored)
    assert isinstance(model, Mixture)  # a panel has recruitment probabilities instead
    warm_up()
    _, posteriors = model.evaluate(theta)

    pattern = sample.responses.pattern_of_row
    excluded = pattern < 0
    table = pd.DataFrame(
        np.where(excluded[:, None], np.nan, posteriors[pattern]),
        columns=[f"posterior_{k + 1}" for k in range(n_classes)],
    )
    table.insert(
        0, "class", pd.Series(posteriors.argmax(1)[pattern] + 1, dtype="Int64").mask(excluded)
    )
    reason = "no answers, or a frequency of zero" if result.spec.frequency else "no answers"
    kept = kept_rows(dataset := split_columns(dataset, result.spec), result.spec)
    table["excluded"] = pd.Series(reason, table.index).where(kept, "filtered out").where(excluded)
    if id_column is None:
        table.insert(0, "row", np.arange(1, len(table) + 1))
    else:
        name = f"{id_column} (ID)" if id_column in table else id_column
        table.insert(0, name, dataset.cells(id_column).to_numpy())
    return table
