"""Running a comparison of groups, and its likelihood stated plainly."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax

from latentia.analyses.fit import run_fit, sample_of
from latentia.analyses.followups.groups import compare_groups
from latentia.analyses.followups.spec import GroupsSpec
from latentia.analyses.spec import FitSpec
from latentia.data.reader import read_dataset
from latentia.engine.workers import local_workers
from tests.oracles import joint_logs


def two_groups(n, categories=(), n_continuous=0, missing=0.0, shift=None, n_classes=2, seed=0):
    """Groups a and b, with other class shares. In b, the items in `shift` are answered higher."""
    rng, shift = np.random.default_rng(seed), shift or {}
    in_b = rng.random(n) < 0.5
    level = 2.5 * (rng.binomial(n_classes - 1, np.where(in_b, 0.6, 0.35)) - (n_classes - 1) / 2)
    columns = {}
    for j, size in enumerate(categories):
        logits = np.outer(level + in_b * shift.get(f"c{j}", 0), np.arange(size)) / size**0.5
        columns[f"c{j}"] = 1.0 + rng.multinomial(1, softmax(logits, axis=1)).argmax(axis=1)
    for j in range(n_continuous):
        columns[f"x{j}"] = level + in_b * shift.get(f"x{j}", 0) + rng.normal(size=n)
    frame = pd.DataFrame(columns)
    return frame.mask(rng.random(frame.shape) < missing).assign(g=np.where(in_b, "b", "a"))


def compare(frame, n_classes, group="g", free_items=(), recode=(), tick=None, **settings):
    """The analysis and its comparison. Items are c0, c1, … and the continuous x0, x1, …."""
    dataset = read_dataset(frame)
    if "items" not in settings:
        settings["items"] = [name for name in frame if name[0] in "cx" and name[1:].isdigit()]
        settings["continuous"] = [name for name in settings["items"] if name[0] == "x"]
    result = run_fit(dataset, FitSpec(classes=[n_classes], **settings), 1)
    spec = GroupsSpec(n_classes=n_classes, group=group, free_items=free_items, recode=recode)
    sample, tick = sample_of(dataset, result.spec), tick or (lambda share: None)
    with local_workers(1) as workers:
        return result, compare_groups(dataset, sample, result.models[0], spec, workers, tick)


def loglik(frame, result, found, model):
    """From the reported estimates alone. A group's rows must have answered all its items."""
    total = 0
    for group, classes in zip(found.groups, model.groups, strict=True):
        own, seen = frame[frame["g"] == group.label], {p.item for p in classes.profiles}
        continuous = [item.name in seen for item in result.items if item.treat == "continuous"]
        stored = SimpleNamespace(
            n_classes=len(classes.shares),
            class_shares=[share.value for share in classes.shares],
            profiles=classes.profiles,
            covariances=classes.covariances
            and np.array(classes.covariances)[:, continuous][:, :, continuous].tolist(),
        )
        items = SimpleNamespace(items=[item for item in result.items if item.name in seen])
        total += logsumexp(joint_logs(own, items, stored), axis=1).sum()
    return total
