"""A mixture and the panel model of one wave that stands for it are the same model."""

import numpy as np
import pytest

from latentia.analyses.fit import run_fit
from latentia.analyses.followups.one_wave import Classes, as_markov
from latentia.analyses.sample import Sample
from latentia.analyses.spec import FitSpec
from latentia.data.reader import read_dataset
from latentia.engine.derivatives import point_of
from latentia.inference.information import Information
from tests.oracles import survey


@pytest.mark.parametrize("n_classes", [1, 3])
@pytest.mark.parametrize("covariances", ["zero", "equal"])
def test_it_has_the_same_likelihood_and_errors(n_classes, covariances):
    frame = survey(300, (3, 4, 2, 3), 2, missing=0.1, n_classes=3)
    dataset = read_dataset(frame)
    spec = FitSpec(
        items=[*frame],
        classes=[n_classes],
        ordinal=["c1"],
        continuous=["x0", "x1"],
        dependent=[("c2", "c3")],
        covariances=covariances,
        starts=8,
    )
    [stored], sample = run_fit(dataset, spec).models, Sample(dataset, spec)
    model, theta = as_markov(sample, sample.restore(stored)[1])
    assert model.map.n_parameters == stored.n_parameters
    assert model.settle(theta)[1] == pytest.approx(stored.loglik, abs=1e-6)
    assert np.allclose(Classes.of(model, theta).shares, [stored.class_shares])
    information = Information(point_of(model, theta), sample.sampling, lambda: None)
    assert information.scaling_factor == pytest.approx(stored.scaling_factor, abs=1e-4)
