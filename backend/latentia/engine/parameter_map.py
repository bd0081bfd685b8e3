"""Which cells of a model are free, fixed or tied, and the M-step that respects that.

A model's numbers are one table of cells, `theta[row, class]`. Each part of the model owns a block
of rows. Cells that are tied share one parameter; fixed cells have none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from latentia.engine.compiler import kernel
from latentia.engine.lane_math import fill, maximum
from latentia.engine.lanes import Floats, Integers, flat, lane_array, sqrt, where

# Free probabilities stay above this, so that a product of 24 cannot underflow and a probability
# can leave the boundary again. Mplus stops at 3e-7.
LEAST_PROBABILITY = 1e-12
NONE = -1


@dataclass(frozen=True)
class Cells:
    """The restrictions on a block of cells. Every array is [row, class].

    Probabilities may be tied within a distribution, or between whole distributions.
    """

    tie: Integers  # cells with the same number are equal
    fixed: Floats  # the value of a fixed cell, otherwise NaN
    distribution: Integers  # probabilities with the same number sum to 1; otherwise NONE
    rooted: NDArray[np.bool_]  # never negative, so the search moves its square root
    n_redundant: int = 0  # ways in which the cells can move together and change nothing

    @classmethod
    def free(cls, n_rows: int, n_classes: int) -> Self:
        shape = n_rows, n_classes
        tie = np.arange(n_rows * n_classes).reshape(shape)
        return cls(tie, np.full(shape, np.nan), np.full(shape, NONE), np.zeros(shape, np.bool_))

    @classmethod
    def probabilities(cls, distribution: Integers) -> Self:
        cells = cls.free(*distribution.shape)
        return replace(cells, distribution=distribution, rooted=~cells.rooted)


class Block(NamedTuple):
    """A part's rows of the tables that an EM step works on. The last axis is the lane.

    A part reads `theta`. For a probability it leaves the expected count in `totals`. For any other
    cell it leaves the complete-data information in `weights`, and that times the cell's best value
    in `totals`, so that the best value of tied cells is the ratio of their sums. The gradient is
    then the weight times the distance to that value, plus whatever the part leaves in `slopes`.
    """

    theta: Floats
    totals: Floats
    weights: Floats
    slopes: Floats
    parameter: Integers  # [row, class]: the cell's parameter, or NONE

    def rows(self, rows: slice) -> "Block":
        return Block._make(table[rows] for table in self)


class MapArrays(NamedTuple):
    """The map as kernels use it. Cells are numbered row by row."""

    cells: Block
    parameter: Integers  # [cell]
    distribution: Integers  # [cell]: NONE unless it is a free probability
    leader: Integers  # [parameter]: its first cell
    rooted: NDArray[np.bool_]  # [parameter]
    mass: Floats  # [distribution]: what the fixed cells leave to the free ones
    sums: Floats  # [distribution, lane]


class ParameterMap:
    def __init__(self, blocks: Sequence[Cells]) -> None:
        ends = np.cumsum([len(block.tie) for block in blocks])
        self.rows = [slice(end - len(b.tie), end) for b, end in zip(blocks, ends, strict=True)]
        self.fixed = np.concatenate([block.fixed for block in blocks])
        self.n_redundant = sum(block.n_redundant for block in blocks)
        free = np.isnan(self.fixed)
        tie = _number_through([block.tie for block in blocks])
        _, first, parameter = np.unique(tie[free], return_index=True, return_inverse=True)
        self.parameter = np.full(free.shape, NONE)
        self.parameter[free] = parameter
        self.leader = np.flatnonzero(free)[first]
        self.rooted = np.concatenate([block.rooted for block in blocks]).ravel()[self.leader]

        distribution = _number_through([block.distribution for block in blocks])
        self.mass = np.ones(distribution.max() + 1)
        held = ~free & (distribution != NONE)
        np.subtract.at(self.mass, distribution[held], self.fixed[held])
        self.distribution = np.where(free, distribution, NONE)

    @property
    def n_parameters(self) -> int:
        """Free parameters: each distinct distribution loses one, because it sums to 1."""
        led = self.distribution.ravel()[self.leader]
        return len(self.leader) - len(np.unique(led[led != NONE])) - self.n_redundant

    def directions(self, theta: Floats, units: Floats) -> Floats:
        """[row, class, direction]: every way in which theta can move within the restrictions.

        A direction moves one parameter by its unit. A probability takes that from the largest in
        its distribution, which has no direction of its own.
        """
        parameter, distribution = self.parameter.ravel(), self.distribution.ravel()
        n, home, values = len(self.leader), distribution[self.leader], self.parameters(theta)
        times = np.bincount(
            parameter[(parameter != NONE) & (distribution == home[parameter])], minlength=n
        )
        largest = np.full(len(self.mass) + 1, NONE)
        rising = np.argsort(values, kind="stable")
        largest[home[rising]], largest[NONE] = rising, NONE
        moving = np.flatnonzero(largest[home] != np.arange(n))
        giver, unit = largest[home[moving]], self.parameters(units)[moving]
        steps = np.zeros((n + 1, len(moving)))
        steps[moving, np.arange(len(moving))] = unit
        steps[giver, np.arange(len(moving))] = -unit * times[moving] / times[giver]
        steps[NONE] = 0
        return steps[self.parameter]

    def theta(self, parameters: Floats) -> Floats:
        """[..., parameter] to [..., row, class]."""
        return np.where(self.parameter == NONE, self.fixed, parameters[..., self.parameter])

    def parameters(self, theta: Floats) -> Floats:
        """[..., row, class] to [..., parameter]."""
        return theta.reshape(*theta.shape[:-2], self.fixed.size).take(self.leader, axis=-1)

    def arrays(self) -> MapArrays:
        theta, totals, weights, slopes = lane_array(4, *self.fixed.shape)
        theta[:] = self.fixed[..., None]
        return MapArrays(
            Block(theta, totals, weights, slopes, self.parameter),
            self.parameter.ravel(),
            self.distribution.ravel(),
            self.leader,
            self.rooted,
            self.mass,
            lane_array(len(self.mass)),
        )


def _number_through(blocks: Sequence[Integers]) -> Integers:
    """Stack blocks whose labels each start at 0, so that no two blocks share a label."""
    firsts = np.cumsum([0, *(block.max(initial=NONE) + 1 for block in blocks[:-1])])
    return np.concatenate(
        [np.where(b == NONE, NONE, b + first) for b, first in zip(blocks, firsts, strict=True)]
    )


@kernel
def _sum_distributions(arrays: MapArrays, table: Floats) -> None:
    """Leave in `sums` each distribution's total over its free cells, divided by their mass."""
    cells, sums = flat(table), flat(arrays.sums)
    fill(arrays.sums, 0.0)
    for cell, distribution in enumerate(arrays.distribution):
        if distribution != NONE:
            sums[distribution] += cells[cell]
    for distribution, mass in enumerate(arrays.mass):
        sums[distribution] *= 1 / mass


@kernel
def place(arrays: MapArrays, coordinates: Floats) -> None:
    """Set theta from the search's coordinates, and move them to the nearest valid point."""
    point, theta, sums = flat(coordinates), flat(arrays.cells.theta), flat(arrays.sums)
    for cell, parameter in enumerate(arrays.parameter):
        if parameter != NONE:
            value = point[parameter]
            theta[cell] = value * value if arrays.rooted[parameter] else value
    _sum_distributions(arrays, arrays.cells.theta)
    for cell, distribution in enumerate(arrays.distribution):
        if distribution != NONE:
            theta[cell] = maximum(theta[cell] / sums[distribution], LEAST_PROBABILITY)
    for parameter, cell in enumerate(arrays.leader):
        if arrays.distribution[cell] != NONE:
            root = sqrt(theta[cell])
            point[parameter] = where(point[parameter] < 0.0, -root, root)


@kernel
def maximise(arrays: MapArrays, coordinates: Floats, steps: Floats, gradient: Floats) -> None:
    """The M-step: each coordinate's distance to its best value, and its gradient."""
    block = arrays.cells
    theta, totals, weights = flat(block.theta), flat(block.totals), flat(block.weights)
    point, step, weight, sums = flat(coordinates), flat(steps), flat(gradient), flat(arrays.sums)
    _sum_distributions(arrays, block.totals)
    for parameter, cell in enumerate(arrays.leader):
        # A trace of the current value keeps an empty class where it is.
        weight[parameter] = 1e-30
        step[parameter] = 1e-30 * theta[cell]
    for cell, parameter in enumerate(arrays.parameter):
        distribution = arrays.distribution[cell]
        if distribution != NONE:
            # The root of a probability has information 4 per person, whatever its value.
            step[parameter] += 4.0 * totals[cell]
            weight[parameter] += 4.0 * sums[distribution]
        elif parameter != NONE:
            step[parameter] += totals[cell]
            weight[parameter] += weights[cell]
    for parameter, rooted in enumerate(arrays.rooted):
        best = step[parameter] / weight[parameter]
        if rooted:
            root = sqrt(maximum(best, LEAST_PROBABILITY))
            best = where(point[parameter] < 0.0, -root, root)
        step[parameter] = best - point[parameter]
        weight[parameter] *= step[parameter]
    for cell, parameter in enumerate(arrays.parameter):
        if parameter != NONE:
            weight[parameter] += flat(block.slopes)[cell]
