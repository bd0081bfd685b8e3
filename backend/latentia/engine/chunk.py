"""What families and the latent structure exchange: the likelihoods of a few patterns at a time."""

from typing import NamedTuple, Self

from latentia.engine.compiler import kernel
from latentia.engine.lane_math import exp, maximum
from latentia.engine.lanes import Floats, Lanes, lane_array, lanes, spread

CHUNK = 32  # patterns: few enough to stay in the processor's first cache


class Chunk(NamedTuple):
    """A pattern's likelihood in a class is `density * exp(log_density)`, both [pattern, class].

    Short questionnaires need only `density`, which saves every exp and log. The structure then
    turns `density` into posteriors times the pattern's count.
    """

    density: Floats
    log_density: Floats
    uses_logs: bool

    @classmethod
    def empty(cls, n_classes: int, uses_logs: bool) -> Self:
        return cls(lane_array(CHUNK, n_classes), lane_array(CHUNK, n_classes), uses_logs)


@kernel
def rescale(chunk: Chunk, counts: Floats, first: int, size: int) -> Lanes:
    """Move `log_density` into `density`, less each pattern's largest. Returns what was left out."""
    density, log_density = lanes(chunk.density), lanes(chunk.log_density)
    n_classes = chunk.density.shape[1]
    offset = spread(0.0)
    for p in range(size):
        largest = log_density[p, 0]
        for k in range(1, n_classes):
            largest = maximum(log_density[p, k], largest)
        for k in range(n_classes):
            log_density[p, k] -= largest
        offset += counts[first + p] * largest
    for p in range(size):
        for k in range(n_classes):
            density[p, k] *= exp(log_density[p, k])
    return offset
