"""All that has been found and decided in one analysis. Reports and archives are made from it."""

from dataclasses import dataclass, field

from latentia.analyses.choice import Choice
from latentia.analyses.followups.group_results import GroupsResult
from latentia.analyses.followups.results import OutcomesResult, PredictorsResult
from latentia.analyses.results import FitResult
from latentia.data.dataset import Dataset

FollowupResult = PredictorsResult | OutcomesResult | GroupsResult


@dataclass(frozen=True)
class Findings:
    dataset: Dataset
    result: FitResult
    followups: list[FollowupResult] = field(default_factory=list)
    class_names: dict[str, list[str]] = field(default_factory=dict)  # by number of classes
    choice: Choice | None = None
