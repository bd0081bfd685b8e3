"""The parametric bootstrap: simulated data, and when enough of them have been drawn."""

import math

import numpy as np

from latentia.engine.answers import Answers
from latentia.engine.lanes import Floats
from latentia.engine.model import Model

# The sequential rule stops at this many exceedances, after this many draws without one, or after
# this many in all. The three are chosen so that p falls below .05 unless it stops in the first way.
EXCEEDANCES, CLEAR_RUN, MOST_DRAWS = 5, 49, 101


def resample(model: Model, theta: Floats, rng: np.random.Generator) -> Answers:
    """As many people as were observed, each with the group and the gaps of an observed person."""
    counts = model.answers.counts.round().astype(np.int64)
    return model.simulate(theta, np.arange(len(counts)).repeat(counts), rng)


def fixed_p(n_exceeding: int, n_draws: int) -> float:
    return (n_exceeding + 1) / (n_draws + 1)


def sequential_p(n_exceeding: int, n_draws: int) -> float | None:
    """None while the rule goes on. Else the exact chance, if the model is true, of an outcome at
    least as unfavourable to it: Besag and Clifford's (1991) p, with one more way to stop."""
    if n_exceeding == 0 and n_draws >= CLEAR_RUN:
        return fixed_p(0, n_draws)
    if n_exceeding >= EXCEEDANCES:
        n_exceeding, n_draws = n_exceeding - 1, n_draws - 1  # as it stood before the last draw
    elif n_draws < MOST_DRAWS:
        return None
    # Sequences that would have had more exceedances by now, had they not stopped after a clear run.
    stopped = sum(
        math.comb(n_draws - CLEAR_RUN, more) / math.comb(n_draws, more)
        for more in range(n_exceeding + 1, n_draws - CLEAR_RUN + 1)
    )
    return (n_exceeding + 1 + stopped) / (n_draws + 1)
