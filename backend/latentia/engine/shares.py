"""The latent structure of a one-wave model: each person is in one class, with fixed shares."""

import numpy as np

from latentia.engine.chunk import Chunk
from latentia.engine.compiler import kernel
from latentia.engine.lane_math import add_log, no_logs, sum_of_logs
from latentia.engine.lanes import Floats, Lanes, lanes, spread
from latentia.engine.parameter_map import Block, Cells


def cells(n_classes: int) -> Cells:
    return Cells.probabilities(np.zeros((1, n_classes), np.int64))


@kernel
def classify(block: Block, chunk: Chunk, counts: Floats, first: int, size: int) -> Lanes:
    """Turn the chunk's densities into expected counts. Returns its log-likelihood."""
    shares, sizes, density = lanes(block.theta)[0], lanes(block.totals)[0], lanes(chunk.density)
    n_classes = chunk.density.shape[1]
    total = no_logs()
    for p in range(size):
        row, count = density[p], counts[np.uint64(first + p)]
        likelihood = spread(0.0)
        for k in range(n_classes):
            likelihood += row[k] * shares[k]
        total = add_log(total, count, likelihood)
        scale = count / likelihood
        for k in range(n_classes):
            expected = row[k] * shares[k] * scale
            row[k] = expected
            sizes[k] += expected
    # Taking a float apart hides a NaN, which the last term brings back.
    loglik: Lanes = sum_of_logs(total) + 0.0 * sizes[0]
    return loglik
