"""Bundled examples. They are simulated from known classes, so users can check what they find."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
SMOKING = ["1 - Never smoked", "2 - Tried it", "3 - Occasional", "4 - Regular"]


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    frame: Callable[[], pd.DataFrame]
    kind: Literal["fit", "panel"] = "fit"


def _survey(answers: pd.DataFrame, share_missing: float, rng: np.random.Generator) -> pd.DataFrame:
    answers = answers.mask(rng.random(answers.shape) < share_missing)
    answers.insert(0, "id", [f"P{row + 1:04d}" for row in range(len(answers))])
    return answers


def _either(yes: str, no: str, chances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(len(chances)) < chances, yes, no)


def _student_life() -> pd.DataFrame:
    # Each statement's typical answer, from 0 to 4, among the thriving, strained and detached.
    typical = {
        "I enjoy my courses": (3.4, 2.9, 1.0),
        "My studies feel worthwhile": (3.5, 3.2, 1.3),
        "I take part in class": (3.0, 2.7, 0.8),
        "I keep up with the reading": (2.9, 2.4, 1.1),
        "I sleep well": (3.1, 0.9, 2.3),
        "I can switch off in the evening": (3.0, 0.7, 2.7),
        "I feel calm before exams": (2.6, 0.6, 2.1),
        "I have time for friends": (3.2, 1.2, 2.5),
        "I know whom to ask for help": (3.3, 2.0, 1.3),
        "I feel that I belong here": (3.4, 2.2, 1.0),
    }
    rng = np.random.default_rng(1)
    classes = rng.choice(3, 1500, p=[0.45, 0.35, 0.2])
    noisy = np.array(list(typical.values())).T[classes] + rng.normal(0, 0.9, (1500, len(typical)))
    labels = np.array(AGREEMENT)[np.clip(noisy.round(), 0, 4).astype(int)]
    frame = _survey(pd.DataFrame(labels, columns=list(typical)), 0.02, rng)
    frame["age"] = 18 + rng.poisson(np.array([3.0, 2.4, 4.0])[classes])
    frame["sex"] = _either("Female", "Male", np.array([0.52, 0.68, 0.38])[classes], rng)
    frame["final_mark"] = rng.normal(np.array([68, 65, 56])[classes], 8).round(1)
    return frame


def _work_scales() -> pd.DataFrame:
    means = {
        "Workload": (42, 63, 64, 40),
        "Autonomy": (58, 62, 38, 41),
        "Support": (60, 52, 37, 45),
        "Exhaustion": (39, 52, 67, 47),
        "Engagement": (57, 64, 40, 36),
    }
    rng = np.random.default_rng(2)
    classes = rng.choice(4, 800, p=[0.35, 0.3, 0.2, 0.15])
    scores = np.array(list(means.values())).T[classes] + rng.normal(0, 7, (800, len(means)))
    frame = _survey(pd.DataFrame(scores.round(1), columns=list(means)), 0.01, rng)
    frame["age"] = 20 + rng.binomial(45, rng.beta(np.array([3.6, 3, 2.2, 3])[classes], 3))
    frame["sex"] = _either("Female", "Male", np.array([0.48, 0.42, 0.65, 0.5])[classes], rng)
    frame["resigned"] = _either("Yes", "No", np.array([0.06, 0.1, 0.38, 0.22])[classes], rng)
    return frame


def _smoking_panel() -> pd.DataFrame:
    initial = [0.68, 0.2, 0.08, 0.04]
    transitions = [  # nobody can become someone who has never smoked
        [0.72, 0.18, 0.07, 0.03],
        [0.0, 0.64, 0.24, 0.12],
        [0.0, 0.14, 0.54, 0.32],
        [0.0, 0.04, 0.08, 0.88],
    ]
    responses = [  # but some who have smoked say so
        [0.96, 0.02, 0.01, 0.01],
        [0.1, 0.83, 0.06, 0.01],
        [0.02, 0.1, 0.81, 0.07],
        [0.01, 0.02, 0.07, 0.9],
    ]
    rng = np.random.default_rng(3)

    def draw(probabilities: np.ndarray) -> np.ndarray:
        return np.asarray(rng.multinomial(1, probabilities).argmax(axis=1))

    states = rng.choice(4, 3000, p=initial)
    answers, path = {}, []
    for grade in 6, 8, 10, 12:
        answers[f"smoking_grade{grade}"] = np.array(SMOKING)[draw(np.array(responses)[states])]
        path.append(states)
        states = draw(np.array(transitions)[states])
    frame = _survey(pd.DataFrame(answers), 0.06, rng)
    frame.insert(1, "sex", rng.choice(["Female", "Male"], len(frame)))
    exposure = np.mean(path, axis=0)  # from 0 to 3
    frame["parent_smokes"] = _either("Yes", "No", 0.2 + 0.15 * exposure, rng)
    frame["fitness"] = rng.normal(np.array([54, 53, 49, 44])[path[-1]], 9).round(1)
    return frame


EXAMPLES = {
    "student-life": Example(
        "Student life",
        "1,500 simulated students rate ten statements on a five-point scale. Three true classes, "
        "which differ in age, sex and final mark.",
        _student_life,
    ),
    "work-scales": Example(
        "Work scales",
        "800 simulated employees have five continuous scale scores. Four true profiles, "
        "which differ in age, sex and who later resigned.",
        _work_scales,
    ),
    "smoking-panel": Example(
        "Smoking panel",
        "3,000 simulated pupils report their smoking in grades 6, 8, 10 and 12. Four true states, "
        "and no way back to never having smoked. Parents' smoking is a predictor, and fitness an "
        "outcome.",
        _smoking_panel,
        kind="panel",
    ),
}
