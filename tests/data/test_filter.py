"""Keeping only some rows."""

import pytest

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
        ({"arms": ["1"]}, "Did you mean 'arm'"),
        ({"arm": ["1"], "a": ["1"], "b": ["1"]}, "No row has the values"),
    ],
)
def test_mistakes_are_explained(read_text, only, message):
    with pytest.raises(InputError, match=message):
        collect_responses(read_text(VISITS), Selection(items=["a", "b"], only=only))
