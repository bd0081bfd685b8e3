"""Distal outcomes by the BCH method."""

from dataclasses import replace

import numpy as np

from latentia.analyses.followups.cases import Cases, pool_cases, variables_of
from latentia.analyses.followups.classifying import noun_of, portions_of
from latentia.analyses.followups.outcome_models import OutcomeModels
from latentia.analyses.followups.results import OutcomesResult
from latentia.analyses.followups.spec import OutcomesSpec
from latentia.analyses.results import ClassModel
from latentia.analyses.sample import Sample
from latentia.data.dataset import Dataset
from latentia.data.wording import counted, listing, quote
from latentia.errors import InputError

MAX_JOINT = 10  # outcomes: their patterns of gaps double with each


def outcomes(
    dataset: Dataset, sample: Sample, stored: ClassModel, spec: OutcomesSpec
) -> OutcomesResult:
    noun = noun_of(sample, spec)
    portions, notes = portions_of(sample, stored, spec.assignment, noun)
    cases = _collect(dataset, sample, spec)
    numbers = [j for j, variable in enumerate(cases.outcomes) if not variable.categories]
    if spec.joint and not 2 <= len(numbers) <= MAX_JOINT:
        raise InputError(
            f"'joint' is for 2 to {MAX_JOINT} outcomes that are numbers, and there "
            f"{'is' if len(numbers) == 1 else 'are'} {len(numbers)}. Remove 'joint', or change "
            "the outcomes or those listed under 'continuous'."
        )
    models = OutcomeModels(cases, portions[cases.pattern], spec.slopes, noun)
    together, joint = models.jointly(numbers) if spec.joint else ({}, None)
    found = [together.get(j) or models.alone(j) for j in range(len(cases.outcomes))]
    notes += cases.notes + [
        f"{quote(variable.name)} is missing for {counted(variable.n_missing, 'person')}."
        for variable in cases.outcomes
        if variable.n_missing
    ]
    return OutcomesResult(
        spec=spec,
        notes=notes + models.notes,
        covariates=cases.variables,
        outcomes=found,
        joint=joint,
    )


def _collect(dataset: Dataset, sample: Sample, spec: OutcomesSpec) -> Cases:
    reader = variables_of(dataset, sample, spec, [*spec.outcomes, *spec.adjust_for])
    read = reader.read("an outcome", spec.outcomes), reader.read("a covariate", spec.adjust_for)
    if both := [a.name for a in read[0] for b in read[1] if a.name == b.name]:
        raise InputError(f"Both 'outcomes' and 'adjust_for' list {listing(both)}. Remove one.")
    if changing := [each.name for part in read for each in part if each.varies]:
        reader.notes.append(
            f"The last wave's value was used of {listing(changing, 10)}, which may change."
        )
    last = [[replace(each, values=each.values[:, -1:]) for each in part] for part in read]
    return pool_cases(reader, spec, last[1], np.ones(1, bool), last[0])
