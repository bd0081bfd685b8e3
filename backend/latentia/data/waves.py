"""Which columns or rows of a panel belong to which wave."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from latentia.data.selection import Selection


class PanelSelection(Selection):
    """Wide data give `waves`. Long data give `id`, `wave` and `items`."""

    roles: ClassVar[tuple[str, ...]] = (*Selection.roles, "id", "wave", "group")

    waves: list[list[str | None]] | None = Field(
        default=None,
        description="[wave][item]: its column, or null if the item was not asked at that wave.",
    )
    id: str | None = Field(default=None, description="The column that names the person.")
    wave: str | None = Field(default=None, description="In long data, the column of the wave.")
    times: list[float] | None = Field(default=None, description="When each wave took place.")
    group: str | None = Field(default=None, description="A column of observed groups.")


def selection_type(settings: Mapping[str, object]) -> type[Selection]:
    """That of a panel, if any setting is given that only a panel has."""
    own = PanelSelection.model_fields.keys() - Selection.model_fields.keys()
    return PanelSelection if any(settings.get(name) is not None for name in own) else Selection
