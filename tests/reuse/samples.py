"""Small simulated data sets, and analyses of them."""

import numpy as np
import pandas as pd

from latentia.analyses.blrt import run_analysis
from latentia.analyses.findings import Findings
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.spec import FitSpec
from latentia.api.survey import prepare

SCALE = np.array(["Never", "Sometimes", "Often", "Always"], object)
WAVES = [["a1", "b1", "x1"], ["a2", "b2", "x2"], ["a3", "b3", "x3"]]


def answers(rng, state):
    """Ratings a to d, labels in `often` and measurements x and y, some of each missing."""
    n = len(state)
    frame = pd.DataFrame({name: 1.0 + rng.binomial(3, 0.2 + 0.6 * state) for name in "abcd"})
    frame["often"] = SCALE[rng.binomial(3, 0.25 + 0.5 * state)]
    frame["x"] = rng.normal(50 + 12 * state, 8).round(2)
    frame["y"] = (rng.normal(2 * state) + frame["x"] / 20).round(2)
    return frame.mask(rng.random((n, 7)) < 0.08)


def survey(n=150, seed=0):
    """The second row has no answers."""
    rng = np.random.default_rng(seed)
    frame = answers(rng, rng.integers(2, size=n))
    frame.iloc[1] = np.nan
    frame.insert(0, "id", [f"{i:04}" for i in range(n)])
    return frame.assign(site=rng.choice(["North", "South"], n), age=rng.integers(18, 80, n))


def wide(n=120, seed=0):
    rng = np.random.default_rng(seed)
    state, parts = rng.integers(2, size=n), []
    for wave in "123":
        state = np.where(rng.random(n) < 0.2, 1 - state, state)
        parts.append(answers(rng, state)[["a", "b", "x"]].add_suffix(wave))
    frame = pd.concat(parts, axis=1)
    frame.iloc[1] = np.nan
    frame.insert(0, "id", [f"{i:04}" for i in range(n)])
    return frame.assign(site=rng.choice(["North", "South"], n))


def long(n=120, seed=0):
    """The same people, in shuffled rows, less some visits."""
    visits = pd.wide_to_long(wide(n, seed), ["a", "b", "x"], "id", "visit").reset_index()
    return visits.sample(frac=0.9, random_state=seed).reset_index(drop=True)


def analysed(data, names=None, **settings):
    kind = PanelSpec if {"waves", "wave"} & settings.keys() else FitSpec
    dataset, spec = prepare(data, {"classes": 2, "starts": 8, **settings}, kind)
    named = {str(len(names)): names} if names else {}
    return Findings(dataset, run_analysis(dataset, spec, 1), class_names=named)
