"""How a panel's people are spread over the states, and how many of them change."""

from itertools import pairwise

from latentia.analyses.panel.results import Outline, PanelModel
from latentia.report.classes import LatentClass, class_columns
from latentia.report.table import Cell, Table, columns, row
from latentia.report.text import NOT_APPLICABLE, format_number, format_share, wave_names


def wave_shares(outline: Outline, model: PanelModel, states: list[LatentClass]) -> Table:
    labels = columns(group="Group", wave="Wave")[0 if outline.groups else 1 :]
    groups = [[group.label] for group in outline.groups] or [[]]
    return Table(
        title="Shares by wave",
        note="The share of people in each state, including those who missed the wave.",
        columns=labels + class_columns(states),
        rows=[
            row(*group, wave, *map(format_share, shares))
            for group, by_wave in zip(groups, model.wave_shares, strict=True)
            for wave, shares in zip(wave_names(outline.waves), by_wave, strict=True)
        ],
        n_labels=len(labels),
    )


def changes(outline: Outline, model: PanelModel) -> Table:
    heads = columns(
        interval="Interval",
        true=("True change", "The share of people whose state changes."),
        observed=("Observed change", "Of those who answered both times: whose answer changes."),
        spurious=("Error alone", "Of the same people: whose answer changes, but not their state."),
    )
    title, note = "True change", "The share of people who move to another state."
    if any(change.observed is not None for change in model.changes):
        title = "Observed against true change"
        note = "An answer can change by error while the state stays the same, so tables of the "
        note += "answers tend to overstate change."
    else:
        heads = heads[:2]
    intervals = (" → ".join(pair) for pair in pairwise(wave_names(outline.waves)))
    rows = [
        row(interval, *(_share(getattr(change, head.key)) for head in heads[1:]))
        for interval, change in zip(intervals, model.changes, strict=True)
    ]
    return Table(title=title, note=note, columns=heads, rows=rows)


def commonest_paths(
    outline: Outline, model: PanelModel, states: list[LatentClass], n: int
) -> Table:
    has_chains = len(outline.chains) > 1
    labels = columns(chain="Chain", path="Path")[0 if has_chains else 1 :]
    rows = []
    for path in model.paths:
        chain = [outline.chains[path.chain - 1]] if has_chains else []
        strip = [states[number - 1].colour for number in path.states]
        spells = Cell(text=_spells(path.states, states), strip=strip)
        rows.append(row(*chain, spells, format_number(path.n, 0), format_share(path.n / n)))
    return Table(
        title="Commonest paths",
        note="Each person is counted on their most likely path through the waves.",
        columns=labels + columns(n="People", share="Share"),
        rows=rows,
        n_labels=len(labels),
    )


def _spells(path: list[int], states: list[LatentClass]) -> str:
    """The states in turn, each with the number of waves that it lasts."""
    starts = [i for i in range(len(path)) if i == 0 or path[i] != path[i - 1]]
    if len(starts) == 1:
        return f"{states[path[0] - 1].name} throughout"
    return " → ".join(
        states[path[start] - 1].name + (f" ×{end - start}" if end - start > 1 else "")
        for start, end in pairwise([*starts, len(path)])
    )


def _share(share: float | None) -> str:
    return NOT_APPLICABLE if share is None else format_share(share)
