"""Arithmetic on several starts at once.

Whatever differs between starts has a last axis of LANES numbers, one per start. In a kernel,
`lanes(array)[i, j]` is that axis as one LLVM vector, so each operation on it is a vector
instruction. Lanes never mix: a start's result does not depend on its neighbours.

The functions here say in NumPy what their compiled forms, in `vector_type`, do.
"""

import math

import numpy as np
from numpy.typing import NDArray

LANES = 8

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Lanes = NDArray[np.float64]
Mask = NDArray[np.bool_]


def lane_array(*shape: int) -> Floats:
    """Zeros of shape [*shape, LANES], placed so that no vector straddles two cache lines."""
    if not (size := math.prod(shape) * LANES):
        return np.empty((*shape, LANES))
    memory = np.zeros(size + 8)
    first = -memory.ctypes.data % 64 // 8
    return memory[first : first + size].reshape(*shape, LANES)


def lanes(array: Floats) -> Floats:
    """A view of a contiguous array whose elements are its last axis. It has no bounds checks."""
    return array


def flat(array: Floats) -> Floats:
    """Like `lanes`, with one index that runs over all the elements."""
    return array.reshape(-1, LANES)


def spread(number: float) -> Lanes:
    """The same number in every lane."""
    return np.full(LANES, number, dtype=np.float64)


def where(mask: Mask, yes: Lanes | float, no: Lanes | float) -> Lanes:
    return np.where(mask, yes, no)


def sqrt(x: Lanes) -> Lanes:
    return np.sqrt(x)


def mantissa(x: Lanes) -> Lanes:
    """The m in x = m * 2**e, with 1 <= m < 2, for positive x."""
    return 2 * np.frexp(x)[0]


def exponent(x: Lanes) -> Lanes:
    """The e in x = m * 2**e."""
    return np.frexp(x)[1] - 1.0


def two_to(whole: Lanes) -> Lanes:
    """2**whole, for whole numbers from -1022 to 1023."""
    return np.exp2(whole)
