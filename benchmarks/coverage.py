"""Bias and coverage of the methods for predictors and outcomes: python -m benchmarks.coverage"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from typing import get_args

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

import latentia
from latentia.analyses.followups.results import Measure
from latentia.analyses.followups.run import run_followup
from latentia.analyses.followups.spec import Method, OutcomesSpec, PredictorsSpec
from latentia.data.reader import read_dataset

ITEMS = [f"q{j}" for j in range(6)]
HIGH = np.array([[0] * 6, [1, 1, 1, 0, 0, 0], [1] * 6])  # [class, item]
SLOPES = np.array([0, 0.5, 1])  # [class]: of x on its logit
MEANS = np.array([0, 0.5, 1])  # [class]: of y, whose SD within classes is 1
ASSIGNMENTS = ("modal", "proportional")


def simulate(rng: np.random.Generator, n: int, chance: float) -> pd.DataFrame:
    x = rng.normal(size=n)
    true = (softmax(np.outer(x, SLOPES), axis=1).cumsum(axis=1) < rng.random((n, 1))).sum(axis=1)
    answers = rng.random((n, 6)) < np.where(HIGH, chance, 1 - chance)[true]
    return pd.DataFrame(1 * answers, columns=ITEMS).assign(x=x, y=rng.normal(MEANS[true]))


def estimates(frame: pd.DataFrame) -> Iterator[tuple[str, str, float, Measure]]:
    """Each method's estimates, with the name and the true value of each."""
    dataset, result = read_dataset(frame), latentia.fit(frame, ITEMS, 3, starts=16, workers=1)
    [model] = result.models
    yield "step one", "entropy", 0, Measure(value=model.entropy)
    means = np.array([profile.means for profile in model.profiles])
    ours = linear_sum_assignment(np.square(HIGH[..., None] - means).sum(axis=1))[1]
    for method in get_args(Method):
        for assignment in ASSIGNMENTS if method in ("ml", "bch") else ASSIGNMENTS[:1]:
            options = {"method": method, "assignment": assignment, "reference": ours[0] + 1}
            options |= {"starts": 16} if method == "one_step" else {}
            spec = PredictorsSpec(n_classes=3, predictors=["x"], **options)
            [equation] = run_followup(dataset, result, spec, 1).equations
            slopes = {e.class_number - 1: e.logit for e in equation.effects if e.variable}
            name = method if method.endswith("step") else f"{method}, {assignment}"
            for k in 1, 2:
                yield name, f"slope {k + 1}", SLOPES[k], slopes[ours[k]]
    for assignment in ASSIGNMENTS:
        spec = OutcomesSpec(n_classes=3, outcomes=["y"], assignment=assignment)
        [outcome] = run_followup(dataset, result, spec, 1).outcomes
        for k in range(3):
            yield f"bch, {assignment}", f"mean {k + 1}", MEANS[k], outcome.means[ours[k]]
    groups = frame["y"].groupby(result.classify(3)["class"] - 1).agg(["mean", "sem"])
    for k, (mean, se) in enumerate(groups.reindex(ours).to_numpy().tolist()):
        plain = Measure(value=mean, se=se, lower=mean - 1.96 * se, upper=mean + 1.96 * se)
        yield "uncorrected, modal", f"mean {k + 1}", MEANS[k], plain


def replication(n: int, chance: float, seed: int) -> list[tuple[str, str, float, Measure]]:
    return list(estimates(simulate(np.random.default_rng(seed), n, chance)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--chance", type=float, default=0.82, help="of a class's usual answer")
    options, found = parser.parse_args(), defaultdict(list)
    replicate = partial(replication, options.people, options.chance)
    with ProcessPoolExecutor() as pool:
        for method, name, true, each in chain(*pool.map(replicate, range(options.samples))):
            found[name, method, true].append([each.value, each.se, each.lower, each.upper])
    print(f"Mean entropy: {np.mean([e[0] for e in found.pop(('entropy', 'step one', 0))]):.3f}")
    print("| Estimate | Method | True | Bias | SD | Mean SE | Coverage | Blank |")
    for (name, method, true), rows in sorted(found.items()):
        value, se, lower, upper = np.array(rows, float).T
        covered = np.mean((lower <= true) & (true <= upper))  # a blank covers nothing
        print(
            f"| {name} | {method} | {true:g} | {np.nanmean(value) - true:+.3f} "
            f"| {np.nanstd(value):.3f} | {np.nanmean(se):.3f} | {covered:.1%} "
            f"| {np.isnan(se).sum()} |"
        )


if __name__ == "__main__":
    main()
