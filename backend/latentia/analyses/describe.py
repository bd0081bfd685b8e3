"""Turns what a search found into a model of the result."""

from itertools import combinations

import numpy as np

from latentia.analyses.classification import FamilyTree, classification
from latentia.analyses.results import ClassModel, Flag, Maximum, SearchRecord
from latentia.analyses.sample import Sample
from latentia.engine.climb import CONVERGED, DEGENERATE, UNCONVERGED
from latentia.engine.lanes import Floats
from latentia.engine.model import Model
from latentia.engine.search import Solution, distinct_maxima, n_at_best
from latentia.engine.workers import MAX_STEPS
from latentia.inference.criteria import information_criteria, relative_entropy

EMPTY = 0.5  # people
ALIKE = 0.01  # in every probability, and every mean and spread in the class's own units


def describe(
    sample: Sample, solution: Solution, smaller: Solution | None, tree: FamilyTree
) -> ClassModel:
    model, theta = solution.model, solution.theta
    estimates, posteriors = model.estimates(theta), model.evaluate(theta)[1]
    return ClassModel(
        n_classes=model.n_classes,
        n_parameters=model.map.n_parameters,
        loglik=solution.loglik,
        **information_criteria(solution.loglik, model.map.n_parameters, sample.n),
        entropy=relative_entropy(posteriors, sample.responses.weights),
        class_shares=estimates.shares.tolist(),
        profiles=sample.profiles(estimates),
        covariances=estimates.spreads.tolist() if estimates.spreads.ndim == 3 else None,
        effects=estimates.effects.tolist(),
        flags=_flags(sample, solution, smaller),
        search=_search_record(solution),
        classification=classification(sample, estimates.shares, posteriors),
        lineage=tree.add(posteriors),
    )


def _flags(sample: Sample, solution: Solution, smaller: Solution | None) -> list[Flag]:
    flags, theta = [], solution.theta
    if solution.collapsed is not None and solution.is_degenerate(smaller):
        which = "Every start" if solution.status == DEGENERATE else "Every start that fitted better"
        message = f"{which} was degenerate: {_collapse(sample, solution, solution.collapsed)}"
        flags.append(Flag(code="degenerate", message=message))
    if solution.status == UNCONVERGED:
        message = f"The best start was still climbing after {MAX_STEPS:,} steps."
        flags.append(Flag(code="unconverged", message=message))
    for k in np.flatnonzero(theta[0] * sample.n < EMPTY):
        flags.append(Flag(code="empty_class", message=f"Class {k + 1} holds nobody."))
    if twins := _twins(solution.model, theta):
        flags.append(Flag(code="duplicate_classes", message=f"Classes {twins[0]} are the same."))
    elif smaller and not solution.improves_on(smaller) and not flags:
        message = (
            f"It fits no better than the {smaller.model.n_classes}-class model, "
            "so its classes cannot all be told apart."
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
    k = int(family.least_eigenvalues(rows).argmin())
    names = [f"'{sample.continuous[j].name}'" for j in family.weakest_items(rows[:, k])]
    if len(names) == 1:
        return (
            f"the variance of {names[0]} in class {k + 1} went to zero. Fit fewer classes, or "
            "treat an item with few distinct values as categorical."
        )
    return (
        f"in class {k + 1}, {', '.join(names)} predict each other exactly. Fit fewer classes or "
        "fewer covariances, or leave out an item that is computed from the others."
    )


def _search_record(solution: Solution) -> SearchRecord:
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
