"""Which groups, chains and waves use the same tables."""

from collections.abc import Hashable, Sequence
from itertools import product

import numpy as np

from latentia.analyses.panel.recipes import RECIPES, Chain
from latentia.analyses.panel.spec import Block, Dynamics
from latentia.engine.lanes import Integers
from latentia.engine.layout import Sharing


def chains_of(dynamics: Dynamics) -> list[Chain]:
    first, *rest = RECIPES[dynamics.recipe].chains
    name = first.name if rest else "Chain"
    if dynamics.chains == 1 and rest:
        return [first, *rest]
    return [first._replace(name=f"{name} {c + 1}") for c in range(dynamics.chains)] + rest


def sharing_of(dynamics: Dynamics, n_groups: int, n_waves: int) -> Sharing:
    chains, groups, waves = chains_of(dynamics), range(n_groups), range(n_waves)

    def owner(block: Block, group: int = 0, chain: int = 0) -> tuple[Block, int, int]:
        equal = dynamics.equal_over_groups, dynamics.equal_over_chains
        return block, 0 if block in equal[0] else group, 0 if block in equal[1] else chain

    def step(wave: int, group: int, chain: int) -> tuple[int, Hashable]:
        """The table's depth, and what tells it from the others."""
        movement = chains[chain].movement
        if movement == "random" or (movement == "stay" and wave > 0):
            return int(movement == "stay"), (movement, wave > 0)
        if wave == 0:
            return 0, owner("initial", group, chain)
        depth = min(wave, dynamics.markov_order) if movement == "free" else 0
        return depth, (movement, owner("transitions", group, chain), dynamics.stationary or wave)

    def responses(group: int, wave: int) -> Hashable:
        own = {"equal": 0, "first_wave_free": wave > 0, "free": wave}[dynamics.measurement]
        return None if all(chain.exact for chain in chains) else (owner("responses", group), own)

    steps = [step(*place) for place in product(waves, groups, range(len(chains)))]
    return Sharing(
        _numbered([owner("chains", group) for group in groups]),
        _numbered(steps).reshape(n_waves, n_groups, -1).transpose(1, 2, 0).copy(),
        np.array([depth for depth, _ in dict.fromkeys(steps)]),
        _numbered([responses(*place) for place in product(groups, waves)]).reshape(n_groups, -1),
        _numbered([c.exact or owner("responses", chain=i) for i, c in enumerate(chains)]),
    )


def _numbered(keys: Sequence[Hashable]) -> Integers:
    number = {key: i for i, key in enumerate(dict.fromkeys(keys))}
    return np.array([number[key] for key in keys])
