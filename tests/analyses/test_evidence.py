"""Tests of fit, classification and the bootstrap, against direct computation."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, chi2_contingency

from latentia.analyses.blrt import run_blrt
from latentia.analyses.sample import Sample
from latentia.analyses.spec import FitSpec
from latentia.data.reader import read_dataset
from latentia.engine.starts import generic_theta
from latentia.inference.bootstrap import resample
from latentia.report.verdict import choices
from tests import oracles
from tests.oracles import fit, survey


def test_one_class_has_the_tests_of_independence():
    frame = survey(600, [3, 4])
    [model] = fit(frame, [1]).models
    table = pd.crosstab(frame.c0, frame.c1)
    pearson, ratio = chi2_contingency(table), chi2_contingency(table, lambda_="log-likelihood")
    found, [residual] = model.table_fit, model.residuals
    assert (found.x2, found.g2, found.df) == pytest.approx((pearson[0], ratio[0], 6))
    assert found.g2_p == pytest.approx(chi2.sf(ratio[0], 6), abs=0, rel=1e-6)
    assert found.sparse == ((pearson.expected_freq >= 5).mean() < 0.8)
    assert (residual.chi_square, residual.likelihood_ratio) == pytest.approx((pearson[0], ratio[0]))


def test_missing_answers_are_held_against_the_unrestricted_table():
    """With gaps in one item only, that table is the first item's margin times the conditionals."""
    frame = survey(600, [3, 4])
    frame.loc[(frame.c0 == 1) & (frame.index % 2 == 0), "c1"] = np.nan
    [model] = fit(frame, [1]).models
    first, both = frame.c0.value_counts(), pd.crosstab(frame.c0, frame.c1).to_numpy()
    best = first @ np.log(first / 600) + (both * np.log(both / both.sum(1)[:, None])).sum()
    assert model.table_fit.g2 == pytest.approx(2 * (best - model.loglik), abs=1e-5)


def test_a_planted_dependence_has_the_largest_residual_until_it_is_modelled():
    frame = survey(2000, [3] * 7, seed=2)
    frame["c5"] = frame.c5.where(frame.index % 3 > 0, frame.c1)
    top = fit(frame, [2]).models[0].residuals[0]
    assert (top.item, top.other_item, top.large, top.can_depend) == ("c1", "c5", True, True)
    [model] = fit(frame, [2], dependent=[("c1", "c5")]).models
    [linked] = [r for r in model.residuals if (r.item, r.other_item) == ("c1", "c5")]
    assert linked.chi_square == pytest.approx(0, abs=1e-4)
    assert not linked.can_depend
    assert model.table_fit.sparse


def test_classification_lineage_and_bayes_factors_follow_from_the_posteriors():
    frame = survey(500, [3] * 5, 1, n_classes=3, seed=6).round()
    result = fit(frame, [1, 2, 3])
    _, two, three = result.models
    before, after = (oracles.posteriors(frame, result, model) for model in (two, three))
    modal, found = after.argmax(axis=1), three.classification
    averages = np.array([after[modal == k].mean(axis=0) for k in range(3)])
    np.testing.assert_allclose(found.average_posteriors, averages, atol=1e-9)
    errors = after.T @ np.eye(3)[modal] / after.sum(axis=0)[:, None]
    np.testing.assert_allclose(found.error_matrix, errors, atol=1e-9)
    right, shares = averages.diagonal(), np.array(three.class_shares)
    assert found.odds_correct == pytest.approx(right / (1 - right) / (shares / (1 - shares)))
    assert found.patterns[0].n == frame.value_counts().iloc[0]
    flows = pd.crosstab(before.argmax(axis=1), modal).to_numpy() / 500
    np.testing.assert_allclose(three.lineage.flows, flows)
    parent, child = np.unravel_index(flows.argmax(), flows.shape)
    assert three.lineage.colours[child] == two.lineage.colours[parent]
    assert sorted(three.lineage.colours) == [0, 1, 2]
    odds = two.correct_model_probability / three.correct_model_probability
    assert np.log(odds) == pytest.approx(two.log_bayes_factor)
    assert two.log_bayes_factor == pytest.approx((three.bic - two.bic) / 2)


def test_the_tests_do_not_depend_on_which_other_models_are_listed():
    frame = survey(400, [3] * 5, seed=1)
    alone, among = (fit(frame, k, blrt=9, starts=40).models[-1] for k in ([3], [2, 3]))
    assert alone.vlmr_p == pytest.approx(among.vlmr_p)
    assert alone.blrt.statistic == pytest.approx(among.blrt.statistic)
    assert alone.blrt.draws == pytest.approx(among.blrt.draws, abs=1e-6)


def test_draws_keep_the_pattern_of_missing_answers():
    frame = survey(200, [3, 3], 1, missing=0.3).dropna(how="all")
    sample = Sample(read_dataset(frame), FitSpec(items=[*frame], continuous=["x0"]))
    model = sample.model(2)
    draw = resample(model, generic_theta(model, 0), np.random.default_rng(0))
    assert sorted(draw.gaps.tolist()) == sorted(frame.isna().to_numpy().tolist())


@pytest.mark.parametrize("draws", ["auto", 12])
def test_the_bootstrap_is_the_same_when_resumed_or_shared_out(draws):
    frame = survey(300, [3] * 5, seed=1)
    result, dataset, seen = fit(frame, [1, 2, 3], starts=8), read_dataset(frame), []
    whole = run_blrt(dataset, result, draws, 1, lambda _, r: seen.append(r.model_copy(deep=True)))
    two, three = whole.models[1:]
    assert (two.blrt.n_exceeding, two.blrt_p) == (0, 1 / 50 if draws == "auto" else 1 / 13)
    assert three.blrt_p > 0.05
    assert (three.blrt.stop == "settled") == (draws == "auto")
    assert result.models[1].blrt is None
    for partial in (seen[3], seen[-3], whole):
        assert run_blrt(dataset, partial, draws, 2).models == whole.models


def test_tests_that_assume_a_simple_sample_say_why_they_are_absent():
    frame = survey(300, [2] * 5).assign(w=np.arange(300) % 3 + 1)
    [model] = fit(frame, [2], weight="w", blrt=5).models
    assert (model.blrt_p, model.table_fit.g2_p) == (None, None)
    assert "sampling weights" in model.unavailable["blrt"]
    assert model.vlmr_p is not None


def test_too_few_draws_to_reject_cast_no_vote():
    frame = survey(300, [3] * 5, seed=1)
    assert "blrt_p" not in choices(fit(frame, [1, 2, 3], starts=8, blrt=10))
    assert choices(fit(frame, [1, 2, 3], starts=8, blrt="auto"))["blrt_p"] == 2
