import subprocess
import sys

from latentia.analyses.results import ClassModel
from latentia.report.fit_table import fit_table
from tests.report.results import DEGENERATE, SKIPPED, model, rating, result

ITEMS = [rating("a"), rating("b")]


def table_of(*models):
    return fit_table(result(ITEMS, list(models)))


def column(table, key):
    index = [column.key for column in table.columns].index(key)
    return [row.cells[index] for row in table.rows]


def test_each_criterion_marks_its_own_choice():
    table = table_of(model(ITEMS, 1, 1200), model(ITEMS, 2), model(ITEMS, 3, 1100, aic=900))
    assert [cell.best for cell in column(table, "bic")] == [False, True, False]
    assert [cell.best for cell in column(table, "aic")] == [False, False, True]
    assert not any(cell.best for cell in column(table, "loglik"))
    assert table.suggested == 2
    assert table.summary.endswith("favour 2 classes; AIC favours 3 classes.")


def test_a_flagged_model_stays_in_but_is_never_best():
    table = table_of(model(ITEMS, 1, 1200), model(ITEMS, 2), model(ITEMS, 3, 5, flags=[DEGENERATE]))
    assert table.rows[2].flags == [DEGENERATE]
    assert not any(cell.best for cell in table.rows[2].cells)
    assert table.summary == "Every criterion favours 2 classes."


def test_a_skipped_model_has_only_its_size():
    table = table_of(ClassModel(n_classes=4, n_parameters=1234, flags=[SKIPPED]))
    assert [cell.text for cell in table.rows[0].cells] == ["4", "1,234"] + ["–"] * 10
    assert table.suggested is None
    assert "None of these models is usable" in table.summary


def test_a_choice_at_the_end_of_the_range_asks_for_more_classes():
    table = table_of(model(ITEMS, 1, 1200), model(ITEMS, 2))
    assert "try more classes" in table.summary


def test_one_model_or_none_is_no_comparison():
    assert "nothing to compare" in table_of(model(ITEMS, 2)).summary
    assert table_of().rows == []


def test_a_tiny_class_is_not_shown_as_empty():
    tiny = model(ITEMS, 2).model_copy(update={"class_shares": [0.9999, 0.0001]})
    assert column(table_of(tiny), "smallest_class")[0].text == "<0.1%"


def test_the_reports_do_not_import_plotly():
    code = "import sys, latentia.report.figures; sys.exit('plotly' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
