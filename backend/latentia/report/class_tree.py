"""The class tree: how people move from each model's classes to those of the next."""

import numpy as np

from latentia.analyses.results import FitResult
from latentia.report.alluvial import Stage, alluvial
from latentia.report.classes import ClassNames, latent_classes
from latentia.report.plotting import Json, message_figure, model_title
from latentia.report.states import worded


def class_tree(result: FitResult, names: ClassNames) -> Json:
    stages: list[Stage] = []
    for model in result.models:
        if model.lineage:
            classes, flows = (
                latent_classes(model, names.get(str(model.n_classes))),
                model.lineage.flows,
            )
            order = _order(flows, stages[-1]) if stages else range(len(classes))
            stages.append(Stage(worded(result, model_title(model)), classes, order, flows))
    if len(stages) < 2:
        return message_figure(worded(result, "The class tree needs two or more fitted models."))
    return alluvial(stages)


def _order(flows: list[list[float]], parent: Stage) -> list[int]:
    """Each class goes where its people come from, so that few ribbons cross."""
    middles = np.array([parent.middle(k) for k in range(len(parent.classes))])
    origins = middles @ flows / np.maximum(np.sum(flows, axis=0), 1e-12)
    return sorted(range(len(origins)), key=origins.__getitem__)
