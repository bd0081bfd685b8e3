"""The one place that tells an analysis of one wave from that of a panel."""

from collections.abc import Callable
from typing import Any, NamedTuple

from latentia.analyses.classification import FamilyTree
from latentia.analyses.describe import describe, faults
from latentia.analyses.estimates import add_estimates
from latentia.analyses.panel.describe import describe_panel, panel_faults
from latentia.analyses.panel.errors import add_errors
from latentia.analyses.panel.matrices import labelled_cells
from latentia.analyses.panel.results import PanelModel
from latentia.analyses.panel.sample import PanelSample
from latentia.analyses.quantities import Label, Quantity, labelled
from latentia.analyses.results import ClassModel, Flag
from latentia.analyses.sample import Sample
from latentia.analyses.spec import FitSpec
from latentia.data.dataset import Dataset
from latentia.data.responses import Responses
from latentia.engine.derivatives import Point
from latentia.engine.search import Solution
from latentia.inference.identification import Blind
from latentia.inference.information import Information


class Kind(NamedTuple):
    """Each function takes the kind's own spec or sample."""

    sample: Callable[[Dataset | Responses, Any], Sample]
    stored: type[ClassModel]
    describe: Callable[[Any, Solution, Solution | None, FamilyTree], ClassModel]
    add_errors: Callable[[Any, ClassModel, Information, Blind | None], Flag | None]
    faults: Callable[[Any, Solution, Solution | None], list[Flag]]
    labelled: Callable[[Any, Point], tuple[list[Label], list[Quantity]]]
    if_too_large: str  # the remedy for more parameters than degrees of freedom


KINDS = {
    "fit": Kind(
        Sample,
        ClassModel,
        describe,
        add_estimates,
        faults,
        labelled,
        "More classes need more items.",
    ),
    "panel": Kind(
        PanelSample,
        PanelModel,
        describe_panel,
        add_errors,
        panel_faults,
        labelled_cells,
        "It needs more restrictions, items or waves.",
    ),
}


def sample_of(data: Dataset | Responses, spec: FitSpec) -> Sample:
    return KINDS[spec.kind].sample(data, spec)
