"""Turns what a search found into a model of the result."""

from itertools import combinations
from typing import Any

import numpy as np

from latentia.analyses.classification import FamilyTree, classification, commonest
from latentia.analyses.results import ClassModel, Flag, Maximum, SearchRecord
from latentia.analyses.sample import Sample
from latentia.engine.climb import CONVERGED, DEGENERATE, UNCONVERGED
from latentia.engine.lanes import Floats
from latentia.engine.mixture import Mixture
from latentia.engine.model import Estimates, Model
from latentia.engine.search import Solution, distinct_maxima, n_at_best
from latentia.engine.workers import MAX_STEPS
from latentia.inference.criteria import information_criteria, relative_entropy

EMPTY = 0.5  # people
ALIKE = 0.01  # in every probability, and every mean and spread in the class's own units


def describe(
    sample: Sample, solution: Solution, smaller: Solution | None, tree: FamilyTree
) -> ClassModel:
    model, theta, weights = solution.model, solution.theta, sample.responses.weights
    assert isinstance(model, Mixture)  # panels have their own description
    posteriors = model.evaluate(theta)[1]
    return ClassModel(
        **basics(sample, solution),
        **responding(sample, model.estimates(theta)),
        parameter_counts=parameter_counts(model, {"class shares": model.n_classes}),
        entropy=relative_entropy(posteriors, weights),
        class_shares=theta[0].tolist(),
        flags=faults(sample, solution, smaller),
        classification=classification(weights, theta[0], posteriors, commonest(sample, posteriors)),
        lineage=tree.add(posteriors),
    )


def faults(sample: Sample, solution: Solution, smaller: Solution | None) -> list[Flag]:
    empty = [f"Class {k + 1}" for k in np.flatnonzero(solution.theta[0] * sample.n < EMPTY)]
    return flags_of(sample, solution, smaller, empty, _twins(solution.model, solution.theta))


def basics(sample: Sample, solution: Solution) -> dict[str, Any]:
    n_parameters = solution.model.map.n_parameters
    return {
        "n_classes": solution.model.n_classes,
        "n_parameters": n_parameters,
        "loglik": solution.loglik,
        "search": search_record(solution),
        **information_criteria(solution.loglik, n_parameters, sample.n),
    }


def responding(sample: Sample, estimates: Estimates) -> dict[str, Any]:
    return {
        "profiles": sample.profiles(estimates),
        "covariances": estimates.spreads.tolist() if estimates.spreads.ndim == 3 else None,
        "effects": estimates.effects.tolist(),
    }


def parameter_counts(model: Model, latent: dict[str, int]) -> dict[str, int]:
    """`latent` names the parts of the latent structure, each with the cell before which it ends."""
    first_spread = model.continuous_rows.start + model.measurement.continuous.n_items
    rows = {
        "response probabilities": model.categorical_rows.stop,
        (effects := "ordinal and dependence effects"): model.effect_rows.stop,
        "means": first_spread,
        "variances and covariances": len(model.map.fixed),
    }
    ends = latent | {name: int(row) * model.n_columns for name, row in rows.items()}
    parts = np.searchsorted([*ends.values()], model.map.free_cells(), side="right")
    counts = dict(zip(ends, np.bincount(parts, minlength=len(ends)).tolist(), strict=True))
    counts[effects] -= model.map.n_redundant
    return {name: count for name, count in counts.items() if count}


def flags_of(
    sample: Sample, solution: Solution, smaller: Solution | None, empty: list[str], twins: list[str]
) -> list[Flag]:
    flags = []
    if solution.collapsed is not None and solution.is_degenerate(smaller):
        which = "Every start" if solution.status == DEGENERATE else "Every start that fitted better"
        message = f"{which} was degenerate: {_collapse(sample, solution, solution.collapsed)}"
        flags.append(Flag(code="degenerate", message=message))
    if solution.status == UNCONVERGED:
        message = f"The best start was still climbing after {MAX_STEPS:,} steps."
        flags.append(Flag(code="unconverged", message=message))
    flags += [Flag(code="empty_class", message=f"{name} holds nobody.") for name in empty]
    if twins:
        flags.append(Flag(code="duplicate_classes", message=f"Classes {twins[0]} are the same."))
    elif smaller and not solution.improves_on(smaller) and not flags:
        message = (
            f"It fits no better than the {smaller.model.n_classes}-{sample.noun} model, "
            f"so it has a {sample.noun} too many to tell apart."
        )
        flags.append(Flag(code="duplicate_classes", message=message))
    return flags


def _twins(model: Model, theta: Floats) -> list[str]:
    rows, units = theta[1:], np.ones_like(theta)
    units[model.continuous_rows] = model.units(theta)[model.continuous_rows]
    return [
        f"{a + 1} and {b + 1}"
        for a, b in combinations(range(model.n_classes), 2)
        if (np.abs(rows[:, a] - rows[:, b]) < ALIKE * units[1:, a]).all()
    ]


def _collapse(sample: Sample, solution: Solution, theta: Floats) -> str:
    family = sample.measurement.continuous
    rows = sample.in_order(solution.model, theta)[solution.model.continuous_rows]
    column = int(family.least_eigenvalues(rows).argmin())
    k = column % solution.model.n_classes
    names = [f"'{sample.continuous[j].name}'" for j in family.weakest_items(rows[:, column])]
    if len(names) == 1:
        return (
            f"the variance of {names[0]} in class {k + 1} went to zero. Fit fewer classes, or "
            "treat an item with few distinct values as categorical."
        )
    return (
        f"in class {k + 1}, {', '.join(names)} predict each other exactly. Fit fewer classes or "
        "fewer covariances, or leave out an item that is computed from the others."
    )


def search_record(solution: Solution) -> SearchRecord:
    maxima = distinct_maxima(solution.logliks, solution.statuses)
    n_starts = len(solution.logliks)
    n_found = n_at_best(maxima, solution.loglik)
    found = f"{n_found:,} of {n_starts:,} starts reached the best log-likelihood"
    messages = {
        "replicated": f"{found}, so it is well replicated.",
        "budget": f"{found} before the budget of starts ran out, so a better one may exist.",
        "fixed": f"{found}. The number of starts was fixed.",
    }
    n_degenerate = int(np.sum(solution.statuses == DEGENERATE))
    aside = f" Degenerate starts were set aside: {n_degenerate:,}." if n_degenerate else ""
    return SearchRecord(
        stop=solution.stop,
        message=messages[solution.stop] + aside,
        n_starts=n_starts,
        n_converged=int(np.sum(solution.statuses == CONVERGED)),
        n_degenerate=n_degenerate,
        n_at_best=n_found,
        maxima=[Maximum(loglik=loglik, n_starts=n) for loglik, n in maxima],
    )
