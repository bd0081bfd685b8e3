"""Results with chosen figures, so that the reports can be tested without fitting."""

import json

import numpy as np
import plotly.graph_objects as go

from latentia.analyses.results import ClassModel, FitResult, Flag, ItemSummary, Profile
from latentia.analyses.spec import FitSpec

DEGENERATE = Flag(code="degenerate", message="A variance collapsed.")
SKIPPED = Flag(code="skipped", message="Too many parameters.")


def nominal(name, categories=("bus", "car", "train")):
    counts = [20] * len(categories)
    return ItemSummary(
        name=name,
        treat="categorical",
        categories=list(categories),
        n_missing=0,
        n_distinct=len(categories),
        counts=counts,
    )


def rating(name, categories="12345"):
    scores = np.arange(1.0, len(categories) + 1)
    ordered = {"scores": scores.tolist(), "mean": scores.mean(), "sd": scores.std()}
    return ItemSummary(**nominal(name, categories).model_dump() | ordered)


def measurement(name, mean=50, sd=10, n_distinct=90):
    figures = {"n_missing": 0, "n_distinct": n_distinct, "mean": mean, "sd": sd}
    return ItemSummary(name=name, treat="continuous", **figures)


def model(items, n_classes, criterion=1000.0, **fields):
    random = np.random.default_rng(n_classes)
    profiles = []
    for item in items:
        if item.treat == "continuous":
            means = random.normal(item.mean, item.sd, n_classes).tolist()
            profiles.append(Profile(item=item.name, means=means, variances=[1] * n_classes))
        else:
            shares = random.dirichlet(np.ones(len(item.categories)), n_classes)
            means = (shares @ item.scores).tolist() if item.scores else None
            profiles.append(Profile(item=item.name, probabilities=shares.tolist(), means=means))
    return ClassModel(
        n_classes=n_classes,
        n_parameters=10 * n_classes,
        loglik=-criterion / 2,
        class_shares=[1 / n_classes] * n_classes,
        profiles=profiles,
        **dict.fromkeys(["aic", "aicc", "bic", "ssbic", "caic", "awe"], criterion) | fields,
    )


def result(items, models):
    return FitResult(
        version="0",
        spec=FitSpec(),
        n=100,
        n_rows=100,
        n_rows_excluded=0,
        notes=[],
        items=items,
        models=models,
    )


def validate(figure):
    go.Figure(json.loads(json.dumps(figure, allow_nan=False)))


def texts(table):
    return [[cell.text for cell in row.cells] for row in table.rows]
