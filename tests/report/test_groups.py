"""What a comparison of groups shows and says."""

import json

import numpy as np
import pytest

from latentia.report.exhibits import flattened
from latentia.report.groups import group_prose, group_sections
from tests.followups.group_support import compare, two_groups

NAMES = ["<b>Low</b>", "50%_a"]


def _cells(table):
    keys = [column.key for column in table.columns]
    return {row.cells[0].text: dict(zip(keys, row.cells, strict=True)) for row in table.rows}


@pytest.fixture(scope="module")
def frame():
    return two_groups(1500, (2, 3, 3), 2, shift={"x1": 1.0})


def test_it_names_the_odd_item_and_doubts_the_shares(frame):
    result, found = compare(frame, 2, starts=8)
    comparison, shares, profiles = group_sections(result, found, NAMES)
    rows = _cells(comparison.table)
    assert [name for name, cells in rows.items() if cells["bic"].best] == ["x1 freed"]
    assert (rows["x1 freed"]["against"].text, rows["x1 freed"]["df"].text) == ("Equal", "3")
    assert rows["Equal measurement"]["p"].text == "<0.001"
    assert "The groups differ on x1" in comparison.table.note
    assert "what the classes mean" in shares.table.note
    share = found.basis.groups[1].shares[0]
    text = f"{share.value:.1%}\n{share.lower:.1%} to {share.upper:.1%}"
    assert _cells(shares.table)["b"]["class_1"].text == text
    assert shares.figure["data"][0]["x"][1] == share.value
    assert [column.title for column in profiles.table.columns[2:]] == NAMES
    assert "<b>Low" not in json.dumps([shares.figure, profiles.parts[0].figure])
    prose = group_prose(result, found, NAMES)
    assert "improved the fit for x1 (χ²(3) = " in prose.results[0]
    assert "what the classes mean" in prose.warnings[0]


def test_freed_items_are_shown_and_weights_are_cited(frame):
    frame = frame.assign(w=np.resize([0.5, 1.25, 2.5], len(frame)))
    result, found = compare(frame, 2, free_items=["x1"], weight="w", starts=8)
    comparison, _, freed, _ = group_sections(result, found, None)
    assert _cells(comparison.table)["Equal class shares"]["against"].text == "Partly equal"
    assert [row.cells[0].text for row in freed.table.rows] == ["x1: mean"] * 2
    prose = group_prose(result, found, None)
    assert "scaled for sampling weights (Satorra & Bentler, 2001)" in prose.methods[0]
    assert [reference[:4] for reference in prose.references] == ["Holm", "Sato"]
    assert "the other items did not fit significantly worse" in prose.results[0]
    assert not prose.warnings


def test_many_groups_with_gaps_and_a_flagged_model(frame):
    frame = frame.assign(g=np.resize([*"abcde"], len(frame)))
    frame.loc[frame["g"] == "a", ["c0", "c1", "x0"]], frame.loc[:1, "g"] = np.nan, "z"
    result, found = compare(frame, 2, starts=8)
    sections = group_sections(result, found, None)
    assert sections[0].table.rows[0].flags
    assert _cells(sections[0].table)["Equal measurement"]["p"].text == "n/a"
    assert [part.table.title for part in sections[-1].parts] == ["a to c", "d to z"]
    assert sections[-1].parts[0].figure["data"][0]["x"][0] is None
    for section in flattened(sections):
        json.dumps(section.model_dump(), allow_nan=False)
        assert all(len(row.cells) == len(section.table.columns) for row in section.table.rows)
    prose = group_prose(result, found, None)
    assert prose.results[0].startswith("Equal measurement could not be tested")
    assert any("“Free measurement” is not usable" in warning for warning in prose.warnings)
