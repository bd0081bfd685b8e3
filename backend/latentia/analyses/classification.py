"""How well a model sorts people, and how its classes descend from a smaller model's."""

import numpy as np

from latentia.analyses.evidence import Classification, Lineage, Pattern
from latentia.analyses.sample import Sample
from latentia.data.cells import number_label
from latentia.engine.answers import Answers
from latentia.engine.lanes import Floats, Integers

N_PATTERNS = 20


def classification(
    weights: Floats, shares: Floats, posteriors: Floats, patterns: list[Pattern]
) -> Classification:
    modal, n_classes = posteriors.argmax(axis=1), len(shares)
    joint = np.array([np.bincount(modal, weights * each, n_classes) for each in posteriors.T]).T
    assigned = joint.sum(axis=1)
    averages = joint / np.maximum(assigned, 1e-300)[:, None]
    right, wrong = joint.diagonal(), (joint - np.diag(joint.diagonal())).sum(axis=1)
    with np.errstate(all="ignore"):
        odds = right / wrong * (1 - shares) / shares
    return Classification(
        modal_counts=assigned.tolist(),
        average_posteriors=[row if any(row) else None for row in averages.tolist()],
        error_matrix=(joint / np.maximum(joint.sum(axis=0), 1e-300)).T.tolist(),
        odds_correct=[each if np.isfinite(each) else None for each in odds.tolist()],
        patterns=patterns,
    )


def commonest(sample: Sample, posteriors: Floats) -> list[Pattern]:
    responses, patterns = sample.responses, []
    repeated = np.flatnonzero(responses.counts > 1)
    for p in repeated[np.argsort(-responses.counts[repeated], kind="stable")[:N_PATTERNS]]:
        given = {
            item.name: item.categories[code]
            for item, code in zip(sample.discrete, responses.codes[p].tolist(), strict=True)
            if code >= 0
        } | {
            item.name: number_label(value)
            for item, value in zip(sample.continuous, responses.values[p].tolist(), strict=True)
            if not np.isnan(value)
        }
        answers = [given.get(item.name) for item in sample.items]
        n = round(responses.counts[p])
        patterns.append(Pattern(answers=answers, n=n, posteriors=posteriors[p].tolist()))
    return patterns


class FamilyTree:
    """Hears of the models in rising order. People count in their likeliest class."""

    def __init__(self, answers: Answers) -> None:
        weights = answers.counts.repeat(answers.codes.shape[1])  # a panel's people, at every wave
        self.shares = weights / weights.sum()
        self.modal: Integers = np.empty(0, np.int64)
        self.colours: list[int] = []

    def add(self, posteriors: Floats) -> Lineage:
        modal, n_parents, n_classes = (
            posteriors.argmax(axis=1),
            len(self.colours),
            len(posteriors.T),
        )
        flows = np.zeros((n_parents, n_classes))
        if n_parents:
            np.add.at(flows, (self.modal, modal), self.shares)
        # The largest flows pass on their colours first.
        inherited: dict[int, int] = {}
        for cell in np.argsort(-flows.round(9), axis=None, kind="stable").tolist():
            parent, child = divmod(cell, n_classes)
            if child not in inherited and self.colours[parent] not in inherited.values():
                inherited[child] = self.colours[parent]
        fresh = iter(range(n_parents, n_classes))
        self.colours = [inherited[k] if k in inherited else next(fresh) for k in range(n_classes)]
        self.modal = modal
        return Lineage(parent_classes=n_parents or None, flows=flows.tolist(), colours=self.colours)
