"""What the reader makes of each column."""

import numpy as np
import pandas as pd
import pytest

from latentia.data import dataset as storage
from latentia.data.dataset import Dataset
from latentia.data.reader import read_dataset
from latentia.errors import InputError


def describe(**columns):
    return {c.name: c for c in read_dataset(pd.DataFrame(columns)).codebook.columns}


def column_of(answers):
    return describe(q=answers)["q"]


def labels(column):
    return [category.label for category in column.categories]


def ratings(n_items, n_rows=200, points=5):
    answers = np.random.default_rng(1).integers(1, points + 1, (n_items, n_rows))
    return {f"q{number}": row for number, row in enumerate(answers, 1)}


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Agree",
        "Disagree strongly|Disagree a little|Neutral|Agree a little|Agree strongly",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Extremely unlikely|Somewhat unlikely|Somewhat likely|Extremely likely",
        "Not at all important|Slightly important|Important|Very important|Extremely important",
        "Very difficult|Difficult|Easy|Very easy",
        "Never|Rarely|Sometimes|Often|Always",
        "Never|Monthly|Weekly|Daily",
        "Poor|Fair|Good|Very good|Excellent",
        "None|A little|Some|A lot|A great deal",
        "Not at all|Slightly|Moderately|Very|Extremely",
        "No|Yes",
        "1 = low|2|3|10 = high",
        "5-9|10-19|20+",
    ],
)
def test_known_scales_are_in_their_true_order(scale):
    column = column_of(sorted(scale.split("|")) * 5)
    assert column.ordered
    assert labels(column) == scale.split("|")


@pytest.mark.parametrize(
    "answers",
    ["nie|oft|selten", "Never|Often|Frequently", "Agree|Disagree|Other", "Red|Very red|Blue"],
)
def test_an_order_is_never_guessed(answers):
    column = column_of(answers.split("|") * 5)
    assert not column.ordered
    assert [category.score for category in column.categories] == [None] * 3


def test_an_unchosen_label_keeps_its_gap():
    column = column_of(["Strongly disagree", "Neutral", "Agree", "Strongly agree"] * 5)
    assert [category.score for category in column.categories] == [1, 3, 4, 5]


def test_spellings_are_merged():
    column = column_of(["Yes", "Yes", " yes", "YES.", "No", "No", "no\u00a0", "N/A", None])
    assert [(c.label, c.count) for c in column.categories] == [("No", 3), ("Yes", 4)]
    assert column.n_missing == 2
    assert column.note == "Read as missing: 'N/A'."


@pytest.mark.parametrize(
    ("codes", "scale"),
    [
        ([1, 3, 4, 5], "1 2 3 4 5"),
        ([1, 3], "1 3"),
        ([10, 20, 30], "10 20 30"),
        ([2, 5, 9], "2 5 9"),
    ],
)
def test_only_gaps_in_an_integer_scale_are_filled(codes, scale):
    column = column_of(codes * 5)
    assert labels(column) == scale.split()
    assert not column.doubtful_codes


def test_end_points_come_from_siblings_but_short_scales_stay_short():
    columns = describe(**ratings(3, points=6), q4=[2, 3, 4, 5] * 50, q5=[1, 2] * 100)
    assert [category.count for category in columns["q4"].categories] == [0, 50, 50, 50, 50, 0]
    assert labels(columns["q5"]) == ["1", "2"]


@pytest.mark.parametrize(
    ("answers", "code", "verdict"),
    [
        (range(1, 6), -99, "missing"),
        (range(1, 6), 99, "missing"),
        (range(10, 51, 10), 9999, "missing"),
        (range(1, 6), 9, "doubtful"),
        (range(1, 8), 9, "doubtful"),
        (range(1, 6), -1, "doubtful"),
        (range(-2, 3), -9, "doubtful"),
        (range(1, 6), 33, "doubtful"),
        (range(1, 6), 2.5, "doubtful"),
        (range(1, 6), "x", "doubtful"),
        (["Never", "Often", "Always"], "Oftn", "doubtful"),
        (np.linspace(-3, 3, 40), -99, "doubtful"),
        (range(18, 90), 999, "doubtful"),
        (range(18, 90), 99, "answer"),
        (range(1, 9), 9, "answer"),
        (range(2), -1, "answer"),
    ],
)
def test_odd_codes(answers, code, verdict):
    column = column_of([*answers] * 10 + [code])
    assert column.n_missing == (verdict == "missing")
    assert column.doubtful_codes == ([str(code)] if verdict == "doubtful" else [])


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        (["1", "2", "1,3", "3", "2,3"] * 4, "several answers"),
        (["950", "1,200", "12,000"] * 4, "thousands separator"),
        (["950", "1.200", "12.000"] * 4, "thousands separator"),
        ([f"I think {i}" for i in range(30)], "free text"),
        ([f"2024-05-0{i}" for i in range(1, 4)] * 9, "dates"),
        (range(30), "ID"),
    ],
)
def test_columns_that_cannot_be_items_say_why(answers, reason):
    column = column_of(list(answers))
    assert column.kind == "text"
    assert reason in column.note


def test_the_items_are_the_block_of_ratings():
    rng = np.random.default_rng(2)
    columns = describe(
        Status=rng.integers(0, 2, 200),
        gender=rng.integers(1, 3, 200),
        age=rng.integers(18, 80, 200),
        town=rng.choice(["North", "South", "East"], 200),
        constant=[1] * 200,
        **ratings(4),
    )
    assert [name for name, c in columns.items() if c.likely_item] == ["q1", "q2", "q3", "q4"]
    assert all(column.note for column in columns.values() if not column.likely_item)


def test_without_ratings_the_items_are_the_measurements():
    x, y = np.random.default_rng(3).normal(size=(2, 90))
    columns = describe(length=x, width=y, species=["a", "b", "c"] * 30)
    assert [name for name, c in columns.items() if c.likely_item] == ["length", "width"]
    assert columns["length"].histogram.counts == np.histogram(x, 20)[0].tolist()


def test_frames_keep_their_types():
    frame = pd.DataFrame(
        {
            0: pd.Categorical(["z", "a", None], ["z", "m", "a"], ordered=True),
            1: pd.array([True, None, False], "boolean"),
            2: pd.array([2, 1, None], "Int8"),
            3: [np.nan, 2.0, 1.0],
        }
    )
    columns = read_dataset(frame).codebook.columns
    assert [column.name for column in columns] == ["0", "1", "2", "3"]
    assert list(map(labels, columns)) == [["z", "m", "a"], ["False", "True"], *[["1", "2"]] * 2]
    assert all(c.ordered and c.n_missing == 1 and not c.missing_codes for c in columns)


def test_a_stored_data_set_comes_back_the_same(tmp_path):
    ids = [f"{number:05}" for number in range(600)]
    scores = np.random.default_rng(4).normal(size=600)
    dataset = read_dataset(pd.DataFrame({"code": ids, "x": scores, **ratings(2, 600)}))
    dataset.save(tmp_path / "stored")
    loaded = Dataset.load(tmp_path / "stored")
    assert loaded == dataset
    assert loaded.cells("code").tolist() == ids
    with pytest.raises(InputError, match=r"no column 'Code'\. Did you mean 'code'"):
        loaded.cells("Code")


def test_a_stored_file_of_another_version_or_damaged_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "stored"
    read_dataset(pd.DataFrame(ratings(2))).save(path)
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="has format 1"):
        Dataset.load(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="damaged"):
        Dataset.load(path)
