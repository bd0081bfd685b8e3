"""A panel's answers, arranged once for every number of states."""

import numpy as np

from latentia.engine.answers import Answers
from latentia.engine.chains import Tree
from latentia.engine.lanes import Integers
from latentia.engine.measurement import Measurement, Structure
from latentia.engine.patterns import distinct_rows


def plain_settings(groups: Integers, n_waves: int) -> Integers:
    return groups[:, None] * n_waves + np.arange(n_waves)


class Panel:
    """The families see each wave's answers as a row. Equal rows of one set are scored once.

    `settings` [pattern, wave] numbers what the step into a wave depends on: by default, on the
    group and the wave.
    """

    def __init__(
        self,
        structure: Structure,
        answers: Answers,
        row_sets: Integers,
        settings: Integers | None = None,
    ) -> None:
        self.answers, (n, n_waves) = answers, answers.codes.shape[:2]
        sets = row_sets[answers.groups].ravel()
        codes, values = answers.codes.reshape(len(sets), -1), answers.values.reshape(len(sets), -1)
        firsts = row = np.arange(len(sets))
        if not values.size:
            firsts, row = distinct_rows(np.c_[sets.astype(np.int32), codes])
        counts = np.bincount(row, answers.counts.repeat(n_waves)).astype(np.float64)
        self.measurement = Measurement(structure, codes[firsts], values[firsts], counts)
        self.row = row.reshape(n, n_waves)

        settings = plain_settings(answers.groups, n_waves) if settings is None else settings
        # A level holds a wave's answers and the step out of it.
        levels = np.c_[answers.groups, self.row]
        levels[:, :-1] += settings * (levels.max() + 1)
        order = np.lexsort(levels.T[::-1])
        same = levels[order[1:], :-1] == levels[order[:-1], :-1]
        shared = np.r_[0, np.logical_and.accumulate(same, axis=1).sum(axis=1), 0]
        people = answers.counts[order].astype(np.float64)
        self.tree = Tree(
            self.row[order], settings[order], answers.groups[order], people, shared, sets[firsts]
        )
        self.n_branches = int((n_waves + 1 - shared[:-1]).sum())
