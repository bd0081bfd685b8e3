"""Simulated data of the shapes that the benchmarks time."""

import numpy as np
import pandas as pd

# The control condition of Padgett and Tipton (2020): [class][category], the same for every item.
CONTROL = [
    [0.025, 0.025, 0.05, 0.2, 0.7],
    [0.05, 0.1, 0.7, 0.1, 0.05],
    [0.7, 0.2, 0.05, 0.025, 0.025],
]
SHARES = [0.45, 0.4, 0.15]


def _frame(answers: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(answers, columns=[f"q{j + 1}" for j in range(answers.shape[1])])


def _draw(probabilities: np.ndarray, n: int, rng: np.random.Generator) -> pd.DataFrame:
    """`probabilities` is [item, class, category]."""
    classes = rng.choice(len(SHARES), n, p=SHARES)
    thresholds = probabilities.cumsum(axis=2)[..., :-1]
    items = [1 + (rng.random((n, 1)) > item[classes]).sum(axis=1) for item in thresholds]
    return _frame(np.array(items, np.int8).T)


def padgett_tipton(n: int = 1500, n_items: int = 10, seed: int = 0) -> pd.DataFrame:
    return _draw(np.tile(CONTROL, (n_items, 1, 1)), n, np.random.default_rng(seed))


def ratings(n: int, n_items: int, n_categories: int, seed: int = 0) -> pd.DataFrame:
    """Three classes with response probabilities drawn at random."""
    rng = np.random.default_rng(seed)
    return _draw(rng.dirichlet(np.full(n_categories, 2.0), (n_items, len(SHARES))), n, rng)


def measurements(n: int, n_items: int, seed: int = 0) -> pd.DataFrame:
    """Three profiles whose means differ by about one within-class standard deviation."""
    rng = np.random.default_rng(seed)
    means = rng.normal(0, 0.8, (len(SHARES), n_items))
    classes = rng.choice(len(SHARES), n, p=SHARES)
    return _frame((means[classes] + rng.normal(size=(n, n_items))).round(4))


def panel(n: int, n_waves: int, n_items: int, n_categories: int, n_states: int) -> pd.DataFrame:
    """A stationary latent Markov chain. The columns run through the items, wave by wave."""
    rng = np.random.default_rng(0)
    states = rng.integers(n_states, size=(n, n_waves))
    for wave in range(1, n_waves):
        states[:, wave] = np.where(rng.random(n) < 0.75, states[:, wave - 1], states[:, wave])
    steps = np.arange(n_items) if n_categories < n_states else np.zeros(n_items, int)
    usual = (states[..., None] + steps) % n_states % n_categories
    answers = np.where(
        rng.random(usual.shape) < 0.7, usual, rng.integers(n_categories, size=usual.shape)
    )
    return _frame(1 + answers.reshape(n, -1))
