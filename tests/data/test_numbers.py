"""Numbers whose marks, rounding or size could mislead."""

import numpy as np
import pandas as pd
import pytest

from latentia.data.dataset import Dataset
from latentia.data.reader import read_dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection
from latentia.errors import InputError

RNG = np.random.default_rng(1)


def values(dataset, **choices):
    """Column x, row by row."""
    responses = collect_responses(dataset, Selection(items=["x"], treat="continuous", **choices))
    return responses.values[responses.pattern_of_row, 0].tolist()


def frame(cells):
    return read_dataset(pd.DataFrame({"x": cells}))


def semicolons(read_text, cells):
    return read_text("".join(f"{x};{i % 2}\n" for i, x in enumerate(["x", *cells])))


@pytest.mark.parametrize("mark", ",.")
@pytest.mark.parametrize("n_plain", [20, 300, 890])  # as a dictionary, and as plain texts
def test_thousands_separators_are_found_however_late(tmp_path, mark, n_plain):
    plain = [*range(100, 100 + n_plain)] * 2
    frame([*map(str, plain), f"1{mark}200", f"1{mark}050"]).save(tmp_path / "stored")
    dataset = Dataset.load(tmp_path / "stored")
    with pytest.raises(InputError, match=f"'x'.*'1{mark}200'.*'decimal' or 'thousands'"):
        values(dataset)
    assert values(dataset, thousands=["x"]) == [*plain, 1200, 1050]
    assert values(dataset, decimal=["x"]) == [*plain, 1.2, 1.05]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["950", "1,200", "1,234,567"], [950, 1200, 1234567]),
        (["950.5", "1,200", "2,000.25"], [950.5, 1200, 2000.25]),
        (["950,5", "1.200", "-2.000,25"], [950.5, 1200, -2000.25]),
        (["950,5", "1 200", "2\u202f000,25", "1'200"], [950.5, 1200, 2000.25, 1200]),
        (["950", "1,200", "0,125"], [950, 1.2, 0.125]),
        (["1.200", "3.141", "2.718"], [1.2, 3.141, 2.718]),
    ],
)
def test_marks_that_leave_no_doubt_are_read(cells, expected):
    assert values(frame(cells * 9)) == expected * 9


def test_a_measurement_in_doubt_does_not_drop_out_of_the_default_items():
    table = pd.DataFrame({"x": ["950", "1,200"] * 20, "y": RNG.normal(size=40)})
    with pytest.raises(InputError, match=r"'x'.*'thousands'"):
        collect_responses(read_dataset(table), Selection())


def test_three_decimals_are_doubted_unless_the_mark_is_the_files_own(read_text):
    commas, points = ["1,250", "35,125"] * 9, ["1.250", "35.125"] * 9
    assert values(semicolons(read_text, commas)) == values(frame(points)) == [1.25, 35.125] * 9
    assert values(frame(points), thousands=["x"]) == [1250, 35125] * 9
    for dataset in frame(commas), semicolons(read_text, points):
        with pytest.raises(InputError, match="thousands separator"):
            values(dataset)


@pytest.mark.parametrize(
    ("choices", "message"),
    [({"thousands": ["x"]}, "not in groups"), ({"thousands": ["x"], "decimal": ["x"]}, "Both")],
)
def test_a_wrong_reading_is_refused(choices, message):
    with pytest.raises(InputError, match=message):
        values(frame(["1.5", "2.25"] * 9), **choices)


@pytest.mark.parametrize(
    "cells",
    ["1,2|1,3|3,1", "1,2|1,3", "1|2|2,1|3", "1,5|1,2,5|2", "1, 2|2|3", "0|1|2|0,1|0,2", "2,10|1,2"],
)
def test_select_all_answers_are_not_decimals(cells):
    with pytest.raises(InputError, match=r"'x'.*several answers.*'decimal'"):
        values(frame(cells.split("|") * 9))


@pytest.mark.parametrize(
    "cells", ["1,3|1,7|2,0", "1|1,3|2,7|3,3", "1|1,5|2|2,5", "36,5|37|37,2", "0,1|0,4|0,9"]
)
def test_decimal_commas_are_not_select_all_answers(read_text, cells):
    cells = cells.split("|") * 9
    assert values(semicolons(read_text, cells)) == [float(x.replace(",", ".")) for x in cells]


def test_grades_that_could_be_lists_can_be_declared_numbers(read_text):
    dataset = semicolons(read_text, ["1", "1,3", "1,7", "2", "2,3"] * 9)
    with pytest.raises(InputError, match="'decimal'"):
        values(dataset)
    assert values(dataset, decimal=["x"]) == [1, 1.3, 1.7, 2, 2.3] * 9
    assert "x" in [item.name for item in collect_responses(dataset, Selection(decimal=["x"])).items]


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    "cells",
    [
        [0.3, 0.1 + 0.2],
        [1 / 3, 1 - 2 / 3],
        [1e20, 1.0000000000000002e20],
        [0, 0.1 + 0.2 - 0.3, -(2.0**-53)],
    ],
)
def test_a_column_that_is_constant_up_to_rounding_is_no_item(cells, as_text):
    x = np.resize([*map(repr, cells)] if as_text else cells, 60)
    dataset = read_dataset(pd.DataFrame({"x": x, "y": RNG.normal(size=60)}))
    assert [column.likely_item for column in dataset.codebook.columns] == [False, True]
    with pytest.raises(InputError, match="'x' has fewer than two"):
        values(dataset)


@pytest.mark.parametrize("spell", [float, repr])
def test_rounding_makes_no_category_of_its_own(spell):
    dataset = frame([spell(x) for x in (1, 2, 3, (0.1 + 0.2) * 10)] * 9)
    assert collect_responses(dataset, Selection()).counts.tolist() == [9, 9, 18]


@pytest.mark.parametrize(("size", "word"), [(1e-170, "small"), (1e170, "large")])
@pytest.mark.parametrize("codes", [[], [-99.0]])
def test_numbers_whose_squares_are_out_of_range_are_refused(size, word, codes):
    with pytest.raises(InputError, match=f"'x'.*too {word}.*Rescale"):
        values(frame([*RNG.random(50) * size, *codes]), missing=["-99"])


@pytest.mark.parametrize(("offset", "size"), [(0, 1e-30), (0, 1e-14), (0, 1e30), (1e9, 1)])
def test_unusual_units_are_no_obstacle(offset, size):
    x = offset + size * RNG.normal(size=50)
    np.testing.assert_allclose(values(frame(x)), x, rtol=1e-14)
