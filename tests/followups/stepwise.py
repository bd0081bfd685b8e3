"""Data with known effects, and the stepwise methods run on a fitted model."""

import numpy as np
import pandas as pd
from scipy.special import softmax

import latentia
from latentia.analyses.fit import sample_of
from latentia.analyses.followups.outcomes import outcomes
from latentia.analyses.followups.spec import OutcomesSpec, PredictorsSpec
from latentia.analyses.followups.three_step import three_step
from latentia.data.reader import read_dataset

ITEMS = [f"q{j}" for j in range(6)]


def survey(n=600, seed=0):
    rng = np.random.default_rng(seed)
    age, region = rng.normal(40, 10, n).round(1), rng.choice(["east", "north", "west"], n)
    logits = np.outer((age - 40) / 10, [0, 0.6, -0.5]) + np.outer(region == "west", [0, 0.5, 0.8])
    true = (softmax(logits, axis=1).cumsum(axis=1) < rng.random((n, 1))).sum(axis=1)
    chances = np.array([[0.12] * 6, [0.88] * 3 + [0.12] * 3, [0.88] * 6])[true]
    score = true + 0.05 * age + rng.normal(size=n)
    return pd.DataFrame(1 * (rng.random((n, 6)) < chances), columns=ITEMS).assign(
        age=age,
        region=region,
        score=score,
        mood=0.5 * score + rng.normal(size=n),
        vote=np.array(["green", "left", "right"])[(true + rng.choice(3, n, p=[0.5, 0.3, 0.2])) % 3],
        w=rng.uniform(0.5, 2, n),
        school=rng.integers(40, size=n),
    )


class Chosen:
    def __init__(self, frame, n_classes=3, items=ITEMS, result=None, **settings):
        self.frame, self.dataset, self.n_classes = frame, read_dataset(frame), n_classes
        settings = {"starts": 16, "workers": 1} | settings
        self.result = result or latentia.fit(frame, items, n_classes, **settings)
        self.sample, self.model = sample_of(self.dataset, self.result.spec), self.result.models[-1]

    def beside(self, **columns):
        """The same model, in data with other columns."""
        return Chosen(self.frame.assign(**columns), self.n_classes, result=self.result)

    def predictors(self, *names, **options):
        spec = PredictorsSpec(n_classes=self.n_classes, predictors=list(names), **options)
        return three_step(self.dataset, self.sample, self.model, spec)

    def outcomes(self, *names, **options):
        spec = OutcomesSpec(n_classes=self.n_classes, outcomes=list(names), **options)
        return outcomes(self.dataset, self.sample, self.model, spec)

    def order(self, shares):
        """Our classes from 0, in the order of another program's shares."""
        return [int(np.abs(np.subtract(self.model.class_shares, s)).argmin()) for s in shares]


def figures(measures, name="value"):
    return np.array([getattr(measure, name) for measure in measures], float)


def logits(result, name="value"):
    """[class but the reference, term]."""
    effects = result.equations[0].effects
    return figures([effect.logit for effect in effects], name).reshape(-1, len(result.terms))
