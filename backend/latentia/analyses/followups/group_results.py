"""What a comparison of groups returns."""

from latentia.analyses.followups.spec import GroupsSpec
from latentia.analyses.record import Record


class GroupsResult(Record):
    spec: GroupsSpec
    notes: list[str]
