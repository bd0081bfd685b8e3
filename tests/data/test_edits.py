"""Codebook edits, select-all questions, and the overview of a data set."""

import numpy as np
import pandas as pd
import pytest

from latentia.data.editing import apply_edits
from latentia.data.edits import Edits, Recode
from latentia.data.overview import find_blocks, missingness, sample_flow
from latentia.data.panel import collect_panel
from latentia.data.reader import read_dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection, choose_items
from latentia.data.waves import PanelSelection
from latentia.errors import InputError

SURVEY = pd.DataFrame(
    {
        "finished": [1, 1, 1, 1, 1, 0] * 4,
        "q1": [1, 2, 3, 4, 5, 9] * 4,
        "q2": [5, 4, None, 2, 1, 3] * 4,
        "g1": ["nie", "oft", "selten", "immer", "nie", "oft"] * 4,
        "g2": ["nie", "oft", "selten", "oft", "nie", "oft"] * 4,
        "media": ["1,3", "1", "2,3", None, "1,2,3", "2"] * 4,
    }
)
GERMAN = ["nie", "selten", "oft", "immer"]
EDITS = Edits(
    recode=[
        Recode(columns=["q1"], missing=["9"], reverse=True),
        Recode(columns=["q2"], merge=[["1", "2"]], type="ordinal"),
        Recode(columns=["g1", "g2"], order=GERMAN),
        Recode(columns=["media"], split=True),
    ],
    only={"finished": ["1"]},
)
ITEMS = ["q1", "q2", "g2", "media [3]"]


def rows_of(responses):
    return responses.codes[responses.pattern_of_row].tolist()


def test_edits_apply_to_their_columns_and_change_nothing_else():
    dataset = read_dataset(SURVEY)
    before = dataset.codebook.model_dump()
    responses = collect_responses(apply_edits(dataset, EDITS), Selection(items=ITEMS))
    assert [(item.treat, item.categories, item.scores) for item in responses.items] == [
        ("categorical", list("54321"), [1, 2, 3, 4, 5]),
        ("ordinal", ["1 + 2", "3", "4", "5"], [1, 2, 3, 4]),
        ("categorical", GERMAN, [1, 2, 3, 4]),
        ("categorical", ["No", "Yes"], [0, 1]),
    ]
    assert rows_of(responses)[:4] == [[4, 3, 0, 1], [3, 2, 2, 0], [2, -1, 1, 1], [1, 0, 2, -1]]
    assert len(responses.pattern_of_row) == 20
    assert dataset.codebook.model_dump() == before


def test_saved_edits_in_a_selection_give_the_same_on_the_next_export():
    saved = Edits.model_validate_json(EDITS.model_dump_json())
    export = read_dataset(SURVEY.iloc[::-1, ::-1])
    selection = Selection(**saved.model_dump(), items=ITEMS)
    found = collect_responses(export, selection)
    expected = collect_responses(apply_edits(read_dataset(SURVEY), EDITS), Selection(items=ITEMS))
    assert found.items == expected.items == choose_items(export.codebook, selection)
    np.testing.assert_array_equal(found.codes, expected.codes)


def test_a_reversed_continuous_item_has_mirrored_values():
    recode = Recode(columns=["q1"], missing=["9"], reverse=True, type="continuous")
    found = collect_responses(read_dataset(SURVEY), Selection(items=["q1"], recode=[recode]))
    assert found.values[found.pattern_of_row[:5], 0].tolist() == [5, 4, 3, 2, 1]


@pytest.mark.parametrize("n", [30, 300])
@pytest.mark.parametrize(("option", "lowest"), [("missing", 0.5), ("valid", -99)])
def test_a_code_in_a_measurement_is_settled_by_column(n, option, lowest):
    dataset = read_dataset(pd.DataFrame({"x": [*np.arange(0.5, n), -99]}))
    selection = Selection(recode=[Recode(columns=["x"], **{option: ["-99"]})])
    assert collect_responses(dataset, selection).values.min() == lowest


@pytest.mark.parametrize(
    ("recode", "message"),
    [
        ({"columns": ["q3"]}, "no column 'q3'"),
        ({"columns": ["g1"], "order": GERMAN[:3]}, "order for column 'g1' lacks 'immer'"),
        ({"columns": ["g1"], "reverse": True}, "no scale of known order"),
        ({"columns": ["q1"], "reverse": True}, "'9' may mean 'no answer'"),
        ({"columns": ["q2"], "merge": [["1", "3"]]}, "not neighbours"),
        ({"columns": ["q2"], "split": True}, "cannot be split"),
        ({"columns": ["media"], "type": "continuous"}, "cannot be continuous"),
    ],
)
def test_edits_that_do_not_fit(recode, message):
    with pytest.raises(InputError, match=message):
        apply_edits(read_dataset(SURVEY), Edits(recode=[recode]))


@pytest.mark.parametrize("separator", [",", ", ", ";"])
def test_lists_of_labels_are_offered_as_yes_no_columns(separator):
    radio, web = "Radio", "Web (news, blogs)"
    lists = [[radio], ["TV", web], [radio, "TV"], ["tv"], [], [radio, "TV", web], ["N/A"]]
    dataset = read_dataset(pd.DataFrame({"use": [separator.join(each) for each in lists] * 3}))
    [column] = dataset.codebook.columns
    assert [(o.label, o.count) for o in column.choices.options] == [
        (radio, 9),
        ("TV", 12),
        (web, 6),
    ]
    edited = apply_edits(
        dataset, Edits(recode=[Recode(columns=["use"], split=True, valid=["blank"])])
    )
    assert edited.cells("use [TV]").fillna("").tolist()[:7] == [
        *("No", "Yes", "Yes", "Yes", "No", "Yes", "")
    ]
    assert [c.count for c in edited.codebook.columns[2].categories] == [6, 12]
    assert len(collect_responses(edited, Selection()).items) == 3


def test_labels_with_commas_are_no_lists():
    answers = ["Yes, often", "Yes, once", "No, never", "No", "Yes"] * 4
    assert read_dataset(pd.DataFrame({"q": answers})).codebook.columns[0].choices is None


def test_a_panel_item_is_edited_alike_at_every_wave():
    dataset, waves = read_dataset(SURVEY), [["g1"], ["g2"]]
    recode = Recode(columns=["g1", "g2"], order=GERMAN, reverse=True, merge=[["oft", "immer"]])
    [item] = collect_panel(dataset, PanelSelection(waves=waves, recode=[recode])).items
    assert item.categories == ["immer + oft", "selten", "nie"]
    lopsided = PanelSelection(waves=waves, recode=[Recode(columns=["g1"], order=GERMAN)])
    with pytest.raises(InputError, match="edited differently"):
        collect_panel(dataset, lopsided)


def test_blocks_share_a_scale():
    blocks = find_blocks(read_dataset(SURVEY).codebook)
    assert [(block.columns, block.ordered) for block in blocks] == [
        (["finished"], True),
        (["q1", "q2"], True),
        (["g1", "g2"], False),
        (["media"], False),
    ]
    assert blocks[2].categories == sorted(GERMAN)


def test_the_sample_flow_and_missingness_add_up():
    dataset = read_dataset(SURVEY)
    flow = sample_flow(dataset, Selection(**EDITS.model_dump(), items=["q2"]))
    assert (flow.n_read, [e.n_rows for e in flow.excluded], flow.n_analysed) == (24, [4, 4], 16)
    found = missingness(dataset, Selection(**EDITS.model_dump(), items=ITEMS))
    assert found.by_item == {"q1": 0, "q2": 4, "g2": 0, "media [3]": 4}
    assert (found.n, found.by_count) == (20, [12, 8, 0, 0, 0])


def test_edits_reach_a_panel_even_if_a_wave_lacks_their_category():
    dataset = read_dataset(pd.DataFrame({"a": [1, 2, 3, 4] * 3, "b": [1, 2, 3, 3] * 3}))
    waves, both = [["a"], ["b"]], ["a", "b"]
    selection = PanelSelection(waves=waves, recode=[Recode(columns=both, merge=[["3", "4"]])])
    assert collect_panel(dataset, selection).items[0].categories == ["1", "2", "3 + 4"]
    edited = apply_edits(dataset, Edits(recode=[Recode(columns=both, reverse=True)]))
    assert collect_panel(edited, PanelSelection(waves=waves)).items[0].categories == list("4321")


def test_an_option_may_have_commas_in_it():
    post = "Yes, by post, at home"
    answers = ["Phone", post, f"Phone, {post}", f"{post}, Web", "Web", "Phone, Web"]
    edits = Edits(recode=[Recode(columns=["q"], split=True)])
    edited = apply_edits(read_dataset(pd.DataFrame({"q": answers * 2})), edits)
    assert edited.table.schema.names == ["q", "q [Phone]", "q [Web]", f"q [{post}]"]
    assert edited.cells(f"q [{post}]").tolist()[:5] == ["No", "Yes", "Yes", "Yes", "No"]


def test_a_panels_flow_and_missingness_are_the_same_wide_and_long():
    wide = pd.DataFrame(
        {
            "id": range(6),
            "arm": ["a", "a", "b", "b", None, "c"],
            "y1": [1, 2, 1, None, 2, 1],
            "y2": [2, None, 1, None, 1, 2],
        }
    )
    long = pd.wide_to_long(wide, "y", "id", "wave").reset_index()
    common = {"group": "arm", "only": {"arm": ["a", "b", ""]}}
    for frame, layout, n_visits in [
        (wide, {"waves": [["y1"], ["y2"]]}, 1),
        (long, {"id": "id", "wave": "wave", "items": ["y"]}, 2),
    ]:
        asked = read_dataset(frame), PanelSelection(**layout, **common)
        flow, missing = sample_flow(*asked), missingness(*asked)
        assert [each.n_rows for each in flow.excluded] == [n_visits] * 3
        assert (flow.n_analysed, flow.n) == (3 * n_visits, 3)
        assert flow.n == collect_panel(*asked).counts.sum()
        assert missing.by_item == {"y at wave 1": 1, "y at wave 2": 2}
        assert (missing.by_wave, missing.by_count) == ([("1", 1), ("2", 2)], [3, 1, 1])


def test_the_note_on_missing_codes_follows_the_edits():
    dataset = read_dataset(pd.DataFrame({"q": [1, 2, 3, 4, 5, -99] * 5}))

    def note(**codes):
        edits = Edits(recode=[Recode(columns=["q"], **codes)])
        return apply_edits(dataset, edits).codebook.columns[0].note

    assert note(valid=["-99"]) is None
    assert note(missing=["5"]) == "Read as missing: '-99' and '5'."
