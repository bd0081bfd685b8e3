"""Default settings against the results of Mplus, poLCA and mclust."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.stats import norm

from tests.reference import CASES, load

NAMES = {"aic": "aic", "bic": "bic", "abic": "ssbic", "entropy": "entropy"}
KINDS = {"probabilities": "probability", "means": "mean", "variances": "variance"}
PRINTED = 0.0006  # three decimals, and a little for convergence
# The largest gaps that the exact formulas are known to leave in the test's mean and SD.
VLMR_GAPS = {"election": 0.1, "lsay": 0.04, "els": 0.025}


@pytest.mark.parametrize("case", CASES)
def test_default_settings_reproduce_the_reference(shared, case):
    enumeration = load(shared, case)
    result = enumeration.fit()
    assert len(result.models) == len(enumeration.expected) > 0
    for model in result.models:
        expected = enumeration.expected[model.n_classes]
        identified = expected.get("identified", True)
        assert (result.n, model.n_parameters) == (expected["n"], expected["n_parameters"])
        assert [flag.code for flag in model.flags] == ([] if identified else ["unidentified"])
        assert model.loglik == pytest.approx(expected["loglik"], abs=0.01)
        if identified:
            for theirs in NAMES.keys() & expected.keys():
                assert getattr(model, NAMES[theirs]) == pytest.approx(expected[theirs], abs=0.003)
            shares = expected.get("class_shares") or expected["class_proportions"]
            assert sorted(model.class_shares) == pytest.approx(sorted(shares), abs=0.002)
        check_table_fit(model, expected)
        if case.startswith("mplus"):
            check_errors_and_classification(model, expected)
            check_residuals(model, expected)
        if "vlmr" in expected:
            gap = next((gap for name, gap in VLMR_GAPS.items() if name in case), 0.003)
            check_vlmr(model, expected["vlmr"], gap)


def check_table_fit(model, expected):
    printed, ours = expected.get("chi_square"), model.table_fit
    if ours and "g2" in expected:
        theirs = expected["g2"], expected["x2"], expected["df"]
        assert (ours.g2, ours.x2, ours.df) == pytest.approx(theirs, rel=1e-3)
    # Mplus deletes and caps cells of a model that fits very badly, or in a sparse table.
    if ours and printed and not printed["cells_deleted"] and model.n_classes > 1:
        theirs = printed["likelihood_ratio"], printed["pearson"], printed["df"]
        assert (ours.g2, ours.x2, ours.df) == pytest.approx(theirs, abs=0.003)


def check_errors_and_classification(model, expected):
    gaps = np.subtract.outer(expected["class_proportions"], model.class_shares)
    order = linear_sum_assignment(abs(gaps))[1]
    assert model.scaling_factor == pytest.approx(expected["scaling_factor"], abs=0.0004)
    for section, kind in KINDS.items():
        for item, printed in expected.get(section, {}).items():
            for k, theirs in zip(order, printed["se"], strict=True):
                wanted = (kind, item, k + 1), (kind, item, None)
                ours = [e for e in model.estimates if (e.kind, e.item, e.class_number) in wanted]
                assert [e.se or 0 for e in ours] == pytest.approx(np.ravel(theirs), abs=PRINTED)
    if model.n_classes == 1:
        return
    found = model.classification
    assert np.take(found.modal_counts, order) == pytest.approx(expected["modal_counts"], abs=0.51)
    for ours, theirs in [
        (found.average_posteriors, "average_posterior_by_modal_class"),
        (found.error_matrix, "modal_class_given_true_class"),
    ]:
        np.testing.assert_allclose(np.array(ours)[order][:, order], expected[theirs], atol=PRINTED)


def check_residuals(model, expected):
    ours = {f"{r.item} {r.other_item}": r for r in model.residuals}
    for pair in expected.get("bivariate_residuals", {}).get("pairs", []):
        found, theirs = ours[pair["items"]], (pair["pearson"], pair["likelihood_ratio"])
        assert (found.chi_square, found.likelihood_ratio) == pytest.approx(theirs, abs=0.013)
        assert np.ravel(found.z) == pytest.approx(pair["z"], abs=0.0045)


def check_vlmr(model, printed, gap):
    test = model.vlmr
    for name in ("statistic", "adjusted_statistic"):
        assert getattr(test, name) == pytest.approx(printed[name], abs=0.004)
    assert (test.mean, test.sd) == pytest.approx((printed["mean"], printed["sd"]), abs=gap)
    normal_tail = norm.sf(printed["statistic"], printed["mean"], printed["sd"])
    if printed["sd"] < 55 or abs(printed["p"] - normal_tail) > 1e-4:
        theirs = printed["p"], printed["adjusted_p"]
        assert (model.vlmr_p, model.almr_p) == pytest.approx(theirs, abs=0.00035)
