"""A panel's likelihood as a plain sum over all paths, from the reported estimates alone."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import norm

from latentia.analyses.blrt import run_analysis
from latentia.analyses.panel.spec import PanelSpec
from latentia.data.reader import read_dataset


def chain_survey(
    n=200, n_waves=3, categories=(3,), n_continuous=0, missing=0.0, n_states=2, seed=0
):
    """Columns c0_1, c0_2, … are categorical, x0_1, … continuous, and g is a group."""
    rng = np.random.default_rng(seed)
    states = rng.integers(n_states, size=(n, n_waves))
    for wave in range(1, n_waves):
        states[:, wave] = np.where(rng.random(n) < 0.7, states[:, wave - 1], states[:, wave])
    items = {}
    for j, size in enumerate(categories):
        items[f"c{j}"] = 1.0 + np.where(
            rng.random(states.shape) < 0.7, states % size, rng.integers(size, size=states.shape)
        )
    for j in range(n_continuous):
        items[f"x{j}"] = 50 + 10 * (2.5 * states + rng.normal(size=states.shape))
    frame = pd.DataFrame(
        {f"{name}_{t + 1}": v[:, t] for name, v in items.items() for t in range(n_waves)}
    )
    return frame.mask(rng.random(frame.shape) < missing).assign(
        g=np.array(["a", "b"])[np.arange(n) % 2]
    )


def spec_of(frame, **settings):
    waves = {}
    for name in frame.filter(regex=r"_\d+$"):
        waves.setdefault(name.split("_")[1], []).append(name)
    continuous = [name for name in waves["1"] if name.startswith("x")]
    return PanelSpec(waves=[*waves.values()], continuous=continuous, **settings)


def fit(frame, workers=None, **settings):
    return run_analysis(read_dataset(frame), spec_of(frame, **settings), workers)


def joint(frame, result, model):
    """P(chain, path, answers) as [row, chain, state at wave 1, state at wave 2, …]."""
    n_states, n_waves, labels = model.n_classes, len(result.waves), [g.label for g in result.groups]
    table = np.zeros((len(frame), len(result.chains), *[n_states] * n_waves))
    for g, c in product(range(len(labels) or 1), range(len(result.chains))):
        rows = (frame.g == labels[g]).to_numpy() if labels else slice(None)
        densities = [
            _densities(frame[rows], result, model, labels[g : g + 1], c, t) for t in range(n_waves)
        ]
        for path in product(range(n_states), repeat=n_waves):
            chance = model.chain_shares[g][c] * model.initial[g][c][path[0]]
            for t, matrix in enumerate(model.transitions[g][c], 1):
                history = np.ravel_multi_index(path[:t], [n_states] * t) % len(matrix)
                chance *= matrix[history][path[t]] if matrix[history] else 0
            table[(rows, c, *path)] = chance * np.prod(
                [d[k] for d, k in zip(densities, path, strict=True)], 0
            )
    return table


def _densities(frame, result, model, group, chain, wave):
    [responses] = [
        each
        for each in model.responses
        if set(group) <= set(each.groups) and chain + 1 in each.chains and wave + 1 in each.waves
    ]
    densities = np.ones((model.n_classes, len(frame)))
    for item, profile, name in zip(
        result.items, responses.profiles, result.spec.waves[wave], strict=True
    ):
        answers = frame[name].to_numpy()
        if profile.probabilities:
            for label, chances in zip(
                item.categories, np.transpose(profile.probabilities), strict=True
            ):
                densities[:, answers == float(label)] *= chances[:, None]
        else:
            each = norm.pdf(answers[:, None], profile.means, np.sqrt(profile.variances)).T
            densities *= np.nan_to_num(each, nan=1)
    return densities


def loglik(frame, result, model):
    return np.log(joint(frame, result, model).reshape(len(frame), -1).sum(axis=1)).sum()
