"""What a model's zeros rule out: rows that nobody can reach, and answers that nobody can give."""

import math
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

    `asked` is [group, wave, item], over the discrete items and then the continuous ones.
    """
    flows = layout.marginals(even_theta(layout, cells.fixed)) > 0
    used = np.ones(cells.tie.shape, np.bool_)
    used.flat[layout.step_cells] = False
    used.flat[layout.step_cells[flows.any(axis=4)]] = True
    group, _, wave, _ = reached = np.nonzero(flows.any(axis=3))
    answered = np.zeros((layout.n_columns, asked.shape[2]), np.bool_)
    np.logical_or.at(answered, layout.column[reached], asked[group, wave])
    used[layout.n_rows :] = answered.T[data.items_of_rows()].all(axis=1)

    free, distribution = np.isnan(cells.fixed), cells.distribution + 1
    idle = free & ~np.isin(cells.tie, cells.tie[used])
    # A distribution is left alone if any of it is tied to something that matters.
    idle &= (cells.distribution == NONE) | ~np.isin(distribution, distribution[free & ~idle])
    mass = 1 - np.bincount(distribution.ravel(), np.nan_to_num(cells.fixed).ravel())
    shares = (mass / np.maximum(np.bincount(distribution.ravel(), free.ravel()), 1))[distribution]
    values = np.where(cells.distribution == NONE, 0.0, shares)
    values[len(values) - data.continuous.n_rows + data.continuous.variance_rows] = 1
    # An ordinal item has a redundant location only in the sets in which it has any.
    absent = ~answered.reshape(-1, layout.n_states, asked.shape[2]).max(axis=1)
    n_redundant = cells.n_redundant - int(absent[:, [*data.structure.positions]].sum())
    return replace(cells, fixed=np.where(idle, values, cells.fixed), n_redundant=n_redundant), idle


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


def possible_cells(model: Markov, group: int, asked: Mask) -> int:
    """Cells of a group's table that can hold someone. `asked` is [wave, discrete item].

    Sequences of answers are counted by the set of nodes that they can have led to.
    """
    layout, data, can = model.layout, model.measurement, _can_answer(model)
    sizes = np.tile(data.structure.n_categories, (len(asked), 1))
    if all(each.all() for each in can):
        return int(math.prod(sizes[asked].tolist()))
    sizes[:, data.free_items], theta = 1, even_theta(layout, model.map.fixed)
    start, steps = np.zeros((layout.n_chains, layout.n_nodes)), theta[layout.step_cells[group]]
    start[:, 0] = theta[layout.share_cell[group]]
    ways = _tally([(start, math.prod(sizes[asked].tolist()))])
    for wave in range(layout.n_waves):
        ways = _tally([(layout.step(nodes, steps[:, wave]).max(axis=1), n) for nodes, n in ways])
        columns = np.tile(layout.column[group, :, wave], layout.n_nodes // layout.n_states)
        for item in np.flatnonzero(asked[wave, data.free_items]):
            ways = _tally(
                [(nodes * sieve, n) for nodes, n in ways for sieve in can[item][:, columns]]
            )
    return sum(n for _, n in ways)


def _tally(ways: list[tuple[Floats, int]]) -> list[tuple[Floats, int]]:
    """Pools the sequences that can have led to the same nodes, and drops impossible ones."""
    pooled: dict[bytes, tuple[Floats, int]] = {}
    for nodes, n in ways:
        if nodes.any():
            key = (nodes > 0).tobytes()
            pooled[key] = np.sign(nodes), n + pooled.get(key, (nodes, 0))[1]
    return [*pooled.values()]
