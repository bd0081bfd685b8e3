"""Figures for paper, and as files."""

import asyncio
import copy
import json
import re
import struct

import pytest
from docx.image.image import Image
from lxml import etree

from latentia.report.change_figures import flow_diagram
from latentia.report.classes import latent_classes
from latentia.report.figure_export import NoChromeError, figure_file, figure_files, for_print
from latentia.report.figures import elbow_figure, profile_figure
from latentia.report.print_style import WIDTH, still
from latentia.report.profile_panels import profile_panels
from tests.report import results
from tests.report.panels import panel_result

ITEMS = [results.rating("a"), results.nominal("b"), results.measurement("c")]
RESULT = results.result(ITEMS, [results.model(ITEMS, k) for k in (2, 3, 30)])
PANEL = panel_result()
FIGURES = {
    "elbow": elbow_figure(RESULT),
    "lines": profile_figure(RESULT, 30),
    "bars": profile_figure(RESULT, 3, "bars"),
    "panels": profile_panels(RESULT, {}),
    "flows": flow_diagram(PANEL, PANEL.models[0], latent_classes(PANEL.models[0]), 0, range(3)),
}


@pytest.mark.parametrize("name", FIGURES)
def test_the_print_style_has_only_greys(name):
    before = copy.deepcopy(FIGURES[name])
    figure = for_print(FIGURES[name])
    results.validate(figure)
    colours = re.findall(r"#(\w\w)(\w\w)(\w\w)\b", json.dumps(figure))
    assert colours
    assert all(len(set(channels)) == 1 for channels in colours)
    assert FIGURES[name] == before


def test_no_two_classes_look_alike_in_print():
    lines = for_print(FIGURES["lines"])["data"]
    assert len({(line["marker"]["symbol"], line["line"]["dash"]) for line in lines}) == 30
    nodes = for_print(FIGURES["flows"])["data"][-1]["marker"]
    assert len(set(nodes["color"])) == len(set(nodes["pattern"]["shape"])) == 2


def test_panels_get_legends_where_nothing_can_be_hovered_over():
    legends = [trace["legend"] for trace in still(FIGURES["panels"])["data"]]
    assert legends == ["legend"] * 2 + ["legend2"] * 3 + ["legend3"] * 30


def test_a_png_has_300_dots_to_the_inch():
    png = figure_file(FIGURES["elbow"], "png", print_style=True)
    image = Image.from_blob(png)
    assert (image.horz_dpi, image.vert_dpi) == (300, 300)
    assert struct.unpack(">I", png[16:20])[0] == round(WIDTH * 300 / 96)


def test_an_svg_shows_names_as_they_are_even_from_a_notebook():
    names = ["<b>x</b> 50%_a", "$a$ =1+1"]

    async def in_a_running_loop():
        return figure_files([profile_figure(RESULT, 2, "lines", names)], "svg")

    [svg] = asyncio.run(in_a_running_loop())
    text = "".join(etree.fromstring(svg).itertext())
    assert all(name in text for name in names)


def test_without_chrome_the_error_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))
    with pytest.raises(NoChromeError, match="Install one"):
        figure_file(FIGURES["elbow"], "svg")
