"""What a spec would fit. It needs no kernels, so it answers at once."""

import sys

from latentia.analyses.panel.describe import counts_of
from latentia.analyses.panel.matrices import matrices
from latentia.analyses.panel.results import Blueprint, Preview
from latentia.analyses.panel.sample import PanelSample
from latentia.analyses.panel.spec import PanelSpec
from latentia.data.dataset import Dataset


def preview(dataset: Dataset, spec: PanelSpec) -> Preview:
    """Raises InputError if the spec cannot be fitted."""
    sample, blueprints = PanelSample(dataset, spec), []
    if spec.against:
        sample.with_dynamics(spec.against).model(spec.against.n_classes)
    for n_classes in reversed(sample.spec.classes):
        model = sample.model(n_classes)
        size, df = model.map.n_parameters, sample.table_df(model)
        blueprints.append(
            Blueprint(
                n_classes=n_classes,
                n_parameters=size,
                parameter_counts=counts_of(model),
                df=None if df is None or df > sys.float_info.max else df - size,
                matrices=matrices(sample, model, None),
            )
        )
    notes, models = sample.responses.notes, blueprints[::-1]
    return Preview(
        **dict(sample.outline), n=sample.n, notes=notes, items=sample.items, models=models
    )
