"""The bridge between the data's items and the engine's arrays."""

import math

import numpy as np

from latentia.analyses.results import ClassModel, ItemSummary, Profile
from latentia.analyses.spec import FitSpec
from latentia.data.responses import Responses
from latentia.engine.lanes import Floats, Integers
from latentia.engine.model import Estimates, Measurement


class Sample:
    """The answers that a spec selects. The engine sees only the categories that someone chose."""

    def __init__(self, responses: Responses, spec: FitSpec) -> None:
        self.responses = responses
        self.n = round(float(responses.counts.sum()))
        self.categorical = [item for item in responses.items if item.treat == "categorical"]
        self.continuous = [item for item in responses.items if item.treat == "continuous"]
        self.tallies: list[Floats] = []
        codes = np.empty(responses.codes.shape, np.int16, order="F")
        for j, item in enumerate(self.categorical):
            answers = responses.codes[:, j]
            tally = np.bincount(answers + 1, responses.counts, len(item.categories) + 1)[1:]
            codes[:, j] = np.r_[np.cumsum(tally > 0) - 1, -1][answers]
            self.tallies.append(tally.astype(np.float64))
        n_categories = np.array([np.count_nonzero(tally) for tally in self.tallies], np.int64)
        self.measurement = Measurement.of(
            codes,
            n_categories,
            responses.values,
            responses.counts,
            spec.variances,
            spec.covariances,
        )
        self.items = self._summaries()

    @property
    def table_df(self) -> int | None:
        """Degrees of freedom in the table of answers. Continuous items have no table."""
        cells = math.prod(self.measurement.categorical.n_categories.tolist())
        return None if self.continuous else cells - 1

    def _summaries(self) -> list[ItemSummary]:
        found = {}
        for item, tally in zip(self.categorical, self.tallies, strict=True):
            mean = sd = None
            if item.scores:
                mean = float(np.average(item.scores, weights=tally))
                sd = math.sqrt(tally @ (np.array(item.scores) - mean) ** 2 / (tally.sum() - 1))
            found[item.name] = ItemSummary(
                **item.model_dump(),
                n_distinct=np.count_nonzero(tally),
                n_missing=self.n - round(tally.sum()),
                counts=tally.round().astype(int).tolist(),
                mean=mean,
                sd=sd,
            )
        family, responses = self.measurement.continuous, self.responses
        for j, item in enumerate(self.continuous):
            found[item.name] = ItemSummary(
                **item.model_dump(),
                n_distinct=len(np.unique(responses.values[~np.isnan(responses.values[:, j]), j])),
                n_missing=round(responses.counts[np.isnan(responses.values[:, j])].sum()),
                mean=family.centre[j],
                sd=family.scale[j],
            )
        return [found[item.name] for item in responses.items]

    def profiles(self, estimates: Estimates) -> list[Profile]:
        found = {}
        for item, tally, chosen in zip(
            self.categorical, self.tallies, estimates.probabilities, strict=True
        ):
            table = np.zeros((len(chosen), len(tally)))
            table[:, tally > 0] = chosen
            means = (table @ item.scores).tolist() if item.scores else None
            found[item.name] = Profile(item=item.name, probabilities=table.tolist(), means=means)
        spreads = estimates.spreads
        variances = spreads if spreads.ndim == 2 else np.diagonal(spreads, axis1=1, axis2=2)
        for item, mean, variance in zip(
            self.continuous, estimates.means.T.tolist(), variances.T.tolist(), strict=True
        ):
            found[item.name] = Profile(item=item.name, means=mean, variances=variance)
        return [found[item.name] for item in self.items]

    def estimates(self, model: ClassModel) -> Estimates:
        """The inverse of `profiles`, for a stored result."""
        profiles = {profile.item: profile for profile in model.profiles}
        tables = [
            np.array(profiles[item.name].probabilities)[:, tally > 0]
            for item, tally in zip(self.categorical, self.tallies, strict=True)
        ]
        measured, shape = [profiles[item.name] for item in self.continuous], (-1, model.n_classes)
        means = np.array([profile.means for profile in measured]).reshape(shape).T
        variances = np.array([profile.variances for profile in measured]).reshape(shape).T
        spreads = variances if model.covariances is None else np.array(model.covariances)
        return Estimates(np.array(model.class_shares), tables, means, spreads)

    def class_order(self, estimates: Estimates) -> Integers:
        """Lowest mean standardised response first; where that cannot decide, the largest first."""
        scores = [
            (np.array(profile.means) - item.mean) / item.sd
            for item, profile in zip(self.items, self.profiles(estimates), strict=True)
            if item.mean is not None and item.sd
        ]
        level = np.mean(scores, axis=0) if scores else np.zeros_like(estimates.shares)
        # Rounded, so that the last digits of a tie, which depend on the seed, do not decide it.
        keys = [level, -estimates.shares, *scores, *(t[:, 0] for t in estimates.probabilities)]
        return np.lexsort(np.round(keys[::-1], 3))
