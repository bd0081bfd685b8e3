"""The command, the Python and the curl are really run, and give the analysis's numbers."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from latentia.analyses.choice import Choice
from latentia.analyses.followups.run import run_followup
from latentia.analyses.followups.spec import GroupsSpec, OutcomesSpec, PredictorsSpec
from latentia.api.archive import archive_of
from latentia.api.equivalents import equivalents
from tests.reuse.samples import WAVES, analysed, long, survey, wide

FILE = """-it's "$HOME"; a,b `c`.csv"""
ODD = "it's $HOME `x` \\ é"  # fit for a flag
ODDER = 'a, "b" @ {c}'  # not fit for one
FLAGS = {
    "items": [ODD, "b", "c", "often", "x"],
    "classes": [1, 2],
    "ordinal": "often",
    "merge": {"c": [1, 2]},
    "recode": {"columns": ["b"], "missing": [-1, 4], "reverse": True},
    "only": {"site": "North"},
    "dependent": ["b", "c"],
    "weight": "age",
    "frequency": "",
    "seed": 5,
}
CASES = {
    "flags": (survey, FLAGS),
    "odd names": (survey, {"items": [ODDER, "b", "c"], "class_order": {2: [2, 1]}}),
    "wide": (wide, {"waves": [["a1", None], ["a2", "b2"], ["a3", "b3"]], "stationary": True}),
    "long": (long, {"id": "id", "wave": "visit", "group": "site", "equal_over_groups": []}),
    "fixed": (wide, {"waves": WAVES, "fixed": "transitions from 2 to 1 = 0"}),
}


@pytest.fixture(scope="module", params=CASES)
def case(request, tmp_path_factory):
    data, settings = CASES[request.param]
    folder, frame = tmp_path_factory.mktemp("case"), data()
    if data is survey:
        frame = frame.rename(columns={"a": ODD, "d": ODDER})
    frame.to_csv(folder / FILE, sep="\t", index=False)
    choice = Choice(n_classes=2, reason=f"{ODD} {ODDER}")
    return request.param, folder, replace(analysed(folder / FILE, **settings), choice=choice)


def in_shell(script, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "no_proxy": "*"} | variables
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def assert_same(result, choice, findings):
    expected = findings.result.model_dump(mode="json")
    assert (result["spec"], result["models"]) == (expected["spec"], expected["models"])
    assert choice == findings.choice.model_dump()


def test_the_command(case):
    name, folder, findings = case
    found = equivalents(findings, FILE, "")
    assert found.needs_spec_file == (name in ("odd names", "fixed"))
    if found.needs_spec_file:
        archive_of(findings).save(folder / "spec.json")
    result = json.loads(in_shell(f"{found.command} --json", folder))
    assert_same(result, result["choice"], findings)


def test_the_python(case, monkeypatch):
    _, folder, findings = case
    monkeypatch.chdir(folder)
    exec(equivalents(findings, FILE, "").python, variables := {})
    result = variables["result"].model_dump(mode="json")
    assert_same(result, result["choice"], findings)


def test_the_curl(case, server):
    _, folder, findings = case
    names = {"2": [ODD, ODDER]}
    script = equivalents(replace(findings, class_names=names), FILE, server.url).curl
    analysis = json.loads(in_shell(script, folder, LATENTIA_TOKEN=server.token))
    assert_same(analysis["result"], analysis["choice"], findings)
    assert analysis["class_names"] == names


def test_followups_and_names_are_part_of_the_command_and_the_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    survey().rename(columns={"age": ODDER}).to_csv(FILE, index=False)
    findings = analysed(FILE, [ODD, ODDER], items=list("abcd"))
    specs = [
        PredictorsSpec(n_classes=2, predictors=[ODDER, "site"], baselines={"site": "South"}),
        OutcomesSpec(n_classes=2, outcomes=["y"], adjust_for=[ODDER]),
        GroupsSpec(n_classes=2, group="site"),
    ]
    findings.followups.extend(run_followup(findings.dataset, findings.result, s, 1) for s in specs)
    archive_of(findings).save("spec.json")
    found = equivalents(findings, FILE, "")
    exec(found.python, variables := {})
    printed = json.loads(in_shell(f"{found.command} --json", tmp_path))
    for result in printed, variables["result"].model_dump(mode="json"):
        for again, first in zip(result["followups"], findings.followups, strict=True):
            assert again.items() >= first.model_dump(mode="json").items()
        assert result["class_names"] == findings.class_names


def test_defaults_are_left_out():
    found = equivalents(analysed(survey(), items=list("abc"), classes=[1, 2]), "my data.csv", "")
    assert found.command == "latentia fit 'my data.csv' --items a,b,c --classes 1-2 --starts 8"
    assert "fit('my data.csv', items=['a', 'b', 'c'], classes=[1, 2], starts=8)" in found.python
