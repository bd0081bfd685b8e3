"""Keeping only some rows."""

import numpy as np
import pandas as pd
import pytest

from latentia.data.filtering import kept_rows
from latentia.data.reader import read_dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection
from latentia.errors import InputError

VISITS = "arm,a,b\n1,1,2\n2,1,1\n1,2,1\n2,2,2\n1,,\n2,,\n"


def test_other_rows_are_left_out_and_counted(read_text):
    responses = collect_responses(read_text(VISITS), Selection(only={"arm": ["1.0"]}))
    assert [item.name for item in responses.items] == ["a", "b"]
    assert responses.pattern_of_row.tolist() == [0, -1, 1, -1, -1, -1]
    assert responses.notes == [
        "Left out 3 rows by keeping only '1.0' in 'arm'.",
        "Left out 1 row with no answer to any item.",
    ]


@pytest.mark.parametrize(
    ("only", "message"),
    [
        ({"arm": ["3"]}, "lists '3', which no row has. Choose from '1' and '2'"),
        ({"arm": []}, "lists no value"),
        ({"arm": ["5 to 1"]}, "no row has such a number"),
        ({"arm": [">=1"]}, "A range is written"),
        ({"arms": ["1"]}, "Did you mean 'arm'"),
        ({"arm": ["1"], "a": ["1"], "b": ["1"]}, "No row has the values"),
    ],
)
def test_mistakes_are_explained(read_text, only, message):
    with pytest.raises(InputError, match=message):
        collect_responses(read_text(VISITS), Selection(items=["a", "b"], only=only))


@pytest.mark.parametrize("seed", range(5))
def test_a_range_keeps_its_ends_and_no_missing_answer(seed):
    random = np.random.default_rng(seed)
    age = pd.Series(random.integers(10, 90, 300), dtype=float)
    low, high = sorted(age[20:22])
    age[:10] = np.nan
    dataset = read_dataset(pd.DataFrame({"age": age.mask(age.index < 5, -99)}))
    expected = {
        (f"at least {low}",): age >= low,
        (f"At most {high:.0f}",): age <= high,
        (f"{low} to {high}",): age.between(low, high),
        (f"at least {high}", ""): (age >= high) | age.index.isin(range(5, 10)),
    }
    for values, rows in expected.items():
        for codes in {"missing": ["-99"]}, {"recode": [{"columns": ["age"], "missing": ["-99"]}]}:
            kept = kept_rows(dataset, Selection(only={"age": values}, **codes))
            assert kept.tolist() == rows.tolist()


def test_a_range_guesses_nothing():
    frame = pd.DataFrame(
        {
            "score": [-99, *np.linspace(1, 9, 59)],
            "pay": [f"{950 + 7 * i:,}" for i in range(60)],
            "band": ["18 to 24", "25 to 34"] * 30,
        }
    )
    dataset = read_dataset(frame)

    def n_kept(name, value, **more):
        return kept_rows(dataset, Selection(only={name: [value]}, **more)).sum()

    assert n_kept("score", "at least 0") == 59
    assert n_kept("pay", "at least 1020", thousands=["pay"]) == 50
    assert n_kept("band", "18 to 24") == 30
    for name, message in ("score", "'-99' may mean"), ("pay", "'thousands'"), ("band", "holds"):
        with pytest.raises(InputError, match=message):
            n_kept(name, "at most 30")
