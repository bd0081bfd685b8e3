"""The order of a scale is known, given, or unknown. It is never guessed."""

import pandas as pd
import pytest

from latentia.data.reader import read_dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection
from latentia.errors import InputError


def collect(*scales, **choices):
    """An item for each scale, whose labels are separated by bars."""
    columns = {f"q{i}": pd.Series(sorted(s.split("|")) * 20) for i, s in enumerate(scales, 1)}
    dataset = read_dataset(pd.DataFrame(columns))
    return collect_responses(dataset, Selection(items=[*columns], **choices))


def item(*scales, **choices):
    return collect(*scales, **choices).items[0]


@pytest.mark.parametrize(
    "scale",
    [
        "30 minutes|1 hour|2 hours",
        "3 days|2 weeks|1 year",
        "0|Less than 30 min|30-60 min|1 to 2 hrs|More than 2 hours",
        "45 minutes - 1 hour|6-12 months|1-2 years",
        "$500|$1k|$2.5k|$1 million",
        "Under $500|$500-1k|$10-20k|$25,000 or more",
        "18-24|25-34|65 years old or older",
        "1 time a week|2 times a week|10 times a week",
        "1st|2nd|10th",
        "<10%|10-50%|>50%",
        "1. 30 minutes|2. 1 hour|3. All day",
        "Cold (1)|Warm (2)|Hot (3)",
        "1 nie|2 selten|3 oft|4 immer",
        "--|-|0|+|++",
        "--|-|+/-|+|++",
        "--|-|0",
        "-|+",
    ],
)
def test_amounts_codes_and_signs_are_in_their_true_order(scale):
    found = item(scale, treat="ordinal")
    assert found.categories == scale.split("|")
    assert found.scores == [found.scores[0] + step for step in range(len(found.scores))]


@pytest.mark.parametrize(
    "scale",
    [
        "30 Minuten|1 Stunde|2 Stunden",
        "500 g|1 kg|2 kg",
        "$500|$1m|$2m",
        "$5|€6|£7",
        "1 day a week|2 days a month|3 days a year",
        "12 pm|1 pm|2 pm",
        "1-5|3-4|6-9",
        "12 months|1 year|2 years",
        "500 €|1.000 €|2.000 €",
        "1 hour|1 hour 30 minutes|2 hours",
        "2-day|1-week|3-month",
    ],
)
def test_an_uncertain_order_is_unknown_until_it_is_given(scale):
    labels = scale.split("|")
    assert item(scale).scores is None
    for treat in "ordinal", "continuous":
        with pytest.raises(InputError, match=f"'q1' cannot be {treat}.*'order'"):
            item(scale, treat=treat)
    found = item(scale, treat="ordinal", order=[labels])
    assert (found.categories, found.scores) == (labels, [1, 2, 3])


@pytest.mark.parametrize(
    ("scale", "first"),
    [
        ("1 - Not at all|2|3|4|5 - Very much", 1),
        ("1 – Strongly agree|2|3|4|5 – Strongly disagree", 1),
        ("1 Not at all|2|3|4|5 Very much", 1),
        ("1=low|2|3|4|5=high", 1),
        ("1 (low)|2|3|4|5 (high)", 1),
        ("-2 = left|-1|0|1|+2 = right", -2),
        ("Not at all|2|3|4|Very much", 1),
        ("Never|2|Sometimes|4|Always", 1),
        ("Not at all likely|1|2|3|4|5|6|7|8|9|Extremely likely", 0),
    ],
)
def test_scales_labelled_at_their_ends_are_their_numbers(scale, first):
    labels = scale.split("|")
    numbers = [first + step for step in range(len(labels))]
    found = item(scale)
    assert (found.categories, found.scores) == (labels, numbers)
    assert collect(scale, treat="continuous").values.ravel().tolist() == numbers


def test_ends_that_could_be_either_way_round_must_be_confirmed():
    scale = "Strongly disagree|2|3|4|Strongly agree"
    responses = collect(scale)
    assert responses.items[0].categories == scale.split("|")
    assert "'Strongly disagree' is shown at the low end" in responses.notes[0]
    with pytest.raises(InputError, match="'order'"):
        item(scale, treat="ordinal")
    order = ["Strongly agree", "2", "3", "4", "Strongly disagree"]
    responses = collect(scale, treat="continuous", order=[order])
    assert responses.values[responses.pattern_of_row[:5], 0].tolist() == [2, 3, 4, 1, 5]
    assert not responses.notes


@pytest.mark.parametrize("own", ["Not at all|2|3|4", "4|Very much", "Not at all|2|3|Very much"])
def test_an_item_takes_unchosen_end_labels_from_its_siblings(own):
    scale = "Not at all|2|3|4|Very much"
    found = item(own, scale, treat="ordinal")
    assert (found.categories, found.scores) == (scale.split("|"), [1, 2, 3, 4, 5])


@pytest.mark.parametrize("scale", ["1 - Never|2|3|4|5 - Always", "Never|2|3|4|Always"])
def test_codes_beside_labelled_ends_are_not_points_of_the_scale(scale):
    assert item(f"{scale}|99|8 = Don't know").categories == scale.split("|")
    with pytest.raises(InputError, match="contains '9'"):
        item(f"{scale}|9")
    assert item(f"{scale}|9", missing=["9"], treat="ordinal").scores == [1, 2, 3, 4, 5]


def test_a_slip_beside_labelled_ends_is_the_only_question():
    dataset = read_dataset(pd.DataFrame({"q": ["Never", "2", "3", "4", "Always"] * 9 + ["Nver"]}))
    [column] = dataset.codebook.columns
    assert column.doubtful_codes == ["Nver"]
    assert [category.score for category in column.categories] == [1, 2, 3, 4, 5, None]


def test_a_dash_among_numbers_is_still_no_answer():
    assert item("0|1|2|3|-|--").categories == ["0", "1", "2", "3"]


def test_an_order_places_stray_words_and_non_answers():
    order = ["kalt", "2", "Don't know", "4", "heiß"]
    found = item("kalt|2|2|Don't know|4|4|heiß", "a|b|c", order=[order])
    assert (found.categories, found.scores) == (order, [1, 2, 3, 4, 5])


@pytest.mark.parametrize(
    ("order", "message"), [(["a", "b"], "fits no item"), (["a", "b", "c", "A"], "only once")]
)
def test_a_wrong_order_is_refused(order, message):
    with pytest.raises(InputError, match=message):
        item("a|b|c", order=[order])


@pytest.mark.parametrize(
    ("scale", "choices", "positions"),
    [
        ("1|2|4|5", {}, [1, 2, 3, 4, 5]),
        ("0|1|2", {}, [0, 1, 2]),
        ("10|20|40|50", {}, [1, 2, 4, 5]),
        ("1|2|5|10", {}, [1, 2, 3, 4]),
        ("1-2|3-5|6+", {}, [1, 2, 3]),
        ("Strongly disagree|Neutral|Agree|Strongly agree", {}, [1, 3, 4, 5]),
        ("nie|oft|immer", {"order": [["nie", "selten", "oft", "immer"]]}, [1, 2, 3, 4]),
        ("1|2|3|4|5", {"missing": ["3"]}, [1, 2, 4, 5]),
        ("1|2|3|4|5", {"merge": [{"categories": ["1", "2"]}]}, [1, 2, 3, 4]),
        ("10|20|40|50", {"merge": [{"categories": ["10", "20"]}]}, [1, 3, 4]),
        ("cat|dog", {}, [0, 1]),
    ],
)
def test_an_ordinal_item_is_scored_by_position(scale, choices, positions):
    assert item(scale, treat="ordinal", **choices).scores == positions
