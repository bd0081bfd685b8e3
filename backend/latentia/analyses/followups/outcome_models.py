"""One regression for each kind of outcome, and what users read off it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import softmax

from latentia.analyses.followups.cases import Cases
from latentia.analyses.followups.measures import UNKNOWN, Uncertainty
from latentia.analyses.followups.results import (
    Covariance,
    Difference,
    Joint,
    Outcome,
    Slope,
    Variable,
    Wald,
)
from latentia.analyses.followups.terms import Terms
from latentia.data.wording import listing, quote
from latentia.engine.lanes import Floats, Integers
from latentia.errors import InputError
from latentia.inference.information import MAX_PARAMETERS
from latentia.inference.linear import JointNormal, least_squares
from latentia.inference.multinomial import Multinomial
from latentia.inference.regression import Regression

FEW_PEOPLE = 10


class OutcomeModels:
    """`portions` [case, class] are BCH weights, or NaN. `notes` gathers what could not be done.

    A *reading* is [..., 1 + parameter]: an estimate, and then its slopes for the delta method.
    """

    def __init__(self, cases: Cases, portions: Floats, slopes: str, noun: str) -> None:
        self.cases, self.portions, self.noun = cases, portions, noun
        self.notes: list[str] = []
        self.rows, whitener = cases.rows()
        self.terms, self.shared = Terms(cases.variables), slopes == "equal"
        self.to_raw = self.terms.to_raw @ whitener
        n_classes, n_terms = portions.shape[1], len(whitener)
        # [class, term]: its coefficient. The terms are centred, so an intercept is a mean.
        self.places = np.arange(n_classes * n_terms).reshape(n_terms, n_classes).T.copy()
        if self.shared:
            self.places[:, 1:] = n_classes + np.arange(n_terms - 1)
        self.n_coefficients = int(self.places.max()) + 1
        self.size = self.n_coefficients + n_classes  # with the variances
        self.known = ~np.isnan(cases.y) & ~np.isnan(portions[:, :1])

    def alone(self, j: int) -> Outcome:
        variable, own = self.cases.outcomes[j], self._having([j])
        if not variable.categories:
            return self._number(j, self._least_squares(j), 0)
        _check_size(variable.name, (len(variable.categories) - 1) * self.size)
        seen = np.eye(len(variable.categories))[self.cases.y[own, j].astype(int)]
        if self.cases.variables:
            return self._adjusted_shares(j, own, seen)
        fit = least_squares(self.rows.only(own), seen[:, 1:], self.portions[own], self.places)
        others = _readings(fit, self.places + self.size * np.arange(seen.shape[1] - 1))
        first = np.eye(1, others.shape[2]) - others.sum(axis=1)
        return self._shares(j, fit, np.concatenate([first[:, None], others], axis=1), [])

    def jointly(self, numbers: list[int]) -> tuple[dict[int, Outcome], Joint | None]:
        """Nothing, and a note, if the joint model has no maximum."""
        variables, own = [self.cases.outcomes[j] for j in numbers], self._having(numbers)
        name = ", ".join(variable.name for variable in variables)
        _check_size(name, len(numbers) * self.size)
        y = np.column_stack([self._standardised(j)[own] for j in numbers])
        model = JointNormal(self.rows.only(own), y, self.portions[own], self.places)
        fit = model.fit(np.concatenate([self._least_squares(j).theta for j in numbers]))
        if fit is None:
            self.notes.append(
                f"With the BCH weights, the joint model has no maximum: in some {self.noun} a "
                "variance, or what the other outcomes leave of it, falls to zero. Each outcome "
                "was fitted alone instead."
            )
            return {}, None
        uncertainty, covariances = Uncertainty(fit.covariance, fit.unbounded), []
        for place, (a, b) in enumerate(model.pairs, len(numbers) * self.size):
            unit = (variables[a].sd or 1) * (variables[b].sd or 1)
            reading = unit * _readings(fit, np.array(place))
            names = variables[a].name, variables[b].name
            covariances.append(Covariance(outcomes=names, covariance=uncertainty.read(reading)))
        coefficients = _readings(fit, model.mean_places)  # [class, outcome, term, 1 + parameter]
        joint = Joint(
            n=round(self.cases.people[own].sum()),
            covariances=covariances,
            test=_equality(name, coefficients[:, :, 0], uncertainty),
            intercept_test=_equality(name, self.to_raw[0] @ coefficients, uncertainty),
        )
        return {j: self._number(j, fit, at * self.size) for at, j in enumerate(numbers)}, joint

    def _having(self, some: list[int]) -> Integers:
        own = np.flatnonzero(self.known[:, some].any(axis=1))
        if not self.cases.weight[own].any():
            raise InputError(
                f"Nobody whose {self.noun} can be told has a value in "
                f"{listing([self.cases.outcomes[j].name for j in some])}. Choose another outcome."
            )
        return own

    def _standardised(self, j: int) -> Floats:
        variable = self.cases.outcomes[j]
        return (self.cases.y[:, j] - (variable.mean or 0)) / (variable.sd or 1)

    def _least_squares(self, j: int) -> Regression:
        own = self._having([j])
        y = self._standardised(j)[own, None]
        return least_squares(self.rows.only(own), y, self.portions[own], self.places)

    def _number(self, j: int, fit: Regression, first: int) -> Outcome:
        """Its parameters begin at `first`."""
        variable, uncertainty = self.cases.outcomes[j], Uncertainty(fit.covariance, fit.unbounded)
        unit = variable.sd or 1
        coefficients = unit * _readings(fit, first + self.places)
        coefficients[:, 0, 0] += variable.mean or 0
        outcome = self._outcome(j, coefficients[:, :1], uncertainty)
        outcome.means = [uncertainty.read(mean) for mean in coefficients[:, 0]]
        outcome.slopes = self._slopes(coefficients, None, uncertainty)
        variances = _readings(fit, first + np.arange(self.n_coefficients, self.size))
        for k, reading in enumerate(unit**2 * variances, 1):
            outcome.variances.append(uncertainty.variance(reading))
            if reading[0] < 0:
                self.notes.append(
                    f"The corrected variance of {quote(variable.name)} in {self.noun} {k} is "
                    "below zero, and is left blank. Its mean and the tests do not rest on it."
                )
        return outcome

    def _adjusted_shares(self, j: int, own: Integers, seen: Floats) -> Outcome:
        variable, n_others = self.cases.outcomes[j], seen.shape[1] - 1
        places = self.places[:, None] + self.n_coefficients * np.arange(n_others)[:, None]
        fit = Multinomial(self.rows.only(own), seen, None, self.portions[own], places).fit()
        if fit is None:
            self.notes.append(
                f"{quote(variable.name)} cannot be adjusted: the BCH weights leave one of its "
                f"categories with fewer than no people in some {self.noun}. Merge rare "
                "categories, adjust for less, or list a yes/no outcome under 'continuous'."
            )
            return self._blank(j)
        logits = np.insert(_readings(fit, places), 0, 0, axis=1)  # [class, category, term, ...]
        shares = np.array([self._average(each) for each in logits])
        uncertainty, slopes = Uncertainty(fit.covariance, fit.unbounded), []
        baseline = variable.categories.index(variable.baseline or "")
        for c, category in enumerate(variable.categories):
            if c != baseline:
                slopes += self._slopes(logits[:, c] - logits[:, baseline], category, uncertainty)
        return self._shares(j, fit, shares, slopes)

    def _average(self, logits: Floats) -> Floats:
        """Readings of one class's shares, if everyone's covariates were found in it."""
        x, weights = self.rows.x, self.rows.weights / self.rows.weights.sum()
        chances = softmax(x @ logits[..., 0].T, axis=1)
        shares = np.empty((len(logits), logits.shape[2]))
        for c, own in enumerate(chances.T * weights):
            slope = ((np.eye(len(logits))[c] - chances).T * own) @ x
            shares[c] = own.sum(), *np.tensordot(slope, logits[..., 1:])
        return shares

    def _shares(self, j: int, fit: Regression, shares: Floats, slopes: list[Slope]) -> Outcome:
        variable, uncertainty = self.cases.outcomes[j], Uncertainty(fit.covariance, fit.unbounded)
        outcome = self._outcome(j, shares, uncertainty)
        outcome.slopes = slopes
        sizes = np.maximum(self._sizes(j), 1)
        for k, (readings, n) in enumerate(zip(shares, sizes, strict=True), 1):
            values = readings[:, 0].round(12) + 0.0
            outcome.shares.append(
                [
                    uncertainty.share(value, reading[1:], n) if 0 <= value <= 1 else UNKNOWN
                    for value, reading in zip(values, readings, strict=True)
                ]
            )
            if values.min() < 0:
                self.notes.append(
                    f"In {self.noun} {k}, the corrected share of "
                    f"{quote(variable.categories[values.argmin()])} in {quote(variable.name)} is "
                    f"{values.min():.2g}, so hardly anyone there has it. Shares outside 0 to 1 are "
                    "left blank; the differences and tests use them as they are."
                )
        return outcome

    def _outcome(self, j: int, readings: Floats, uncertainty: Uncertainty) -> Outcome:
        """`readings` are [class, category], with one category for a number."""
        variable, own = self.cases.outcomes[j], self.known[:, j]
        categories: Sequence[str | None] = variable.categories or [None]
        differences = [
            Difference(classes=(a + 1, b + 1), category=category, difference=uncertainty.read(gap))
            for a, b in combinations(range(len(readings)), 2)
            for category, gap in zip(categories, readings[a] - readings[b], strict=True)
        ]
        test = _equality(variable.name, readings, uncertainty)
        self._note_limits(variable, self._sizes(j), uncertainty, test)
        n = round(self.cases.people[own].sum())
        return Outcome(variable=variable, n=n, test=test, differences=differences)

    def _sizes(self, j: int) -> Floats:
        """[class]: how many of its people have the outcome."""
        own = self.known[:, j]
        return self.cases.weights[own] @ self.portions[own]

    def _note_limits(
        self, variable: Variable, sizes: Floats, uncertainty: Uncertainty, test: Wald
    ) -> None:
        name = quote(variable.name)
        if len(small := np.flatnonzero(sizes < FEW_PEOPLE)):
            self.notes.append(
                f"Fewer than {FEW_PEOPLE} people in {self.noun} "
                f"{' and in '.join(map(str, small + 1))} have a value in {name}, so the figures "
                "there are unreliable."
            )
        if uncertainty.unbounded.size:
            self.notes.append(
                f"Some figures for {name} are left blank: among the people who have it, some "
                f"{self.noun} is empty, or its covariates are collinear or separate the categories."
            )
        elif test.statistic is None:
            self.notes.append(
                f"{name} has no overall test, because too few people or clusters differ in it."
            )

    def _blank(self, j: int) -> Outcome:
        variable, n_classes = self.cases.outcomes[j], len(self.places)
        df = (n_classes - 1) * (len(variable.categories) - 1)
        return Outcome(
            variable=variable,
            n=round(self.cases.people[self.known[:, j]].sum()),
            shares=[[UNKNOWN] * len(variable.categories)] * n_classes,
            test=Wald(variable=variable.name, statistic=None, df=df, p=None),
            differences=[],
        )

    def _slopes(
        self, coefficients: Floats, category: str | None, uncertainty: Uncertainty
    ) -> list[Slope]:
        """From readings [class, term]."""
        raw = self.to_raw @ coefficients
        return [
            Slope(
                **dict(term),
                class_number=None if self.shared and t else k + 1,
                outcome_category=category,
                slope=uncertainty.read(raw[k, t]),
            )
            for t, term in enumerate(self.terms.terms if self.cases.variables else [])
            for k in range(1 if self.shared and t else len(raw))
        ]


def _readings(fit: Regression, places: Integers) -> Floats:
    return np.column_stack([fit.theta, np.eye(len(fit.theta))])[places]


def _equality(name: str, readings: Floats, uncertainty: Uncertainty) -> Wald:
    """That the readings [class, any] are the same in every class."""
    gaps = (readings[1:] - readings[0]).reshape(-1, readings.shape[-1])
    statistic, df, p = uncertainty.wald(gaps[:, 0], gaps[:, 1:])
    return Wald(variable=name, statistic=statistic, df=df, p=p)


def _check_size(name: str, n_parameters: int) -> None:
    if n_parameters > MAX_PARAMETERS:
        raise InputError(
            f"The model for {quote(name)} would have {n_parameters:,} parameters, and the limit is "
            f"{MAX_PARAMETERS:,}. Merge categories, or use fewer covariates or equal slopes."
        )
