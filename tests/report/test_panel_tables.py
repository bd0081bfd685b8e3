"""The tables of a panel's model."""

from latentia.analyses.panel.results import Cell
from latentia.report.fit_table import fit_table
from latentia.report.model_tables import model_tables
from latentia.report.panel_tables import matrix_table, panel_tables
from latentia.report.states import in_states
from tests.report.panels import matrix, panel_result
from tests.report.results import texts


def tables(names=None):
    result = panel_result()
    return {table.title: table for table in panel_tables(result, result.models[0], names)}


def test_a_transition_has_its_interval_and_expected_count():
    table = tables(["Never", ""])["Transitions"]
    assert [column.title for column in table.columns] == ["From ↓ to →", "Never", "State 2"]
    assert texts(table) == [
        [
            "Never",
            "0.800 (0.020)\n0.760 to 0.840\nn = 108",
            "0.200 (0.020)\n0.160 to 0.240\nn = 27",
        ],
        ["State 2", "0.000\nfixed\nn = 0", "1.000\nfixed\nn = 65"],
    ]
    assert [cell.fill for cell in table.rows[1].cells[1:]] == ["#f7fafd", "#5f9fd8"]


def test_a_row_that_nobody_reaches_is_not_estimable():
    unreached = [Cell(status="unidentified", value=0.5, count=0)] * 2
    found = matrix("transitions", [[2, 1]], ["1", "2"], [unreached], label="wave 3")
    table = matrix_table(found, panel_result())
    assert table.title == "Transitions: wave 3"
    assert texts(table) == [["State 2 → State 1", "–\nnot estimable", "–\nnot estimable"]]
    assert "nobody reaches" in table.note


def test_a_preview_says_what_each_cell_is():
    cells = [[Cell(status="ok"), Cell(status="ok", tie=1), Cell(status="fixed", value=0)]]
    table = matrix_table(matrix("initial", [[]], ["1", "2", "3"], cells), panel_result())
    assert texts(table) == [["free", "tie 1", "0.000\nfixed"]]


def test_shares_change_and_paths():
    found = tables()
    assert texts(found["Shares by wave"])[2] == ["Wave 3", "48.0%", "52.0%"]
    change = texts(found["Observed against true change"])[1]
    assert change == ["Wave 2 → Wave 3", "12.0%", "25.0%", "11.0%"]
    assert texts(found["Commonest paths"]) == [
        ["State 1 throughout", "48", "48.0%"],
        ["State 1 → State 2 ×2", "15", "15.0%"],
    ]


def test_a_sparse_table_points_to_the_bootstrap():
    found = tables()
    assert found["Overall fit"].rows[0].cells[-1].note.endswith("bootstrap of G² instead.")
    assert texts(found["Bootstrap of G²"]) == [["G²", "2.500", "3", "2", "0", "0.750"]]
    assert texts(found["Parameters"])[-1] == ["In all", "4"]


def test_the_fit_table_counts_states_and_has_g2():
    table = fit_table(panel_result())
    cells = dict(zip((column.title for column in table.columns), texts(table)[0], strict=True))
    assert (cells["States"], cells["G²"], cells["df"]) == ("2", "2.5", "3")
    assert table.summary.startswith("The only usable model has 2 states")


def test_every_table_is_given_once():
    titles = [table.title for table in model_tables(panel_result(), 2)]
    assert titles.count("Overall fit") == titles.count("Transitions") == 1


def test_rewording_leaves_the_users_text():
    assert in_states("Classes of “my class”, a class") == "States of “my class”, a state"
