"""One survey in 17 forms, against another program's fit to the clean one."""

import json

import pytest

import latentia
from latentia.data.reader import read_dataset
from latentia.errors import InputError

FILES = [
    *("clean.csv", "codes-from-zero.csv", "codes-centred.csv", "codes-tens.csv"),
    *("missing-codes.csv", "unicode-text.tsv", "decimal-commas.csv", "titled-semicolons.csv"),
    *("pasted-together.csv", "headerless.dat", "google-forms.csv", "surveymonkey.csv"),
    *("qualtrics.csv", "frequencies.csv", "labelled.sav", "labelled.dta", "workbook.xlsx"),
]


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_expected_fit(shared, name):
    path, options = shared / "inputs" / name, {}
    expected = json.loads((shared / "inputs" / "expected.json").read_text())
    if name == "frequencies.csv":
        with pytest.raises(InputError, match="set 'frequency' to 'count'"):
            latentia.fit(path, classes=[1, 2], workers=1)
        options = {"frequency": "count"}
    result = latentia.fit(path, classes=[1, 2], workers=1, **options)
    assert result.n == expected["n"]
    for model, reference in zip(result.models, expected["models"], strict=True):
        assert model.n_parameters == reference["n_parameters"]
        assert model.loglik == pytest.approx(reference["loglik"], abs=1e-3)


@pytest.mark.parametrize("name", ["google-forms.csv", "qualtrics.csv", "labelled.dta"])
def test_scales_are_in_their_true_order(shared, name):
    column = read_dataset(shared / "inputs" / name).codebook.columns[-1]
    scale = ["strongly disagree", "disagree", "neither agree nor disagree", "agree"]
    shown = [category.label.lower().split("= ")[-1] for category in column.categories]
    assert shown == [*scale, "strongly agree"]
