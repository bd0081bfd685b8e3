"""What a panel's model says about change, and how well it fits."""

from typing import get_args

from latentia.analyses.panel.results import PanelModel, PanelResult
from latentia.analyses.panel.spec import Block
from latentia.report.change_tables import changes, commonest_paths, wave_shares
from latentia.report.classes import named_classes
from latentia.report.matrix_tables import matrix_table
from latentia.report.overall_fit import panel_fit_tables
from latentia.report.table import Table

__all__ = ["matrix_table", "panel_tables"]


def panel_tables(
    result: PanelResult, model: PanelModel, state_names: list[str] | None = None
) -> list[Table]:
    """None of them if the model was skipped."""
    if not model.class_shares:
        return []
    states = named_classes(result, model, state_names)
    matrices = sorted(model.matrices, key=lambda matrix: get_args(Block).index(matrix.block))
    return [
        *(matrix_table(matrix, result, states) for matrix in matrices),
        wave_shares(result, model, states),
        changes(result, model),
        commonest_paths(result, model, states, result.n),
        *panel_fit_tables(result.spec, model),
    ]
