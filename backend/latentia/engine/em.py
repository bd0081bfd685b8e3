"""One E-step over all the patterns, for every lane."""

import math
from typing import NamedTuple

from latentia.engine import chains, logits, shares
from latentia.engine.chunk import CHUNK, Chunk, rescale
from latentia.engine.compiler import kernel
from latentia.engine.families import loglinear, lookup, multinormal, normal
from latentia.engine.lane_math import copy, fill
from latentia.engine.lanes import Floats, Lanes, spread
from latentia.engine.parameter_map import Block, MapArrays


class Workspace(NamedTuple):
    """A model as kernels see it. A family that it does not use is there with no items, so that one
    compiled program serves every model."""

    map: MapArrays
    counts: Floats
    log_offset: float  # what the families leave out of every log-likelihood
    chunk: Chunk
    latent: Block
    chains: chains.Arrays
    logits: logits.Arrays
    lookup: lookup.Arrays
    categorical: Block  # its rows are the first of the lookup
    loglinear: loglinear.Arrays
    normal: normal.Arrays
    multinormal: multinormal.Arrays


@kernel
def expect(work: Workspace, logs: Floats) -> Lanes:
    """Fill the totals and weights at the current theta. Returns the log-likelihood, or NaN where a
    class has collapsed. If `logs` [row, column] has rows, they get the log-densities in lane 0,
    short of the constants in `log_offset`."""
    chunk, counts = work.chunk, work.counts
    classes, profiles, correlated = work.lookup, work.normal, work.multinormal
    has_normal, has_multinormal = len(profiles.values) > 0, len(correlated.values) > 0
    is_panel = work.chains.n_states > 0
    fill(work.map.cells.totals, 0.0)
    copy(classes.probabilities, work.categorical.theta, work.categorical.parameter.size)
    loglinear.prepare(work.loglinear)
    lookup.prepare(classes)
    loglik = spread(work.log_offset) + normal.prepare(profiles)
    if has_multinormal:
        loglik += multinormal.prepare(correlated)
    # A panel needs every row's likelihood before it has any row's counts, so it takes two passes.
    for turn in range(2 if is_panel else 1):
        if turn == 1:
            steps = work.logits
            logits.prepare(steps)
            loglik += chains.classify(work.latent, steps.probabilities, steps.totals, work.chains)
            logits.update(steps)
        for first in range(0, len(counts), CHUNK):
            size = min(CHUNK, len(counts) - first)
            if turn == 0:
                if chunk.uses_logs:
                    fill(chunk.density, 1.0)
                    fill(chunk.log_density, 0.0)
                lookup.score(classes, chunk, first, size)
                if has_normal:
                    normal.score(profiles, chunk, first, size)
                if has_multinormal:
                    multinormal.score(correlated, chunk, first, size)
                for p in range(size if len(logs) else 0):
                    for k in range(logs.shape[1]):
                        logs[first + p, k] = math.log(chunk.density[p, k, 0])
                        logs[first + p, k] += chunk.log_density[p, k, 0]
            if not is_panel:
                if chunk.uses_logs:
                    loglik += rescale(chunk, counts, first, size)
                loglik += shares.classify(work.latent, chunk, counts, first, size)
            elif turn == 0:
                loglik += chains.gather(work.chains, chunk, counts, first, size)
                continue
            else:
                chains.scatter(work.chains, chunk, first, size)
            lookup.count(classes, chunk, first, size)
            if has_normal:
                normal.count(profiles, chunk, first, size)
            if has_multinormal:
                multinormal.count(correlated, chunk, first, size)
    lookup.update(classes)
    copy(work.categorical.totals, classes.totals, work.categorical.parameter.size)
    loglinear.update(work.loglinear)
    normal.update(profiles)
    if has_multinormal:
        multinormal.update(correlated)
    return loglik
