"""Studies from Python."""

import gc
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import latentia
from latentia.api.designs import read_design
from latentia.api.study_progress import duration
from tests.oracles import survey
from tests.panel.oracles import chain_survey, spec_of

DESIGN = {
    "responses": [{"copies": 5, "probabilities": np.array([[0.8, 0.2], [0.2, 0.8]])}],
    "class_shares": (0.5, 0.5),
    "classes": range(1, 4),
    "n": [60, 200],
}


@pytest.fixture(scope="module")
def study():
    return latentia.simulate(DESIGN | {"title": "<i>mine</i>"}, 6, workers=1)


def test_the_frames_agree_with_the_replications(study):
    models = study.frame("replications")
    right = (models.aic_pick == 2).groupby(models.n).mean()
    rates = study.frame().query("criterion == 'aic'")
    assert rates.correct.tolist() == pytest.approx(right.tolist())
    picks = study.frame("picks").query("criterion == 'aic' and n_classes == 2")
    assert picks[["share", "lower"]].values.tolist() == rates[["correct", "lower"]].values.tolist()
    replicated = (models.n_at_best > 1).groupby([models.n, models.n_classes]).mean()
    assert study.frame("convergence").replicated.tolist() == pytest.approx(replicated.tolist())
    accuracy = models.groupby("n").accuracy.mean()
    assert study.frame("recovery").accuracy.tolist() == pytest.approx(accuracy.tolist())
    assert len(study.frame("parameters")) == 2 * (2 + 5 * 2 * 3)


def test_it_prints_and_shows_and_saves(study, tmp_path):
    assert "The population has 2 classes." in str(study)
    assert "&lt;i&gt;mine" in study._repr_html_()
    assert list(study.figures()) == ["plot"]
    shown = study.tables()["rates"].frame()["BIC"]
    assert shown.tolist() == pytest.approx([r.correct for r in study.rates[2::5]], abs=1e-3)
    study.save_replications(tmp_path / "models.csv")
    assert len(pd.read_csv(tmp_path / "models.csv")) == 2 * 6 * 3
    study.save_design(tmp_path / "design.json")
    assert latentia.simulate(tmp_path / "design.json", workers=1).rates == study.rates


def test_only_a_journal_that_was_named_stays(study, tmp_path, capsys, monkeypatch):
    short = latentia.simulate(DESIGN, 1, workers=1)
    folder = short._journal.parent
    del short
    gc.collect()
    assert not folder.exists()

    latentia.simulate(DESIGN, 2, workers=1, journal=tmp_path / "kept")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert latentia.simulate(DESIGN, 6, workers=1, journal=tmp_path / "kept").rates == study.rates
    assert re.search(r"Resuming: 4 of 12 .*\nEstimated time.*\n\r\[#", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"starts": None}, {"starts": 20, "finished": 4, "blrt": 9}),
        ({"starts": 50}, {"starts": 50, "finished": None}),
        ({"starts": 50, "finished": 5}, {"finished": 5}),
        ({"criteria": "bic"}, {"criteria": ["bic"], "blrt": None}),
        ({"criteria": ["blrt"]}, {"criteria": ["blrt"], "blrt": 9}),
        ({"blrt": False}, {"criteria": ["aic"], "blrt": None}),
        ({"n": np.arange(100, 300, 100)}, {"n": [100, 200]}),
    ],
)
def test_overrides(overrides, expected):
    design = read_design(DESIGN | {"criteria": "aic", "blrt": 9}, overrides)
    assert design.model_dump(include=set(expected)) == expected


@pytest.mark.parametrize(
    ("design", "overrides", "message"),
    [
        ("padget", {}, "built-in 'padgett-tipton'"),
        ("absent.json", {}, "cannot be opened"),
        (DESIGN | {"class_shares": [0.5, 0.2]}, {}, "'class_shares' is not valid. These add up"),
        (DESIGN, {"replication": 5}, "'replication' is not a known setting"),
        (DESIGN, {"workers": 0}, "number of workers"),
        ([1], {}, "In the design"),
        ({}, {}, "needs one population"),
    ],
)
def test_bad_input_is_named(design, overrides, message):
    with pytest.raises(latentia.InputError, match=message):
        latentia.simulate(design, **overrides)


def test_the_two_questions():
    frame = survey(300, [3, 3, 3, 3], 1)
    result = latentia.fit(frame, frame.columns, [1, 2], starts=8)
    trust = result.trust(2, replications=2, workers=1, treat=["categorical", "continuous"])
    assert (trust.true_classes, trust.design.n, trust.n_done) == (2, [result.n], 2)
    assert trust.recovery[0].parameters[0].true == result.models[1].class_shares[0]
    assert "hopeful" in str(trust)
    sizes = result.sample_size(2, replications=1, criteria="bic", workers=1)
    assert sizes.frame().n.tolist() == [30, 38, 75, 150, 300, 600, 1200]
    with pytest.raises(latentia.InputError, match="5"):
        result.trust(5)


def test_a_panel_can_ask_too():
    frame = chain_survey(300, n_waves=3, categories=(3, 3, 3))
    result = latentia.run(frame, spec_of(frame, classes=[2], starts=8).model_dump())
    found = result.trust(replications=1, classes=[1, 2], criteria="bic", workers=1)
    assert "has 2 states" in str(found)


def test_durations():
    assert [*map(duration, (0.1, 100, 1500, 9000))] == [
        *("1 second", "100 seconds", "25 minutes", "2 hours")
    ]


def test_the_manuals_examples_run(capsys, monkeypatch, tmp_path):
    text = (Path(__file__).parents[2] / "docs/simulation.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    Path("design.json").write_text(blocks["json"])
    exec(blocks["python"], {})
    assert capsys.readouterr().out.count("The population has 3 classes") == 2
    assert all(f"`{name}`" in text for name in latentia.Design.model_fields if name != "title")
