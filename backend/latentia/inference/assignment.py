"""Step two of the three-step methods: assigning people to classes, and how often that errs."""

from typing import Literal

import numpy as np

from latentia.engine.lanes import Floats
from latentia.inference.information import BOUNDARY

Assignment = Literal["modal", "proportional"]

SINGULAR = 1e-3  # of `clarity`: below it, a correction would multiply noise by a thousand


def assigned(posteriors: Floats, assignment: Assignment) -> Floats:
    """[pattern, class]: how much of it goes to each class."""
    if assignment == "proportional":
        return posteriors
    return np.asarray(np.eye(posteriors.shape[1])[posteriors.argmax(axis=1)])


def error_matrix(posteriors: Floats, weights: Floats, assignment: Assignment) -> Floats:
    """[true class, assigned class]. A class with nobody in it has no errors."""
    joint = (posteriors.T * weights) @ assigned(posteriors, assignment)
    joint = np.where(joint.sum(axis=1, keepdims=True) > BOUNDARY, joint, np.eye(len(joint)))
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))


def clarity(errors: Floats) -> float:
    """The least singular value: 1 without errors, 0 if assignment cannot tell classes apart."""
    return float(np.linalg.norm(errors, -2))


def bch_weights(posteriors: Floats, weights: Floats, assignment: Assignment) -> Floats:
    """[pattern, class]: each row adds up to 1. All are NaN if the errors cannot be undone."""
    errors = error_matrix(posteriors, weights, assignment)
    if clarity(errors) < SINGULAR:
        return np.full(posteriors.shape, np.nan)
    return np.asarray(assigned(posteriors, assignment) @ np.linalg.inv(errors))
