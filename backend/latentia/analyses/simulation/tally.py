"""Running sums of a study's replications. Their size does not grow with the number."""

import math

import numpy as np
from scipy.special import ndtri

from latentia.analyses.fit import VERSION
from latentia.analyses.quantities import Label
from latentia.analyses.simulation.design import Design
from latentia.analyses.simulation.recovery import COVERED, NO_INTERVAL, NOT_ESTIMATED
from latentia.analyses.simulation.replicate import Outcome, Replication
from latentia.analyses.simulation.results import Convergence, Parameter, Rate, Recovery, Simulation
from latentia.analyses.simulation.study import Study

Z = float(ndtri(0.975))


def wilson(hits: float, n: float) -> tuple[float, float]:
    centre, reach = hits + Z**2 / 2, Z * math.sqrt(hits * (n - hits) / n + Z**2 / 4)
    return max((centre - reach) / (n + Z**2), 0), min((centre + reach) / (n + Z**2), 1)


class Sums:
    """Of one condition and treatment."""

    def __init__(
        self, design: Design, condition: str, treat: str, truth: dict[Label, float]
    ) -> None:
        self.design, self.condition, self.treat, self.truth = design, condition, treat, truth
        self.n = self.n_converged = self.n_failed = self.n_usable = 0
        self.accuracy = self.entropy = 0.0
        self.first_failure: str | None = None
        self.picks = np.zeros((len(design.criteria), len(design.classes) + 1), np.int64)
        self.models = np.zeros((len(design.classes), 3), np.int64)
        self.parameters = np.zeros((5, len(truth)))

    def add(self, outcome: Outcome) -> None:
        models, fewest = outcome.models, self.design.classes[0]
        self.n += 1
        self.n_converged += all(model.converged or model.flag == "skipped" for model in models)
        self.n_failed += outcome.failure is not None
        self.first_failure = self.first_failure or outcome.failure
        for counts, pick in zip(self.picks, outcome.picks, strict=True):
            counts[-1 if pick is None else pick - fewest] += 1
        self.models += [(m.converged, m.n_at_best > 1, bool(m.flag)) for m in models]
        if found := outcome.recovered:
            self.n_usable += 1
            self.accuracy += found.accuracy
            self.entropy += found.entropy or 0
            marks, errors = np.array([*found.marks]), np.array(found.errors)
            counted = marks != NOT_ESTIMATED, marks == COVERED, marks == NO_INTERVAL
            self.parameters += [*counted, errors, errors**2]

    @property
    def _cell(self) -> dict[str, object]:
        return {"condition": self.condition, "treat": self.treat, "n_replications": self.n}

    def rates(self, true_classes: int) -> list[Rate]:
        true, rates = self.design.classes.index(true_classes), []
        for index, (*hits, undecided) in zip(
            self.design.criteria, self.picks.tolist(), strict=True
        ):
            intervals = [wilson(each, self.n) for each in hits]
            rate = Rate(
                **self._cell,
                criterion=index,
                correct=hits[true] / self.n,
                lower=intervals[true][0],
                upper=intervals[true][1],
                picks=[each / self.n for each in hits],
                pick_intervals=intervals,
                undecided=undecided / self.n,
            )
            rates.append(rate)
        return rates

    def convergence(self) -> Convergence:
        converged, replicated, flagged = (self.models.T / self.n).tolist()
        return Convergence(
            **self._cell,
            all_converged=self.n_converged / self.n,
            converged=converged,
            replicated=replicated,
            flagged=flagged,
            n_failed=self.n_failed,
            first_failure=self.first_failure,
        )

    def recovery(self, true_classes: int) -> Recovery:
        usable, parameters = self.n_usable, []
        for (label, true), sums in zip(self.truth.items(), self.parameters.T.tolist(), strict=True):
            n, covered, no_interval, errors, squares = sums
            if n:
                spread = max(squares - errors**2 / n, 0)
                parameter = Parameter(
                    kind=label.kind,
                    name=label.text,
                    true=true,
                    bias=errors / n,
                    bias_se=math.sqrt(spread / (n - 1) / n) if n > 1 else None,
                    rmse=math.sqrt(squares / n),
                    coverage=covered / n,
                    no_interval=no_interval / n,
                )
                parameters.append(parameter)
        return Recovery(
            **self._cell,
            n_usable=usable,
            accuracy=self.accuracy / usable if usable else None,
            entropy=self.entropy / usable if usable and true_classes > 1 else None,
            parameters=parameters,
        )


class Tally:
    """It hears of the replications in order, so its sums do not depend on who ran them."""

    def __init__(self, study: Study) -> None:
        self.study, self.n_done, self.seconds = study, 0, 0.0
        self.sums = [
            [
                Sums(study.design, condition.label, treat, population.values)
                for treat in study.treats
            ]
            for condition, population, *_ in study.settings
        ]

    def add(self, replication: Replication) -> None:
        own = self.sums[self.n_done % len(self.sums)]
        for sums, outcome in zip(own, replication.outcomes, strict=True):
            sums.add(outcome)
        self.n_done, self.seconds = self.n_done + 1, self.seconds + replication.seconds

    def result(self) -> Simulation:
        study, cells = self.study, [sums for own in self.sums for sums in own if sums.n]
        return Simulation(
            version=VERSION,
            design=study.design,
            true_classes=study.true_classes,
            is_panel=study.is_panel,
            notes=study.notes,
            conditions=study.conditions,
            n_done=self.n_done,
            n_total=study.n_total,
            seconds=self.seconds,
            rates=[rate for sums in cells for rate in sums.rates(study.true_classes)],
            convergence=[sums.convergence() for sums in cells],
            recovery=[sums.recovery(study.true_classes) for sums in cells],
        )
