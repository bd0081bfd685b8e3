import subprocess
import sys

import pytest

from latentia.analyses.evidence import Blrt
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
    assert table.summary.startswith("Most of the evidence supports 2 classes")
    assert table.summary.endswith("But AIC favours 3 classes.")


def test_a_flagged_model_stays_in_but_is_never_best():
    table = table_of(model(ITEMS, 1, 1200), model(ITEMS, 2), model(ITEMS, 3, 5, flags=[DEGENERATE]))
    assert table.rows[2].flags == [DEGENERATE]
    assert not any(cell.best for cell in table.rows[2].cells)
    assert table.summary == "The evidence agrees on 2 classes: it is the choice of every criterion."


def test_a_skipped_model_has_only_its_size():
    table = table_of(ClassModel(n_classes=4, n_parameters=1234, flags=[SKIPPED]))
    assert [cell.text for cell in table.rows[0].cells] == ["4", "1,234"] + ["–"] * 15
    assert table.suggested is None
    assert "None of these models is usable" in table.summary


def test_a_choice_at_the_end_of_the_range_asks_for_more_classes():
    table = table_of(model(ITEMS, 1, 1200), model(ITEMS, 2))
    assert "try more classes" in table.summary


def test_one_model_or_none_is_no_comparison():
    assert "nothing to compare" in table_of(model(ITEMS, 2)).summary
    assert table_of().rows == []


def chosen(table, key):
    cells = zip(table.rows, column(table, key), strict=True)
    return [row.n_classes for row, cell in cells if cell.best]


def with_p(key, *ps):
    """Models from one class up, of which BIC chooses the second."""
    bics = [1200, 1000, 1100, 1150]
    return [model(ITEMS, k, bics[k - 1], **{key: p}) for k, p in enumerate([None, *ps], 1)]


def test_an_index_that_only_one_model_has_chooses_nothing():
    table = table_of(model(ITEMS, 1, 1200), model(ITEMS, 2, aicc=None))
    assert chosen(table, "aicc") == []
    assert "AICc" not in table.summary


@pytest.mark.parametrize("key", ["vlmr_p", "almr_p", "blrt_p"])
def test_a_test_chooses_the_model_before_its_first_failure_to_reject(key):
    assert chosen(table_of(*with_p(key, 0.001, 0.3, 0.01)), key) == [2]
    assert chosen(table_of(*with_p(key, 0.001, None, 0.3)), key) == []
    assert chosen(table_of(*with_p(key, 0.001, 0.01, 0.01)), key) == []


def test_the_summary_warns_when_the_almr_asks_for_more_classes():
    summary = table_of(*with_p("almr_p", 0.001, 0.01, 0.4)).summary
    assert "But the aLMR test favours 3 classes." in summary
    assert "too many classes" in summary
    assert "every added class" in table_of(*with_p("blrt_p", 0.01, 0.01, 0.01)).summary


def test_a_test_that_rejects_every_model_agrees_with_criteria_that_choose_the_largest():
    summary = table_of(*with_p("almr_p", 0.001)).summary
    assert summary.startswith("The evidence agrees on 2 classes")
    assert "too many" not in summary


def test_a_cell_tells_a_test_that_is_unavailable_from_one_still_to_come():
    weighted = model(ITEMS, 2, unavailable={"blrt": "Not valid with weights."})
    table = table_of(model(ITEMS, 1), weighted)
    assert [cell.awaited for cell in column(table, "vlmr_p")] == [False, True]
    cell = column(table, "blrt_p")[1]
    assert (cell.text, cell.note, cell.awaited) == ("n/a", "Not valid with weights.", False)


def test_the_bootstrap_cell_counts_its_draws_or_names_the_design_that_forbids_it():
    counts = {"draws": [1.0] * 49, "n_exceeding": 0, "n_failed": 0}
    blrt = Blrt(statistic=9, **counts, stop="settled", message="")
    table = table_of(model(ITEMS, 2, blrt=blrt, blrt_p=0.02), model(ITEMS, 3, blrt=blrt))
    assert [cell.text for cell in column(table, "blrt_p")] == ["0.020\n0 of 49", "0 of 49\nso far"]
    weighted = result(ITEMS, [model(ITEMS, 2, unavailable={"blrt": "Not valid."})])
    weighted.spec.weight = "w"
    assert column(fit_table(weighted), "blrt_p")[0].text == "not valid\nwith weights"


def test_a_bayes_factor_too_large_for_a_float_is_shown():
    logs = [-5000, 1.5, 5000]
    table = table_of(*(model(ITEMS, k, log_bayes_factor=x) for k, x in enumerate(logs, 1)))
    assert [cell.text for cell in column(table, "log_bayes_factor")] == ["<0.01", "4.48", ">100"]
    assert chosen(table, "log_bayes_factor") == [2]


def test_a_tiny_class_is_not_shown_as_empty():
    tiny = model(ITEMS, 2).model_copy(update={"class_shares": [0.9999, 0.0001]})
    assert column(table_of(tiny), "smallest_class")[0].text == "<0.1%"


def test_the_reports_do_not_import_plotly():
    code = "import sys, latentia.report.figures; sys.exit('plotly' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
