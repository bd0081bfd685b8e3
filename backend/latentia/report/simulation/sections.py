"""A study's tables and figures, in the order in which to read them."""

from latentia.analyses.simulation.results import Simulation
from latentia.report.simulation.figures import rate_figures
from latentia.report.simulation.grid import ENOUGH, Grid, index_name
from latentia.report.simulation.recovery import (
    accuracy_table,
    bias_table,
    parameter_section,
    parameter_table,
)
from latentia.report.simulation.tables import (
    PICKS,
    convergence_table,
    pick_table,
    rate_table,
    search_table,
)
from latentia.report.simulation.verdict import size_table, verdict_table
from latentia.report.states import table_in_states
from latentia.report.table import Section, Table
from latentia.report.table_export import slug

_LONGEST_TABLE = 24  # rows of picks, beyond which each index gets a part


def simulation_sections(simulation: Simulation, condition: str | None = None) -> list[Section]:
    """For a page. A large study lists all its single parameters only for the `condition` named."""
    grid = Grid(simulation)
    sections = {name: Section(table=table) for name, table in simulation_tables(simulation).items()}
    if not grid.treats:
        return [*sections.values()]
    if len(simulation.rates) > _LONGEST_TABLE and len(grid.indices) > 1:
        parts = [
            Section(table=table.model_copy(update={"title": index_name(index), "note": ""}))
            for index in grid.indices
            for table in [_worded(grid, pick_table(grid, [index]))]
        ]
        sections["picks"] = Section(table=_worded(grid, PICKS), parts=parts)
    figures = rate_figures(grid)
    plots = Section(table=_figure_heading(grid), figure=figures.pop("", None))
    plots.parts = [Section(table=Table(title=title), figure=f) for title, f in figures.items()]
    first = [sections.pop(name) for name in ("verdict", "people-needed") if name in sections]
    last = filter(None, [parameter_section(grid, condition)])
    return [*first, plots, *sections.values(), *last]


def simulation_tables(simulation: Simulation) -> dict[str, Table]:
    """Each one whole, by a name that suits a file. The single parameters are not among them."""
    grid = Grid(simulation)
    tables: dict[str, Table | None] = {"verdict": verdict_table(grid)}
    if grid.treats:
        tables |= {
            "people-needed": size_table(grid),
            "rates": rate_table(grid),
            "picks": pick_table(grid, grid.indices),
            "convergence": convergence_table(grid),
            "search": search_table(grid),
            "accuracy": accuracy_table(grid),
            "bias-and-coverage": bias_table(grid),
        }
    return {name: _worded(grid, table) for name, table in tables.items() if table}


def simulation_exhibits(simulation: Simulation) -> dict[str, Section]:
    """For files: by name, each with a whole table or a figure."""
    grid = Grid(simulation)
    tables = simulation_tables(simulation) | {"parameters": _worded(grid, parameter_table(grid))}
    found = {name: Section(table=table) for name, table in tables.items() if table.rows}
    heading = _figure_heading(grid)
    for part, figure in rate_figures(grid).items() if grid.treats else []:
        title = ": ".join(filter(None, [heading.title, part]))
        table = Table(title=title, note=heading.note)
        found[slug(f"plot {part}")] = Section(table=table, figure=figure)
    return found


def _figure_heading(grid: Grid) -> Table:
    note = "How often an index finds the true number of classes. The bars are 95% intervals, and "
    note += f"the dotted line marks {ENOUGH:.0%}."
    title = "Rates by sample size" if len(grid.sizes) > 1 else "Rates by index"
    return _worded(grid, Table(title=title, note=note))


def _worded(grid: Grid, table: Table) -> Table:
    return table_in_states(table) if grid.simulation.is_panel else table
