import json
import threading
from _thread import interrupt_main

import numpy as np
import pandas as pd
import pytest

import latentia
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.results import FitResult
from latentia.analyses.spec import MAX_DRAWS
from latentia.api.settings import make_spec
from tests.conftest import wait_until
from tests.oracles import survey
from tests.server.support import survey as two_classes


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
        ({"blrt": 2.5}, "'blrt' cannot be 2.5"),
        ({"dependent": "a"}, "pairs of items"),
        ({"weight": np.ones(50)}, "one column's name"),
        ({"merge": 1}, "two or more"),
        ({"merge": {"categories": [1, 2], "itmes": "a"}}, "itmes"),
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


@pytest.mark.parametrize(
    ("name", "natural", "written"),
    [
        ("dependent", ("a", 1), [["a", "1"]]),
        ("dependent", [("a", "b"), ["c", "d"]], [["a", "b"], ["c", "d"]]),
        ("dependent", [], []),
        ("merge", (1, 2), [{"categories": ["1", "2"], "items": None}]),
        ("merge", [[1, 2], [4, 5]], [{"categories": list(c), "items": None} for c in ("12", "45")]),
        ("merge", {"q": [1, 2]}, [{"categories": ["1", "2"], "items": ["q"]}]),
        ("merge", {("p", "q"): [[1, 2]]}, [{"categories": ["1", "2"], "items": ["p", "q"]}]),
        ("merge", {"categories": [1, 2], "items": 7}, [{"categories": ["1", "2"], "items": ["7"]}]),
        ("order", ("low", 2, "high"), [["low", "2", "high"]]),
        ("order", ["ab", "cd"], [["ab", "cd"]]),
        ("order", [["a", "b"], ("c", "d")], [["a", "b"], ["c", "d"]]),
        ("ordinal", "q1", ["q1"]),
        ("thousands", "pay", ["pay"]),
        ("weight", 0, "0"),
        ("only", {"age": [18, 19], 3: "f"}, {"age": ["18", "19"], "3": ["f"]}),
        ("waves", ("y1", 2), [["y1"], ["2"]]),
        ("waves", [("a1", "b1"), ("a2", None)], [["a1", "b1"], ["a2", None]]),
        ("equal_over_groups", "initial", ["initial"]),
        ("times", np.arange(3), [0, 1, 2]),
        ("bootstrap", True, 200),
        ("blrt", True, "auto"),
        ("blrt", False, None),
        ("blrt", np.int64(50), 50),
    ],
)
def test_settings_take_natural_forms(name, natural, written):
    spec = make_spec({name: natural}, PanelSpec)
    assert spec.model_dump(mode="json")[name] == written
    assert make_spec(dict(spec), PanelSpec) == spec


@pytest.fixture
def result():
    return latentia.fit(two_classes(), classes=[1, 2], starts=5)


def test_a_bootstrap_test_can_be_added_later(result):
    assert result.choose(2).blrt(19) is result
    at_once = latentia.fit(two_classes(), classes=[1, 2], starts=5, blrt=19)
    assert (result.spec, result.models) == (at_once.spec, at_once.models)
    assert result.models[1].blrt_p <= 0.05
    assert result.choice.n_classes == 2


def test_an_interrupted_bootstrap_test_goes_on_from_its_draws(result):
    def interrupt():
        wait_until(lambda: result.models[1].blrt)
        interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        result.blrt(MAX_DRAWS)
    kept = result.models[1].blrt.draws
    assert result.models[1].blrt_p is None
    assert result.blrt(len(kept) + 2).models[1].blrt.draws[:-2] == kept


def test_a_choice_is_printed_and_saved(result):
    result.choose(np.int64(2), "Both classes make sense.")
    assert "You chose 2 classes. Both classes make sense." in str(result)
    assert json.loads(result.model_dump_json())["choice"]["n_classes"] == 2


def test_the_choice_of_a_flagged_model_says_so():
    frame = survey(200, [2, 2, 2, 2])
    assert "3 classes, a model that is not usable" in str(latentia.fit(frame, None, 3).choose(3))


def test_estimates_come_as_a_frame_and_details_as_text(result):
    shares = result.estimates(2).query("kind == 'share'")
    assert shares["class_number"].tolist() == [1, 2]
    assert shares["value"].tolist() == pytest.approx(result.models[1].class_shares)
    assert shares["value"].between(shares["lower"], shares["upper"]).all()
    details = result.details(2)
    assert all(table.title in repr(details) for table in details)
    assert f"({shares['se'].iloc[0]:.3f})" in repr(details)


@pytest.mark.parametrize("method", ["choose", "estimates", "details"])
def test_a_model_is_named_by_itself_or_by_a_fitted_number(result, method):
    assert repr(getattr(result, method)(result.suggested)) == repr(getattr(result, method)(2))
    with pytest.raises(latentia.InputError, match="None names no model"):
        getattr(result, method)(None)
    with pytest.raises(latentia.InputError, match="no fitted model with 3 classes"):
        getattr(result, method)(3)


def test_the_variants_of_a_fit_include_that_fit(result):
    compared = latentia.compare(result, by="treatment")
    assert compared.results[0] is result
    assert "Ordinal" in repr(compared)


def test_only_fits_of_the_same_data_are_compared(result):
    measured = [latentia.fit(latentia.example("work-scales"), classes=k, starts=2) for k in (2, 3)]
    assert latentia.compare(measured).agreements[0].n == 800
    for arguments, settings, message in [
        ([result, measured[0]], {}, "different data"),
        ([result], {}, "got 1"),
        ([result, result], {"by": "merge"}, "either"),
        ([result], {"by": "colour"}, "choices for 'by'"),
        ([two_classes()], {}, "either"),
    ]:
        with pytest.raises(latentia.InputError, match=message):
            latentia.compare(*arguments, **settings)
