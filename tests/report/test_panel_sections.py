"""A panel's figures, and the tests that its pages offer."""

import json

import pytest

from latentia.analyses.panel.results import Group
from latentia.errors import InputError
from latentia.report.colours import CLASS_COLOURS
from latentia.report.sections import topic_sections
from tests.report.panels import SMOKES, panel_result
from tests.report.results import model, result, validate


def offers(found, topic):
    sections = topic_sections(found, 2, topic, None)
    return {offer.label: offer.changes for section in sections for offer in section.offers}


def test_a_ribbon_is_as_thick_as_its_flow_and_has_the_colour_of_its_origin():
    [part] = topic_sections(panel_result(), 2, "transitions", None)[0].parts
    validate(part.figure)
    ribbons = [trace for trace in part.figure["data"] if trace["type"] == "scatter"]
    everyone = sum(part.figure["data"][-1]["y"])
    shares = [(ribbon["y"][-1] - ribbon["y"][0]) / everyone for ribbon in ribbons]
    assert shares == pytest.approx([0.6, 0.15, 0.25, 0.48, 0.12, 0.4], abs=1e-3)
    assert [ribbon["fillcolor"] for ribbon in ribbons] == [CLASS_COLOURS[k] for k in (0, 0, 1)] * 2


def test_a_long_panel_flows_in_stretches_that_overlap_by_a_wave():
    flows = topic_sections(panel_result(25), 2, "transitions", None)[0]
    titles = [part.table.title for part in flows.parts]
    assert titles == ["Wave 1 to Wave 12", "Wave 12 to Wave 23", "Wave 23 to Wave 25"]


def test_shares_are_plotted_at_the_waves_times():
    [part] = topic_sections(panel_result(times=[0, 1, 5]), 2, "change", None)[0].parts
    validate(part.figure)
    line = part.figure["data"][0]
    assert (line["x"], line["y"]) == ([0, 1, 5], pytest.approx([0.75, 0.6, 0.48]))


def test_users_text_stays_inert():
    text = "<i>%{z}$x$"
    found = panel_result().model_copy(update={"waves": [text, "b", "c"]})
    sections = [topic_sections(found, 2, t, [text, ""])[0] for t in ("transitions", "change")]
    drawn = json.dumps([part.figure for section in sections for part in section.parts])
    assert not any(markup in drawn for markup in ("<i>", "%{z", "$"))


def test_each_test_changes_one_restriction():
    assert offers(panel_result(stationary=True), "tests") == {
        "Test stationarity": {"stationary": False, "classes": [2]},
        "Test equal measurement": {"measurement": "free", "classes": [2]},
    }
    grouped = panel_result().model_copy(update={"groups": [Group(label=x, n=50) for x in "ab"]})
    assert offers(grouped, "measurement")["Test equality over groups"]["equal_over_groups"] == []


def test_only_restrictions_that_can_matter_are_offered():
    assert offers(panel_result(2, recipe="manifest"), "tests") == {}


def test_one_wave_has_no_transitions():
    with pytest.raises(InputError, match="Only a panel"):
        topic_sections(result([SMOKES], [model([SMOKES], 2)]), 2, "transitions", None)
