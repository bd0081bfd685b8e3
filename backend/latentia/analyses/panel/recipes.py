"""Named models. Each says what kind of chain every latent chain is."""

from typing import Literal, NamedTuple

RecipeName = Literal[
    "latent",
    "manifest",
    "mover_stayer",
    "partially_latent_mover_stayer",
    "latent_mover_stayer",
    "black_and_white",
    "mover_random_response",
    "independence_stayer",
]


class Chain(NamedTuple):
    name: str
    movement: Literal["free", "stay", "random", "independent"]
    exact: bool  # its members answer without error


class Recipe(NamedTuple):
    title: str
    explanation: str
    chains: tuple[Chain, ...]

    @property
    def is_manifest(self) -> bool:
        """Whether the states are the categories of a single item."""
        return any(chain.exact for chain in self.chains)


_MOVERS, _LATENT_MOVERS = Chain("Movers", "free", True), Chain("Movers", "free", False)
_STAYERS, _RANDOM = Chain("Stayers", "stay", True), Chain("Random answers", "random", True)

RECIPES: dict[RecipeName, Recipe] = {
    "latent": Recipe(
        "Latent Markov or latent transition",
        "People move between hidden states, which their answers measure with error.",
        (_LATENT_MOVERS,),
    ),
    "manifest": Recipe(
        "Manifest Markov",
        "The answers are the states, so every change of answer is a true change.",
        (_MOVERS,),
    ),
    "mover_stayer": Recipe(
        "Mover-stayer",
        "Some people never change. The others follow a manifest Markov chain.",
        (_MOVERS, _STAYERS),
    ),
    "partially_latent_mover_stayer": Recipe(
        "Partially latent mover-stayer",
        "Stayers never change and answer without error. Movers answer with error.",
        (_LATENT_MOVERS, _STAYERS),
    ),
    "latent_mover_stayer": Recipe(
        "Latent mover-stayer",
        "Stayers keep their hidden state, and both they and the movers answer with error.",
        (_LATENT_MOVERS, _STAYERS._replace(exact=False)),
    ),
    "black_and_white": Recipe(
        "Black-and-white",
        "Some people hold a fixed position. The others answer at random.",
        (_RANDOM, _STAYERS),
    ),
    "mover_random_response": Recipe(
        "Mover with random response",
        "Some people follow a manifest Markov chain. The others answer at random.",
        (_MOVERS, _RANDOM),
    ),
    "independence_stayer": Recipe(
        "Independence chain with stayers",
        "Some people never change. The others' answers do not depend on their earlier ones.",
        (Chain("Independent answers", "independent", True), _STAYERS),
    ),
}
