"""Which index to trust, and with how many people."""

from collections.abc import Sequence
from statistics import fmean

from latentia.analyses.simulation.design import Condition
from latentia.analyses.simulation.results import Rate
from latentia.data.wording import counted
from latentia.report.simulation.grid import (
    AWAITED,
    ENOUGH,
    FEWEST_REPLICATIONS,
    Grid,
    factor_columns,
    format_rate,
    index_column,
    index_name,
)
from latentia.report.table import Cell, Table, columns, row
from latentia.report.text import NOT_APPLICABLE, class_count, joined, sentence_case

_ENOUGH = f"{ENOUGH:.0%}"
_MISTAKES = "too few classes", "too many classes", "no choice"
_TOO_EARLY = f"It takes at least {FEWEST_REPLICATIONS} replications to judge an index."


def verdict_table(grid: Grid) -> Table:
    """Its note is the verdict."""
    if not grid.treats:
        return Table(title="Verdict", note="No replication has finished yet.")
    several = len(grid.conditions) > 1
    heads = grid.treat_column + columns(index="Index")
    heads += columns(
        correct=(
            "Right, on average" if several else "Right",
            "How often the index finds the true number of classes. All conditions count alike.",
        ),
        **{"worst": ("At worst", "The same, in its worst condition.")} if several else {},
        too_few=("Too few", "How often it chooses fewer classes than there are."),
        too_many=("Too many", "How often it chooses more classes than there are."),
        undecided=("No choice", "How often it had no usable model to choose."),
    )
    rows = []
    for treat in grid.treats:
        for index in grid.indices:
            rates = grid.across(treat, index)
            correct = [rate.correct for rate in rates]
            shares = [fmean(correct), *[min(correct)] * several, *_mistakes(grid, rates)]
            rows.append(row(*grid.treat_label(treat), index_name(index), *map(format_rate, shares)))
    note, n_labels = " ".join(verdict(grid)), len(grid.treat_column) + 1
    return Table(title="Verdict", note=note, columns=heads, rows=rows, n_labels=n_labels)


def verdict(grid: Grid) -> list[str]:
    simulation, classes = grid.simulation, grid.design.classes
    true, sentences = simulation.true_classes, []
    if simulation.n_done < simulation.n_total:
        done = f"{simulation.n_done:,} of {counted(simulation.n_total, 'data set')}"
        sentences.append(f"This is from the first {done}, and may change.")
    sentences.append(f"The population has {class_count(true)}.")
    if len(classes) == 1:
        sentences.append("No other number was fitted, so the indices had nothing to choose from.")
    elif _is_early(grid):
        sentences.append(_TOO_EARLY)
    else:
        sentences += [_judgement(grid, treat) for treat in grid.treats]
        sentences += _doubt(grid)
        if true == classes[-1]:
            sentences.append("No larger model was fitted, so no index could choose too many.")
        if true == classes[0] > 1:
            sentences.append("No smaller model was fitted, so no index could choose too few.")
    if n_failed := sum(each.n_failed for each in simulation.convergence):
        times = counted(n_failed, "time")
        reason = next(filter(None, (each.first_failure for each in simulation.convergence)))
        sentences.append(f"Fitting failed {times}, and those replications count too.")
        sentences.append(f"One reason: {reason}")
    return sentences + simulation.notes


def _is_early(grid: Grid) -> bool:
    return grid.simulation.n_done < FEWEST_REPLICATIONS * len(grid.conditions)


def size_table(grid: Grid) -> Table | None:
    if len(grid.sizes) < 2 or len(grid.design.classes) < 2:
        return None
    labels = factor_columns(grid.others) + (
        grid.treat_column or columns(treat="Treated as") * (not grid.others)
    )
    rows = [
        row(
            *[*levels, treat][: len(labels)],
            *(_size_cell(grid, curve, treat, index) for index in grid.indices),
        )
        for levels, curve in grid.curves.items()
        for treat in grid.treats
    ]
    return Table(
        title="People needed",
        note=f"The smallest of the sizes tried from which an index is right at least {_ENOUGH} of "
        f"the time, there and at every larger size. A dash means that it falls short with "
        f"{grid.sizes[-1]:,} people, the most that were tried."
        + f" {_TOO_EARLY}"
        * _is_early(grid),
        columns=labels + [index_column(index) for index in grid.indices],
        rows=rows,
        n_labels=len(labels),
    )


def size_needed(grid: Grid, conditions: Sequence[Condition], treat: str, index: str) -> int | None:
    """Some indices get worse with more people, so one good size is not enough."""
    rates = ((each.n, grid.rate(each, treat, index)) for each in conditions)
    last_short = max((n for n, rate in rates if not rate or rate.correct < ENOUGH), default=0)
    return next((n for n in grid.sizes if n > last_short), None)


def _size_cell(grid: Grid, curve: list[Condition], treat: str, index: str) -> Cell:
    if not all(grid.rate(each, treat, index) for each in curve):
        return AWAITED
    n = size_needed(grid, curve, treat, index)
    return Cell(text=f"{n:,}" if n else NOT_APPLICABLE)


def _judgement(grid: Grid, treat: str) -> str:
    needed = {index: size_needed(grid, grid.conditions, treat, index) for index in grid.indices}
    worst = {i: min(rate.correct for rate in grid.across(treat, i)) for i in grid.indices}
    passed = sorted((i for i in grid.indices if needed[i]), key=lambda i: -worst[i])
    everywhere = " in every condition" * bool(grid.others)
    if not passed:
        if len(grid.sizes) > 1:
            everywhere += f" with {grid.sizes[-1]:,} people, the most that were tried"
        text = f"no index finds that number at least {_ENOUGH} of the time{everywhere}."
    elif len(grid.sizes) > 1:
        steps = [
            f"{_names(same)} from {n:,} people" + " (the fewest tried)" * (n == grid.sizes[0])
            for n in grid.sizes
            if (same := [i for i in passed if needed[i] == n])
        ]
        text = f"that number is found at least {_ENOUGH} of the time{everywhere} by "
        text += f"{'; by '.join(steps)}."
    else:
        sure = [i for i in passed if all(r.lower >= ENOUGH for r in grid.across(treat, i))]
        named = sure or passed
        each = "each finds" if named[1:] else "it finds"
        least = "at least " * bool(named[1:] or everywhere)
        rate = worst[named[-1]]
        often = "every time" if rate == 1 else f"{least}{format_rate(rate)} of the time"
        advice = f"trust {_names(named)}" if sure else f"so far {_names(named)} may do"
        text = f"{advice}: {each} that number {often}{everywhere}."
    text = f"{_with(treat)}, {text}" if grid.treat_column else sentence_case(text)
    return " ".join([text, *_warnings(grid, treat, [i for i in grid.indices if not needed[i]])])


def _warnings(grid: Grid, treat: str, indices: Sequence[str]) -> list[str]:
    """How those go wrong that fall short at the largest size."""
    by_mistake: dict[str, list[str]] = {}
    for index in indices:
        rates = [
            rate
            for rate in grid.across(treat, index)
            if rate.correct < ENOUGH and grid.by_label[rate.condition].n == grid.sizes[-1]
        ]
        shares = _mistakes(grid, rates)
        by_mistake.setdefault(_MISTAKES[shares.index(max(shares))], []).append(index)
    return [
        f"Where {_names(same)} fall{'s' * (not same[1:])} short, the usual result is {mistake}."
        for mistake, same in by_mistake.items()
    ]


def _doubt(grid: Grid) -> list[str]:
    close = {r.criterion for r in grid.simulation.rates if r.lower < ENOUGH <= r.upper}
    if not close:
        return []
    names = _names([index for index in grid.indices if index in close])
    return [f"For {names}, more replications could move a rate to the other side of {_ENOUGH}."]


def _mistakes(grid: Grid, rates: Sequence[Rate]) -> list[float]:
    true = grid.design.classes.index(grid.simulation.true_classes)
    shares = [(sum(r.picks[:true]), sum(r.picks[true + 1 :]), r.undecided) for r in rates]
    return [fmean(each) for each in zip(*shares, strict=True)]


def _names(indices: Sequence[str]) -> str:
    return joined([index_name(index) for index in indices])


def _with(treat: str) -> str:
    return "With answers merged" if treat == "merged" else f"With the items treated as {treat}"
