"""Which columns are items when the user does not say."""

import numpy as np
import pandas as pd
import pytest

from latentia.data.reader import read_dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection
from latentia.errors import InputError

RNG = np.random.default_rng(1)
TRAITS = ["moral", "caring", "wise", "strong", "honest", "clever"]
RATINGS = pd.DataFrame(RNG.integers(1, 5, (400, 6)), columns=TRAITS)
TICKS = RNG.integers(0, 2, (60, 3))


def collect(frame, **choices):
    return collect_responses(read_dataset(frame), Selection(**choices))


def names(responses):
    return [item.name for item in responses.items]


@pytest.mark.parametrize("top", [3, 5])
def test_an_outcome_with_similar_codes_is_not_one_of_the_ratings(top):
    table = RATINGS.assign(VOTE3=RNG.integers(1, top + 1, 400))
    responses = collect(table)
    assert names(responses) == TRAITS
    assert responses.notes[0].startswith("Column 'VOTE3' is not among the items. It does not share")
    assert len(collect(table, items=["VOTE3"]).items[0].categories) == top


def test_a_rating_with_an_unchosen_end_stays_in_its_battery():
    short = RATINGS["clever"].clip(upper=3)
    assert names(collect(RATINGS.assign(wise=short))) == TRAITS
    rare = RATINGS.assign(clever=short, moral=[4, *short[1:]])
    assert names(collect(rare)) == TRAITS


def test_every_column_that_might_have_been_an_item_is_reported():
    others = {
        "smokes": RNG.choice(["Yes", "No"], 400),
        "degree": RNG.integers(1, 5, 400),
        "status": RNG.integers(1, 5, 400),
        "height": RNG.normal(size=400),
        "salary": ["950", "1,200"] * 200,
    }
    responses = collect(RATINGS.assign(**others))
    assert names(responses) == TRAITS
    assert all(f"'{name}'" in " ".join(responses.notes) for name in others)
    assert not collect(RATINGS.assign(**others), items=TRAITS).notes


@pytest.mark.parametrize(("tick", "blank"), [("1", ""), ("x", " "), ("Yes", ""), ("1.0", "  ")])
def test_tick_boxes_are_asked_about_and_then_read_as_yes_or_no(read_text, tick, blank):
    lines = [",".join([str(i), *([blank, tick][t] for t in row)]) for i, row in enumerate(TICKS)]
    dataset = read_text("\n".join(["id,tv,radio,web", *lines]))
    with pytest.raises(InputError, match=r"'tv', 'radio' and 'web'.*tick box.*'blank' under"):
        collect_responses(dataset, Selection())
    responses = collect_responses(dataset, Selection(valid=["blank"]))
    np.testing.assert_array_equal(responses.codes[responses.pattern_of_row], TICKS)


def test_tick_boxes_beside_ratings_are_left_out_and_leave_their_blanks_missing():
    table = RATINGS.astype(float).assign(tv=[1, np.nan] * 200)
    table.loc[0, "moral"] = np.nan
    assert "like a tick box" in collect(table).notes[0]
    responses = collect(table, items=["moral", "tv"], valid=["blank"])
    assert responses.codes[responses.pattern_of_row[0]].tolist() == [-1, 1]
    assert responses.codes[responses.pattern_of_row, 1].tolist() == [1, 0] * 200


def test_a_tick_box_saved_with_na_names_the_option():
    table = pd.DataFrame({"tv": ["1", "NA"] * 9})
    with pytest.raises(InputError, match="list 'NA' under 'valid'"):
        collect(table, items=["tv"])
    assert collect(table, items=["tv"], valid=["NA"]).counts.tolist() == [9, 9]
