"""Wide, long and tabulated panels."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from latentia.data.panel import collect_panel
from latentia.data.reader import read_dataset
from latentia.data.waves import PanelSelection
from latentia.errors import InputError

LONG = {"id": "id", "wave": "wave", "items": ["y"]}
WIDE = {"waves": [["y1"], ["y2"]]}


def collect(columns, **options):
    return collect_panel(read_dataset(pd.DataFrame(columns)), PanelSelection(**options))


def visits(**columns):
    return {"id": list("aabbcc"), "wave": [1, 2] * 3, "y": [0, 1, 1, 1, 0, 0]} | columns


def people(**columns):
    return {"y1": [0, 1, 0], "y2": [1, 1, 0]} | columns


def by_person(panel):
    return panel.codes[panel.pattern_of_person, :, 0].tolist()


def assert_same(panel, other):
    assert (panel.items, panel.groups, panel.waves) == (other.items, other.groups, other.waves)
    for field in "codes", "values", "group", "asked", "counts":
        assert_array_equal(getattr(panel, field), getattr(other, field), strict=True)
    assert_allclose(panel.weights, other.weights)
    assert_allclose(panel.squared_weights, other.squared_weights)
    assert_allclose(panel.clusters.toarray(), other.clusters.toarray())


@pytest.mark.parametrize("seed", range(12))
def test_every_layout_and_row_order_gives_the_same_arrays(seed, read_text):
    rng = np.random.default_rng(seed)
    n, n_waves = 150, int(rng.integers(2, 12))
    scales = {"mood": ["Never", "Sometimes", "Often"], "sport": [0, 1], "score": [0.5, 1.25, 7.1]}
    scales = dict(list(scales.items())[: seed % 3 + 1])
    design = {"sex": ["f", "m", None], "wt": [0.5, 2.0], "school": ["x", "y"]}
    wide = pd.DataFrame({name: rng.choice(values, n) for name, values in design.items()})
    for wave in range(1, n_waves + 1):
        came = rng.random(n) < 0.8
        for item, scale in scales.items():
            answers = pd.Series(rng.choice(scale, n))
            wide[f"{item}_w{wave}"] = answers.where(came & (rng.random(n) < 0.9))
    wide = wide.sample(2 * n, replace=True, random_state=seed, ignore_index=True)
    table = wide.value_counts(dropna=False).rename("freq").reset_index()
    long = pd.wide_to_long(wide.reset_index(names="id"), list(scales), "id", "wave", sep="_w")
    long = long.reset_index().sample(frac=1, random_state=seed)
    roles = {"group": "sex", "weight": "wt", "cluster": "school"}
    grid = [[f"{item}_w{wave}" for item in scales] for wave in range(1, n_waves + 1)]
    by_visit = {"id": "id", "wave": "wave", "items": list(scales)}

    expected = collect(wide, waves=grid, **roles)
    assert expected.codes.shape[1:] == (n_waves, min(len(scales), 2))
    for frame, options in [
        (wide[::-1], {}),
        (table, {"frequency": "freq"}),
        (long, by_visit),
        (long.dropna(subset=list(scales), how="all"), by_visit),
    ]:
        for dataset in read_dataset(frame), read_text(frame.to_csv(index=False)):
            panel = collect_panel(dataset, PanelSelection(**options, **roles))
            assert_same(panel, expected)
            assert_same(collect_panel(dataset, panel.selection), expected)


def test_long_rows_lead_back_to_their_people():
    panel = collect(
        {"id": list("bacab"), "wave": [10, 2, 2, 10, 2], "y": [1, 0, None, 1, 1]}, **LONG
    )
    assert (panel.waves, panel.times, panel.groups) == (["2", "10"], [2, 10], [])
    assert panel.codes[:, :, 0].tolist() == [[0, 1], [1, 1]]
    assert panel.values.shape == (2, 2, 0)
    assert panel.person_rows.tolist() == [0, 1, 2]
    assert panel.pattern_of_person.tolist() == [1, 0, -1]
    assert panel.pattern_of_row.tolist() == [1, 0, -1, 0, 1]
    assert "Left out 1 person with no answer to any item." in panel.notes


def test_a_wave_may_be_constant_or_blank_or_not_ask_an_item():
    columns = {"y1": ["Never"] * 3, "y2": [None] * 3, "y3": ["Often", "Sometimes", "Often"]}
    columns |= {"z1": [1, 2, 1], "z2": [2, 2, 1]}
    panel = collect(columns, waves=[["y1", "z1"], ["y2", "z2"], ["y3", None]])
    assert [item.name for item in panel.items] == ["y", "z"]
    assert panel.items[0].categories == ["Never", "Sometimes", "Often"]
    assert panel.asked.tolist() == [[True, True], [False, True], [True, False]]
    assert by_person(panel) == [[0, -1, 2], [0, -1, 1], [0, -1, 2]]
    assert "Nobody answered 'Never' to 'y' at wave '3'." in panel.notes


def test_a_tick_box_is_missing_where_it_was_not_asked():
    columns = {"y1": ["x", None, "x"], "y3": [None, None, "x"]}
    panel = collect(columns, waves=[["y1"], [None], ["y3"]], valid=["blank"])
    assert by_person(panel) == [[1, -1, 0], [0, -1, 0], [1, -1, 1]]


def test_ordered_categoricals_keep_their_order():
    scale = ["rot", "gelb", "blau"]
    first = pd.Categorical(["rot", "gelb", "rot"], scale[:2], ordered=True)
    second = pd.Categorical(["blau", "gelb", None], scale, ordered=True)
    assert collect({"y1": first, "y2": second}, **WIDE).items[0].categories == scale


@pytest.mark.parametrize("name", ["y", "y2"])
def test_options_name_an_item_or_any_of_its_columns(name):
    merge = [{"categories": ["2", "3"], "items": [name]}]
    [item] = collect({"y1": [1, 2, 3], "y2": [2, 3, 4]}, **WIDE, ordinal=[name], merge=merge).items
    assert (item.treat, item.categories) == ("ordinal", ["1", "2 + 3", "4"])


def test_marks_are_settled_for_all_of_an_items_columns(read_text):
    dataset = read_text("y1;y2;y3\n950;800;1.100\n1.200;700;900\n400;300;2.500\n")
    options = {"waves": [["y1"], ["y2"], ["y3"]], "treat": "continuous"}
    with pytest.raises(InputError, match="'decimal' or 'thousands'"):
        collect_panel(dataset, PanelSelection(**options))
    panel = collect_panel(dataset, PanelSelection(**options, thousands=["y"]))
    assert panel.values[:, :, 0].tolist() == [[400, 300, 2500], [950, 800, 1100], [1200, 700, 900]]


def test_items_without_a_stem_of_their_own_take_their_first_column():
    columns = {name: [0, 1, 1] for name in ["q1", "q2", "q3", "q4", "ab", "cd"]}
    panel = collect(columns, waves=[["q1", "q2", "ab"], ["q3", "q4", "cd"]])
    assert [item.name for item in panel.items] == ["q1", "q2", "ab"]


def test_waves_that_were_coded_differently_can_be_merged():
    merge = [{"categories": ["cat", "chat"]}, {"categories": ["dog", "chien"]}]
    panel = collect({"y1": ["cat", "dog"] * 2, "y2": ["chat", "chien"] * 2}, **WIDE, merge=merge)
    assert by_person(panel) == [[0, 0], [1, 1]] * 2


@pytest.mark.parametrize(
    ("waves", "order"),
    [
        (["-1", "0.5", "2", "10"], []),
        (["wave 2", "Wave 9", "wave 10"], []),
        (["2019-12-01", "2020-01-15", "2020-02-01"], []),
        (["25/12/2019", "03/02/2020", "01/03/2020"], []),
        (["12/25/2019", "02/03/2020", "03/01/2020"], []),
        (["Nov 2019", "Feb 2020", "Apr 2020"], []),
        (["2019 Q4", "2020 Q1"], []),
        (["Pre", "Post", "Follow-up"], []),
        (["baseline", "week 4", "week 12"], []),
        (["6 weeks", "3 months", "1 year"], []),
        (["spring", "autumn"], [["spring", "summer", "autumn"]]),
    ],
)
def test_the_order_of_waves(waves, order):
    columns = {"id": "a", "wave": waves[::-1], "y": np.arange(len(waves)) % 2}
    assert collect(columns, **LONG, order=order).waves == waves


@pytest.mark.parametrize(
    "waves",
    [
        ["spring", "autumn"],
        ["01/02/2020", "02/01/2020"],
        ["Q4 2019", "Q1 2020"],
        ["1", "last"],
    ],
)
def test_an_unknown_order_of_waves_is_not_guessed(waves):
    with pytest.raises(InputError, match="under 'order', earliest first"):
        collect(visits(wave=waves * 3), **LONG)


def test_an_items_order_does_not_turn_numbered_waves_around():
    panel = collect(visits(y=[1, 2, 2, 2, 1, 1]), **LONG, order=[["2", "1"]])
    assert (panel.waves, panel.items[0].categories) == (["1", "2"], ["2", "1"])


def test_a_group_or_a_weight_need_be_stated_only_once():
    group = [None, "site 10", "site 2", "Site 2", "NA", None]
    panel = collect(visits(g=group, w=[None, 3, 1, 1, None, None]), **LONG, group="g", weight="w")
    assert [label.lower() for label in panel.groups] == ["site 2", "site 10"]
    assert (panel.group.tolist(), panel.weights.tolist()) == ([0, 1], [0.5, 1.5])
    assert "Left out 1 person with no group." in panel.notes


def test_a_filter_drops_waves_and_people():
    columns = {"id": list("aaabbbc"), "wave": [1, 2, 3, 1, 2, 3, 2], "y": [0, 2, 1, 1, 2, 1, 0]}
    panel = collect(columns, **LONG, only={"wave": ["1", "3"]})
    assert (panel.waves, panel.items[0].categories) == (["1", "3"], ["0", "1"])
    assert panel.pattern_of_row.tolist() == [0, -1, 0, 1, -1, 1, -1]
    assert panel.pattern_of_person.tolist() == [0, 1, -1]
    panel = collect(people(sex=list("ffm")), **WIDE, only={"sex": ["f"]})
    assert (panel.person_rows.tolist(), panel.pattern_of_row.tolist()) == ([0, 1, 2], [0, 1, -1])


def test_many_waves():
    answers = np.random.default_rng(0).integers(0, 3, (20, 600))
    panel = collect({f"y{wave + 1}": column for wave, column in enumerate(answers.T)})
    assert by_person(panel) == answers.tolist()


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (people(), {"waves": [["y1"]]}, "lists 1 wave, and a panel needs two"),
        (people(), {"waves": [[], []]}, "list no columns"),
        (people(), {"waves": [["y1"], ["y2", None]]}, "Wave 2 lists 2 columns"),
        (people(), {"waves": [["y1", None], ["y2", None]]}, "Item 2 has no column"),
        (people(), {"waves": [["y1"], ["y1"]]}, "'y1' more than once"),
        (people(), {"waves": [["y1"], ["y22"]]}, "Did you mean 'y2'"),
        (people(), WIDE | {"wave": "y1"}, "Both 'waves' and 'wave'"),
        (people(), WIDE | {"group": "y1"}, "both an item and the group"),
        (people(), WIDE | {"times": [1]}, "lists 1 time, but there are 2 waves"),
        (people(), WIDE | {"times": [3, 3]}, "time of wave '2' is 3"),
        (people(), WIDE | {"times": [3, np.nan]}, "finite"),
        (people(), WIDE | {"ordinal": ["z"]}, "names 'z'.*Choose from 'y'"),
        (people(g=[None] * 3), WIDE | {"group": "g"}, "missing for everyone"),
        (people(y2=[None] * 3), WIDE, "Only wave '1' has answers"),
        (people(y1=[1] * 3, y2=[1] * 3), WIDE, "fewer than two different answers"),
        (people(y2=["Yes", "No", "No"]), WIDE, "'0' and '1' at wave '1', but 'No' and 'Yes' at"),
        (people(y2=[3, 4, 4]), WIDE, "code them alike"),
        ({"a": [0, 1], "b": [1, 0]}, {}, "do not show which belong to which wave"),
        (people(), {"wave": "y1"}, "under 'id'"),
        (visits(), LONG | {"items": []}, "No items are chosen"),
        (visits(), LONG | {"id": "wave"}, "both the id and the wave"),
        (visits(wave=[1] * 6), LONG, "holds only '1'"),
        (visits(wave=[1, 2, 1, 1, 1, 2]), LONG, "rows 3 and 4 both hold wave '1' of id 'b'"),
        (visits(wave=[1, 2, 1, None, 1, 2]), LONG, "wave column 'wave' is blank.* row 4"),
        (visits(id=["a", "a", " ", "b", "c", "c"]), LONG, "id column 'id' is blank.* row 3"),
        *(
            (visits(x=[1, 1, 2, 3, 2, 2]), LONG | {role: "x"}, f"{role} column.*'3' in data row 4")
            for role in ("group", "weight", "cluster", "frequency")
        ),
    ],
)
def test_mistakes_are_explained(columns, options, message):
    with pytest.raises(InputError, match=message):
        collect(columns, **options)
