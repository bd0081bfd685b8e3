"""Default settings against LMest, Mplus and independent calculations."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment

from latentia.analyses.fit import run_fit
from latentia.analyses.panel.spec import PanelSpec
from latentia.data.reader import read_dataset
from tests.panel.reference import PANELS, load


@pytest.mark.parametrize("case", PANELS)
def test_default_settings_reproduce_the_reference(shared, case):
    dataset, models = load(shared, case)
    for expected, spec in models:
        [model] = run_fit(dataset, spec).models
        name, identified = expected["id"], "unidentified" not in [f.code for f in model.flags]
        assert model.n_parameters == expected["free_parameters"], name
        assert model.loglik == pytest.approx(expected["loglik"], abs=0.01), name
        assert model.bic == pytest.approx(expected["BIC"], abs=0.02), name
        if "G2" in expected:
            assert model.table_fit.g2 == pytest.approx(expected["G2"], abs=0.02), name
            assert model.table_fit.df == expected["df"], name
        if "jacobian_rank" in expected:
            assert (model.rank, identified) == (expected["jacobian_rank"], expected["identified"])


@pytest.mark.parametrize("case", ["lta-two-waves", "lta-three-waves"])
def test_latent_transitions_match_mplus(shared, case):
    folder = shared / "reference" / "mplus" / case
    stored = json.loads((folder / "expected.json").read_text())
    [printed] = stored["runs"]
    spec = PanelSpec(waves=stored["columns"]["waves"], classes=[4])
    result = run_fit(read_dataset(pd.read_csv(folder / "data.csv")), spec)
    [model] = result.models
    assert (result.n, model.n_parameters) == (printed["n"], printed["free_parameters"])
    for name in "loglik", "bic", "entropy":
        assert getattr(model, name) == pytest.approx(printed[name], abs=0.003), name
    # In one run Mplus leaves a threshold just short of its boundary, where it counts for nothing.
    at_boundary = sum(row[0].status == "boundary" for m in model.matrices for row in m.cells)
    unfixed = (at_boundary - printed["thresholds_fixed_at_boundary"]) / model.n_parameters
    assert model.scaling_factor - unfixed == pytest.approx(printed["scaling_factor"], abs=0.0004)
    assert model.wave_entropies == pytest.approx(printed["entropy_by_wave"], abs=0.001)
    shares, ours = np.array(printed["class_proportions_by_wave"]), np.array(model.wave_shares[0])
    order = linear_sum_assignment(abs(shares[:, :, None] - ours[:, None]).sum(axis=0))[1]
    np.testing.assert_allclose(ours[:, order], shares, atol=0.001)
    transitions = np.array(model.transitions[0][0])[:, order][:, :, order]
    np.testing.assert_allclose(transitions, printed["transitions"], atol=0.001)
    for matrix in (matrix for matrix in model.matrices if matrix.item):
        errors = np.array([[cell.se or 0 for cell in row] for row in matrix.cells])[order]
        np.testing.assert_allclose(errors, printed["probabilities"][matrix.item]["se"], atol=0.001)
