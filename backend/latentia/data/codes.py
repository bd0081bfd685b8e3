"""Which of a column's numbers are answers, and which stand for 'no answer'."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from latentia.data.cells import Floats

MAX_SCALE_POINTS = 12
_LARGEST_NUMBER = 1e100  # squares, and sums of them, must stay in the range of a float
_MOST_CODES = 20  # at either end of a column's values

# 66 to 99, 666 to 999 and so on, and the 97 and 998 that survey archives use.
_STOCK_CODES = {float(digit * length) for digit in "6789" for length in range(2, 10)} | {
    float("9" * length + digit) for digit in "678" for length in range(1, 9)
}


def are_whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all())


def varies(values: Floats) -> bool:
    """Whether numbers differ by more than the rounding errors of a computation."""
    if not len(values):
        return False
    low, high = float(values.min()), float(values.max())
    size = max(-low, high)
    if size < 1e-12:
        # A difference that should be zero leaves a few binary digits. A measurement has them all.
        units = values * 2.0**64
        if np.allclose(units, np.round(units), rtol=1e-13, atol=0):
            return False
    return high - low > 1e-13 * size


def magnitude_flaw(values: Floats) -> str | None:
    size = np.abs(values).max(initial=0)
    if not size or 1 / _LARGEST_NUMBER <= size <= _LARGEST_NUMBER:
        return None
    return (
        f"Its numbers reach {size:.0e}, which is too {'large' if size > 1 else 'small'} to compute "
        "with. Rescale them, or take their logarithms."
    )


def is_scale(values: Floats) -> bool:
    """Whether sorted distinct numbers look like the codes of categories."""
    if len(values) > MAX_SCALE_POINTS:
        return False
    return are_whole(values) or (len(values) <= 5 and _evenly_spaced(values))


def sort_out_codes(values: Floats, counts: NDArray[np.intp]) -> tuple[list[float], list[float]]:
    """Of sorted distinct numbers: those that are surely missing, and those that may be."""
    stock = np.zeros(len(values), bool)
    for ends in slice(_MOST_CODES), slice(-_MOST_CODES, None):
        stock[ends] = [abs(value) in _STOCK_CODES for value in values[ends].tolist()]
    if not stock.any():
        return [], _strays(values, counts)
    plain = values[~stock]
    if not len(plain):
        return values.tolist(), []
    low, high = plain[0], plain[-1]
    reach = max(abs(low), abs(high))
    missing, doubtful = [], []
    for code in values[stock].tolist():
        wrong_sign = code < 0 <= low
        far = max(code - high, low - code) > (high - low) * (1 if abs(code) > 900 else 0.9)
        if is_scale(plain) and (wrong_sign or abs(code) > (5 if reach <= 12 else 9) * reach):
            missing.append(code)
        elif wrong_sign or (far and abs(code) > 1.5 * reach):
            doubtful.append(code)
    rest = ~np.isin(values, missing + doubtful)
    return missing, sorted(doubtful + _strays(values[rest], counts[rest]))


def _evenly_spaced(values: Floats) -> bool:
    steps = [after - before for before, after in pairwise(values.tolist())]
    return len(steps) < 2 or bool(max(steps) - min(steps) < 1e-9 * steps[0])


def _strays(values: Floats, counts: NDArray[np.intp]) -> list[float]:
    """A 9 or a -1 beside a scale of 1 to 5, or a slip such as 33 or 2.5."""
    if len(values) <= MAX_SCALE_POINTS and _evenly_spaced(values):
        return []
    strays = set(_negative_codes(values))
    if len(values) > MAX_SCALE_POINTS + 3:
        if values[-1] == 9 and 9 - values[-2] > 0.9 * (values[-2] - values[0]):
            strays.add(9.0)
        return sorted(strays)
    fractions = values != np.round(values)
    if counts[fractions].sum() > 0.05 * counts.sum():
        return sorted(strays | ({9.0} if values[-1] == 9 and values[-2] <= 7 else set()))
    strays.update(values[fractions].tolist())
    whole = values[~fractions]
    strays.update(_above_scale(whole))
    strays.update(-code for code in _above_scale(-whole[::-1]) if code > 0)
    return sorted(strays) if len(strays) < len(values) else []


def _negative_codes(values: Floats) -> list[float]:
    negative, rest = values[values < 0], values[values >= 0]
    if not 0 < len(negative) <= 4 or len(rest) < 2 or negative[0] < -9 or not are_whole(negative):
        return []
    centred = rest[-1] == -negative[0] or (
        negative[-1] == -1 and rest[0] == 0 and rest[-1] + negative[0] <= 2
    )
    return [] if centred else negative.tolist()


def _above_scale(values: Floats) -> list[float]:
    for n_strays in range(min(3, len(values) - 2), 0, -1):
        top, strays = values[-n_strays - 1], values[-n_strays:].tolist()
        scale = top <= 10 and 1 in np.diff(values[:-n_strays])
        detached = scale and strays[0] - top >= (3 if strays == [7] else 2)
        if detached and all(code in (7, 8, 9) or code > max(2 * top, 10) for code in strays):
            return list(strays)
    return []
