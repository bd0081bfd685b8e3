"""Linear regressions within classes, in which each person counts with BCH weights."""

from itertools import combinations

import numpy as np

from latentia.engine.lanes import Floats, Integers
from latentia.inference.regression import Regression, Rows, Totals, invert, maximise

SOMEBODY = 0.5  # people: a mean of fewer divides by a sum of weights that all but cancel


def least_squares(rows: Rows, y: Floats, portions: Floats, places: Integers) -> Regression:
    """`y` is [row, outcome] with no gaps, `portions` [row, class], and `places` [class, term] says
    which coefficient is used. Theta is [outcome, the coefficients and then each class's residual
    variance], flattened. Least squares needs no variance to be positive."""
    x, weights, (n_classes, _) = rows.x, rows.weights, places.shape
    first, n_outcomes = places.max() + 1, y.shape[1]  # the first variance
    size = first + n_classes
    information, moments = np.zeros((size, size)), np.zeros((n_outcomes, size))
    for k, own in enumerate(places):
        weighted = x.T * (weights * portions[:, k])
        information[np.ix_(own, own)] += weighted @ x
        information[first + k, first + k] = weighted[0].sum()
        moments[:, own] += (weighted @ y).T
    inverse, unbounded = invert(information, SOMEBODY)
    theta, leans = moments @ inverse, np.zeros((n_outcomes, size, size))
    for k, own in enumerate(places):
        residuals = y - x @ theta[:, own].T
        weighted = residuals.T * (weights * portions[:, k])
        theta[:, first + k] = (weighted * residuals.T).sum(axis=1) * inverse[first + k, first + k]
        leans[:, first + k, own] = 2 * weighted @ x  # how a variance leans on shared slopes

    def influence(some: slice) -> Floats:
        scores = np.zeros((n_outcomes, len(x[some]), size))
        for k, own in enumerate(places):
            residuals = y[some].T - theta[:, own] @ x[some].T
            scores[..., own] += (residuals * portions[some, k])[..., None] * x[some]
            scores[..., first + k] = (residuals**2 - theta[:, [first + k]]) * portions[some, k]
        return np.hstack(list(scores @ (inverse - inverse @ leans @ inverse).swapaxes(1, 2)))

    covariance = rows.meat(influence, theta.size)
    every = np.kron(np.eye(n_outcomes), unbounded).astype(np.float64)
    return Regression(theta.ravel(), covariance, every)


class JointNormal:
    """Several outcomes with gaps, by maximum likelihood. Theta is that of `least_squares`, and then
    one residual covariance for each pair of outcomes, which the classes share."""

    def __init__(self, rows: Rows, y: Floats, portions: Floats, places: Integers) -> None:
        self.rows, self.y, self.portions = rows, np.nan_to_num(y), portions
        n_outcomes, first = y.shape[1], places.max() + 1
        self.pairs = list(combinations(range(n_outcomes), 2))
        starts = (first + len(places)) * np.arange(n_outcomes + 1)
        self.size = starts[-1] + len(self.pairs)
        self.mean_places = starts[:-1, None] + places[:, None]  # [class, outcome, term]
        self.spread_places = [
            np.r_[starts[:-1] + first + k, starts[-1] : self.size] for k in range(len(places))
        ]
        # [variance or covariance, outcome, outcome]: the cells that it fills.
        self.cells = np.zeros((n_outcomes + len(self.pairs), n_outcomes, n_outcomes))
        for cell, (a, b) in zip(
            self.cells, [*((j, j) for j in range(n_outcomes)), *self.pairs], strict=True
        ):
            cell[a, b] = cell[b, a] = 1
        bits = 2 ** np.arange(n_outcomes)
        gaps, self.gap = np.unique(~np.isnan(y) @ bits, return_inverse=True)
        given = gaps[:, None] & bits > 0
        self.given = given[:, :, None] & given[:, None]  # [pattern of gaps, outcome, outcome]
        # [class, pattern of gaps, terms and outcomes, the same]: all that the climb needs.
        both, weights = np.hstack([rows.x, self.y]), portions.T * rows.weights
        members = np.split(self.gap.argsort(kind="stable"), np.bincount(self.gap).cumsum()[:-1])
        self.moments = np.array([[(both[m].T * w[m]) @ both[m] for m in members] for w in weights])

    def fit(self, separate: Floats) -> Regression | None:
        """From the outcomes' own estimates. None if negative weights leave no maximum near them."""
        return maximise(
            self.totals, self.scores, self.rows, np.r_[separate, np.zeros(len(self.pairs))]
        )

    def totals(self, theta: Floats) -> Totals:
        loglik, gradient, information = 0.0, np.zeros(self.size), np.zeros((self.size,) * 2)
        n_terms = self.rows.x.shape[1]
        for moments, means, spreads in zip(
            self.moments, self.mean_places, self.spread_places, strict=True
        ):
            if np.linalg.eigvalsh(np.tensordot(theta[spreads], self.cells, 1))[0] < 1e-8:
                return Totals(-np.inf, gradient, information)
            precision, logdet = self._precisions(theta[spreads])
            n, xx = moments[:, 0, 0], moments[:, :n_terms, :n_terms]
            to_residuals = np.hstack([-theta[means], np.eye(len(means))])
            ee = to_residuals @ moments @ to_residuals.T
            ux = precision @ to_residuals @ moments[..., :n_terms]
            uu, counted = precision @ ee @ precision, precision * n[:, None, None]
            loglik -= (n @ logdet + (precision * ee).sum()) / 2
            gradient[means] += ux.sum(axis=0)
            gradient[spreads] += np.tensordot(self.cells, (uu - counted).sum(axis=0)) / 2
            turned = precision[:, None] @ self.cells  # [gaps, spread, outcome, outcome]
            rest = (uu - counted / 2)[:, None] @ self.cells
            of_means = np.einsum("gab,gst->asbt", precision, xx).reshape(means.size, -1)
            across = np.einsum("gvab,gbt->atv", turned, ux).reshape(means.size, -1)
            of_spreads = np.einsum("gvab,gwba->vw", turned, rest, optimize=True)
            own = np.r_[means.ravel(), spreads]
            information[np.ix_(own, own)] += np.block([[of_means, across], [across.T, of_spreads]])
        return Totals(loglik, gradient, information)

    def scores(self, theta: Floats, some: slice) -> Floats:
        x = self.rows.x[some]
        scores = np.zeros((len(x), self.size))
        for portion, means, spreads in zip(
            self.portions[some].T, self.mean_places, self.spread_places, strict=True
        ):
            precision = self._precisions(theta[spreads])[0][self.gap[some]]
            u = precision @ (self.y[some] - x @ theta[means].T)[..., None]
            scores[:, means] += u * (portion[:, None] * x)[:, None]
            excess = np.tensordot(u * u.swapaxes(1, 2) - precision, self.cells, ([1, 2], [1, 2]))
            scores[:, spreads] += excess * portion[:, None] / 2
        return scores

    def _precisions(self, spreads: Floats) -> tuple[Floats, Floats]:
        """For each pattern of gaps, of the outcomes that are given: the inverse of the covariance
        matrix, padded with zeros, and the log of its determinant."""
        covariance = np.tensordot(spreads, self.cells, 1)
        padded = np.where(self.given, covariance, np.eye(len(covariance)))
        return np.linalg.inv(padded) * self.given, np.linalg.slogdet(padded)[1]
