"""Which columns or rows of a panel belong to which wave."""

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
