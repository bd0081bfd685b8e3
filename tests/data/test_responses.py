"""From the user's choices to response patterns."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from latentia.data.reader import read_dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection, choose_items
from latentia.errors import InputError

RNG = np.random.default_rng(1)
SURVEY = pd.DataFrame(
    {
        "id": range(60),
        "q1": [1, 2, 3, 4, 5] * 12,
        "q2": [1, 2, 3, 4, 5, 9] * 10,
        "q3": [1, 2, 3, 4, 5, -99] * 10,
        "often": ["Never", "Sometimes", "Always", "Don't know"] * 15,
        "colour": ["red", "green", "blue"] * 20,
        "same": 1,
        "blank": None,
        "comment": [f"Comment {number}" for number in range(60)],
        "score": RNG.normal(size=60),
    }
)
PATTERNS = pd.DataFrame(product([0, 1], repeat=4), columns=list("abcd"))
COUNTS = [40, 3, 0, 99, 1, 1, 7, 2, 9, 1, 5, 2, 12, 3, 1, 60]


def collect(frame, **choices):
    return collect_responses(read_dataset(frame), Selection(**choices))


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"items": []}, "No items"),
        ({"items": ["q1", "qq1"]}, "no column 'qq1'. Did you mean 'q1'"),
        ({"items": ["q1", "q1"]}, "'q1' more than once"),
        ({"items": ["same"]}, "'same' has fewer than two"),
        ({"items": ["q1"], "missing": ["1", "2", "3", "4"]}, "'q1' has fewer than two"),
        ({"items": ["blank"]}, "'blank'.*no answers"),
        ({"items": ["comment"]}, "'comment'.*free text"),
        ({"items": ["id"]}, "'id'.*an ID"),
        ({"items": ["score"], "treat": "categorical"}, "'score'.*too many"),
        ({"items": ["colour"], "treat": "continuous"}, "'colour' cannot be continuous"),
        ({"items": ["q1"], "frequency": "score"}, "'score' contains '0.34"),
        ({"items": ["q1"], "frequency": "q3"}, "'q3' contains '-99'"),
        ({"items": ["q1"], "frequency": "q1"}, "both an item and the frequency"),
        ({"items": ["q2"]}, "'q2' contains '9'.*'missing'.*'valid'"),
        ({"items": ["q2"], "missing": ["9"], "valid": ["9.0"]}, "Both"),
        ({"items": ["q1"], "categorical": ["q1"], "continuous": ["q1"]}, "Both"),
        ({"items": ["q1"], "continuous": ["q3"]}, "'q3', which the items do not include"),
    ],
)
def test_bad_choices_are_refused_from_the_codebook(choices, message):
    with pytest.raises(InputError, match=message):
        choose_items(read_dataset(SURVEY).codebook, Selection(**choices))


@pytest.mark.parametrize(
    ("item", "choices", "categories", "n"),
    [
        ("q2", {"missing": ["9.0"]}, "1 2 3 4 5", 50),
        ("q2", {"valid": ["9"]}, "1 2 3 4 5 9", 60),
        ("q3", {}, "1 2 3 4 5", 50),
        ("q3", {"valid": ["-99"]}, "-99 1 2 3 4 5", 60),
        ("often", {"missing": ["never"]}, "Sometimes Always", 30),
        ("often", {"valid": ["don’t know"]}, "Never Sometimes Always Don't know", 60),
    ],
)
def test_codes_can_be_settled_both_ways(item, choices, categories, n):
    responses = collect(SURVEY, items=[item], **choices)
    assert " ".join(responses.items[0].categories) == categories
    assert responses.counts.sum() == n


def test_mixed_items_keep_their_order_and_values():
    items = ["score", "colour", "often", "q1", "q3"]
    responses = collect(SURVEY, items=items, continuous=["often", "q3"])
    rows = responses.pattern_of_row
    assert responses.codes[rows].tolist() == [[2 - i % 3, i % 5] for i in range(60)]
    expected = [SURVEY["score"], [1, 2, 3, np.nan] * 15, [1, 2, 3, 4, 5, np.nan] * 10]
    np.testing.assert_array_equal(responses.values[rows].T, expected)


def test_measurements_with_decimal_commas(read_text):
    numbers = RNG.normal(size=(700, 2)).round(6)
    lines = [f"{x:.6f};{y:.6f}".replace(".", ",") for x, y in numbers]
    dataset = read_text("\n".join(["x;y", *lines, "-99;NA"]))
    responses = collect_responses(dataset, Selection(missing=["-99"]))
    assert responses.pattern_of_row[-1] == -1
    np.testing.assert_array_equal(responses.values[responses.pattern_of_row[:-1]], numbers)


@pytest.mark.parametrize("name", ["count", "Freq", "n", "weight", "persone"])
def test_a_frequency_column_must_be_used_or_dismissed(name):
    table = PATTERNS.assign(**{name: COUNTS})
    for items in None, list("abcd"):
        with pytest.raises(InputError, match=f"'{name}' looks like the number of people"):
            collect(table, items=items)
    assert collect(table, items=list("abcd"), frequency="").counts.tolist() == [1] * 16
    responses = collect(table, frequency=name)
    assert responses.counts.tolist() == [count for count in COUNTS if count]
    assert responses.pattern_of_row[:4].tolist() == [0, 1, -1, 2]


def test_a_frequency_column_with_a_blank_is_not_passed_over():
    table = PATTERNS.assign(count=[None, *COUNTS[1:]])
    with pytest.raises(InputError, match="looks like the number of people"):
        collect(table)
    with pytest.raises(InputError, match="a blank cell"):
        collect(table, frequency="count")


@pytest.mark.parametrize("n_items", [3, 20])
def test_ordinary_columns_named_n_or_weight_do_not_block_a_fit(n_items):
    people = pd.DataFrame(RNG.integers(1, 6, (200, n_items))).add_prefix("q")
    for extra in {"n": RNG.integers(1, 6, 200)}, {"weight": RNG.integers(50, 99, 200)}:
        assert collect(people.assign(**extra)).counts.sum() == 200


def test_an_item_that_varies_only_in_rows_of_nobody_is_refused():
    with pytest.raises(InputError, match="'a' has fewer than two"):
        collect(PATTERNS.assign(count=[2] * 8 + [0] * 8), frequency="count")


@settings(derandomize=True, deadline=None, max_examples=30)
@given(seed=st.integers(0, 1000), n_categorical=st.integers(0, 70), n_continuous=st.integers(1, 3))
def test_patterns_are_the_sorted_distinct_rows(seed, n_categorical, n_continuous):
    rng = np.random.default_rng(seed)
    distinct = rng.choice([0, 1, np.nan], (12, n_categorical + n_continuous))
    distinct[:2] = [[0], [1]]
    distinct[6:, :-2] = distinct[5, :-2]  # rows that differ only in their last items
    answers = rng.permutation(np.vstack([distinct, rng.choice(distinct, 30)]))
    frame = pd.DataFrame(answers).add_prefix("q")
    names = list(frame.columns)
    responses = collect(frame, items=names, continuous=names[n_categorical:])

    def comparable(codes, values):
        return map(tuple, np.hstack([np.nan_to_num(codes, nan=-1), np.nan_to_num(values, nan=2)]))

    answered = ~np.isnan(answers).all(axis=1)
    rows = list(comparable(*np.hsplit(answers[answered], [n_categorical])))
    patterns = list(comparable(responses.codes, responses.values))
    assert list(zip(patterns, responses.counts, strict=True)) == sorted(Counter(rows).items())
    assert [patterns[index] for index in responses.pattern_of_row[answered]] == rows
    assert (responses.pattern_of_row[~answered] == -1).all()


def test_a_member_of_the_battery_that_is_left_out_is_reported():
    responses = collect(SURVEY[["q1", "q3"]].assign(q2=["1", "3", "1,3"] * 20))
    assert responses.notes[0].startswith("Column 'q2' is not among the items. Cells such as '1,3'")
