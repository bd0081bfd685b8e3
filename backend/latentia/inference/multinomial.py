"""The weighted multinomial logit, whose categories may be seen with known error."""

from dataclasses import dataclass

import numpy as np

from latentia.engine.lanes import Floats, Integers
from latentia.inference.regression import Regression, Rows, Totals, maximise


@dataclass(frozen=True)
class Multinomial:
    """A row adds Σ_part portion Σ_s seen_s ln Σ_k P(k | x, part) errors[k, s].

    The first category's logits are zero. When classes are predicted there is one part. When they
    predict an outcome each is a part, and the portions are BCH weights.
    """

    rows: Rows
    seen: Floats  # [row, category]: adds up to 1, and may be negative
    errors: Floats | None  # [true, seen]; None if there are none
    portions: Floats  # [row, part]
    places: Integers  # [part, category after the first, term]: its parameter

    def fit(self) -> Regression | None:
        """None if negative weights let the log-likelihood rise for ever, and so above zero."""
        start = np.zeros(self.places.max() + 1)
        return maximise(self.totals, self.scores, self.rows, start, ceiling=1e-6)

    def totals(self, theta: Floats) -> Totals:
        loglik, gradient, information = 0.0, np.zeros(len(theta)), np.zeros((len(theta),) * 2)
        weights = self.rows.weights
        for portions, places in zip(self.portions.T, self.places, strict=True):
            own = np.zeros(places.shape * 2)
            for some in self.rows.chunks(places.size):
                x, weight = self.rows.x[some], weights[some] * portions[some]
                logliks, chances, expected, ratios = self._evaluate(theta[places], some)
                loglik += weight @ logliks
                gradient[places] += ((expected - chances)[1:] * weight) @ x
                for k in range(1, len(chances)):
                    curvature = -chances[k] * chances[k:]
                    curvature[0] += chances[k]
                    if self.errors is not None:  # less what the errors hide
                        overlap = (self.errors[k] * self.errors[k:]) @ ratios
                        curvature += chances[k] * chances[k:] * overlap
                        curvature[0] -= expected[k]
                    for other, each in enumerate(curvature * weight, k):
                        own[k - 1, :, other - 1] += (x.T * each) @ x
            upper = np.triu(own.reshape(places.size, -1))
            information[np.ix_(places.ravel(), places.ravel())] += upper + np.triu(upper, 1).T
        return Totals(loglik, gradient, information)

    def scores(self, theta: Floats, some: slice) -> Floats:
        x = self.rows.x[some]
        scores = np.zeros((len(x), len(theta)))
        for portions, places in zip(self.portions[some].T, self.places, strict=True):
            _, chances, expected, _ = self._evaluate(theta[places], some)
            scores[:, places] += ((expected - chances)[1:] * portions).T[..., None] * x[:, None]
        return scores

    def _evaluate(self, coefficients: Floats, some: slice) -> tuple[Floats, Floats, Floats, Floats]:
        """Log-likelihoods [row], and [category, row]: the true category's prior and posterior, and
        what was seen over the square of its probability."""
        seen = self.seen[some].T
        logits = np.zeros(seen.shape)
        logits[1:] = coefficients @ self.rows.x[some].T
        logits -= logits.max(axis=0)
        chances = np.exp(logits)
        total = chances.sum(axis=0)
        chances /= total
        if self.errors is None:
            return (seen * logits).sum(axis=0) - np.log(total), chances, seen, seen
        blurred = np.maximum(self.errors.T @ chances, 1e-150)
        expected = chances * (self.errors @ (seen / blurred))
        return (seen * np.log(blurred)).sum(axis=0), chances, expected, seen / blurred**2
