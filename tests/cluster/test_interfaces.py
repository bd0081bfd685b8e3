"""Python, the command line and the server all reach the cluster."""

import json

import pytest

import latentia as api
from tests.cli.conftest import latentia  # noqa: F401
from tests.server.support import ITEMS, WAVES, panel, survey

FIT = {"items": ITEMS, "classes": [3], "starts": 400}
FLAGS = "--items", ",".join(ITEMS), "--classes", "3", "--starts", "400"


@pytest.mark.parametrize(
    "call",
    [
        lambda **where: api.fit(survey(), **FIT, **where),
        lambda **where: api.run(survey(), FIT, **where),
        lambda **where: api.compare(survey(), by="merge", merge=[1, 2], **FIT, **where),
        lambda **where: api.fit(survey(), ITEMS, 2, starts=4).blrt(4, **where),
        lambda **where: api.panel(panel(), WAVES, 2, stationary=True, bootstrap=4, **where),
    ],
    ids=["fit", "run", "compare", "blrt", "panel"],
)
def test_python(busy, call):
    assert call(scheduler=busy).model_dump_json() == call().model_dump_json()


@pytest.mark.parametrize(
    "command",
    [
        ("fit", "survey.csv", *FLAGS),
        ("run", "survey.csv", "spec.json"),
        ("compare", "survey.csv", *FLAGS, "--by", "merge", "--merge", "1,2"),
        ("panel", "panel.csv", "--classes", "2", "--stationary", "--bootstrap", "4"),
    ],
    ids=lambda command: command[0],
)
def test_the_command_line(busy, latentia, tmp_path, command):  # noqa: F811
    (tmp_path / "spec.json").write_text(json.dumps(FIT))
    panel()[WAVES].to_csv("panel.csv", index=False)
    there = latentia(*command, "--json", "--scheduler", busy)
    assert not there.error
    assert there.out == latentia(*command, "--json").out
