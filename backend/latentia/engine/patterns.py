"""Grouping: equal rows, chunks of patterns, and items that are linked."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from latentia.engine.lanes import Integers

CHUNK_CELLS = 2**21  # numbers in a table that is built for some patterns at a time

Cell = TypeVar("Cell", bound=np.generic)
Node = TypeVar("Node", int, str)


def distinct_rows(table: NDArray[Cell]) -> tuple[NDArray[Cell], Integers]:
    """The distinct rows, and which of them each row is. Rows compare as bytes, which is quick."""
    keys = np.ascontiguousarray(table).view(f"V{table.shape[1] * table.itemsize}").ravel()
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    return table[firsts], which


def in_chunks(patterns: Integers, width: int) -> Iterator[Integers]:
    size = max(CHUNK_CELLS // max(width, 1), 1)
    return (patterns[first : first + size] for first in range(0, len(patterns), size))


def linked_groups(pairs: Iterable[tuple[Node, Node]]) -> list[list[Node]]:
    """The sets that the pairs join together, each in order."""
    groups: list[set[Node]] = []
    for pair in pairs:
        touched = [group for group in groups if group.intersection(pair)]
        groups = [group for group in groups if group not in touched] + [set(pair).union(*touched)]
    return sorted(map(sorted, groups))
