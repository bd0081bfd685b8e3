"""New cases, scored by a model that has been through its file."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.stats import norm

from latentia import InputError
from latentia.api.saved import load_model, saved_model, score
from latentia.report.data_files import membership_table
from tests.reuse.samples import SCALE, WAVES, analysed, long, survey, wide

ITEMS = ["a", "b", "c", "often", "x", "y"]
LONG = {"id": "id", "wave": "visit", "items": ["a", "b", "x"]}


def through_file(findings):
    k = findings.result.models[-1].n_classes
    return load_model(json.loads(saved_model(findings, k).to_bytes()))


def scored(saved, data, **options):
    return score(saved, saved.read(data), **options)


def assert_scores_as_it_classifies(findings):
    expected = membership_table(findings, findings.result.models[-1].n_classes)
    found = score(through_file(findings), findings.dataset)
    expected = expected.loc[:, ~expected.columns.str.startswith("bch")]
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-8)


@pytest.fixture(scope="module")
def findings():
    return analysed(survey(), ["Low", "High"], items=ITEMS, missing="9")


@pytest.fixture(scope="module")
def saved(findings):
    return through_file(findings)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"classes": 1},
        {"ordinal": ["a", "often"], "dependent": [["a", "b"], ["b", "c"], ["x", "y"]]},
        {"variances": "varying", "covariances": "varying", "weight": "age"},
        {"treat": "continuous", "reverse": ["a", "often"], "merge": {"b": [1, 2]}},
        {"reverse": "a", "merge": ["Often", "Always"], "missing": 1, "treat": None},
        {"items": ["a", "b", "c"], "covariances": "equal"},
    ],
)
def test_scoring_the_training_data_classifies_them(settings):
    assert_scores_as_it_classifies(analysed(survey(), **{"items": ITEMS, **settings}))


def test_tick_boxes_options_and_separators_are_read_as_they_were():
    frame, rng = survey(), np.random.default_rng(1)
    frame["tick"] = np.where(frame.a > 2, "x", None)
    frame["uses"] = rng.choice(["Bus", "Car", "Bus;Car", "Car;Bike", "Bike", "Bus;Bike", None], 150)
    frame["pay"] = [f"{pay:,}" for pay in rng.integers(900, 90_000, 150)]
    items = ["b", "c", "tick", "uses [Bus]", "uses [Car]", "pay"]
    findings = analysed(frame, items=items, split="uses", valid="blank", thousands="pay")
    assert_scores_as_it_classifies(findings)
    alone = scored(through_file(findings), frame[5:6]).filter(like="posterior")
    expected = membership_table(findings, 2).filter(like="posterior")[5:6]
    np.testing.assert_allclose(alone, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (wide, {"waves": WAVES}),
        (wide, {"waves": [["a1", None], ["a2", "b2"], ["a3", "b3"]], "measurement": "free"}),
        (wide, {"waves": WAVES, "group": "site", "equal_over_groups": [], "markov_order": 2}),
        (wide, {"waves": WAVES, "chains": 2, "fixed": "transitions from 2 to 1 = 0"}),
        (wide, {"waves": ["a1", "a2", "a3"], "recipe": "mover_stayer"}),
        (long, LONG | {"group": "site", "ordinal": "a", "stationary": True, "reverse": "b"}),
    ],
)
def test_scoring_a_training_panel_classifies_it(data, settings):
    assert_scores_as_it_classifies(analysed(data(), **settings))


def test_one_row_follows_bayes_rule(findings, saved):
    model = findings.result.models[0]
    profile = {each.item: each for each in model.profiles}
    joint = [
        model.class_shares[k]
        * profile["a"].probabilities[k][2]
        * profile["often"].probabilities[k][1]
        * norm.pdf(55.5, profile["x"].means[k], profile["x"].variances[k] ** 0.5)
        for k in range(2)
    ]
    row = {"y": None, "X": 55.5, "often": " SOMETIMES", "c": "Refused", "b": 9, "a": "3.0"}
    [found] = scored(saved, pd.DataFrame([row])).to_dict("records")
    assert [found["posterior_1"], found["posterior_2"]] == pytest.approx(joint / sum(joint))
    assert found["class_name"] == ["Low", "High"][np.argmax(joint)]


def test_a_new_person_of_a_panel_follows_bayes_rule():
    findings = analysed(long(), **LONG | {"items": ["a", "b"]}, group="site")
    model, saved = findings.result.models[0], through_file(findings)
    a, b = (np.array(profile.probabilities) for profile in model.profiles)
    first, second = np.array(model.transitions[1][0])
    paths = np.einsum(
        "i,i,ij,jk,k,k->ijk", model.initial[1][0], a[:, 0], first, second, a[:, 3], b[:, 1]
    )
    new = pd.DataFrame(
        {"id": "x", "visit": [3, 1], "a": [4, 1], "b": [2, None], "site": ["south", ""]}
    )
    expected = [paths.sum(axis=(0, 1)), paths.sum(axis=(1, 2))] / paths.sum()
    np.testing.assert_allclose(scored(saved, new).filter(like="posterior"), expected, atol=1e-7)
    assert scored(saved, new[1:]).excluded.tolist() == ["no group"]
    for change, message in [
        ({"visit": [3, 4]}, "'visit' contains '4' in data row 2"),
        ({"visit": [3, 3]}, "rows 1 and 2 both hold wave '3'"),
        ({"site": ["South", "East"]}, "'site' contains 'East' in data row 2"),
        ({"site": ["South", "North"]}, "changes within a person"),
    ]:
        with pytest.raises(InputError, match=message):
            scored(saved, new.assign(**change))


def test_a_path_that_the_model_rules_out_is_excluded():
    frame = wide().assign(a3=lambda d: d.a3.mask((d.a2 == 4) & (d.a3 == 1)))[["a2", "a3"]].dropna()
    fixed = "transitions from 4 to 1 = 0"
    saved = through_file(analysed(frame, waves=["a2", "a3"], recipe="manifest", fixed=fixed))
    found = scored(saved, pd.DataFrame({"a2": [4, 4], "a3": [1, 3]}))
    assert found.excluded.fillna("").tolist() == ["answers that the model rules out", ""]
    assert found.class_name[1] == "3"


def test_any_single_row_of_a_file_scores_as_it_did_among_the_others(findings, saved, tmp_path):
    expected = membership_table(findings, 2).filter(like="posterior")
    for row in range(0, 150, 7):
        survey()[row : row + 1].iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
        found = scored(saved, tmp_path / "new.csv", id_column="id")
        assert found["id"].tolist() == [f"{row:04}"]
        np.testing.assert_allclose(found.filter(like="posterior"), expected[row : row + 1], 0, 1e-9)


def test_codes_and_value_labels_stand_for_each_other(tmp_path):
    codes = survey()[list("abcd")].assign(d=lambda frame: frame.d.fillna(9))
    labels = dict(enumerate(SCALE, 1)) | {9: "Refused"}
    path = tmp_path / "labelled.sav"
    pyreadstat.write_sav(codes, path, variable_value_labels=dict.fromkeys(codes, labels))
    words = codes.map(labels.get)
    for trained, others in [(path, [codes, words]), (codes, [path]), (words, [path])]:
        findings = analysed(trained, missing=9 if trained is codes else None)
        for other in others:
            found = scored(through_file(findings), other).posterior_1
            np.testing.assert_allclose(found, membership_table(findings, 2).posterior_1, atol=1e-9)
    with pytest.raises(InputError, match="'a' contains '1 = Always' in data row 1"):
        scored(through_file(analysed(path)), codes.assign(a="1 = Always"))


def test_a_file_without_a_header_is_read_with_the_training_names(tmp_path):
    survey()[list("abcd")].dropna().to_csv(path := tmp_path / "a.dat", header=False, index=False)
    findings = analysed(path, header=0, names="u1-u4")
    found = scored(through_file(findings), path).posterior_1
    np.testing.assert_allclose(found, membership_table(findings, 2).posterior_1, atol=1e-9)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("a", 7, "Column 'a' contains '7' in data row 3. The model knows '1', '2', '3' and '4'"),
        ("often", "Rarely", "Column 'often' contains 'Rarely' in data row 3"),
        ("x", "high", "Column 'x' contains 'high' in data row 3. The model needs a number"),
        ("x", -99, "Column 'x' contains '-99' in data row 3. That looks like a code"),
    ],
)
def test_an_unseen_code_is_named_until_it_is_listed_as_missing(saved, column, cell, message):
    new = survey()[:4].astype(object)
    new.loc[2, column] = None
    expected = scored(saved, new)
    new.loc[2, column] = cell
    with pytest.raises(InputError, match=message):
        scored(saved, new)
    pd.testing.assert_frame_equal(scored(saved, new, missing=[str(cell)]), expected)


def test_an_absent_column_and_an_unchosen_category_are_named(saved):
    with pytest.raises(InputError, match="needs the column 'often'"):
        scored(saved, survey().drop(columns="often"))
    gapped = through_file(analysed(survey().replace({"a": {2: 1}}), items=ITEMS))
    with pytest.raises(InputError, match=r"'a' contains '2' in data row \d+.*Nobody gave"):
        scored(gapped, survey())


def test_the_training_filter_drops_no_new_row():
    saved = through_file(analysed(survey(), items=ITEMS, only={"site": "North"}))
    assert scored(saved, survey()).excluded.dropna().to_dict() == {1: "no answers"}


def test_the_file_holds_nobody_s_data(saved):
    def leaves(value):
        parts = list(value.values()) if isinstance(value, dict) else value
        return (
            [leaf for part in parts for leaf in leaves(part)]
            if isinstance(parts, list)
            else [value]
        )

    frame = survey()
    private = {*frame["id"], *frame.x[frame.x % 1 > 0], *frame.y[frame.y % 1 > 0]}
    assert not private & set(leaves(json.loads(saved.to_bytes())))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "not valid JSON"),
        (lambda text: "[1, 2]", "not a model that Latentia saved"),
        (lambda text: '{"items": ["a"]}', "not a model that Latentia saved"),
        (lambda text: text.replace("model-1", "model-2"), "another version"),
        (lambda text: text.replace('"Low",', ""), "damaged.*'class_shares' must have 1 entries"),
        (lambda text: text.replace('"Often": 2.0', '"Often": 7'), "damaged.*'often'"),
        (lambda text: text.replace('"means"', '"mean"'), "damaged.*'means' is missing"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(saved, tmp_path, damage, message):
    saved.save(path := tmp_path / "model.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        load_model(path)
