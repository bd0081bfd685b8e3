"""Running a bootstrap: its draws so far, when it is over, and its p."""

import itertools
from collections.abc import Callable
from contextlib import closing

from latentia.analyses.evidence import Blrt
from latentia.analyses.spec import Draws
from latentia.engine.search import SAME
from latentia.engine.workers import Check, Workers
from latentia.inference.bootstrap import MOST_DRAWS, fixed_p, sequential_p

# From its number to its statistic, if it converges. It may be pickled, and run on a cluster.
Draw = Callable[[int, Check], float | None]


class Bootstrap:
    """It goes on from the draws of a `stored` test, where a fresh run would make the same ones."""

    def __init__(self, wanted: Draws, before: Draws | None, stored: Blrt | None) -> None:
        self.wanted, self.statistic = wanted, 0.0
        self.draws: list[float] = []
        self.n_failed = 0
        if stored:
            n_tried = len(stored.draws) + stored.n_failed
            if wanted == before or (wanted != "auto" and wanted >= n_tried):
                self.statistic, self.n_failed = stored.statistic, stored.n_failed
                self.draws = [*stored.draws]

    @property
    def n_tried(self) -> int:
        return len(self.draws) + self.n_failed

    @property
    def n_exceeding(self) -> int:
        return sum(draw > self.statistic - SAME for draw in self.draws)

    @property
    def share_done(self) -> float:
        return min(self.n_tried / (MOST_DRAWS if self.wanted == "auto" else self.wanted), 1)

    @property
    def p(self) -> float | None:
        if self.wanted == "auto":
            return sequential_p(self.n_exceeding, len(self.draws))
        return fixed_p(self.n_exceeding, len(self.draws)) if self.is_over and self.draws else None

    @property
    def is_over(self) -> bool:
        if self.wanted == "auto":
            return self.p is not None or self.n_failed >= MOST_DRAWS
        return self.n_tried >= self.wanted

    def run(self, draw: Draw, workers: Workers, tell: Callable[[bool], None]) -> None:
        """`tell` hears whether there is a new draw, and may raise to cancel."""
        first = self.n_tried
        numbers = itertools.count(first) if self.wanted == "auto" else range(first, self.wanted)
        with closing(workers.pure.jobs(draw, numbers, lambda: tell(False))) as outcomes:
            for statistic in outcomes:
                if statistic is None:
                    self.n_failed += 1
                else:
                    self.draws.append(statistic)
                tell(True)
                if self.is_over:
                    break

    def record(self) -> Blrt | None:
        n, n_exceeding, n_failed = len(self.draws), self.n_exceeding, self.n_failed
        if not self.n_tried:
            return None
        early = self.wanted == "auto" and self.p is not None and n < MOST_DRAWS
        message = f"{n_exceeding:,} of {n:,} draws reached the observed statistic."
        message += f" {n_failed:,} more failed to converge." if n_failed else ""
        message += " The test stopped there, because its decision was clear." if early else ""
        return Blrt(
            statistic=self.statistic,
            draws=self.draws,
            n_exceeding=n_exceeding,
            n_failed=n_failed,
            stop="settled" if early else "complete" if self.is_over else "running",
            message=message,
        )
