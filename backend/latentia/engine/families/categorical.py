"""Items with a free probability for each category in each class. Rows: [item's category]."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latentia.engine.chunk import Chunk
from latentia.engine.compiler import kernel
from latentia.engine.lane_math import LN2, fill
from latentia.engine.lanes import Floats, Integers, exponent, lane_array, lanes, mantissa
from latentia.engine.parameter_map import Block, Cells

Codes = NDArray[np.int16]

SAFE_PRODUCT = 24  # this many probabilities can be multiplied without underflow
HEAD_START = 2.0**960  # and twice as many, if the product starts from here
BUNDLES = 4  # looked up in one pass over a chunk, so that their addresses stay in registers


class Arrays(NamedTuple):
    """Neighbouring items form a bundle, with one table entry per combination of answers seen.

    Entry e is entry `parent[e]` times the probability in `row[e]`. Each bundle starts from an entry
    of 1, and a missing answer leaves the entry as it is.
    """

    block: Block
    entry: NDArray[np.uint32]  # [pass, pattern, bundle]
    parent: Integers  # [entry]; negative for an entry of 1
    row: Integers  # [entry]
    unit: (
        float  # entry 0 is this in place of 1, and so every likelihood is this many times too high
    )
    products: Floats  # [entry, class, lane]
    sums: Floats  # [entry, class, lane]


class Categorical:
    def __init__(self, codes: Codes, n_categories: Integers, counts: Floats) -> None:
        """`codes` is [pattern, item], from 0 to the item's `n_categories` - 1, or -1 if missing."""
        self.codes, self.n_categories = codes, n_categories
        self.first_row = np.cumsum(n_categories) - n_categories
        self.item_of_row = np.repeat(np.arange(len(n_categories)), n_categories)
        self.n_rows = len(self.item_of_row)
        self.uses_logs = len(n_categories) > 2 * SAFE_PRODUCT
        self.unit = HEAD_START if SAFE_PRODUCT < len(n_categories) <= 2 * SAFE_PRODUCT else 1.0
        self.log_offset = -math.log(self.unit) * counts.sum()
        self.margins = np.zeros(self.n_rows)
        for item, rows in enumerate(self.split(self.margins)):
            seen = np.bincount(codes[:, item] + 1, counts, len(rows) + 1)[1:]
            rows[:] = seen / max(seen.sum(), 1e-30)
        self._bundle()
        self.cost = 3 * BUNDLES * len(self._entry)

    def _bundle(self) -> None:
        n_patterns, n_items = self.codes.shape
        # A table pays while it is much shorter than the data and fits in the cache.
        longest = min(max(n_patterns / 8, 2), 256)
        width = np.log(np.maximum(self.n_categories, 2)).sum() / max(n_items, 1) or 1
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
                n_codes = self.n_categories[item] + 1
                key = entry * n_codes + self.codes[:, item] + 1
                seen = np.flatnonzero(np.bincount(key))
                parent, code = np.divmod(seen, n_codes)
                answered = code > 0
                renumbered = np.zeros(size * n_codes, np.int64)
                renumbered[seen] = np.where(answered, size + np.cumsum(answered) - 1, parent)
                entry, size = renumbered[key], size + int(answered.sum())
                parents.append(base + parent[answered])
                rows.append(self.first_row[item] + code[answered] - 1)
            self._entry[bundle // BUNDLES, :, bundle % BUNDLES] = base + entry
            n_entries += size
        self._parent, self._row = np.concatenate(parents), np.concatenate(rows)

    def split(self, theta: Floats) -> list[Floats]:
        """The block's rows, item by item."""
        return [theta[a : a + n] for a, n in zip(self.first_row, self.n_categories, strict=True)]

    def cells(self, n_classes: int) -> Cells:
        return Cells.probabilities(self.item_of_row[:, None] * n_classes + np.arange(n_classes))

    def arrays(self, block: Block) -> Arrays:
        shape = len(self._parent), block.parameter.shape[1]
        tables = lane_array(*shape), lane_array(*shape)
        return Arrays(block, self._entry, self._parent, self._row, self.unit, *tables)

    def starts(self, noise: Floats, founders: Integers, founded: NDArray[np.bool_]) -> Floats:
        """Starts [start, row, class] from uniform `noise` of that shape.

        Where `founded` [start] holds, each class leans to the answers of its pattern in `founders`.
        Elsewhere every distribution is as likely as any other.
        """
        answers = self.codes[founders][..., self.item_of_row].swapaxes(1, 2)
        chosen = answers == (np.arange(self.n_rows) - self.first_row[self.item_of_row])[:, None]
        leaning = self.margins[:, None] * (0.5 + noise) + 0.5 * chosen
        weights = np.where(founded[:, None, None], leaning, 1e-3 - np.log1p(-noise))
        return weights / np.add.reduceat(weights, self.first_row, axis=1)[:, self.item_of_row]

    def simulate(self, theta: Floats, classes: Integers, rng: np.random.Generator) -> Codes:
        """Answers [person, item] of people in the given classes."""
        codes = np.empty((len(classes), len(self.n_categories)), np.int16)
        for item, probabilities in enumerate(self.split(theta)):
            thresholds = np.cumsum(probabilities, axis=0)[:-1, classes]
            codes[:, item] = (rng.random(len(classes)) >= thresholds).sum(axis=0)
        return codes


@kernel
def prepare(family: Arrays) -> None:
    theta, products = lanes(family.block.theta), lanes(family.products)
    for entry, parent in enumerate(family.parent):
        row = family.row[entry]
        for k in range(family.products.shape[1]):
            if parent < 0:
                products[entry, k] = 1.0 if entry else family.unit
            else:
                products[entry, k] = products[parent, k] * theta[row, k]
    fill(family.sums, 0.0)


@kernel
def score(family: Arrays, chunk: Chunk, first: int, size: int) -> None:
    table, density, logs = lanes(family.products), lanes(chunk.density), lanes(chunk.log_density)
    n_classes, entry = chunk.density.shape[1], family.entry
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
def count(family: Arrays, chunk: Chunk, first: int, size: int) -> None:
    table, expected = lanes(family.sums), lanes(chunk.density)
    n_classes, entry = chunk.density.shape[1], family.entry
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
def update(family: Arrays) -> None:
    totals, sums = lanes(family.block.totals), lanes(family.sums)
    for entry in range(len(family.parent) - 1, -1, -1):
        parent, row = family.parent[entry], family.row[entry]
        if parent >= 0:
            for k in range(family.sums.shape[1]):
                people = sums[entry, k]
                totals[row, k] += people
                sums[parent, k] += people
