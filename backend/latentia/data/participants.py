"""The people of an analysis one by one, so that other columns can be set beside their answers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from latentia.data.answers import given
from latentia.data.cells import Floats
from latentia.data.dataset import Dataset
from latentia.data.design import Design
from latentia.data.filtering import kept_rows
from latentia.data.layout import Layout, long_layout, wide_layout
from latentia.data.panel import PanelResponses
from latentia.data.people import design_rows
from latentia.data.responses import Responses
from latentia.data.selection import Selection, design_columns
from latentia.data.stacking import with_marks_by_column, without_item_edits


@dataclass(frozen=True)
class Participants:
    """Those whom the analysis used. With a frequency column, each stands for several people."""

    pattern: NDArray[np.intp]
    people: Floats
    weight: Floats
    cluster: NDArray[np.intp] | None
    answered: NDArray[np.bool_]  # [participant, wave]
    rows: NDArray[np.intp]  # [participant, visit]: one row, or in long data each wave's or -1
    roles: dict[str, str]  # by column: what it is to the analysis
    wide: Layout | None = None  # of a wide panel


def answered_waves(responses: Responses) -> NDArray[np.bool_]:
    """[pattern, wave]: whether it has any answer there."""
    answered = given(responses.codes).any(axis=-1) | given(responses.values).any(axis=-1)
    return np.reshape(answered, (len(responses.counts), -1))


def find_participants(dataset: Dataset, selection: Selection, responses: Responses) -> Participants:
    """`dataset` has its select-all columns split."""
    roles, wide = design_columns(dataset.codebook, selection), None
    roles = {name: f"the {role} column" for name, role in roles.items()}
    if isinstance(responses, PanelResponses):
        panel, pattern = responses.selection, responses.pattern_of_person
        kept = kept_rows(dataset, panel)
        if panel.waves is None:
            layout = long_layout(dataset, panel, kept)
            rows = np.append(layout.rows, -1)[layout.places]
        else:
            layout = wide = wide_layout(dataset, panel.waves, kept)
            rows = layout.person_of_row[:, None]
        selection = without_item_edits(
            with_marks_by_column(dataset.codebook, panel, layout), layout
        )
        stating = design_rows(dataset, selection, layout)
        items = [name for names in layout.columns.values() for name in names if name]
    else:
        pattern = responses.pattern_of_row
        stating = np.arange(len(pattern))
        rows, items = stating[:, None], [item.name for item in responses.items]
    used = np.flatnonzero(pattern >= 0)
    number = np.full(dataset.codebook.n_rows, -1, np.intp)
    number[stating[used]] = np.arange(len(used))
    design, cluster = Design(dataset, selection, number), None
    if (clusters := design.clusters()) is not None:
        cluster = clusters.tocsc().indices.astype(np.intp)  # each column has one entry
    people = design.total(0)
    return Participants(
        pattern=pattern[used],
        people=people,
        weight=design.total(1) / people,
        cluster=cluster,
        answered=answered_waves(responses)[pattern[used]],
        rows=rows[used],
        roles=roles | dict.fromkeys(items, "an item"),
        wide=wide,
    )
