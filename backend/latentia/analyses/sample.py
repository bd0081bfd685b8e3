"""The bridge between the data's items and the engine's arrays."""

import math
from collections.abc import Sequence

import numpy as np

from latentia.analyses.results import ClassModel, ItemSummary, Profile
from latentia.analyses.spec import FitSpec
from latentia.analyses.structure import check_pairs
from latentia.data.dataset import Dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Item
from latentia.engine.lanes import Floats, Integers
from latentia.engine.measurement import Measurement, Pair, Structure
from latentia.engine.model import Estimates, Model
from latentia.inference.information import Sampling


class Sample:
    """The answers that a spec selects. The engine sees only the categories that someone chose."""

    def __init__(self, dataset: Dataset, spec: FitSpec) -> None:
        self.spec = spec
        self.responses = responses = collect_responses(dataset, spec)
        check_pairs(responses.items, spec)
        self.n = round(float(responses.counts.sum()))
        self.sampling = Sampling(responses.squared_weights, responses.clusters)
        self.discrete = [item for item in responses.items if item.treat != "continuous"]
        self.continuous = [item for item in responses.items if item.treat == "continuous"]
        self.chosen: list[Integers] = []  # [discrete item]: the categories that the engine sees
        codes = np.empty(responses.codes.shape, np.int16, order="F")
        for j in range(len(self.discrete)):
            seen = self._tally(j, responses.counts) > 0
            codes[:, j] = np.r_[np.cumsum(seen) - 1, -1][responses.codes[:, j]]
            self.chosen.append(np.flatnonzero(seen))
        self.measurement = Measurement(
            self._structure(), codes, responses.values, responses.weights
        )
        self.items = self._summaries()

    @property
    def table_df(self) -> int | None:
        """Degrees of freedom in the table of answers. Continuous items have no table."""
        return None if self.continuous else math.prod(map(len, self.chosen)) - 1

    @property
    def is_simple(self) -> bool:
        """Whether people were sampled independently, with equal chances."""
        return not (self.spec.weight or self.spec.cluster)

    def categories(self, j: int) -> list[str]:
        """Those chosen, of a discrete item."""
        return [self.discrete[j].categories[c] for c in self.chosen[j]]

    def _tally(self, j: int, people: Floats) -> Floats:
        size = len(self.discrete[j].categories) + 1
        return np.bincount(self.responses.codes[:, j] + 1, people, size)[1:].astype(np.float64)

    def _structure(self) -> Structure:
        # With two categories the ordinal model restricts nothing.
        positions = {
            j: np.array(item.scores)[chosen]
            for j, (item, chosen) in enumerate(zip(self.discrete, self.chosen, strict=True))
            if item.treat == "ordinal" and len(chosen) > 2
        }
        return Structure(
            np.array([len(chosen) for chosen in self.chosen], np.int64),
            self.spec.variances,
            self.spec.covariances,
            positions,
            self._pairs(self.discrete),
            self._pairs(self.continuous),
        )

    def _pairs(self, items: Sequence[Item]) -> list[Pair]:
        place = {item.name: j for j, item in enumerate(items)}
        pairs = [(place[a], place[b]) for a, b in self.spec.dependent if a in place]
        return sorted({(min(pair), max(pair)) for pair in pairs})

    def _summaries(self) -> list[ItemSummary]:
        found, family, responses = {}, self.measurement.continuous, self.responses
        for j, item in enumerate(self.discrete):
            tally, weights = self._tally(j, responses.counts), self._tally(j, responses.weights)
            mean = sd = None
            if item.scores:
                mean = float(np.average(item.scores, weights=weights))
                variance = np.average((np.array(item.scores) - mean) ** 2, weights=weights)
                sd = math.sqrt(variance * tally.sum() / (tally.sum() - 1))
            found[item.name] = ItemSummary(
                **item.model_dump(),
                n_distinct=np.count_nonzero(tally),
                n_missing=self.n - round(tally.sum()),
                counts=tally.round().astype(int).tolist(),
                mean=mean,
                sd=sd,
            )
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
        for item, chosen, probabilities in zip(
            self.discrete, self.chosen, estimates.probabilities, strict=True
        ):
            table = np.zeros((len(probabilities), len(item.categories)))
            table[:, chosen] = probabilities
            means = (table @ item.scores).tolist() if item.scores else None
            found[item.name] = Profile(item=item.name, probabilities=table.tolist(), means=means)
        for item, mean, variance in zip(
            self.continuous, estimates.means.T.tolist(), estimates.variances.T.tolist(), strict=True
        ):
            found[item.name] = Profile(item=item.name, means=mean, variances=variance)
        return [found[item.name] for item in self.items]

    def restore(self, stored: ClassModel) -> tuple[Model, Floats]:
        """A model of a result, and its theta."""
        n_classes = stored.n_classes
        profiles = {profile.item: profile for profile in stored.profiles}
        tables = [
            np.array(profiles[item.name].probabilities)[:, chosen]
            for item, chosen in zip(self.discrete, self.chosen, strict=True)
        ]
        measured, shape = [profiles[item.name] for item in self.continuous], (-1, n_classes)
        means = np.array([profile.means for profile in measured]).reshape(shape).T
        variances = np.array([profile.variances for profile in measured]).reshape(shape).T
        spreads = variances if stored.covariances is None else np.array(stored.covariances)
        shares, effects = np.array(stored.class_shares), np.array(stored.effects).reshape(shape)
        model = Model(self.measurement, n_classes)
        return model, model.theta(Estimates(shares, tables, effects, means, spreads))

    def in_order(self, model: Model, theta: Floats) -> Floats:
        """Lowest mean standardised response first; where that cannot decide, the largest first."""
        estimates = model.estimates(theta)
        scores = [
            (np.array(profile.means) - item.mean) / item.sd
            for item, profile in zip(self.items, self.profiles(estimates), strict=True)
            if item.mean is not None and item.sd
        ]
        level = np.mean(scores, axis=0) if scores else np.zeros_like(estimates.shares)
        # Rounded, so that the last digits of a tie, which depend on the seed, do not decide it.
        keys = [level, -estimates.shares, *scores, *(t[:, 0] for t in estimates.probabilities)]
        return theta[:, np.lexsort(np.round(keys[::-1], 3))]
