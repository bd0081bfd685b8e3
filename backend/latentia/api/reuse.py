"""Running a saved spec again, and scoring new cases with a saved model."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from warnings import warn

import pandas as pd

from latentia.analyses.cluster import using_cluster
from latentia.api import saved
from latentia.api.archive import Archive, load_archive
from latentia.api.fits import Fit
from latentia.api.panels import Panel, result_type
from latentia.api.plans import check_archive
from latentia.api.settings import as_names
from latentia.api.survey import paths_of

Source = Mapping[str, Any] | str | Path  # a JSON file, or what it holds


def run(
    data: pd.DataFrame | str | Path,
    spec: Archive | Source,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    **reading: Any,
) -> Fit | Panel:
    """Run a plain spec, or what `save_spec` saved, with its follow-ups, names and choice.

    Raises InputError if the spec has a checksum, and these are not its data.
    """
    archive = load_archive(spec)
    dataset = archive.read(data, **reading)
    check_archive(dataset, archive)
    if note := archive.version_note():
        warn(note, stacklevel=2)
    with using_cluster(scheduler):
        result = result_type(archive.spec).run(dataset, archive.spec, workers, None, paths_of(data))
        result.adopt(archive)
        for followup in archive.followups:
            result.follow(followup, workers)
    return result


def score(
    model: saved.SavedModel | Source,
    data: pd.DataFrame | str | Path,
    id: str | None = None,
    *,
    missing: Iterable[Any] = (),
    **reading: Any,
) -> pd.DataFrame:
    """Classify new cases with what `save_model` saved: one row for each row of the data.

    `missing` are further codes that mean "no answer".
    """
    loaded = saved.load_model(model)
    return saved.score(loaded, loaded.read(data, **reading), id, as_names(missing))
