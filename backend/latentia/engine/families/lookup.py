"""The likelihood of discrete answers, looked up in a table of probabilities.

The discrete families fill `probabilities`, and read the expected counts from `totals`.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latentia.engine.chunk import Chunk
from latentia.engine.compiler import kernel
from latentia.engine.lane_math import LN2, fill
from latentia.engine.lanes import Floats, Integers, exponent, lane_array, lanes, mantissa

Codes = NDArray[np.int16]

SAFE_PRODUCT = 24  # this many probabilities can be multiplied without underflow
HEAD_START = 2.0**960  # and twice as many, if the product starts from here
BUNDLES = 4  # looked up in one pass over a chunk, so that their addresses stay in registers


class Arrays(NamedTuple):
    """Neighbouring items form a bundle, with one table entry per combination of answers seen.

    Entry e is entry `parent[e]` times the probability in `row[e]`. Each bundle starts from an entry
    of 1, and a missing answer leaves the entry as it is.
    """

    probabilities: Floats  # [row, class, lane]
    totals: Floats  # [row, class, lane]
    entry: NDArray[np.uint32]  # [pass, pattern, bundle]
    parent: Integers  # [entry]; negative for an entry of 1
    row: Integers  # [entry]
    unit: float  # stands in entry 0 for 1, so every likelihood is this many times too high
    products: Floats  # [entry, class, lane]
    sums: Floats  # [entry, class, lane]


class Lookup:
    def __init__(self, codes: Codes, n_categories: Integers) -> None:
        """`codes` is [pattern, item], from 0 to the item's `n_categories` - 1, or -1 if missing."""
        self.n_rows = int(n_categories.sum())
        self.uses_logs = len(n_categories) > 2 * SAFE_PRODUCT
        self.unit = HEAD_START if SAFE_PRODUCT < len(n_categories) <= 2 * SAFE_PRODUCT else 1.0
        self._bundle(codes, n_categories)
        self.cost = 3 * BUNDLES * len(self._entry)

    def _bundle(self, codes: Codes, n_categories: Integers) -> None:
        first_row = np.cumsum(n_categories) - n_categories
        n_patterns, n_items = codes.shape
        # A table pays while it is much shorter than the data and fits in the cache.
        longest = min(max(n_patterns / 8, 2), 256)
        width = np.log(np.maximum(n_categories, 2)).sum() / max(n_items, 1) or 1
        per_bundle = min(max(int(math.log(longest) / width), 1), SAFE_PRODUCT // BUNDLES)
        n_passes = math.ceil(n_items / (per_bundle * BUNDLES))
        self._entry = np.empty((n_passes, n_patterns, BUNDLES), np.uint32)
        parents, rows = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        n_entries = 0
        for bundle in range(n_passes * BUNDLES):
            low, high = (n_items * b // (n_passes * BUNDLES) for b in (bundle, bundle + 1))
            base, size, entry = n_entries, 1, np.zeros(n_patterns, np.int64)
            parents.append(np.array([-1]))
            rows.append(np.array([-1]))
            for item in range(low, high):
                n_codes = n_categories[item] + 1
                key = entry * n_codes + codes[:, item] + 1
                seen = np.flatnonzero(np.bincount(key))
                parent, code = np.divmod(seen, n_codes)
                answered = code > 0
                renumbered = np.zeros(size * n_codes, np.int64)
                renumbered[seen] = np.where(answered, size + np.cumsum(answered) - 1, parent)
                entry, size = renumbered[key], size + int(answered.sum())
                parents.append(base + parent[answered])
                rows.append(first_row[item] + code[answered] - 1)
            self._entry[bundle // BUNDLES, :, bundle % BUNDLES] = base + entry
            n_entries += size
        self._parent, self._row = np.concatenate(parents), np.concatenate(rows)

    def arrays(self, n_classes: int) -> Arrays:
        rows = lane_array(self.n_rows, n_classes), lane_array(self.n_rows, n_classes)
        entries = lane_array(len(self._row), n_classes), lane_array(len(self._row), n_classes)
        return Arrays(*rows, self._entry, self._parent, self._row, self.unit, *entries)


@kernel
def prepare(lookup: Arrays) -> None:
    probabilities, products = lanes(lookup.probabilities), lanes(lookup.products)
    for entry, parent in enumerate(lookup.parent):
        row = lookup.row[entry]
        for k in range(lookup.products.shape[1]):
            if parent < 0:
                products[entry, k] = 1.0 if entry else lookup.unit
            else:
                products[entry, k] = products[parent, k] * probabilities[row, k]
    fill(lookup.sums, 0.0)
    fill(lookup.totals, 0.0)


@kernel
def score(lookup: Arrays, chunk: Chunk, first: int, size: int) -> None:
    table, density, logs = lanes(lookup.products), lanes(chunk.density), lanes(chunk.log_density)
    n_classes, entry = chunk.density.shape[1], lookup.entry
    for turn in range(len(entry)):
        for p in range(size):
            q, out = np.uint64(first + p), density[p]
            a, b = table[entry[turn, q, 0]], table[entry[turn, q, 1]]
            c, d = table[entry[turn, q, 2]], table[entry[turn, q, 3]]
            for k in range(n_classes):
                product = (a[k] * b[k]) * (c[k] * d[k])
                if turn > 0:
                    product *= out[k]
                if chunk.uses_logs:
                    logs[p, k] += exponent(product) * LN2
                    product = mantissa(product)
                out[k] = product


@kernel
def count(lookup: Arrays, chunk: Chunk, first: int, size: int) -> None:
    table, expected = lanes(lookup.sums), lanes(chunk.density)
    n_classes, entry = chunk.density.shape[1], lookup.entry
    for turn in range(len(entry)):
        for p in range(size):
            q = np.uint64(first + p)
            a, b = table[entry[turn, q, 0]], table[entry[turn, q, 1]]
            c, d = table[entry[turn, q, 2]], table[entry[turn, q, 3]]
            for k in range(n_classes):
                people = expected[p, k]
                a[k] += people
                b[k] += people
                c[k] += people
                d[k] += people


@kernel
def update(lookup: Arrays) -> None:
    totals, sums = lanes(lookup.totals), lanes(lookup.sums)
    for entry in range(len(lookup.parent) - 1, -1, -1):
        parent, row = lookup.parent[entry], lookup.row[entry]
        if parent >= 0:
            for k in range(lookup.sums.shape[1]):
                people = sums[entry, k]
                totals[row, k] += people
                sums[parent, k] += people
