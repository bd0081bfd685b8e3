"""Small simulated surveys whose classes have predictors and outcomes."""

import numpy as np
import pandas as pd

ITEMS = [f"q{i}" for i in range(1, 9)]
WAVES = [[f"{item}{wave}" for item in "abc"] for wave in (1, 2, 3)]


def draw(logits, rng):
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def survey(n=600):
    """Three classes. Age and sex predict them, `noise` does not, and five people lack an age."""
    rng = np.random.default_rng(5)
    age, male = rng.normal(40, 10, n).round(), rng.random(n) < 0.5
    classes = draw(np.column_stack([0 * age, (age - 40) / 12, 1.2 * male - 0.7]), rng)
    chances = np.array([[0.1] * 8, [0.88] * 4 + [0.15] * 4, [0.9] * 8])[classes]
    frame = pd.DataFrame((rng.random(chances.shape) < chances).astype(int), columns=ITEMS)
    frame.insert(0, "id", [f"P{row}" for row in range(n)])
    return frame.assign(
        age=np.where(np.arange(n) < 5, np.nan, age),
        sex=np.where(male, "Male", "Female"),
        noise=rng.normal(0, 1, n).round(3),
        score=rng.normal(50 + 4 * classes + 0.1 * age, 8).round(1),
        plan=np.array(["leave", "stay", "unsure"])[draw(np.eye(3)[classes], rng)],
    )


def panel(n=500):
    """Two states over three waves. Stress, which varies, moves people into the second."""
    rng = np.random.default_rng(6)
    male, state = rng.random(n) < 0.5, np.zeros(n)
    frame = pd.DataFrame({"id": range(n), "sex": np.where(male, "Male", "Female")})
    for wave, names in enumerate(WAVES, 1):
        stress = frame[f"stress{wave}"] = rng.normal(0, 1, n).round(2)
        logit = 0.8 * stress + (male - 1.0 if wave == 1 else 2.6 * state - 1.4)
        state = draw(np.column_stack([0 * logit, logit]), rng)
        frame[names] = (rng.random((n, 3)) < 0.1 + 0.8 * state[:, None]).astype(int)
    return frame.assign(score=rng.normal(50 + 5 * state, 8).round(1))
