"""The command, the Python and the curl are really run, and give the analysis's numbers."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from latentia.analyses.choice import Choice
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
        assert shlex.split(found.command) == ["latentia", "run", f"./{FILE}", "spec.json"]
    else:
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


def test_defaults_are_left_out():
    found = equivalents(analysed(survey(), items=list("abc"), classes=[1, 2]), "my data.csv", "")
    assert found.command == "latentia fit 'my data.csv' --items a,b,c --classes 1-2 --starts 8"
    assert "fit('my data.csv', items=['a', 'b', 'c'], classes=[1, 2], starts=8)" in found.python
