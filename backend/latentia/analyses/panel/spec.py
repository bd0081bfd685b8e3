"""What the user asks of a panel. States, chains and waves are numbered from 1."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from latentia.analyses.panel.recipes import RecipeName
from latentia.analyses.spec import MAX_DRAWS, FitSpec
from latentia.data.limits import MAX_CATEGORIES
from latentia.data.waves import PanelSelection

MAX_STATES = 2 * MAX_CATEGORIES  # a manifest model has one for each category and valid code

Block = Literal["chains", "initial", "transitions", "responses"]
# Of a table of recruitment probabilities.
Layout = Literal["wide", "stacked", "stacked_pairs"]
Unit = Literal["person", "pattern"]
Number = Annotated[int, Field(ge=1)]


class Place(BaseModel):
    """Some cells of a model. Whatever is left out means every one."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    block: Block
    group: str | None = None
    chain: Number | None = None
    wave: Number | None = Field(default=None, description="Of a transition: the wave it leads to.")
    state: Number | None = Field(default=None, description="Of a transition: the state it leaves.")
    before: list[Number] = Field(
        default=[], description="In a higher-order chain: the states before `state`, oldest first."
    )
    to: Number | None = Field(default=None, description="The state that a transition enters.")
    item: str | None = None
    category: str | None = Field(
        default=None, description="A category's label, or 'mean' or 'variance' if continuous."
    )


class Setting(Place):
    value: float = Field(allow_inf_nan=False)


class Dynamics(BaseModel):
    """The chains, and the restrictions on them."""

    model_config = ConfigDict(extra="forbid")

    recipe: RecipeName = "latent"
    chains: int = Field(
        default=1, ge=1, le=20, description="How many copies there are of the recipe's first chain."
    )
    markov_order: int = Field(
        default=1, ge=1, le=10, description="How many earlier states a transition depends on."
    )
    stationary: bool = Field(default=False, description="The same transitions in every interval.")
    measurement: Literal["equal", "first_wave_free", "free"] = Field(
        default="equal", description="Whether the responses are the same at every wave."
    )
    equal_over_chains: list[Block] = []
    equal_over_groups: list[Block] = ["responses"]
    fixed: list[Setting] = Field(default=[], description="Cells that are held at a value.")
    tied: list[Annotated[list[Place], Field(min_length=1)]] = Field(
        default=[],
        description="Each list's cells are equal. If its places leave out a state, item or "
        "category, they are matched cell by cell, so that whole rows or matrices can be tied.",
    )

    @field_validator("equal_over_chains")
    @classmethod
    def _within_chains(cls, blocks: list[Block]) -> list[Block]:
        if "chains" in blocks:
            raise ValueError("To make the chains equally large, fix their shares instead")
        return blocks

    def dynamics(self) -> dict[str, Any]:
        """These settings alone, without those that a spec or a null adds."""
        return {name: getattr(self, name) for name in Dynamics.model_fields}


class Null(Dynamics):
    """A more restricted model of the same data. It takes none of these settings from the spec."""

    n_classes: int = Field(ge=1, le=MAX_STATES)


class PanelSpec(FitSpec, PanelSelection, Dynamics):
    """Fit one model for each number of states. A manifest recipe has one for each category."""

    kind: Literal["panel"] = "panel"  # type: ignore[assignment]
    classes: list[Annotated[int, Field(ge=1, le=MAX_STATES)]] = Field(
        default=[1, 2, 3, 4], min_length=1, description="The numbers of states to fit."
    )
    start: list[Setting] = Field(
        default=[], description="Starting values for every other start. They fix nothing."
    )
    against: Null | None = Field(
        default=None, description="What `blrt` tests against. Default: one state fewer."
    )
    bootstrap: int | None = Field(
        default=None, ge=1, le=MAX_DRAWS, description="Bootstrap G² with this many draws."
    )
