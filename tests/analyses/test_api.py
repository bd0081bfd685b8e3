import json

import numpy as np
import pandas as pd
import pytest

import latentia
from latentia.analyses.results import FitResult
from tests.oracles import survey


@pytest.mark.parametrize(("name", "true"), [("student-life", 3), ("work-scales", 4)])
def test_the_examples_have_the_classes_that_they_claim(name, true):
    result = latentia.fit(latentia.example(name), starts=20)
    assert result.suggested.n_classes == true
    assert "id" not in result.spec.items
    assert "Log-likelihood" in repr(result)


def test_a_file_and_a_frame_give_the_same_result_which_survives_json(tmp_path):
    frame = survey(100, [3, 3, 3, 3], missing=0.1)
    frame.to_csv(tmp_path / "survey.csv", index=False)
    result = latentia.fit(tmp_path / "survey.csv", classes=[1, 2])
    assert result.models == latentia.fit(frame, classes=np.arange(1, 3)).models
    text = result.model_dump_json()
    assert FitResult.model_validate_json(text).models == result.models
    public = {"n_classes", "loglik", "n_parameters", "aic", "aicc", "bic", "ssbic", "entropy"}
    public |= {"class_shares", "vlmr_p", "almr_p", "blrt_p"}
    assert public <= json.loads(text)["models"][0].keys()


def test_every_input_row_is_classified_or_says_why_not():
    answers = [[1] * 4, [None] * 4, [2] * 4, [2] * 4, [1, None, 1, 1]]
    frame = pd.DataFrame(answers).assign(who=["007", "b", "c", "d", "e"])
    result = latentia.fit(frame, range(4), 2)
    table = result.classify(2, id="who")
    assert (result.n, result.n_rows, result.n_rows_excluded) == (4, 5, 1)
    assert list(table) == ["who", "class", "posterior_1", "posterior_2", "excluded"]
    assert table["who"].tolist() == ["007", "b", "c", "d", "e"]
    assert table["class"].tolist() == [1, pd.NA, 2, 2, 1]
    assert table["excluded"].dropna().to_dict() == {1: "no answers"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"classes": [0]}, "'classes' cannot be 0"),
        ({"classes": []}, "'classes' is not valid"),
        ({"starts": 0}, "'starts' cannot be 0"),
        ({"strats": 5}, "'strats' is not a known setting"),
        ({"workers": 0}, "Give 1 or more"),
        ({"items": "nothing"}, "no column 'nothing'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(latentia.InputError, match=message):
        latentia.fit(survey(50, [3, 3, 3]), **settings)


def test_only_fitted_models_can_classify():
    with pytest.raises(latentia.InputError, match="No 3-class model was fitted"):
        latentia.fit(survey(50, [2, 2, 2]), classes=[1, 3]).classify(3)
