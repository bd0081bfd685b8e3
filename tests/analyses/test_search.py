"""The search's promises, and the marks on models that must not be chosen."""

from functools import partialmethod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import latentia
from benchmarks.datasets import padgett_tipton
from latentia.analyses.fit import run_fit
from latentia.analyses.spec import FitSpec
from latentia.data.reader import read_dataset
from latentia.engine import workers
from tests.oracles import fit, survey


def codes(model):
    return [flag.code for flag in model.flags]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 999),
    n_continuous=st.integers(0, 2),
    classes=st.sets(st.integers(1, 7), min_size=3),
    covariances=st.sampled_from(["zero", "equal", "varying"]),
)
def test_the_likelihood_never_falls_even_with_one_start(seed, n_continuous, classes, covariances):
    frame = survey(40, [3] * 5, n_continuous, n_classes=4, seed=seed)
    result = fit(frame, classes, starts=1, seed=seed, variances="varying", covariances=covariances)
    assert (np.diff([model.loglik for model in result.models]) > -1e-7).all()


def test_a_fixed_number_of_starts_is_run_and_recorded():
    for model in fit(survey(300, [4] * 6), [1, 2, 3], starts=37).models:
        search = model.search
        assert (search.stop, search.n_starts, search.n_converged) == ("fixed", 37, 37)
        assert sum(maximum.n_starts for maximum in search.maxima) == 37
        assert search.maxima[0].loglik == model.loglik
        assert search.maxima[0].n_starts == search.n_at_best


def test_the_search_goes_on_only_where_the_best_value_is_rare():
    true, overfitted = latentia.fit(padgett_tipton(400), classes=[3, 6]).models
    assert true.search.stop == "replicated"
    assert overfitted.search.stop == "budget"
    assert "a better one may exist" in overfitted.search.message
    assert 200 <= true.search.n_starts < 1000 <= overfitted.search.n_starts


@pytest.mark.parametrize("rare", [0, 0.01])
def test_unchosen_and_rare_categories_fit_without_complaint(rare):
    rng = np.random.default_rng(0)
    frame = padgett_tipton(500).replace(2, 1)
    frame = frame.mask(rng.random(frame.shape) < rare, 2)
    result = latentia.fit(frame, classes=range(1, 5), starts=20)
    assert result.suggested.n_classes == 3
    free = sum(frame.nunique() - 1)
    for k, model in enumerate(result.models, 1):
        assert model.flags == []
        assert model.search.n_converged == 20
        assert model.n_parameters == k - 1 + k * free
    assert result.items[0].categories == ["1", "2", "3", "4", "5"]
    assert any(row[1] for row in result.suggested.profiles[0].probabilities) == bool(rare)


def test_a_design_with_no_complete_row_fits():
    frame = survey(600, [4] * 9)
    forms = np.arange(600)[:, None] % 3 == np.arange(9) // 3
    assert fit(frame.mask(forms), [1, 2, 3]).suggested.n_classes == 2


def test_a_model_larger_than_the_table_is_skipped_and_the_rest_run():
    one, two, three = fit(survey(400, [2, 2, 2], seed=3), [1, 2, 3]).models
    assert (codes(one), codes(two), codes(three)) == ([], [], ["skipped"])
    assert (two.n_parameters, three.n_parameters, three.loglik) == (7, 11, None)
    assert "only 7 degrees of freedom" in three.flags[0].message


def test_a_collapsing_variance_is_named_and_never_suggested():
    frame = pd.DataFrame({"x0": np.repeat([1.0, 2, 3], [50, 60, 40])})
    result = fit(frame, [1, 2, 3, 4])
    assert [codes(model)[:1] for model in result.models] == [[], [], *[["degenerate"]] * 2]
    assert "the variance of 'x0' in class" in result.models[2].flags[0].message
    assert result.suggested.n_classes < 3


@pytest.mark.parametrize("variances", ["equal", "varying"])
def test_classes_far_apart_are_not_degenerate(variances):
    """The gap dwarfs their spread, so on standardised items they look as if they had collapsed."""
    frame = survey(300, n_continuous=2, n_classes=1)
    frame.loc[:99, "x0"] += 1000
    [two] = fit(frame, [2], variances=variances, starts=40).models
    assert codes(two) == []
    assert two.class_shares == pytest.approx([2 / 3, 1 / 3])


def test_degenerate_starts_lose_to_proper_ones():
    frame = survey(150, n_continuous=2, seed=3)
    frame.loc[:9, "x0"] = 50.0  # a heap of equal answers, on which a variance can collapse
    (model,) = fit(frame, 3, variances="varying").models
    assert model.search.n_degenerate > 0
    assert model.flags == []
    assert min(model.profiles[0].variances) > 1e-3 * frame.x0.var()


def test_an_item_computed_from_others_is_named():
    frame = survey(100, n_continuous=3).assign(x3=lambda frame: frame.x0 + frame.x1 / 10)
    result = fit(frame, [1, 2], covariances="equal")
    assert result.suggested is None
    assert "'x0', 'x1', 'x3' predict each other exactly" in result.models[0].flags[0].message


def test_a_class_that_adds_nothing_is_marked():
    frame = pd.DataFrame(np.repeat([[1] * 6, [2] * 6], [30, 20], axis=0)).add_prefix("c")
    two, three = fit(frame, [2, 3]).models
    assert two.entropy == pytest.approx(1)
    assert two.class_shares == pytest.approx([0.6, 0.4], abs=1e-5)
    for model in three, fit(frame, 3).models[0], fit(frame, 3, starts=5).models[0]:
        assert {"duplicate_classes", "empty_class"} & set(codes(model))


def test_running_out_of_steps_is_not_convergence(monkeypatch):
    monkeypatch.setattr(workers.Workers, "run", partialmethod(workers.Workers.run, max_steps=3))
    (model,) = fit(survey(300, [4] * 6), 3, starts=5).models
    assert codes(model) == ["unconverged"]
    assert model.search.n_converged == model.search.n_at_best == 0


def test_models_are_reported_as_they_finish_and_a_listener_can_cancel():
    dataset, seen = read_dataset(padgett_tipton(300)), []

    def listen(progress, result):
        seen.append((progress.fraction, len(result.models)))
        if len(result.models) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_fit(dataset, FitSpec(), on_progress=listen)
    assert seen == sorted(seen)
    assert {count for _, count in seen} >= {1, 2, 3}


def test_a_model_too_large_for_memory_is_refused():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 400))).add_prefix("x")
    with pytest.raises(latentia.InputError, match="the limit is 500,000"):
        fit(frame, 4, covariances="varying")
