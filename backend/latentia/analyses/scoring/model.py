"""All that scoring needs of a model, as plain probabilities, means and covariances."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

Probability = Annotated[float, Field(ge=0, le=1 + 1e-6)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Measure(Part):
    """How to read an item whose cells are numbers."""

    usual: tuple[float, float] = Field(description="Whole deviations that hold all the answers.")
    decimal_comma: bool = False


class SavedItem(Part):
    """An item, and what its cells mean once it is merged and reversed."""

    name: str
    label: str | None = None
    columns: list[str | None] = Field(description="One, or in a wide panel one for each wave.")
    categories: list[str] = Field(default=[], description="Empty if it is continuous.")
    answers: dict[str, float] = Field(
        default={}, description="By cell: its place in `categories`, from 0, or else its score."
    )
    unchosen: list[str] = Field(default=[], description="On the scale, but without estimates.")
    missing: list[str] = []
    measure: Measure | None = Field(default=None, description="If any other number is an answer.")


class Split(Part):
    """A select-all column, from which the columns 'name [option]' are made."""

    column: str
    separator: str = Field(pattern=r"^[;|,]$")
    options: list[str]
    blank_is_no: bool


class AnswerTable(Part):
    """One discrete item, or several that depend on each other."""

    items: list[str] = Field(min_length=1)
    probabilities: list[list[Probability]] = Field(
        description="[profile][combination of categories], with the last item's changing fastest."
    )


class SavedPanel(Part):
    waves: list[str] = Field(min_length=2)
    id: str | None
    wave: str | None = Field(description="The column of the wave, if the data are long.")
    group: str | None
    groups: list[str]
    missing_groups: list[str]
    order: int = Field(ge=1, le=10)
    chain_shares: list[list[Probability]] = Field(min_length=1, description="[group][chain]")
    steps: list[list[list[list[list[Probability]]]]] = Field(
        description="[group][chain][wave][the `order` states before][state]"
    )
    profiles: list[list[list[list[int]]]] = Field(description="[group][chain][wave][state]")


class Scorer(Part):
    """A profile is how one class answers. A panel has one for each state in each response set."""

    class_names: list[str] = Field(min_length=1)
    items: list[SavedItem] = Field(min_length=1)
    splits: list[Split] = []
    thousands: dict[str, Annotated[str, Field(pattern=r"^[.,\s'’]+$")]] = Field(
        default={}, description="By column, its thousands separators."
    )
    class_shares: list[Probability]
    tables: list[AnswerTable]
    means: list[list[float]] = Field(description="[profile][continuous item]")
    variances: list[list[Annotated[float, Field(gt=0)]]] = Field(description="Like `means`.")
    covariances: list[list[list[float]]] | None = Field(description="[profile][item][item]")
    panel: SavedPanel | None = None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        k, n_profiles = len(self.class_names), len(self.means)
        sizes = {item.name: len(item.categories) for item in self.items if item.categories}
        shape = n_profiles, len(self.items) - len(sizes)
        _check("class_shares", self.class_shares, (k,), sums=True)
        _check("means", self.means, shape if self.panel else (k, shape[1]))
        _check("variances", self.variances, shape)
        if self.covariances is not None:
            _check("covariances", self.covariances, (*shape, shape[1]))
            np.linalg.cholesky(self.covariances)  # Its error is a ValueError too.
        if sorted(name for table in self.tables for name in table.items) != sorted(sizes):
            raise ValueError("'tables' must have each discrete item once")
        for table in self.tables:
            n_cells = math.prod(sizes[name] for name in table.items)
            _check("probabilities", table.probabilities, (n_profiles, n_cells), sums=True)
        panel = self.panel
        for item in self.items:
            _check("columns", item.columns, (len(panel.waves) if panel and not panel.wave else 1,))
            places = set(range(len(item.categories)))
            if places and (item.measure or set(item.answers.values()) != places):
                raise ValueError(f"The answers of {item.name!r} do not match its categories")
        if panel:
            places_of = max(len(panel.groups), 1), len(panel.chain_shares[0]), len(panel.waves)
            _check("chain_shares", panel.chain_shares, places_of[:2], sums=True)
            _check("steps", panel.steps, (*places_of, k**panel.order, k), sums=True)
            _check("profiles", panel.profiles, (*places_of, k))
            if not np.isin(panel.profiles, range(n_profiles)).all():
                raise ValueError("'profiles' names one that the model lacks")
            if (panel.wave and not panel.id) or bool(panel.group) != bool(panel.groups):
                raise ValueError("The panel lacks its 'id' or its groups")
        return self


def _check(name: str, values: object, shape: tuple[int, ...], sums: bool = False) -> None:
    if np.array(values, object).shape != shape:
        raise ValueError(f"'{name}' must have {' by '.join(map(str, shape))} entries")
    if sums and not np.allclose(np.array(values).sum(axis=-1), 1, atol=1e-4):
        raise ValueError(f"'{name}' must add up to 1")
