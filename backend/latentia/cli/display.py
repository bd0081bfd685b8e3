"""A result, laid out for a terminal."""

import math

from latentia.analyses.choice import CRITERIA
from latentia.analyses.results import ClassModel, FitResult, ItemSummary, Profile
from latentia.cli.terminal import Terminal
from latentia.report.fit_table import fit_table
from latentia.report.text import format_share


def show_sample(terminal: Terminal, result: FitResult, items_were_guessed: bool) -> None:
    excluded = f", {result.n_rows_excluded:,} excluded" if result.n_rows_excluded else ""
    terminal.say(f"{result.n:,} people ({result.n_rows:,} rows read{excluded}).")
    for treat in dict.fromkeys(item.treat for item in result.items):
        names = [item.name for item in result.items if item.treat == treat]
        terminal.say(f"{treat.capitalize()} items ({len(names)}): {', '.join(names)}")
    if items_were_guessed:
        terminal.say("These are the columns that look like items. Choose others with --items.")
    for note in result.notes:
        terminal.say(f"Note: {note}")


def show_comparison(terminal: Terminal, result: FitResult) -> None:
    table = fit_table(result)
    # Two tables, because one would be too wide, and the criteria are read side by side.
    for of_criteria in (False, True):
        shown = [
            index
            for index, column in enumerate(table.columns)
            if index > 0 and (column.key in CRITERIA) == of_criteria
        ]
        terminal.table(
            [table.columns[index].title for index in [0, *shown]],
            [
                [f"{row.n_classes}{' !' if row.flags else ''}"]
                + [f"{'*' if row.cells[i].best else ''}{row.cells[i].text}" for i in shown]
                for row in table.rows
            ],
        )
    terminal.line()
    flagged = "  ! not usable: see below" if any(row.flags for row in table.rows) else ""
    terminal.say(f"* the criterion's choice{flagged}", "dim")
    terminal.say(table.summary)

    terminal.heading("Search")
    for model in result.models:
        if model.search:
            terminal.say(f"K={model.n_classes}: {model.search.message}")
        for flag in model.flags:
            terminal.say(f"K={model.n_classes} ! {flag.message}", "yellow")


def show_model(terminal: Terminal, result: FitResult, model: ClassModel, reason: str) -> None:
    terminal.heading(f"The {model.n_classes}-class model{reason}")
    rows = [["Share of people", *map(format_share, model.class_shares or [])]]
    for item, profile in zip(result.items, model.profiles, strict=True):
        rows += _profile_rows(item, profile)
    terminal.table(["", *(f"Class {k + 1}" for k in range(model.n_classes))], rows)


def _profile_rows(item: ItemSummary, profile: Profile) -> list[list[str]]:
    """A mean for a scale or a measurement; otherwise the chance of each answer."""
    if profile.means and len(item.categories) != 2:
        # Enough decimals to tell the classes apart, whatever the unit.
        decimals = max(2, 1 - math.floor(math.log10(item.sd or 1)))
        rows = {"mean": profile.means, "SD": [math.sqrt(v) for v in profile.variances or []]}
        return [
            [f"{item.name}: {label}", *(f"{value:z,.{decimals}f}" for value in values)]
            for label, values in rows.items()
            if values
        ]
    by_category = zip(*profile.probabilities or [], strict=True)
    chances = [
        [f"{item.name} = {category}", *(f"{chance:.1%}" for chance in by_class)]
        for category, by_class in zip(item.categories, by_category, strict=True)
    ]
    return chances[1:] if len(chances) == 2 else chances
