import sys
from types import SimpleNamespace

import pytest

from latentia.cli import main
from tests.server.support import survey


@pytest.fixture
def latentia(monkeypatch, capsys, tmp_path):
    """Runs a command in a folder that holds survey.csv."""
    monkeypatch.chdir(tmp_path)
    survey().to_csv("survey.csv", index=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["latentia", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(out=out, err=err, error=ended.value.code)

    return run
