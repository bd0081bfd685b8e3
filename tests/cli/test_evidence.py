"""Tests, details, choices and comparisons on the command line."""

import json
import re
import shlex

import numpy as np
import pytest

from latentia.api.terminal import as_text
from latentia.cli.arguments import parse_merge, spell
from latentia.report.table import Cell, Column, Table, columns, row
from tests.server.support import survey

QUICK = ["survey.csv", "--classes=1-3", "--starts=5"]


def test_the_design_and_the_model_reach_the_result(latentia):
    weights = np.random.default_rng(0).uniform(1, 3, 300)
    survey().assign(w=weights, school=np.arange(300) // 5).to_csv("survey.csv", index=False)
    options = ["--weight=w", "--cluster=school", "--ordinal=q5", "--merge=1,2@q1", "--effort=2"]
    options += ["--dependent=q1,q2", "--dependent=q3,q4", "--classes=2"]
    ended = latentia("fit", "survey.csv", *options, "--json")
    assert "Merged: 1 + 2 in 1 item" in ended.err
    assert "weights: w\nClusters: school\nDependent within a class: q1 and q2; q3" in ended.err
    result = json.loads(ended.out)
    expected = {"weight": "w", "cluster": "school", "effort": 2}
    assert expected.items() <= result["spec"].items()
    assert result["spec"]["dependent"] == [["q1", "q2"], ["q3", "q4"]]
    assert [item["categories"][0] for item in result["items"][:2]] == ["1 + 2", "1"]
    assert result["items"][4]["treat"] == "ordinal"


def test_the_tests_and_the_choice_are_in_both_outputs(latentia):
    arguments = ["fit", *QUICK, "--blrt=19", "--choose=3", "--reason=[b]Theory[/b]\x1b[2J"]
    result = json.loads(latentia(*arguments, "--json").out)
    assert result["choice"] == {"n_classes": 3, "reason": "[b]Theory[/b]\x1b[2J"}
    printed = latentia(*arguments).out
    assert "You chose 3 classes. [b]Theory[/b]\\x1b[2J" in printed
    assert "The 3-class model\n" in printed
    assert all(f"{result['models'][2][p]:.3f}" in printed for p in ("almr_p", "blrt_p"))


@pytest.mark.parametrize("width", [80, 120])
def test_details_give_every_estimate_within_the_width(latentia, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    arguments = ["fit", "survey.csv", "--classes=4,5", "--starts=5", "--details=5"]
    printed = latentia(*arguments).out
    estimates = json.loads(latentia(*arguments, "--json").out)["models"][1]["estimates"]
    assert {each["status"] for each in estimates} >= {"ok", "boundary"}
    for each in estimates:
        assert each["se"] is None or f"{each['value']:.3f} ({each['se']:.3f})" in printed
    assert "boundary: An estimate at the edge of its range" in printed
    assert max(len(line) for line in printed.splitlines() if "─" in line) <= width


def test_the_advised_merge_can_be_pasted_and_compared(latentia):
    frame = survey()
    frame.loc[frame.index[frame["q2"] == 5][2:], "q2"] = 4
    frame.rename(columns={"q2": "it's, @home"}).to_csv("survey.csv", index=False)
    offer = re.search("Merge with neighbours: (.*)", latentia("fit", *QUICK).out)[1]
    printed = latentia("compare", *QUICK, "--by=merge", *shlex.split(offer)).out
    assert "2 categories merged" in printed
    assert "cannot be compared" in printed


def test_the_offered_dependence_can_be_pasted_and_compared(latentia):
    frame = survey(1000)
    frame.loc[::2, "q2"] = frame["q1"]
    frame.rename(columns={"q2": "calm, mostly"}).to_csv("survey.csv", index=False)
    two = ["survey.csv", "--classes=2", "--starts=5"]
    printed = latentia("fit", *two, "--details=2").out
    assert "Search harder: --starts 20" in printed
    offer = shlex.split(re.search("Allow dependence: (.*)", printed)[1])
    found = json.loads(latentia("compare", *two, "--by=dependence", *offer, "--json").out)
    assert found["results"][1]["spec"]["dependent"] == [["q1", "calm, mostly"]]
    assert found["groups"][0]["best"]["bic"] == {"fit": 1, "n_classes": 2}


def test_a_comparison_holds_the_results_that_fit_gives(latentia):
    found = json.loads(latentia("compare", *QUICK, "--json").out)
    assert [fit["label"] for fit in found["fits"]] == ["Categorical", "Ordinal", "Continuous"]
    alone = json.loads(latentia("fit", *QUICK, "--treat=ordinal", "--json").out)
    assert found["results"][1] == alone


def test_scales_treated_as_continuous_are_warned_of_in_every_output(latentia):
    continuous = [*QUICK, "--treat=continuous"]
    assert "Fit as categorical: --treat categorical" in latentia("fit", *continuous).out
    assert "Padgett and Tipton" in latentia("fit", *continuous, "--json").err
    assert latentia("compare", *continuous, "--by=structure").out.count("Padgett and Tipton") == 1


def test_a_merge_is_read_as_it_is_spelt():
    merge = {"categories": ['>=5, "often"', "a@b"], "items": ["x@y", "q1"]}
    _, typed = shlex.split(spell({"merge": [merge]}))
    assert parse_merge(typed, []).model_dump() == merge
    assert parse_merge("1,2", []).items is None


def test_each_part_of_a_wide_table_repeats_its_labels_and_a_note_is_given_once(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    cells = [Cell(text=f"{k:010}\nedge", note="No error.") for k in range(5)]
    heads = columns(item="Item", answer="Answer", **{f"c{k}": f"C{k}" for k in range(5)})
    table = Table(title="T", columns=heads, rows=[row("q1", "yes", *cells)], n_labels=2)
    text = as_text(lambda terminal: terminal.table(table))
    assert re.findall(r"\d{10}", text) == [f"{k:010}" for k in range(5)]
    assert (text.count("q1    yes"), text.count("edge: No error.")) == (3, 1)


def test_a_group_is_named_over_its_columns_and_labels_wrap_only_for_room(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    label = "A label of more than forty letters, in one line"
    names = {"a": "", "b": "One", "c": "One", "d": "Two"}
    heads = [Column(key=key, title=f"{key}{key}{key}", group=group) for key, group in names.items()]
    table = Table(title="T", columns=heads, rows=[row(label, "1", "2", "3")])
    groups, titles, _, cells = as_text(lambda terminal: terminal.table(table)).splitlines()[2:]
    assert [groups.index(name) for name in ("One", "Two")] == [titles.index(key) for key in "bd"]
    assert cells.startswith(label)


def test_notes_on_cells_that_look_alike_say_where_they_are():
    weighted, unusable = Cell(text="n/a", note="Weighted."), Cell(text="n/a", note="Unusable.")
    rows = [row("2", "0.1", weighted), row("3", "0.2", weighted), row("4", unusable, unusable)]
    table = Table(title="T", columns=columns(k="K", lmr="LMR", blrt="BLRT"), rows=rows)
    assert as_text(lambda terminal: terminal.table(table)).splitlines()[-2:] == [
        "BLRT, rows 2 and 3: Weighted.",
        "LMR and BLRT, row 4: Unusable.",
    ]
