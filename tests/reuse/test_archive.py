"""The spec file, and the check of the data against it."""

import json
from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest

from latentia import InputError, run
from latentia.analyses.choice import Choice
from latentia.analyses.followups.run import run_followup
from latentia.analyses.followups.spec import GroupsSpec, OutcomesSpec, PredictorsSpec
from latentia.api.archive import archive_of, load_archive
from latentia.data.dataset import Dataset
from tests.reuse.samples import WAVES, analysed, survey, wide

ITEMS = ["a", "b", "often", "x"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "survey.csv"
    mails = [f"p{i}@example.org" for i in range(150)]
    survey().assign(mail=mails).to_csv(path, sep=";", decimal=",", index=False, encoding="utf-16")
    return path


@pytest.fixture(scope="module")
def findings(path):
    found = analysed(path, ["Low", "High"], items=ITEMS, only={"site": "North"}, seed=7)
    return replace(found, choice=Choice(n_classes=2, reason="Two are enough."))


@pytest.fixture(scope="module")
def archive(findings):
    return load_archive(json.loads(archive_of(findings).to_bytes()))


def test_an_archive_runs_to_the_same_findings(path, tmp_path):
    first = analysed(path, ["Low", "High"], items=ITEMS, class_order={2: [2, 1]}, blrt=3, seed=7)
    specs = [
        PredictorsSpec(n_classes=2, predictors=["age"], reference=2, at=[{"age": 30}]),
        OutcomesSpec(n_classes=2, outcomes=["y"]),
        GroupsSpec(n_classes=2, group="site"),
    ]
    followups = [run_followup(first.dataset, first.result, spec, 1) for spec in specs]
    first = replace(first, followups=followups, choice=Choice(n_classes=2, reason="BIC"))
    archive_of(first).save(tmp_path / "spec.json")
    archive = load_archive(tmp_path / "spec.json")
    assert set(archive.checksum.columns) == {*ITEMS, "age", "y", "site"}
    again = run(path, archive, workers=2).model_dump()
    assert again.items() >= first.result.model_dump().items()
    assert again["followups"] == [each.model_dump() for each in followups]
    assert again["followups"][0]["predictions"][0]["values"] == {"age": 30}
    assert (again["class_names"], again["choice"]) == (first.class_names, first.choice.model_dump())
    with pytest.raises(InputError, match="not the data"):
        run(survey(seed=1), archive)
    archive.choice.n_classes = 3
    with pytest.raises(InputError, match="a model with 3 classes, but fits 2"):
        run(path, archive)


def test_a_stored_table_gives_the_checksum_of_the_original_file(findings, path, tmp_path):
    findings.dataset.save(tmp_path / "stored")
    archive = archive_of(replace(findings, dataset=Dataset.load(tmp_path / "stored")))
    assert list(archive.checksum.columns) == [*ITEMS, "site"]
    archive.check(archive.read(path))


def test_the_same_cells_pass_in_any_format(archive, tmp_path):
    frame = survey().drop(columns=["id", "y"]).iloc[:, ::-1]
    frame.to_csv(tmp_path / "r.csv", index=False, na_rep="NA")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    pyreadstat.write_sav(frame.fillna({"often": ""}), tmp_path / "a.sav")
    for data in frame, tmp_path / "a.xlsx", tmp_path / "a.sav":
        archive.check(archive.read(data))
    archive.check(archive.read(tmp_path / "r.csv", delimiter=",", encoding="utf-8"))


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (lambda d: d[1:], "they have 149 rows, and not 150"),
        (lambda d: d.drop(columns="b"), "they lack 'b'"),
        (lambda d: d.assign(x=d.x.mask(d.index == 0, 50.001)), "the cells of 'x' differ"),
        (lambda d: d.assign(often=d.often.replace("Never", "No")), "the cells of 'often' differ"),
        (lambda d: d.assign(site=d.site[::-1].to_numpy()), "the cells of 'site' differ"),
        (lambda d: d.astype({"often": pd.CategoricalDtype(ordered=True)}), "the cells of 'often'"),
    ],
)
def test_other_data_are_refused(archive, change, finding):
    with pytest.raises(InputError, match=f"not the data .* made with: {finding}"):
        archive.check(archive.read(change(survey())))


def test_a_panel_s_spec_survives_its_file(tmp_path):
    findings = analysed(wide(), waves=WAVES, fixed="transitions from 2 to 1 = 0")
    archive_of(findings).save(tmp_path / "spec.json")
    assert load_archive(tmp_path / "spec.json").spec == findings.result.spec


def test_a_plain_spec_and_a_result_load_without_a_checksum(findings):
    for fields in findings.result.model_dump(), findings.result.spec.model_dump():
        archive = load_archive(fields)
        assert (archive.spec, archive.checksum) == (findings.result.spec, None)


def test_another_version_is_noted(archive):
    assert archive.version_note() is None
    assert "0.0.0" in archive.model_copy(update={"version": "0.0.0"}).version_note()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ([1], "no spec"),
        ({"format": "latentia-model-1"}, "no spec"),
        ({"spec": {"clases": [2]}}, "clases' is not a known setting"),
        ({"spec": {}, "class_names": {"3": ["a"]}}, "has 1 for '3' classes"),
    ],
)
def test_a_wrong_file_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        load_archive(fields)
