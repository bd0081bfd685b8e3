"""Refits that a report can offer: the same analysis, with some settings changed."""

from typing import Any

from pydantic import Field

from latentia.analyses.evidence import Residual
from latentia.analyses.record import Record
from latentia.analyses.spec import MAX_STARTS, FitSpec

_MAX_EFFORT = 64


class Offer(Record):
    """Another analysis of the same data."""

    label: str
    changes: dict[str, Any] = Field(description="The settings in which its spec differs.")
    nested: bool = Field(default=False, description="Whether it is fitted for a nested test.")


def harder_search(spec: FitSpec) -> Offer | None:
    """None if the search is as hard as it can be."""
    if spec.starts:
        changes = {"starts": min(4 * spec.starts, MAX_STARTS)}
    else:
        changes = {"effort": min(4 * spec.effort if spec.effort > 1 else 2, _MAX_EFFORT)}
    offer = Offer(label="Search harder", changes=changes)
    return offer if spec.model_copy(update=changes) != spec else None


def allow_dependence(spec: FitSpec, pair: Residual) -> Offer | None:
    if not (pair.large and pair.can_depend):
        return None
    dependent = [*spec.dependent, (pair.item, pair.other_item)]
    return Offer(label="Allow dependence", changes={"dependent": dependent})
