"""Which pairs of items can stay dependent within a class."""

import math
from collections.abc import Sequence

from latentia.analyses.spec import FitSpec
from latentia.data.codebook import Codebook
from latentia.data.selection import Item, choose_items
from latentia.data.wording import listing, quote
from latentia.engine.patterns import linked_groups
from latentia.errors import InputError

MAX_COMBINATIONS = 256  # of the answers to items that are linked, directly or through others

Pair = tuple[str, str]


def check_spec(codebook: Codebook, spec: FitSpec) -> list[Item]:
    """The items that a spec means. Raises InputError for what can be told without the rows."""
    items = choose_items(codebook, spec)
    check_pairs(items, spec)
    return items


def check_pairs(items: Sequence[Item], spec: FitSpec) -> None:
    by_name = {item.name: item for item in items}
    for position, pair in enumerate(spec.dependent):
        if reason := obstacle(by_name, spec, spec.dependent[:position], pair):
            raise InputError(f"{listing(list(pair))} cannot be made dependent. {reason}")


def obstacle(items: dict[str, Item], spec: FitSpec, others: Sequence[Pair], pair: Pair) -> str:
    """Why the pair cannot be added to the others, if it cannot."""
    if unknown := [name for name in pair if name not in items]:
        return f"{quote(unknown[0])} is not among the items. Choose from {listing([*items], 12)}."
    if pair[0] == pair[1]:
        return "Name two different items."
    n_continuous = sum(items[name].treat == "continuous" for name in pair)
    if n_continuous == 1:
        return "Only one of them is continuous. Treat both in the same way."
    if n_continuous == 2:
        covary = spec.covariances != "zero"
        return "All continuous items covary already. Set covariances to zero." if covary else ""
    [group] = (group for group in linked_groups([*others, pair]) if pair[0] in group)
    size = math.prod(len(items[name].categories) for name in group)
    if size > MAX_COMBINATIONS:
        return (
            f"The answers to {listing(group)} would form {size:,} combinations, and the limit is "
            f"{MAX_COMBINATIONS}. Merge categories, or link fewer items."
        )
    return ""
