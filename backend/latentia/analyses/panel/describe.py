"""Turns what a search found into a model of a panel's result."""

import math

import numpy as np

from latentia.analyses.classification import FamilyTree, classification
from latentia.analyses.describe import EMPTY, basics, flags_of, parameter_counts, responding
from latentia.analyses.panel.matrices import Expected, matrices
from latentia.analyses.panel.results import Change, PanelModel, Path, ResponseSet
from latentia.analyses.panel.sample import Framed, PanelSample
from latentia.analyses.results import Flag
from latentia.engine.lanes import Floats, Mask
from latentia.engine.parameter_map import NONE
from latentia.engine.patterns import distinct_rows
from latentia.engine.search import Solution
from latentia.engine.trellis import Trellis
from latentia.inference.criteria import relative_entropy

N_PATHS = 20
NOBODY = 1e-6  # people


class Posteriors:
    """What one walk over everyone's trellis gives."""

    def __init__(self, model: Framed, theta: Floats) -> None:
        layout, weights = model.layout, model.answers.counts
        n, n_waves = len(weights), layout.n_waves
        self.states = np.empty((n, n_waves, layout.n_states))
        self.staying = np.empty((n, n_waves - 1))
        self.paths = np.empty((n, n_waves + 1), np.int64)
        self.cells, self.doubt = np.zeros(layout.n_cells), 0.0  # expected people; total entropy
        self.answering = np.zeros((layout.n_columns, model.measurement.codes.shape[1]))
        for some, trellis in model.trellises(theta, model.log_densities(theta)):
            group, people, states = trellis.group, weights[some], trellis.states
            self.states[some], self.paths[some] = states.sum(axis=1), trellis.likeliest()
            self.staying[some] = trellis.pairs.trace(axis1=2, axis2=3)
            self.doubt += float(people @ trellis.doubt)
            self.cells[layout.share_cell[group]] += people @ trellis.chains
            flows = np.tensordot(trellis.flows, people, (1, 0)).swapaxes(0, 1)
            np.add.at(self.cells, layout.step_cells[group], flows)
            answered = (model.answers.codes[some] >= 0) * people[:, None, None]
            np.add.at(
                self.answering,
                layout.column[group],
                states.transpose(1, 2, 3, 0) @ answered.swapaxes(0, 1),
            )


def panel_faults(sample: PanelSample, solution: Solution, smaller: Solution | None) -> list[Flag]:
    model, theta = solution.model, solution.theta
    assert isinstance(model, Framed)  # it is one of this sample's
    sizes = np.bincount(model.answers.groups, model.answers.counts)
    states = np.tensordot(sizes, model.layout.marginals(theta).sum(axis=(1, 3)), 1).max(axis=0)
    chains = sizes @ theta.ravel()[model.layout.share_cell]
    empty = [f"State {k + 1}" for k in np.flatnonzero(states < EMPTY)]
    empty += [f"The chain '{sample.chains[c].name}'" for c in np.flatnonzero(chains < EMPTY)]
    return flags_of(sample, solution, smaller, empty, [])


def describe_panel(
    sample: PanelSample, solution: Solution, smaller: Solution | None, tree: FamilyTree
) -> PanelModel:
    model, theta = solution.model, solution.theta
    assert isinstance(model, Framed)  # it is one of this sample's
    layout, weights, n_states = model.layout, model.answers.counts, model.n_classes
    seen, sizes = Posteriors(model, theta), np.bincount(model.answers.groups, weights)
    # The posteriors of someone who gave no answers are the model's own shares.
    no_answers = np.zeros((1, *layout.column.shape[1:]))
    priors = [
        Trellis(layout, theta, steps, group, no_answers)
        for group, steps in enumerate(theta.ravel()[layout.step_cells])
    ]
    wave_shares = np.concatenate([prior.states.sum(axis=1) for prior in priors])
    flows = np.concatenate([prior.pairs for prior in priors])
    overall, chain_shares = np.average(wave_shares, 0, sizes), theta.ravel()[layout.share_cell]
    sets = [
        ResponseSet(
            **frame.scope(sample.outline),
            **responding(sample, model.estimates(theta[:, frame.first_column :][:, :n_states])),
        )
        for frame in model.frames
        if frame.item == sample.items[0].name
    ]
    main = sets[layout.column[0, 0, -1, 0] // n_states]
    unknown = _unknown(model, seen.cells)
    steps = theta.ravel()[layout.step_cells].astype(object)
    transitions = steps[:, :, 1:].tolist()
    for g, c, t, node in np.argwhere(unknown[layout.step_cells[:, :, 1:]].any(axis=4)):
        transitions[g][c][t][node] = None
    ways = math.log(layout.n_chains) + layout.n_waves * math.log(n_states)
    by_wave = seen.states.swapaxes(0, 1)
    return PanelModel(
        **basics(sample, solution),
        parameter_counts=counts_of(model),
        entropy=min(max(1 - seen.doubt / (sample.n * ways), 0), 1) if ways else None,
        class_shares=overall.mean(axis=0).tolist(),
        profiles=main.profiles,
        covariances=main.covariances,
        effects=main.effects,
        flags=panel_faults(sample, solution, smaller),
        lineage=tree.add(seen.states.reshape(-1, n_states)),
        n_unreached=int(np.isin(model.map.free_cells(), np.flatnonzero(unknown)).sum()),
        chain_shares=chain_shares.tolist(),
        initial=steps[:, :, 0, 0].tolist(),
        transitions=transitions,
        responses=sets,
        matrices=matrices(sample, model, theta, Expected(seen.cells, seen.answering, unknown)),
        wave_shares=wave_shares.tolist(),
        flows=flows.tolist(),
        changes=_changes(model, np.average(flows, 0, sizes), seen.staying),
        paths=_paths(seen, weights),
        wave_entropies=[relative_entropy(each, weights) for each in by_wave],
        wave_classifications=[
            classification(weights, shares, each, [])
            for shares, each in zip(overall, by_wave, strict=True)
        ],
    )


def counts_of(model: Framed) -> dict[str, int]:
    layout = model.layout
    ends = {
        "chain shares": int(layout.first_step[0]),
        "initial shares": int(layout.step_cell[:, :, 1:].min()),
        "transitions": layout.n_cells,
    }
    return parameter_counts(model, ends)


def _unknown(model: Framed, people: Floats) -> Mask:
    """[cell]: whether it is idle, or in a row that nobody reaches and no restriction settles."""
    layout = model.layout
    parameter = model.map.parameter.ravel()[: layout.n_cells]
    in_row = np.add.reduceat(people, layout.firsts).repeat(layout.lengths)
    informed = np.bincount(parameter + 1, in_row)[parameter + 1] > NOBODY
    known = np.logical_or.reduceat(informed & (parameter != NONE), layout.firsts)
    unknown = model.idle.flatten()
    unknown[: layout.n_cells] |= ~known.repeat(layout.lengths) & (parameter != NONE)
    return unknown


def _changes(model: Framed, flows: Floats, staying: Floats) -> list[Change]:
    answers, changes = model.answers, []
    single = answers.codes.shape[2] == 1 and not answers.values.size
    for interval, shares in enumerate(flows):
        change = Change(true=max(1 - shares.trace(), 0), observed=None, spurious=None)
        pair = answers.codes[:, interval : interval + 2]
        if single and (both := answers.counts * (pair >= 0).all(axis=(1, 2))).any():
            moved = both * (pair[:, 0, 0] != pair[:, 1, 0]) / both.sum()
            change.observed, change.spurious = (
                float(moved.sum()),
                float(moved @ staying[:, interval]),
            )
        changes.append(change)
    return changes


def _paths(seen: Posteriors, weights: Floats) -> list[Path]:
    firsts, which = distinct_rows(seen.paths)
    people = np.bincount(which, weights)
    top = np.argsort(-people, kind="stable")[:N_PATHS]
    return [
        Path(chain=chain, states=states, n=n)
        for (chain, *states), n in zip(
            (seen.paths[firsts[top]] + 1).tolist(), people[top], strict=True
        )
    ]
