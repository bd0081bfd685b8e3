"""A model's estimates with their errors and intervals, and which of them the data leave open."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.special import expit, logit, ndtri

from latentia.analyses.evidence import Estimate
from latentia.analyses.quantities import Quantity, quantities
from latentia.analyses.results import Flag
from latentia.analyses.sample import Sample
from latentia.data.wording import listing
from latentia.engine.lanes import Floats, Mask
from latentia.inference.identification import Blind
from latentia.inference.information import BOUNDARY, Information

Z = ndtri(0.975)
# A number is involved in directions that hold this share of its slope. Those at a random point are
# exact, while those at a solution are only as good as its convergence.
EXACTLY, ROUGHLY = 1e-5, 0.01

_PLURALS = {
    "probability": "response probabilities",
    "mean": "means",
    "variance": "variances",
    "covariance": "covariances",
    "location": "locations",
    "association": "associations",
}


def estimate(
    sample: Sample, information: Information, blind: Blind | None
) -> tuple[list[Estimate], Flag | None]:
    """`blind` is what the check at a random point found."""
    found = quantities(sample, information.point)
    slopes, values = _slopes(found), np.concatenate([each.values for each in found])
    rows = [row for each in found for row in product([each.name._asdict()], each.classes)]
    sizes = [len(each.classes) for each in found]
    units, low, high = np.repeat([(each.unit, *each.limits) for each in found], sizes, axis=0).T
    se = units * np.sqrt(np.maximum(((slopes @ information.covariance) * slopes).sum(axis=1), 0))

    # A probability at 0 or 1 has no slope left, and a log odds ratio there is infinite.
    steepness, dropped = np.linalg.norm(slopes, axis=1), _involved(slopes, information.dropped)
    logs = np.repeat([each.name.kind in ("location", "association") for each in found], sizes)
    boundary = (dropped & (logs | (steepness < BOUNDARY))) | (steepness < 1e-9)
    if blind:
        open_ = _involved(_slopes(quantities(sample, blind[0])), blind[1], EXACTLY)
    else:
        open_ = _involved(slopes, information.flat) & ~boundary
    statuses = np.select(
        [open_, boundary, dropped], ["unidentified", "boundary", "unidentified"], "ok"
    )
    errors = np.c_[se, *_intervals(values, se, low, high)].astype(object)
    errors[statuses != "ok"] = None
    table = zip(rows, values.tolist(), errors.tolist(), statuses.tolist(), strict=True)
    estimates = [
        Estimate(**name, class_number=k, value=value, se=se, lower=low, upper=high, status=status)
        for (name, k), value, (se, low, high), status in table
    ]
    involved = [estimates[i] for i in np.flatnonzero(open_)]
    return estimates, _flag(involved, blind is not None) if involved else None


def _slopes(found: Sequence[Quantity]) -> Floats:
    return np.concatenate([each.slopes for each in found])


def _involved(slopes: Floats, directions: Floats, share: float = ROUGHLY) -> Mask:
    along = np.linalg.norm(slopes @ np.linalg.qr(directions).Q, axis=1)
    return np.asarray(along > share * np.linalg.norm(slopes, axis=1))


def _intervals(values: Floats, se: Floats, low: Floats, high: Floats) -> Floats:
    """[end, number]. They stay within the limits: two call for the logit scale, one for the log."""
    reach = np.outer([-Z, Z], se)
    with np.errstate(all="ignore"):
        share = np.clip((values - low) / (high - low), 1e-15, 1 - 1e-15)
        logits = logit(share) + reach / ((high - low) * share * (1 - share))
        between = low + (high - low) * expit(logits)
        above = values * np.exp(np.minimum(reach / values, 100))
    return np.select([np.isfinite(high), np.isfinite(low)], [between, above], values + reach)


def _flag(involved: Sequence[Estimate], by_any_data: bool) -> Flag:
    parts = ["the class shares"] if any(each.kind == "share" for each in involved) else []
    probabilities = {each.item for each in involved if each.kind == "probability"}
    for kind, plural in _PLURALS.items():
        names = [
            name for e in involved if e.kind == kind for name in (e.item, e.other_item) if name
        ]
        if names := [name for name in names if kind == "probability" or name not in probabilities]:
            parts.append(f"the {plural} of {listing([*dict.fromkeys(names)], 8)}")
    what = " and ".join(parts)
    if by_any_data:
        message = f"Not identified: no amount of such data could determine {what}."
    else:
        classes = sorted({each.class_number for each in involved if each.class_number})
        where = f" (class {', '.join(map(str, classes))})" if classes else ""
        message = f"Not identified at this solution: other values fit as well for {what}{where}."
    return Flag(code="unidentified", message=f"{message} Fit fewer classes, or add items.")
