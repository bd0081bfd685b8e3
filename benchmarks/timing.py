"""The median of a few runs."""

import statistics
from collections.abc import Callable


def median_seconds(job: Callable[[], object], clock: Callable[[], float]) -> float:
    def once() -> float:
        began = clock()
        job()
        return clock() - began

    return statistics.median(once() for _ in range(5))
