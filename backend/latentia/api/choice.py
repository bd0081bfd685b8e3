"""The user's own decision, which is kept beside a result and never changes it."""

from typing import Annotated

from pydantic import Field, StringConstraints

from latentia.analyses.record import Record


class Choice(Record):
    """The model to report, and why."""

    n_classes: int
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)] = Field(
        default="", description="In the user's words."
    )
