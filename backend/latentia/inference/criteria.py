"""Information criteria and entropy, by Mplus's conventions where it has one."""

import math

import numpy as np

from latentia.engine.lanes import Floats


def information_criteria(loglik: float, n_parameters: int, n: float) -> dict[str, float | None]:
    deviance, p = -2 * loglik, n_parameters
    return {
        "aic": deviance + 2 * p,
        # With fewer people the correction turns negative, and would favour the largest model.
        "aicc": deviance + 2 * p * n / (n - p - 1) if n > p + 1 else None,
        "bic": deviance + p * math.log(n),
        "ssbic": deviance + p * math.log((n + 2) / 24),
        "caic": deviance + p * (math.log(n) + 1),
        "awe": deviance + 2 * p * (math.log(n) + 1.5),
    }


def relative_entropy(posteriors: Floats, counts: Floats) -> float | None:
    """1 when everyone's class is certain, 0 when all classes are equally likely."""
    n_classes = posteriors.shape[1]
    if n_classes == 1:
        return None
    logs = np.log(posteriors, out=np.zeros_like(posteriors), where=posteriors > 0)
    doubt = -np.einsum("p,pk,pk->", counts, posteriors, logs)
    return float(np.clip(1 - doubt / (counts.sum() * math.log(n_classes)), 0, 1))


def correct_model_probabilities(bics: list[float]) -> list[float]:
    """Each model's chance of being the true one, if one of them is and all were equally likely."""
    odds = [math.exp((min(bics) - bic) / 2) for bic in bics]
    return [each / sum(odds) for each in odds]
