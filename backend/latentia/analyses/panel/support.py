"""What a model's zeros rule out: rows that nobody can reach, and answers that nobody can give."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from latentia.engine.lanes import Floats, Integers, Mask
from latentia.engine.layout import Layout
from latentia.engine.markov import Markov
from latentia.engine.measurement import Measurement
from latentia.engine.parameter_map import NONE, Cells


def even_theta(layout: Layout, fixed: Floats) -> Floats:
    """The latent structure's cells, with all that can happen equally likely."""
    return layout.normalised(1.0 * (fixed.ravel()[: layout.n_cells] != 0))


def without_idle(
    layout: Layout, data: Measurement, asked: Mask, cells: Cells
) -> tuple[Cells, Mask]:
    """Fix the free cells that bear on nobody, so that they count as no parameters, and mark them.

    `asked` is [wave, item], over the discrete items and then the continuous ones.
    """
    flows, used = (
        layout.marginals(even_theta(layout, cells.fixed)) > 0,
        np.ones(cells.tie.shape, np.bool_),
    )
    used.flat[layout.step_cells] = False
    used.flat[layout.step_cells[flows.any(axis=4)]] = True
    visits = np.zeros((layout.n_columns, layout.n_waves), np.bool_)
    *_, wave, _ = reached = np.nonzero(flows.any(axis=3))
    visits[layout.column[reached], wave] = True
    answered = (visits @ asked).T  # [item, column]
    rows = layout.n_rows + np.arange(data.categorical.n_rows)
    used[rows] = answered[np.array(data.free_items, np.int64)[data.categorical.item_of_row]]
    first, n = layout.n_rows + len(rows) + data.loglinear.n_rows, data.normal.n_items
    used[first : first + 2 * n] = np.tile(answered[len(answered) - n :], (2, 1))

    free, distribution = np.isnan(cells.fixed), cells.distribution + 1
    idle = free & ~np.isin(cells.tie, cells.tie[used])
    # A distribution is left alone if any of it is tied to something that matters.
    idle &= (cells.distribution == NONE) | ~np.isin(distribution, distribution[free & ~idle])
    mass = 1 - np.bincount(distribution.ravel(), np.nan_to_num(cells.fixed).ravel())
    shares = (mass / np.maximum(np.bincount(distribution.ravel(), free.ravel()), 1))[distribution]
    values = np.where(cells.distribution == NONE, 1.0, shares)
    return replace(cells, fixed=np.where(idle, values, cells.fixed)), idle


def _can_answer(model: Markov) -> list[Mask]:
    """[categorical item][category, column]."""
    return [
        rows != 0
        for rows in model.measurement.categorical.split(model.map.fixed[model.categorical_rows])
    ]


def impossible_patterns(model: Markov) -> Integers:
    possible = np.ones((len(model.measurement.counts), model.n_columns), np.bool_)
    for codes, can in zip(model.measurement.categorical.codes.T, _can_answer(model), strict=True):
        possible &= can[codes] | (codes < 0)[:, None]
    if possible.all():
        return np.empty(0, np.int64)
    theta, logs = even_theta(model.layout, model.map.fixed), np.where(possible, 0, -np.inf)
    return np.concatenate([some[np.isinf(t.logliks)] for some, t in model.trellises(theta, logs)])


def possible_cells(model: Markov, asked: Mask) -> int:
    """Cells of the groups' tables that can hold someone. `asked` is [wave, discrete item].

    Sequences of answers are counted by the set of nodes that they can have led to.
    """
    layout, data, can = model.layout, model.measurement, _can_answer(model)
    sizes = np.tile(data.structure.n_categories, (len(asked), 1))
    if all(each.all() for each in can):
        return layout.n_groups * math.prod(sizes[asked].tolist())
    sizes[:, data.free_items], total = 1, 0
    theta = even_theta(layout, model.map.fixed)
    for group in range(layout.n_groups):
        start = np.zeros((layout.n_chains, layout.n_nodes), np.bool_)
        start[:, 0] = theta[layout.share_cell[group]] > 0
        ways, steps = (
            Counter({start.tobytes(): math.prod(sizes[asked].tolist())}),
            theta[layout.step_cells[group]],
        )
        for wave in range(layout.n_waves):
            columns = np.tile(layout.column[group, :, wave], layout.n_nodes // layout.n_states)
            sieves = [
                None,
                *(can[i][:, columns] for i, j in enumerate(data.free_items) if asked[wave, j]),
            ]
            for sieve in sieves:
                before, ways = ways, Counter[bytes]()
                for key, count in before.items():
                    nodes = np.frombuffer(key, np.bool_).reshape(start.shape)
                    if sieve is None:
                        following = layout.step(nodes.astype(np.float64), steps[:, wave]).max(1)[
                            None
                        ]
                    else:
                        following = nodes * sieve
                    for after in following > 0:
                        if after.any():
                            ways[after.tobytes()] += count
        total += ways.total()
    return total
