"""One E-step over all the patterns, for every lane."""

from typing import NamedTuple

from latentia.engine import shares
from latentia.engine.chunk import CHUNK, Chunk, rescale
from latentia.engine.compiler import kernel
from latentia.engine.families import categorical, multinormal, normal
from latentia.engine.lane_math import fill
from latentia.engine.lanes import Floats, Lanes, spread
from latentia.engine.parameter_map import Block, MapArrays


class Workspace(NamedTuple):
    """A model as kernels see it. A family that it does not use is there with no items, so that one
    compiled program serves every model."""

    map: MapArrays
    counts: Floats
    log_offset: float  # what the families leave out of every log-likelihood
    chunk: Chunk
    shares: Block
    categorical: categorical.Arrays
    normal: normal.Arrays
    multinormal: multinormal.Arrays


@kernel
def expect(work: Workspace, posteriors: Floats) -> Lanes:
    """Fill the totals and weights at the current theta. Returns the log-likelihood, or NaN where a
    class has collapsed. If `posteriors` [pattern, class] has rows, they get those of lane 0."""
    chunk, counts = work.chunk, work.counts
    classes, profiles, correlated = work.categorical, work.normal, work.multinormal
    has_normal, has_multinormal = len(profiles.values) > 0, len(correlated.values) > 0
    fill(work.map.cells.totals, 0.0)
    categorical.prepare(classes)
    loglik = spread(work.log_offset) + normal.prepare(profiles)
    if has_multinormal:
        loglik += multinormal.prepare(correlated)
    for first in range(0, len(counts), CHUNK):
        size = min(CHUNK, len(counts) - first)
        if chunk.uses_logs:
            fill(chunk.density, 1.0)
            fill(chunk.log_density, 0.0)
        categorical.score(classes, chunk, first, size)
        if has_normal:
            normal.score(profiles, chunk, first, size)
        if has_multinormal:
            multinormal.score(correlated, chunk, first, size)
        if chunk.uses_logs:
            loglik += rescale(chunk, counts, first, size)
        loglik += shares.classify(work.shares, chunk, counts, first, size)
        categorical.count(classes, chunk, first, size)
        if has_normal:
            normal.count(profiles, chunk, first, size)
        if has_multinormal:
            multinormal.count(correlated, chunk, first, size)
        if len(posteriors):
            for p in range(size):
                for k in range(posteriors.shape[1]):
                    posteriors[first + p, k] = chunk.density[p, k, 0] / counts[first + p]
    categorical.update(classes)
    normal.update(profiles)
    if has_multinormal:
        multinormal.update(correlated)
    return loglik
