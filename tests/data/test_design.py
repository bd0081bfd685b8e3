"""Sampling weights, clusters and merged categories."""

import numpy as np
import pandas as pd
import pytest

from latentia.data.reader import read_dataset
from latentia.data.responses import collect_responses
from latentia.data.selection import Selection
from latentia.errors import InputError

RNG = np.random.default_rng(1)
PEOPLE = pd.DataFrame(RNG.integers(1, 6, (200, 3)), columns=["q1", "q2", "q3"])
SIX = pd.DataFrame({"q1": [1, 1, 2, 2, 2, None], "q2": [1, 1, 2, 2, 1, None]})


def collect(frame, **choices):
    return collect_responses(read_dataset(frame), Selection(**choices))


def test_weights_add_up_to_n_and_a_weight_of_zero_counts_in_it():
    responses = collect(SIX.assign(w=[10, 30, 20, 40, 0, None]), weight="w", frequency="")
    assert responses.counts.tolist() == [2, 1, 2]
    assert responses.weights == pytest.approx([2, 0, 3])
    assert responses.squared_weights == pytest.approx([0.5**2 + 1.5**2, 0, 1**2 + 2**2])


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_frequencies_equal_repeated_rows_in_any_order_and_unit(unit):
    table = PEOPLE.assign(
        w=RNG.uniform(0.2, 3, 200), site=RNG.integers(0, 20, 200), k=RNG.integers(0, 4, 200)
    )
    rows = table.loc[table.index.repeat(table["k"])].sample(frac=1, random_state=1)
    choices = {"items": [*PEOPLE], "weight": "w", "cluster": "site"}
    pooled = collect(table.assign(w=table["w"] * unit), frequency="k", **choices)
    repeated = collect(rows, **choices)

    rows["w"] /= rows["w"].mean()
    rows["pattern"] = repeated.pattern_of_row
    by_pattern = rows.groupby("pattern")["w"]
    by_cluster = rows.astype({"site": str}).pivot_table("w", "site", "pattern", "sum", 0)
    for responses in pooled, repeated:
        np.testing.assert_array_equal(responses.counts, by_pattern.size())
        np.testing.assert_allclose(responses.weights, by_pattern.sum())
        np.testing.assert_allclose(responses.squared_weights, by_pattern.agg(lambda w: w @ w))
        np.testing.assert_allclose(responses.clusters.toarray(), by_cluster)


def test_without_weights_everyone_weighs_one():
    responses = collect(PEOPLE)
    assert responses.counts.tolist() == responses.weights.tolist()
    assert responses.counts.tolist() == responses.squared_weights.tolist()
    assert responses.clusters is None


@pytest.mark.parametrize(
    "labels",
    [
        ["Oak", " oak", "Pine", "PINE", "Pine", ""],
        ["1", "1.0", "2", "2", "2 ", "NA"],
        ["1.1", "1.1", "1.10", "1.10", "1.10", None],
        [f"9007199254740{end}" for end in (992, 992, 993, 993, 993, 993)],
    ],
)
def test_clusters_are_told_apart_by_label_not_by_spelling(labels):
    responses = collect(SIX.assign(c=labels), cluster="c")
    assert responses.clusters.toarray().tolist() == [[2, 0, 0], [0, 1, 2]]


@pytest.mark.parametrize(
    ("role", "cells", "message"),
    [
        ("weight", [1, None, 1, None, 2, 1], "'d' is blank in data row 2, .* 1 other row"),
        ("weight", [1, 2, -1, 1, 2, 1], "'d' contains '-1' in data row 3"),
        ("weight", [1, 2, "heavy", 1, 2, 1], "'d' contains 'heavy'"),
        ("weight", [1, 2, np.inf, 1, 2, 1], "'d' contains 'inf'"),
        ("weight", [0.5, 1.2, 9999, 0.8, 2, 1], "'d' contains '9999'.*'valid'"),
        ("weight", [0, 0, 0, 0, 0, 1], "zero in every row with answers"),
        ("weight", [1, 1, 0, 0, 1, 1], "'q2' has fewer than two .* whose weight"),
        ("weight", ["950", "1,000", "2,000", "950", "800", "1"], "'d'.*'thousands'"),
        ("frequency", ["950", "1,000", "2,000", "950", "800", "1"], "'d'.*'thousands'"),
        ("cluster", ["a", "a", None, "b", "b", "b"], "'d' is blank in data row 3"),
        ("cluster", ["a", "a", "NA", "b", "b", "b"], "'d' contains 'NA' in data row 3"),
        ("cluster", [1, 1, 2, -99, 2, 2], "'d' contains '-99' in data row 4"),
        ("cluster", ["a", "a", "a", "a", "a", "b"], "everyone in one cluster"),
    ],
)
def test_bad_design_columns_are_refused(role, cells, message):
    with pytest.raises(InputError, match=message):
        collect(SIX.assign(d=cells), items=["q1", "q2"], **{role: "d"})


def test_doubts_about_design_columns_can_be_settled():
    table = SIX.assign(d=["500", "1,000", "2,000", "500", "1,000", "1"], c=["NA", "EU"] * 3)
    choices = {"items": ["q1", "q2"], "thousands": ["d"]}
    assert collect(table, weight="d", **choices).weights == pytest.approx([1.5, 1, 2.5])
    assert collect(table, frequency="d", **choices).counts.tolist() == [1500, 1000, 2500]
    assert collect(table, cluster="c", valid=["NA"], **choices).clusters.shape == (2, 3)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"weight": "q1", "items": ["q1", "q2"]}, "both an item and the weight"),
        ({"cluster": "q1", "items": ["q1", "q2"]}, "both an item and the cluster"),
        ({"weight": "q1", "cluster": "q1"}, "both the weight and the cluster"),
        ({"weight": "w"}, "no column 'w'"),
    ],
)
def test_a_column_has_one_role(choices, message):
    with pytest.raises(InputError, match=message):
        collect(PEOPLE, **choices)


@pytest.mark.parametrize("role", ["weight", "cluster"])
def test_a_design_column_is_never_a_default_item(role):
    responses = collect(PEOPLE, **{role: "q3"})
    assert [item.name for item in responses.items] == ["q1", "q2"]
    assert not responses.notes


def test_design_columns_are_known_by_name():
    design = ["sampwt", "f3bytscwt", "pweight", "wt_final", "WTSSALL", "Weight 2", "SDMVPSU"]
    design += ["school", "cluster_no", "dweight"]
    measures = ["weight_kg", "birth weight", "bwt", "weight loss"]
    table = pd.DataFrame(RNG.random((50, 14)), columns=design + measures)
    assert [c.name for c in read_dataset(table).codebook.columns if c.likely_item] == measures


def test_a_merge_equals_recoding_the_file():
    merged = collect(PEOPLE, treat="ordinal", merge=[{"categories": ["2", "1.0"]}])
    recoded = collect((PEOPLE - 1).clip(lower=1), treat="ordinal")
    assert merged.items[0].categories == ["1 + 2", "3", "4", "5"]
    assert merged.items[0].scores == recoded.items[0].scores
    np.testing.assert_array_equal(merged.codes, recoded.codes)
    np.testing.assert_array_equal(merged.counts, recoded.counts)


def test_merges_build_on_each_other_and_keep_to_their_items():
    merges = [{"categories": ["4", "5"]}, {"categories": ["3", "4 + 5"], "items": ["q2"]}]
    items = collect(PEOPLE, merge=merges).items
    assert [item.categories[-1] for item in items] == ["4 + 5", "3 + 4 + 5", "4 + 5"]


def test_a_merged_continuous_item_takes_the_mean_of_the_codes():
    responses = collect(PEOPLE, treat="continuous", merge=[{"categories": ["1", "2"]}])
    expected = PEOPLE.where(PEOPLE > 2, 1.5)
    np.testing.assert_array_equal(responses.values[responses.pattern_of_row], expected)


def test_any_unordered_labels_can_be_merged():
    table = pd.DataFrame({"pet": ["ant", "bee", "cat"] * 5})
    assert collect(table, merge=[{"categories": ["cat", "ant"]}]).counts.tolist() == [10, 5]


@pytest.mark.parametrize(
    ("merge", "message"),
    [
        ({"categories": ["1", "1.0"]}, "only '1'"),
        ({"categories": ["5", "6"]}, "applies to no item"),
        ({"categories": ["5", "6"], "items": ["q1"]}, "'q1' has no category '6'"),
        ({"categories": ["1", "3"]}, "not neighbours.*Add '2'"),
        ({"categories": [*"12345"]}, "only one answer"),
        ({"categories": ["1", "2"], "items": ["q3"]}, "'q3', which the items do not include"),
    ],
)
def test_bad_merges_are_refused(merge, message):
    with pytest.raises(InputError, match=message):
        collect(PEOPLE, items=["q1", "q2"], merge=[merge])
