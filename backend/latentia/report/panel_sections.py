"""The topics that only a panel's model has."""

from typing import Literal

from latentia.analyses.panel.results import PanelModel, PanelResult
from latentia.analyses.panel.spec import Block
from latentia.report.change_figures import flow_diagram, shares_figure
from latentia.report.change_tables import changes, commonest_paths, wave_shares
from latentia.report.classes import LatentClass
from latentia.report.estimate_tables import estimate_tables
from latentia.report.matrix_tables import TITLES, matrices_note, matrix_place, matrix_table
from latentia.report.offers import Offer
from latentia.report.panel_offers import restriction_tests
from latentia.report.states import table_in_states
from latentia.report.table import Section, Table
from latentia.report.text import sentence_case, wave_names

PanelTopic = Literal["transitions", "change", "measurement"]

_MOST_INTERVALS = 11  # in one flow diagram
_CELLS_AT_ONCE, _MATRICES_AT_ONCE, _GROUPS_AT_ONCE = 160, 12, 4


def panel_sections(
    result: PanelResult, model: PanelModel, states: list[LatentClass], topic: PanelTopic
) -> list[Section]:
    def matrices(block: Block) -> list[Section]:
        offers = restriction_tests(result, model.n_classes).get(block, [])
        return _matrices(result, model, states, block, offers)

    match topic:
        case "transitions":
            flows = flow_section(result, model, states, "Flow across the waves")
            return [flows, *matrices("transitions"), *matrices("initial"), *matrices("chains")]
        case "measurement":
            tables = [table for table in estimate_tables(result, model, states) if table.rows]
            return matrices("responses") + [Section(table=table_in_states(t)) for t in tables]
        case "change":
            parts = [
                Section(table=Table(title=name), figure=shares_figure(result, model, states, group))
                for group, name in enumerate(_group_names(result))
            ]
            shares = wave_shares(result, model, states)
            return [
                Section(table=shares, parts=parts, parts_at_once=_GROUPS_AT_ONCE),
                Section(table=changes(result, model)),
                Section(table=commonest_paths(result, model, states, result.n)),
            ]


def flow_section(
    result: PanelResult, model: PanelModel, states: list[LatentClass], title: str
) -> Section:
    """A diagram for each group, and in a long panel for each stretch of waves."""
    names, groups = wave_names(result.waves), _group_names(result)
    starts = range(0, len(names) - 1, _MOST_INTERVALS)
    stretches = [range(len(names))[start : start + _MOST_INTERVALS + 1] for start in starts]
    parts = []
    for waves in stretches:
        span = f"{names[waves[0]]} to {names[waves[-1]]}" if stretches[1:] else ""
        for group, name in enumerate(groups):
            heading = Table(title=", ".join(filter(None, [name, span])))
            figure = flow_diagram(result, model, states, group, waves)
            parts.append(Section(table=heading, figure=figure))
    note = "A ribbon is as thick as its share of people, in the colour of the state that they "
    note += "leave. The darker ones are those who move."
    at_once = min(len(groups), _GROUPS_AT_ONCE)
    return Section(table=Table(title=title, note=note), parts=parts, parts_at_once=at_once)


def _group_names(result: PanelResult) -> list[str]:
    return [f"{group.label} ({group.n:,} people)" for group in result.groups] or [""]


def _matrices(
    result: PanelResult,
    model: PanelModel,
    states: list[LatentClass],
    block: Block,
    offers: list[Offer],
) -> list[Section]:
    own = (matrix for matrix in model.matrices if matrix.block == block)
    found = sorted(own, key=lambda matrix: matrix.chains)  # so that a chain's groups are neighbours
    parts = [
        Section(
            table=matrix_table(matrix, result, states).model_copy(
                update={"title": sentence_case(matrix_place(matrix)), "note": ""}
            )
        )
        for matrix in found
    ]
    if not parts:
        return []
    without_errors = model.unavailable.get("estimates", "") * (
        block in ("transitions", "responses")
    )
    heading = Table(title=TITLES[block], note=f"{matrices_note(found)} {without_errors}".strip())
    at_once = max(_CELLS_AT_ONCE // max(len(m.rows) * len(m.columns) for m in found), 2)
    return [
        Section(
            table=heading, parts=parts, parts_at_once=min(at_once, _MATRICES_AT_ONCE), offers=offers
        )
    ]
