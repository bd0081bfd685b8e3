"""The comparison of groups against glca, on the 2008 General Social Survey."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from tests.followups.group_support import compare


def _by_size(classes, shares):
    """The reference has the largest class first."""
    order = np.argsort(shares)[::-1]
    tables = {p.item: np.array(p.probabilities)[order] for p in classes.profiles}
    return np.array([share.value for share in classes.shares])[order], tables


@pytest.mark.parametrize(("group", "n_classes"), [*product(["SEX", "DEGREE"], [2, 3])])
def test_it_reproduces_glca(shared, group, n_classes):
    folder = shared / "reference/cross-sectional/gss08-multigroup"
    case = json.loads((folder / "expected.json").read_text())
    _, found = compare(pd.read_csv(folder / "data.csv"), n_classes, group, items=case["items"])
    models = [m for m in case["models"] if (m["group"], m["K"]) == (group, n_classes)]
    assert models
    for expected in models:
        equal = expected["measurement_invariance"]
        model = found.model("equal" if equal else "free")
        assert not model.flags
        assert (found.n, model.n_parameters) == (expected["n"], expected["n_parameters"])
        assert [each.n for each in found.groups] == expected["group_sizes"]
        for name in "loglik", "aic", "bic":
            assert getattr(model, name) == pytest.approx(expected[name], abs=1e-4)
        shares = np.array([[share.value for share in each.shares] for each in model.groups])
        for g, classes in enumerate(model.groups):
            own, tables = _by_size(
                classes, expected["group_sizes"] @ shares if equal else shares[g]
            )
            assert own == pytest.approx(expected["class_shares_by_group"][g], abs=1e-4)
            wanted = (
                expected.get("item_probabilities") or expected["item_probabilities_by_group"][g]
            )
            for item, table in tables.items():
                assert table == pytest.approx(np.array(wanted[item]), abs=1e-4)
    for expected in case["invariance_tests"]:
        if expected["restricted"] == f"{group}_K{n_classes}_invariant":
            test = found.model("equal").test
            assert (test.against, test.df) == ("free", expected["df"])
            assert test.statistic == pytest.approx(expected["statistic"], abs=1e-4)
            assert test.p == pytest.approx(expected["p_chisq"], abs=1e-5)
