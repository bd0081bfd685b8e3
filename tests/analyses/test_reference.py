"""Default settings against the results of Mplus, poLCA and mclust."""

import pytest

from tests.reference import CASES, load

NAMES = {"aic": "aic", "bic": "bic", "abic": "ssbic", "entropy": "entropy"}


@pytest.mark.parametrize("case", CASES)
def test_default_settings_reproduce_the_reference(shared, case):
    enumeration = load(shared, case)
    result = enumeration.fit()
    assert len(result.models) == len(enumeration.expected) > 0
    for model in result.models:
        expected = enumeration.expected[model.n_classes]
        assert (result.n, model.n_parameters) == (expected["n"], expected["n_parameters"])
        assert model.flags == []
        assert model.loglik == pytest.approx(expected["loglik"], abs=0.01)
        if expected.get("identified", True):
            for theirs in NAMES.keys() & expected.keys():
                assert getattr(model, NAMES[theirs]) == pytest.approx(expected[theirs], abs=0.003)
            shares = expected.get("class_shares") or expected["class_proportions"]
            assert sorted(model.class_shares) == pytest.approx(sorted(shares), abs=0.002)
