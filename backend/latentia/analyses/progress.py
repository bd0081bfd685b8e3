"""Telling a listener how far an analysis has come."""

import time
from collections.abc import Callable

from latentia.analyses.results import FitResult, Progress

Listener = Callable[[Progress, FitResult], None]  # it may raise to cancel


class Reporter:
    """The listener hears of every change to the result, and otherwise ten times a second."""

    def __init__(self, result: FitResult, listener: Listener | None) -> None:
        self.result, self.listener = result, listener
        self.last, self.revision = 0.0, 0

    def tick(self, fraction: float, message: str) -> None:
        if self.listener and time.monotonic() - self.last > 0.1:
            progress = Progress(fraction=fraction, message=message, revision=self.revision)
            self.listener(progress, self.result)
            self.last = time.monotonic()

    def changed(self, fraction: float, message: str) -> None:
        self.last, self.revision = 0.0, self.revision + 1
        self.tick(fraction, message)
