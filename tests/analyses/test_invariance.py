"""What must not change a result."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from latentia.engine import workers
from tests.oracles import fit, survey

KINDS = {
    "categorical": ({"categories": [2, 3, 5, 4, 2]}, {}),
    "normal": ({"n_continuous": 3}, {"variances": "varying"}),
    "multinormal": ({"n_continuous": 3}, {"covariances": "varying"}),
    "mixed": ({"categories": [2, 4, 3], "n_continuous": 2}, {}),
}
every_kind = pytest.mark.parametrize(("shape", "options"), KINDS.values(), ids=KINDS)


@every_kind
@settings(max_examples=3, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999))
def test_a_weight_equals_repeated_rows_in_any_order(shape, options, seed):
    frame = survey(100, **shape, missing=0.1, seed=seed)
    weights = np.random.default_rng(seed).integers(0, 4, len(frame))
    weights[:5] = 2
    repeated = frame.loc[frame.index.repeat(weights)].sample(frac=1, random_state=seed)
    weighted = fit(frame.assign(people=weights), [1, 2], frequency="people", starts=8, **options)
    plain = fit(repeated, [1, 2], starts=8, **options)
    assert weighted.n == plain.n
    assert weighted.models == plain.models


@every_kind
def test_neither_workers_nor_task_length_change_a_digit(shape, options, monkeypatch):
    frame = survey(300, **shape, missing=0.1)
    alone = fit(frame, [1, 2, 3], workers=1, **options)
    assert fit(frame, [1, 2, 3], workers=3, **options).models == alone.models
    monkeypatch.setattr(workers, "TASK_COST", 1e6)
    assert fit(frame, [1, 2, 3], workers=2, **options).models == alone.models


@every_kind
def test_the_seed_changes_the_starts_but_not_the_classes_or_their_order(shape, options):
    frame = survey(900, **shape, n_classes=3, seed=2)
    first, second = (fit(frame, 3, seed=seed, **options).models[0] for seed in (1, 2))
    assert first != second
    assert first.loglik == pytest.approx(second.loglik, abs=1e-5)
    assert first.class_shares == pytest.approx(second.class_shares, abs=1e-3)


def test_classes_are_ordered_by_mean_response():
    rng = np.random.default_rng(0)
    level = rng.choice([0.5, 0.9, 0.1], 900, p=[0.6, 0.3, 0.1])
    frame = pd.DataFrame(1 + rng.binomial(4, level[:, None], (900, 6))).add_prefix("c")
    (model,) = fit(frame, 3).models
    assert model.class_shares == pytest.approx([0.1, 0.6, 0.3], abs=0.04)
    assert model.profiles[0].means == pytest.approx([1.4, 3.0, 4.6], abs=0.15)


@pytest.mark.parametrize("codes", [[0, 1, 2], [-1, 0, 1], [1, 2, 5], [3, 2, 1], ["b", "c", "a"]])
def test_any_codes_give_the_same_fit(codes):
    frame = survey(200, [3, 3, 3, 3], missing=0.1)
    recoded = frame.apply(lambda column: column.map(dict(enumerate(codes, 1))))
    for ours, theirs in zip(fit(frame, [1, 2]).models, fit(recoded, [1, 2]).models, strict=True):
        assert theirs.n_parameters == ours.n_parameters
        assert theirs.loglik == pytest.approx(ours.loglik, abs=1e-6)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_of_measurement_only_shift_the_likelihood(unit):
    frame = survey(200, n_continuous=2)
    ours, theirs = (fit(frame * factor, 2).models[0] for factor in (1, unit))
    assert theirs.loglik == pytest.approx(ours.loglik - frame.size * np.log(unit), abs=1e-5)
    assert theirs.flags == []


def test_an_order_for_all_items_does_not_undo_a_reversal():
    scale = ["nie", "selten", "oft"]
    frame = survey(200, [3, 3, 3]).map(lambda code: scale[int(code) - 1])
    reversal = {"columns": ["c0"], "order": scale, "reverse": True}
    result = fit(frame, [1], recode=[reversal], order=[scale])
    assert [item.categories for item in result.items] == [scale[::-1], scale, scale]


def test_saved_classes_say_that_a_row_was_filtered_out():
    frame = survey(200, [3, 3, 3]).assign(done=["yes", "no"] * 100)
    saved = fit(frame, [2], only={"done": ["yes"]}).classify(2)
    assert saved.excluded.fillna("").tolist() == ["", "filtered out"] * 100
