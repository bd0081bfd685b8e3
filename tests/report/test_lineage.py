"""The class tree, and the profiles of every model side by side."""

import json

import pytest

from latentia.analyses.evidence import Lineage
from latentia.report.colours import CLASS_COLOURS
from latentia.report.sections import lineage_sections
from tests.report.results import measurement, model, nominal, rating, result, validate

# The third class is inherited from the second, and the second is new.
FLOWS = [[], [[0.5, 0.5]], [[1 / 3, 1 / 6, 0], [0, 1 / 6, 1 / 3]]]
LOOKS = [[0], [0, 1], [0, 2, 1]]


def figures(items, names=None):
    models = [
        model(items, k, lineage=Lineage(parent_classes=k - 1 or None, flows=flows, colours=looks))
        for k, (flows, looks) in enumerate(zip(FLOWS, LOOKS, strict=True), 1)
    ]
    found = [section.figure for section in lineage_sections(result(items, models), names or {})]
    for figure in found:
        validate(figure)
    return found


def test_both_figures_colour_the_classes_by_lineage():
    tree, panels = figures([rating("a"), rating("b")])
    colours = [[CLASS_COLOURS[look] for look in looks] for looks in LOOKS]
    assert [t["marker"]["color"] for t in tree["data"] if t["type"] == "bar"] == colours
    assert [line["line"]["color"] for line in panels["data"]] == colours[1] + colours[2]


def test_a_ribbon_is_as_thick_as_its_share_of_people():
    tree, _ = figures([rating("a")])
    [everyone] = next(trace["y"] for trace in tree["data"] if trace["type"] == "bar")
    shares = [(t["y"][-1] - t["y"][0]) / everyone for t in tree["data"] if t["type"] == "scatter"]
    assert shares == pytest.approx([1 / 2, 1 / 2, 1 / 3, 1 / 6, 1 / 6, 1 / 3], abs=1e-3)


def test_a_nominal_item_gets_a_row_for_each_answer():
    _, panels = figures([measurement("age"), nominal("by", ["bus", "car", "train"])])
    assert panels["layout"]["yaxis"]["ticktext"] == ["age", "by: bus", "by: car", "by: train"]


def test_users_text_stays_inert():
    text = "<i>%{x}$x$"
    drawn = json.dumps(figures([nominal(text, [text, "b", "c"])], {"2": [text, ""]}))
    assert not any(markup in drawn for markup in ("<i>", "%{", "$"))
