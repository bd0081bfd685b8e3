"""The tables and figures on one model, and the refits that they offer."""

import pytest

from latentia.analyses.evidence import Blrt, Classification, Estimate, Residual, TableFit
from latentia.analyses.results import Flag, Maximum, SearchRecord
from latentia.analyses.spec import FitSpec
from latentia.report.offers import harder_search
from latentia.report.sections import topic_sections
from tests.report.results import model, rating, result, texts, validate

ITEMS = [rating("a"), rating("b"), rating("c")]


def sections(topic, names=None, **fields):
    found = topic_sections(result(ITEMS, [model(ITEMS, 2, **fields)]), 2, topic, names)
    for section in found:
        if section.figure:
            validate(section.figure)
    return {section.table.title: section for section in found}


def test_an_estimate_shows_its_error_and_interval_or_why_it_has_none():
    place = {"kind": "probability", "item": "a", "category": "1"}
    none = dict.fromkeys(["se", "lower", "upper"])
    estimates = [
        Estimate(**place, class_number=1, value=0.25, se=0.02, lower=0.2, upper=0.3, status="ok"),
        Estimate(**place, class_number=2, value=0, **none, status="boundary"),
    ]
    table = sections("estimates", ["Keen", ""], estimates=estimates)["Answer probabilities"].table
    assert [column.title for column in table.columns] == ["Item", "Answer", "Keen", "Class 2"]
    assert texts(table) == [["a", "1", "0.250 (0.020)\n0.200 to 0.300", "0.000\nboundary"]]


@pytest.mark.parametrize(("statistic", "lines"), [(12.0, [12.0]), (900.0, [])])
def test_the_null_distribution_keeps_its_shape_however_far_the_statistic_is(statistic, lines):
    draws = [3.0, 5.0, 9.0]
    blrt = Blrt(
        statistic=statistic, draws=draws, n_exceeding=0, n_failed=1, stop="complete", message=""
    )
    [section] = sections("tests", blrt=blrt, blrt_p=0.25).values()
    assert texts(section.table) == [["BLRT", f"{statistic:.3f}", "3", "0", "1", "0.250"]]
    assert section.figure["data"][0]["x"] == draws
    assert [shape["x0"] for shape in section.figure["layout"]["shapes"]] == lines


@pytest.mark.parametrize("sparse", [False, True])
def test_a_sparse_table_warns_against_its_p_values(sparse):
    fit = TableFit(g2=10, x2=12, df=8, g2_p=0.265, x2_p=0.151, sparse=sparse)
    table = sections("fit", table_fit=fit)["Overall fit"].table
    p = "0.265\nunreliable" if sparse else "0.265"
    assert texts(table)[0] == ["Likelihood ratio G²", "10.00", "8", p]
    assert ("too sparse" in table.rows[0].cells[-1].note) == sparse


def test_identification_is_stated_either_way():
    share = {"kind": "share", "class_number": 1, "value": 0.5, "status": "unidentified"}
    estimates = [Estimate(**share, se=None, lower=None, upper=None)]
    flags = [Flag(code="unidentified", message="The class shares are open.")]
    assert "passes both" in sections("fit", estimates=estimates)["Identification"].table.note
    flagged = sections("fit", estimates=estimates, flags=flags)
    assert flagged["Identification"].table.note == flags[0].message


def test_only_a_large_residual_offers_dependence_in_the_table_and_in_the_map():
    def pair(item, other_item, bvr):
        size = {"chi_square": 16 * bvr, "df": 16, "bvr": bvr, "large": bvr > 2}
        return Residual(item=item, other_item=other_item, **size, can_depend=True)

    residuals = [pair("a", "c", 6), pair("a", "b", 1), pair("b", "c", 0.5)]
    section = sections("fit", residuals=residuals)["Largest bivariate residuals"]
    large, *small = (row.offer for row in section.table.rows)
    assert (large.changes, small) == ({"dependent": [("a", "c")]}, [None, None])
    cells = section.figure["data"][0]
    assert cells["z"] == [[None, None, None], [1, None, None], [6, 0.5, None]]
    assert cells["customdata"] == [[None] * 3, [None] * 3, [large.model_dump(), None, None]]


def test_a_class_that_nobody_is_assigned_to_has_no_averages():
    found = Classification(
        modal_counts=[100, 0],
        average_posteriors=[[0.8, 0.2], None],
        error_matrix=[[1, 0], [1, 0]],
        odds_correct=[4, None],
        patterns=[],
    )
    table = sections("classification", classification=found)["Assignment to classes"].table
    assert texts(table) == [
        ["Class 1", "50.0%", "100", "0.800", "4.0"],
        ["Class 2", "50.0%", "0", "–", "–"],
    ]


def test_the_search_figure_has_a_step_for_each_maximum():
    maxima = [Maximum(loglik=-500, n_starts=7), Maximum(loglik=-503.5, n_starts=2)]
    counts = {"n_starts": 10, "n_converged": 9, "n_degenerate": 0, "n_at_best": 7}
    search = SearchRecord(stop="replicated", message="", **counts, maxima=maxima)
    section = sections("search", search=search)["Best solutions found"]
    assert texts(section.table)[1] == ["2", "-503.500", "3.500", "2"]
    assert section.figure["data"][1]["x"] == [0, 7, 9]


def test_a_search_can_be_made_harder_up_to_its_limit():
    assert harder_search(FitSpec()).changes == {"effort": 2}
    assert harder_search(FitSpec(starts=50)).changes == {"starts": 200}
    assert harder_search(FitSpec(effort=64)) is None
