"""Posteriors for new cases, by Bayes' rule from a scorer's own numbers."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from latentia.analyses.membership import NO_ANSWERS, NO_GROUP, Posteriors, class_table, with_ids
from latentia.analyses.panel.sharing import sharing_of
from latentia.analyses.panel.spec import Dynamics
from latentia.analyses.scoring.cells import NewData
from latentia.analyses.scoring.model import SavedPanel, Scorer
from latentia.data.dataset import Dataset
from latentia.data.labels import Labels, read_people
from latentia.data.wording import quote
from latentia.engine.lanes import Floats, Integers
from latentia.engine.layout import Layout
from latentia.engine.patterns import distinct_rows, in_chunks
from latentia.engine.trellis import Trellis
from latentia.errors import InputError

IMPOSSIBLE = "answers that the model rules out"


def score_cases(
    scorer: Scorer, dataset: Dataset, id_column: str | None = None, missing: Sequence[str] = ()
) -> pd.DataFrame:
    """One row for every row of the data, as from `classify` but without BCH weights."""
    data, panel, n_rows = NewData(scorer, dataset, missing), scorer.panel, dataset.codebook.n_rows
    answers = np.full((n_rows, len(scorer.items[0].columns), len(scorer.items)), np.nan)
    for j, item in enumerate(scorer.items):
        for wave, name in enumerate(item.columns):
            if name:
                answers[:, wave, j] = data.answers(item, name)
    person, waves = np.arange(n_rows), None
    if panel and panel.id and (panel.wave or panel.id in dataset.table.column_names):
        id_column = id_column or data.column(panel.id).name
    if panel and panel.wave:
        person, waves = _visits(data, panel)
        shape = int(person.max()) + 1, len(panel.waves), len(scorer.items)
        visits, answers = answers[:, 0], np.full(shape, np.nan)
        answers[person, waves.of_row] = visits
    group = _groups(data, panel, person)
    with np.errstate(all="ignore"):  # Impossible answers give NaN, and are excluded below.
        if panel:
            posteriors = Posteriors.of_trellises(_trellises(scorer, panel, answers, group.clip(0)))
        else:
            joint = log_densities(scorer, answers[:, 0]) + np.log(scorer.class_shares)
            total = np.logaddexp.reduce(joint, axis=1, keepdims=True)
            posteriors = Posteriors.of_classes(np.exp(joint - total))
    reasons = {
        NO_GROUP: (group < 0)[person],
        NO_ANSWERS: (~np.isnan(answers)).sum(axis=(1, 2))[person] == 0,
        IMPOSSIBLE: np.isnan(posteriors.states[person, -1, 0]),
    }
    case = np.where(np.any(list(reasons.values()), axis=0), -1, person)
    table = class_table(posteriors, case, waves, scorer.class_names, reasons)
    return with_ids(table, dataset, id_column)


def log_densities(scorer: Scorer, answers: Floats) -> Floats:
    """[row, item] to [row, profile], up to a constant for each row."""
    logs = np.zeros((len(answers), len(scorer.means)))
    place = {item.name: j for j, item in enumerate(scorer.items)}
    for table in scorer.tables:
        items = [place[name] for name in table.items]
        codes = np.nan_to_num(answers[:, items], nan=-1).astype(np.int64)
        sizes = [len(scorer.items[j].categories) for j in items]
        cells = np.reshape(table.probabilities, (-1, *sizes))
        for axis in range(1, cells.ndim):  # A missing answer, -1, finds the sum over its item.
            cells = np.concatenate([cells, cells.sum(axis, keepdims=True)], axis)
        logs += np.log(np.moveaxis(cells, 0, -1))[tuple(codes.T)]
    values = answers[:, [not item.categories for item in scorer.items]]
    means, variances = np.array(scorer.means), np.array(scorer.variances)
    if scorer.covariances is None:
        for column, mean, variance in zip(values.T, means.T, variances.T, strict=True):
            terms = (column[:, None] - mean) ** 2 / variance + np.log(variance)
            logs -= np.where(np.isnan(terms), 0, terms) / 2
        return logs
    covariances, gaps = np.array(scorer.covariances), distinct_rows(np.isnan(values))[1]
    for rows in np.split(gaps.argsort(), np.bincount(gaps).cumsum()[:-1]):
        given = np.flatnonzero(~np.isnan(values[rows[0]]))
        for k, root in enumerate(np.linalg.cholesky(covariances[:, given[:, None], given])):
            deviations = values[rows[:, None], given] - means[k, given]
            standard = solve_triangular(root, deviations.T, lower=True)
            logs[rows, k] -= (standard**2).sum(axis=0) / 2 + np.log(root.diagonal()).sum()
    return logs


def _trellises(
    scorer: Scorer, panel: SavedPanel, answers: Floats, group: Integers
) -> Iterator[tuple[Integers, Trellis]]:
    """Restrictions only say which numbers are equal, so a layout without any holds every model."""
    profiles = np.array(panel.profiles)
    n_groups, n_chains, n_waves, n_states = profiles.shape
    free = Dynamics(markov_order=panel.order).model_copy(update={"chains": n_chains})
    layout = Layout(sharing_of(free, n_groups, n_waves), n_states)
    theta = np.zeros(layout.n_cells)
    theta[layout.share_cell] = panel.chain_shares
    width = layout.step_cell[0].size * n_states + n_waves * len(scorer.means)
    for g in range(n_groups):
        for some in in_chunks(np.flatnonzero(group == g), width):
            logs = log_densities(scorer, answers[some].reshape(-1, answers.shape[2]))
            rows = np.arange(len(logs)).reshape(len(some), 1, n_waves, 1)
            yield some, Trellis(layout, theta, np.array(panel.steps[g]), g, logs[rows, profiles[g]])


def _visits(data: NewData, panel: SavedPanel) -> tuple[Integers, Labels]:
    """Each row's person and wave."""
    name = data.column(panel.id or "").name
    person = read_people(data.dataset, name)
    if (person < 0).any():
        raise InputError(
            f"The id column {quote(name)} is blank or missing in data row {person.argmin() + 1:,}. "
            "Give every row its id, or remove the row."
        )
    wave = data.places(panel.wave or "", panel.waves, None).astype(np.intp)
    visit = person * len(panel.waves) + wave
    if (repeats := pd.Index(visit).duplicated()).any():
        first, second = np.flatnonzero(visit == visit[repeats.argmax()])[:2]
        raise InputError(
            f"Data rows {first + 1:,} and {second + 1:,} both hold wave "
            f"{quote(panel.waves[wave[first]])} of one {name}. Keep one row for each person "
            "and wave."
        )
    return person, Labels(panel.waves, wave)


def _groups(data: NewData, panel: SavedPanel | None, person: Integers) -> Integers:
    """[person]: the group that any of its rows states, or -1."""
    if not (panel and panel.group):
        return np.zeros(person.max() + 1, np.int64)
    stated = data.places(panel.group, panel.groups, panel.missing_groups)
    group, rows = np.full(person.max() + 1, -1), np.flatnonzero(~np.isnan(stated))
    group[person[rows[::-1]]] = stated[rows[::-1]]
    if len(changed := rows[group[person[rows]] != stated[rows]]):
        raise InputError(
            f"The group column {quote(panel.group)} changes within a person, in data row "
            f"{changed[0] + 1:,}. Give each person one group, such as that of the first wave."
        )
    return group
