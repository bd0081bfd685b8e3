"""Compiling the kernels, which only the first run after installing has to do."""

import functools

import numpy as np
from filelock import FileLock

from latentia.engine.compiler import CACHE_FOLDER
from latentia.engine.measurement import Measurement, Structure
from latentia.engine.mixture import Mixture


def is_compiled() -> bool:
    return any(CACHE_FOLDER.rglob("*.nbc"))


@functools.cache
def warm_up() -> None:
    """Load the kernels, or compile them. Other processes wait for that, and then load them."""
    codes, values = np.array([[0], [1]], np.int16), np.empty((2, 0))
    model = Mixture(Measurement(Structure(np.array([2])), codes, values, np.ones(2)), 1)
    with FileLock(CACHE_FOLDER / "lock"):
        model.evaluate(np.ones(model.map.fixed.shape))
