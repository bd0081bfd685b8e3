"""A panel model's matrices as users see them, and the cells of theta that they stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from latentia.analyses.panel.recipes import Chain
from latentia.analyses.panel.results import Outline
from latentia.analyses.panel.spec import Block
from latentia.analyses.sample import Sample
from latentia.data.cells import as_number
from latentia.data.wording import listing
from latentia.engine.lanes import Floats, Integers
from latentia.engine.layout import Layout

MOMENTS = ["mean", "variance"]
Where = tuple[Block, list[int], list[int], list[int], str]
_TITLES: dict[Block, str] = {
    "chains": "chain shares",
    "initial": "initial shares",
    "transitions": "transitions",
    "responses": "responses",
}


@dataclass(frozen=True)
class Frame:
    """Groups, chains and waves are numbered from 0 here."""

    block: Block
    groups: list[int]
    chains: list[int]
    waves: list[int]
    label: str
    rows: list[list[int]]
    columns: list[str]
    cells: Integers | None  # [row, column]; None where the numbers follow from other cells
    preset: Floats | None = None  # the values, if the recipe fixes them
    item: str | None = None
    first_column: int = 0  # in theta, of the responses

    @property
    def is_editable(self) -> bool:
        return self.cells is not None and self.preset is None and self.cells.size > 1

    @property
    def title(self) -> str:
        item = f" to {listing([self.item])}" if self.item else ""
        return f"the {_TITLES[self.block]}{item}" + (f" ({self.label})" if self.label else "")

    def scope(self, outline: Outline) -> dict[str, Any]:
        return {
            "groups": [outline.groups[g].label for g in self.groups if outline.groups],
            "chains": [chain + 1 for chain in self.chains],
            "waves": [wave + 1 for wave in self.waves],
            "label": self.label,
        }


def frames_of(
    sample: Sample, outline: Outline, chains: Sequence[Chain], layout: Layout
) -> list[Frame]:
    sharing, n_states, frames = layout.sharing, layout.n_states, []
    states = [str(k + 1) for k in range(n_states)]

    def scope(block: Block, groups: list[int], members: list[int], waves: list[int]) -> Where:
        return block, groups, members, waves, _label(outline, block, groups, members, waves)

    everywhere = np.broadcast_to(sharing.shares[:, None, None], sharing.steps.shape)
    for place in _places(everywhere) if layout.n_chains > 1 else []:
        numbers, cells = [str(c + 1) for c in place[1]], layout.share_cell[place[0][0]][None]
        frames.append(Frame(*scope("chains", *place), [[]], numbers, cells))
    for table, place in enumerate(_places(sharing.steps)):
        rows = [
            [*row] for row in product(range(1, n_states + 1), repeat=int(sharing.depths[table]))
        ]
        cells = layout.first_step[table] + np.arange(len(rows) * n_states).reshape(-1, n_states)
        block: Block = "transitions" if place[2][0] else "initial"
        movement, preset = chains[place[1][0]].movement, None
        if movement == "random":
            preset = np.full(cells.shape, 1 / n_states)
        elif movement == "stay" and block == "transitions":
            preset = np.eye(n_states)
        frames.append(Frame(*scope(block, *place), rows, states, cells, preset))
    rows, items = [[k + 1] for k in range(n_states)], _item_rows(sample)
    for number, place in enumerate(_places(layout.column[..., 0] // n_states)):
        first, preset = number * n_states, np.eye(n_states) if chains[place[1][0]].exact else None
        where = scope("responses", *place)
        for item in sample.items:
            columns, own = items[item.name]
            cells = None if own is None else (layout.n_rows + own) * layout.n_columns
            cells = None if cells is None else cells + first + np.arange(n_states)[:, None]
            frames.append(Frame(*where, rows, columns, cells, preset, item.name, first))
    return frames


def _places(numbers: Integers) -> Iterator[tuple[list[int], ...]]:
    """The groups, chains and waves at which each number stands."""
    order = np.argsort(numbers, axis=None, kind="stable")
    for flat in np.split(order, np.cumsum(np.bincount(numbers.ravel()))[:-1]):
        yield tuple(sorted(set(axis.tolist())) for axis in np.unravel_index(flat, numbers.shape))


def _item_rows(sample: Sample) -> dict[str, tuple[list[str], Integers | None]]:
    """Each item's columns, and their places among the response rows if they have any."""
    data, found = sample.measurement, dict[str, tuple[list[str], Integers | None]]()
    firsts = dict(zip(data.free_items, data.categorical.first_row.tolist(), strict=True))
    for j, item in enumerate(sample.discrete):
        categories = sample.categories(j)
        found[item.name] = (
            categories,
            firsts[j] + np.arange(len(categories)) if j in firsts else None,
        )
    first, n = data.categorical.n_rows + data.loglinear.n_rows, data.normal.n_items
    for j, item in enumerate(sample.continuous):
        found[item.name] = MOMENTS, first + j + np.array([0, n]) if n else None
    return found


def _label(
    outline: Outline, block: Block, groups: list[int], chains: list[int], waves: list[int]
) -> str:
    parts, names = [], outline.waves
    if len(groups) < len(outline.groups):
        labels = (outline.groups[g].label for g in groups)
        parts += [label if as_number(label) is None else f"group {label}" for label in labels]
    if len(chains) < len(outline.chains):
        parts += [outline.chains[c] for c in chains]
    if block == "transitions" and len(waves) < len(names) - 1:
        parts.append(f"wave{'s' if waves[1:] else ''} {names[waves[0] - 1]} to {names[waves[-1]]}")
    elif block == "responses" and len(waves) < len(names):
        first, last = names[waves[0]], names[waves[-1]]
        parts.append(f"waves {first} to {last}" if waves[1:] else f"wave {first}")
    return ", ".join(parts)
