"""A new order renumbers a panel's states in every group, chain and wave."""

import numpy as np
import pytest

from latentia import InputError
from latentia.analyses.blrt import run_analysis
from latentia.analyses.class_order import reorder
from latentia.analyses.panel.recruitment import recruitment
from latentia.data.reader import read_dataset
from tests.oracles import assert_same
from tests.panel.oracles import chain_survey, fit
from tests.panel.reference import TRIDIAGONAL, move

ORDER, SOURCE = [2, 3, 1], [1, 2, 0]  # not its own inverse
FRAME = chain_survey(500, 4, [3, 3], 1, missing=0.05, n_states=3)
SINGLE = chain_survey(600, 4, [3], n_states=3)
MODELS = {
    "plain": {},
    "groups": {"group": "g", "equal_over_groups": [], "measurement": "free"},
    "second order": {"markov_order": 2, "stationary": True, "ordinal": ["c0_1"]},
    "stayers": {"recipe": "latent_mover_stayer", "equal_over_chains": ["responses"]},
    "tied waves": {"tied": [[{"block": "transitions", "wave": w} for w in (2, 3)]]},
}


def cells(model, numbers):
    """By their place, in the given numbers of the states."""
    return {
        (i, *(numbers[k - 1] for k in states), column): cell.model_dump(exclude={"tie"})
        for i, matrix in enumerate(model.matrices)
        for states, row in zip(matrix.rows, matrix.cells, strict=True)
        for column, cell in zip(
            numbers if matrix.block in ("initial", "transitions") else matrix.columns,
            row,
            strict=True,
        )
    }


@pytest.mark.parametrize("settings", MODELS.values(), ids=MODELS)
def test_cells_errors_and_people_go_with_their_state(settings):
    dataset, before = read_dataset(FRAME), fit(FRAME, classes=[3], starts=8, **settings)
    untouched = before.model_dump()
    after = reorder(dataset, before, 3, ORDER)
    assert before.model_dump() == untouched
    [old], [new] = before.models, after.models
    assert any(cell["se"] for cell in cells(new, ORDER).values())
    assert_same(cells(new, ORDER), cells(old, [1, 2, 3]))
    np.testing.assert_allclose(new.wave_shares, np.array(old.wave_shares)[..., SOURCE])
    assert [ORDER[k - 1] for k in new.paths[0].states] == old.paths[0].states
    was, now = (recruitment(dataset, result, 3).filter(like="class_") for result in (before, after))
    assert now.map(lambda k: ORDER[k - 1]).to_numpy().tolist() == was.to_numpy().tolist()
    assert_same(reorder(dataset, after, 3, [3, 1, 2]).model_dump(), untouched)


def test_the_spec_gives_the_same_result_and_the_same_draws():
    dataset = read_dataset(SINGLE)
    plain = fit(SINGLE, classes=[2, 3], stationary=True, starts=8, blrt=2, bootstrap=2)
    moved = reorder(dataset, reorder(dataset, plain, 3, ORDER), 2, [2, 1])
    assert all(model.bootstrap.draws and model.blrt.draws for model in moved.models)
    assert_same(run_analysis(dataset, moved.spec).model_dump(), moved.model_dump())


def test_restrictions_that_number_the_states_allow_only_their_symmetries():
    dataset, result = read_dataset(FRAME), fit(FRAME, classes=[3], starts=8, fixed=TRIDIAGONAL)
    with pytest.raises(InputError, match="fixed or tied cells give the states their numbers"):
        reorder(dataset, result, 3, ORDER)
    mirrored = reorder(dataset, result, 3, [3, 2, 1])
    assert_same(cells(mirrored.models[0], [3, 2, 1]), cells(result.models[0], [1, 2, 3]))
    tied = fit(
        FRAME, classes=[3], starts=8, tied=[[move(1, 1), move(2, 2)]], class_order={3: ORDER}
    )
    assert tied.spec.class_order == {}
    assert "was not applied. The fixed or tied cells" in tied.notes[-1]


def test_states_that_are_categories_keep_their_order():
    with pytest.raises(InputError, match="the states are the categories of 'c0"):
        reorder(read_dataset(SINGLE), fit(SINGLE, recipe="manifest"), 3, ORDER)
