"""The comparison of groups against plain statements of its models."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from scipy.stats import norm

from latentia.analyses.fit import run_fit, sample_of
from latentia.analyses.followups.group_results import GroupsResult
from latentia.analyses.followups.groups import compare_groups
from latentia.analyses.followups.spec import GroupsSpec
from latentia.analyses.panel.spec import PanelSpec
from latentia.data.edits import Recode
from latentia.data.reader import read_dataset
from latentia.engine.workers import local_workers
from latentia.errors import InputError
from latentia.inference.difference import holm
from tests.followups.group_support import compare, loglik, two_groups
from tests.oracles import fit


def _item(found, name):
    return next(m for m in found.models if m.kind == "item" and m.free_items == [name])


def _check_nesting(found):
    free, equal = found.model("free"), found.model("equal")
    for model in found.models:
        assert model.loglik <= free.loglik + 1e-6
        assert model.kind == "equal_shares" or model.loglik >= equal.loglik - 1e-6
    assert found.model("equal_shares").loglik <= found.basis.loglik + 1e-6


FULL = {"variances": "varying", "covariances": "varying"}
# The settings, the items to free, and the parameters that each of those adds when it is freed
# alone, and that they add together.
STRUCTURES = {
    "mixed": ({}, {"c0": 4, "x0": 3}, 7),
    "ordinal": ({"ordinal": ["c0", "c1"]}, {"c0": 3}, 3),
    "varying variances": ({"variances": "varying"}, {"x1": 4}, 4),
    "equal covariances": ({"covariances": "equal"}, {"x0": 2}, 2),
    "only variances vary": ({"covariances": "equal", "variances": "varying"}, {"x0": 2}, 2),
    "a whole matrix": (FULL, {"x0": 2, "x1": 2, "x2": 2}, 6 + 12),
    "a continuous pair": ({"dependent": [("x0", "x1")]}, {"x0": 2, "x1": 2, "x2": 3}, 4 + 3 + 3),
}


@pytest.mark.parametrize(("settings", "alone", "together"), STRUCTURES.values(), ids=STRUCTURES)
def test_every_structure_has_the_likelihood_of_its_estimates(settings, alone, together):
    frame = two_groups(400, (3, 4, 2), 3, missing=0.1)
    result, found = compare(frame, 2, free_items=[*alone], starts=8, **settings)
    _check_nesting(found)
    assert not any(model.flags for model in found.models)
    for model in found.models:
        if model.groups:
            assert model.loglik == pytest.approx(loglik(frame, result, found, model), abs=1e-6)
    size = result.models[0].n_parameters
    assert {name: _item(found, name).test.df for name in alone} == alone
    sizes = [found.model(k).n_parameters for k in ("free", "equal", "partial", "equal_shares")]
    assert sizes == [2 * size, size + 1, size + 1 + together, size + together]
    one, other = (classes.profiles for classes in found.basis.groups)
    assert [a.item for a, b in zip(one, other, strict=True) if a != b] == [*alone]
    apart = [_alone(frame[frame["g"] == label], settings) for label in "ab"]
    assert found.model("free").loglik == pytest.approx(sum(apart), abs=1e-4)
    assert GroupsResult.model_validate_json(found.model_dump_json()) == found


def _alone(frame, settings):
    """The log-likelihood of a group on its own."""
    return fit(frame, [2], starts=16, **settings).models[0].loglik


def _maximum(logliks, start, weights):
    """The maximum by a general optimiser, and the sandwich's parts by differences."""
    best = minimize(lambda x: -weights @ logliks(x), start, method="BFGS", tol=1e-4, jac="3-point")
    steps = 1e-4 * np.eye(len(start))

    def scores(x):
        return np.array([logliks(x + step) - logliks(x - step) for step in steps]) / 2e-4

    bends = [(scores(best.x - step) - scores(best.x + step)) @ weights / 2e-4 for step in steps]
    return -best.fun, best.x, np.linalg.inv(bends), scores(best.x) * weights


@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"weight": "w", "cluster": "school"}])
def test_an_item_test_agrees_with_a_general_optimiser(design):
    """One ordinal item, which is freed, and two continuous ones."""
    frame, rng = two_groups(400, (4,), 2, shift={"c0": 1.0}), np.random.default_rng(1)
    frame["w"], frame["school"] = rng.uniform(0.3, 3, 400), rng.integers(40, size=400)
    _, found = compare(frame, 2, ordinal=["c0"], starts=8, **design)
    weights = frame["w"].to_numpy() / frame["w"].mean() if design else np.ones(400)
    group, answer = (frame["g"] == "b").to_numpy(int), frame["c0"].to_numpy(int) - 1
    measured = frame[["x0", "x1"]].to_numpy().T

    def logliks(x):
        share, means, sds = expit(x[:2])[group], x[2:6].reshape(2, 2, 1), np.exp(x[6:8])
        joint = np.log([1 - share, share])
        for values, mean, sd in zip(measured, means, sds, strict=True):
            joint -= ((values - mean) / sd) ** 2 / 2 + np.log(sd * (2 * np.pi) ** 0.5)
        own = np.resize(x[8:], (2, 4))  # by group: three intercepts and a location
        logits = np.c_[np.zeros(2), own[:, :3]] + np.multiply.outer(
            np.outer([0, 1], own[:, 3]), np.arange(4)
        )
        return np.logaddexp(*(joint + log_softmax(logits, axis=2)[:, group, answer]))

    traces, start = [], np.r_[0, 0, -1, 1, -1, 1, 0, 0]
    for model, n_own in (found.model("equal"), 4), (_item(found, "c0"), 8):
        best, x, inverse, scores = _maximum(logliks, np.r_[start, np.zeros(n_own)], weights)
        assert (model.n_parameters, model.loglik) == (len(x), pytest.approx(best, abs=1e-5))
        if "cluster" in design:
            scores = scores @ pd.get_dummies(frame["school"]).to_numpy(float) * (40 / 39) ** 0.5
        traces.append(np.trace(inverse @ scores @ scores.T))
        errors = np.sqrt(np.diag(inverse @ scores @ scores.T @ inverse))[:2]
        for classes, logit, se in zip(model.groups, x, errors, strict=False):
            share = classes.shares[1]
            ends = expit(logit + norm.ppf([0.5, 0.025, 0.975]) * se)
            assert [share.value, share.lower, share.upper] == pytest.approx(ends, abs=1e-4)
    scale = (traces[1] - traces[0]) / 4 if design else 1
    gain = 2 * (model.loglik - found.model("equal").loglik)
    assert model.test.statistic == pytest.approx(gain / scale, rel=1e-3)


@pytest.mark.parametrize("odd", ["c2", "x1"])
def test_it_names_the_item_that_differs(odd):
    frame = two_groups(2000, (2, 3, 3, 2), 2, shift={odd: 1.0})
    _, found = compare(frame, 2, free_items=[odd])
    tests = {m.free_items[0]: m.test for m in found.models if m.kind == "item"}
    assert [name for name, test in tests.items() if test.adjusted_p < 0.05] == [odd]
    assert found.model("equal").test.p < 0.001 < 0.05 < found.model("partial").test.p
    assert found.model("equal_shares").test.against == "partial"
    assert found.model("partial").loglik == pytest.approx(_item(found, odd).loglik, abs=1e-5)
    for classes, truth in zip(found.basis.groups, [0.35, 0.6], strict=True):
        assert classes.shares[1].lower < truth < classes.shares[1].upper


def test_a_dependent_pair_keeps_its_association_until_both_items_are_freed():
    frame, settings = two_groups(600, (3, 2, 2), 2), {"dependent": [("c0", "c1")], "starts": 8}
    result, found = compare(frame, 2, free_items=["c0", "c1"], **settings)
    _check_nesting(found)
    assert [_item(found, name).test.df for name in ("c0", "c1")] == [4, 2]
    assert found.basis.n_parameters == result.models[0].n_parameters + 1 + 4 + 2 + 2
    apart = [_alone(frame[frame["g"] == g], {"dependent": [("c0", "c1")]}) for g in "ab"]
    assert found.model("free").loglik == pytest.approx(sum(apart), abs=1e-4)


def test_classes_keep_the_chosen_order_in_every_group():
    frame = two_groups(900, (2, 2), 3, n_classes=3)
    result, found = compare(frame, 3)
    chosen = [profile.means for profile in result.models[0].profiles[2:]]
    for model in found.models:
        for classes in model.groups:
            assert np.allclose([p.means for p in classes.profiles[2:]], chosen, atol=0.4)


def test_people_without_a_group_are_left_out_with_answers_that_only_they_gave():
    frame = two_groups(400, (3, 3), 2)
    frame.loc[:29, "g"], frame.loc[:4, "c0"], frame.loc[30:39, "g"] = None, 4, "other"
    settings = {"ordinal": ["c0"], "starts": 8}
    _, found = compare(frame, 2, recode=[Recode(columns=["g"], missing=["other"])], **settings)
    result, rest = compare(frame[40:], 2, **settings)
    assert (found.n, found.n_excluded) == (360, 40)
    assert "Left out 40 people with no value of 'g'." in found.notes
    assert rest.model("equal_shares").loglik == pytest.approx(result.models[0].loglik, abs=1e-5)
    for one, other in zip(found.models, rest.models, strict=True):
        assert (one.n_parameters, one.bic) == (other.n_parameters, pytest.approx(other.bic))


def test_a_frequency_is_the_same_as_repeated_rows():
    frame = two_groups(600, (2, 2, 2, 2))
    pooled = frame.value_counts().rename("count").reset_index()
    found = compare(frame, 2, starts=8)[1], compare(pooled, 2, starts=8, frequency="count")[1]
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("settings", "absent", "n_lost"),
    [
        ({}, "c0", 4),
        ({"ordinal": ["c0"]}, "c0", 3),
        ({}, "x0", 3),
        ({"covariances": "equal"}, "x0", 5),
    ],
)
@pytest.mark.parametrize("n_groups", [2, 3])
def test_an_item_that_a_group_never_answered_has_no_parameters_there(
    settings, absent, n_lost, n_groups
):
    frame = two_groups(600, (3, 2), 3)
    frame.loc[400:, "g"] = frame["g"] if n_groups == 2 else "c"
    frame.loc[frame["g"] == "a", absent] = np.nan
    result, found = compare(frame, 2, free_items=[absent], starts=8, **settings)
    _check_nesting(found)
    assert not any(model.flags for model in found.models)
    free = found.model("free")
    assert free.n_parameters == n_groups * result.models[0].n_parameters - n_lost
    added = found.basis.n_parameters - found.model("equal").n_parameters
    assert added == (n_groups - 2) * (2 if "covariances" in settings else n_lost)
    assert ([absent] in [m.free_items for m in found.models if m.kind == "item"]) == (n_groups > 2)
    for model in free, found.basis:
        assert model.loglik == pytest.approx(loglik(frame, result, found, model), abs=1e-6)
    assert f"Nobody in the group 'a' answered '{absent}'" in " ".join(found.notes)


@pytest.mark.parametrize(("ordinal", "df"), [([], 6), (["c0"], 4)])
def test_an_answer_that_a_group_never_chose_still_counts(ordinal, df):
    frame = two_groups(500, (4, 2), 2)
    frame.loc[(frame["g"] == "a") & (frame["c0"] == 4), "c0"] = 3
    _, found = compare(frame, 2, ordinal=ordinal, starts=8)
    assert not any(model.flags for model in found.models)
    assert _item(found, "c0").test.df == df
    assert _item(found, "c0").test.adjusted_p < 0.001
    assert np.max(found.model("free").groups[0].profiles[0].probabilities, axis=0)[3] < 1e-6
    assert "Nobody chose '4' of 'c0' in the group 'a'" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("categories", "n_continuous", "code"), [((), 3, "degenerate"), ((2,) * 5, 0, "unidentified")]
)
def test_a_tiny_group_spoils_only_the_tests_that_rest_on_it(categories, n_continuous, code):
    frame = two_groups(500, categories, n_continuous)
    frame.loc[500] = frame.loc[0]
    frame.loc[[0, 500], "g"] = "tiny"
    _, found = compare(frame, 2, starts=8)
    flags = found.model("free").flags
    assert code in [flag.code for flag in flags]
    assert all("'tiny'" in flag.message for flag in flags)
    assert found.model("equal").test.p is None
    assert found.model("equal_shares").test.p is not None


def test_progress_only_rises():
    heard = []
    compare(two_groups(300, (2, 3), 2), 2, free_items=["c0"], tick=heard.append)
    assert heard == sorted(heard)
    assert 0 <= heard[0] < 0.9 < heard[-1] <= 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"group": "c0"}, "'c0' is an item of the model"),
        ({"group": "nowhere"}, "nowhere"),
        ({"group": "age"}, "age"),
        ({"only": {"g": ["a"]}}, "has only the value 'a'"),
        ({"group": "half"}, "fewer than two different answers to 'c1'"),
        ({"free_items": ["c9"]}, "'free_items' names 'c9'"),
        ({"free_items": ["c0", "c1", "x0"]}, "Keep at least one item equal"),
    ],
)
def test_what_cannot_be_meant_is_refused(settings, message):
    frame = two_groups(200, (2, 2), 1)
    frame["age"], frame["half"] = frame["x0"] + 40, frame["g"].mask(frame["c1"] == 1)
    with pytest.raises(InputError, match=message):
        compare(frame, 2, starts=2, **settings)


def test_a_panel_is_sent_to_its_own_setting():
    dataset = read_dataset(two_groups(200, (2, 2, 2)))
    spec = PanelSpec(waves=[["c0"], ["c1"], ["c2"]], classes=[2], starts=2)
    result, question = run_fit(dataset, spec, 1), GroupsSpec(n_classes=2, group="g")
    with local_workers(1) as workers, pytest.raises(InputError, match="Set 'group' in the panel"):
        compare_groups(
            dataset, sample_of(dataset, result.spec), result.models[0], question, workers, print
        )


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.6, 0.7]) == pytest.approx([0.12, 0.05, 0.12, 1, 1])
