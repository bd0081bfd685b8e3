"""Likelihood ratio tests of equalities: their scale in a complex sample, and several at once."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class Scaled(Protocol):
    n_parameters: int
    scaling_factor: float | None


def difference_scale(smaller: Scaled, larger: Scaled) -> float:
    """Satorra and Bentler's divisor of the statistic. It is of use only if it is positive."""
    if smaller.scaling_factor is None or larger.scaling_factor is None:
        return 0.0
    gap = (
        larger.n_parameters * larger.scaling_factor - smaller.n_parameters * smaller.scaling_factor
    )
    return gap / (larger.n_parameters - smaller.n_parameters)


def holm(ps: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false rejection keeps to the level."""
    order = np.argsort(ps, kind="stable")
    adjusted = np.maximum.accumulate(np.take(ps, order) * np.arange(len(ps), 0, -1))
    return [min(p, 1.0) for p in adjusted[np.argsort(order)].tolist()]
