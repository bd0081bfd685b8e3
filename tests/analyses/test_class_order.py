"""A new order renumbers a model's classes everywhere, and changes nothing else."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from latentia import InputError
from latentia.analyses.blrt import run_analysis, run_blrt
from latentia.analyses.class_order import reorder, reorder_names
from latentia.analyses.compare import compare
from latentia.analyses.membership import classify
from latentia.analyses.spec import FitSpec
from latentia.analyses.variants import fingerprint, variants
from latentia.data.reader import read_dataset
from tests.oracles import assert_same, posteriors, survey

ORDER, SOURCE = [2, 3, 1], [1, 2, 0]  # not its own inverse
DISCRETE = {"categories": [3, 4, 3, 4, 3, 4]}
KINDS = {
    "categorical": (DISCRETE, {}),
    "ordinal": (DISCRETE, {"treat": "ordinal"}),
    "dependent": (DISCRETE, {"dependent": [("c0", "c2")]}),
    "normal": ({"n_continuous": 3}, {}),
    "multinormal": ({"n_continuous": 3}, {"variances": "varying", "covariances": "varying"}),
    "mixed": ({"categories": [2, 4], "n_continuous": 2}, {"ordinal": ["c1"]}),
}
UNMOVED = {"loglik", "bic", "search", "vlmr", "vlmr_p", "blrt", "table_fit", "residuals", "flags"}


def fitted(shape, classes=(3,), **options):
    frame = survey(900, **shape, missing=0.05, n_classes=3, seed=2)
    continuous = [name for name in frame if name.startswith("x")]
    spec = FitSpec(items=[*frame], classes=classes, continuous=continuous, starts=8, **options)
    dataset = read_dataset(frame)
    return frame, dataset, run_analysis(dataset, spec)


@pytest.fixture(scope="module")
def ladder():
    return fitted(DISCRETE, classes=[2, 3, 4])[1:]


@pytest.mark.parametrize(("shape", "options"), KINDS.values(), ids=KINDS)
def test_estimates_errors_and_people_go_with_their_class(shape, options):
    frame, dataset, before = fitted(shape, **options)
    untouched = before.model_dump()
    after = reorder(dataset, before, 3, ORDER)
    assert before.model_dump() == untouched
    [old], [new] = before.models, after.models
    assert new.model_dump(include=UNMOVED) == old.model_dump(include=UNMOVED)
    expected = posteriors(frame, before, old)[:, SOURCE]
    if "dependent" not in options:  # the oracle has no dependent pairs
        np.testing.assert_allclose(posteriors(frame, after, new), expected, atol=1e-9)
    was, now = (classify(dataset, result, 3).dropna(subset="class") for result in (before, after))
    assert [ORDER[k - 1] for k in now["class"]] == was["class"].tolist()
    np.testing.assert_allclose(now.filter(like="post"), was.filter(like="post").iloc[:, SOURCE])
    errors = np.array(old.classification.error_matrix)[np.ix_(SOURCE, SOURCE)]
    np.testing.assert_allclose(new.classification.error_matrix, errors, atol=1e-9)

    def by_name(model, numbers):
        return {
            (e.kind, e.item, e.category, e.other_category, numbers.get(e.class_number)): (
                e.model_dump(exclude={"class_number"})
            )
            for e in model.estimates
            if e.kind != "location"
        }

    assert any(each.se for each in new.estimates)
    assert_same(by_name(new, dict(enumerate(ORDER, 1))), by_name(old, {1: 1, 2: 2, 3: 3}))


def test_ordinal_locations_are_against_the_new_first_class():
    _, dataset, before = fitted(DISCRETE, treat="ordinal")
    old, new = (
        [e for e in result.models[0].estimates if e.kind == "location"]
        for result in (before, reorder(dataset, before, 3, ORDER))
    )
    assert len(new) == 12
    for second, third, new_second, new_third in zip(
        old[::2], old[1::2], new[::2], new[1::2], strict=True
    ):
        assert new_second.value == pytest.approx(third.value - second.value)
        assert (new_third.value, new_third.se) == pytest.approx((-second.value, second.se))


@settings(max_examples=8, deadline=None, derandomize=True)
@given(first=st.permutations([1, 2, 3]), second=st.permutations([1, 2, 3]))
def test_two_orders_compose(ladder, first, second):
    dataset, result = ladder
    twice = reorder(dataset, reorder(dataset, result, 3, first), 3, second)
    both = [first[k - 1] for k in second]
    assert twice.spec.class_order == ({} if both == [1, 2, 3] else {3: both})
    assert_same(twice.model_dump(), reorder(dataset, result, 3, both).model_dump())
    assert reorder_names(reorder_names("abc", first), second) == reorder_names("abc", both)


def test_names_go_with_their_class():
    assert reorder_names(["Low", "Middle"], ORDER) == ["Middle", "", "Low"]


def test_the_tree_follows_and_classes_keep_their_colours(ladder):
    dataset, before = ladder
    after = reorder(dataset, before, 3, ORDER)
    modal = {k: classify(dataset, after, k)["class"].dropna().to_numpy(int) - 1 for k in (2, 3, 4)}
    for model in after.models[1:]:
        k = model.n_classes
        flows = np.zeros((k - 1, k))
        np.add.at(flows, (modal[k - 1], modal[k]), 1 / len(modal[k]))
        np.testing.assert_allclose(model.lineage.flows, flows, atol=1e-12)
    two, three, four = (model.lineage.colours for model in before.models)
    assert [m.lineage.colours for m in after.models] == [two, [three[k] for k in SOURCE], four]


def test_the_spec_gives_the_same_result_and_the_same_draws():
    _, dataset, plain = fitted({"n_continuous": 3}, classes=[2, 3], blrt=3)
    moved = reorder(dataset, reorder(dataset, plain, 3, ORDER), 2, [2, 1])
    assert moved.spec.class_order == {2: [2, 1], 3: ORDER}
    again = run_analysis(dataset, FitSpec.model_validate_json(moved.spec.model_dump_json()))
    assert_same(again.model_dump(), moved.model_dump())
    longer = [run_blrt(dataset, result, 5).models[1].blrt.draws for result in (plain, moved)]
    assert_same(*longer)


def test_variants_and_comparisons_see_the_same_analysis(ladder):
    dataset, plain = ladder
    moved, codebook = reorder(dataset, plain, 3, ORDER), dataset.codebook
    assert fingerprint(codebook, moved.spec) == fingerprint(codebook, plain.spec)
    specs = variants(codebook, moved.spec, "treatment")
    assert [spec.class_order for spec in specs] == [{3: ORDER}, {}, {}]
    comparison = compare(dataset, [moved, plain])
    [agreement] = (each for each in comparison.agreements if each.n_classes == 3)
    assert comparison.why_not_comparable is None
    assert (agreement.matches, agreement.share_agreeing) == (ORDER, 1)


@pytest.mark.parametrize("order", [[], [1, 2], [1, 2, 2], [0, 1, 2], [1, 2, 3, 4]])
def test_an_order_must_name_each_class_once(ladder, order):
    with pytest.raises(InputError, match="each number from 1 to 3 once"):
        reorder(*ladder, 3, order)
    with pytest.raises(ValidationError, match="each number from 1 to 3 once"):
        FitSpec(class_order={3: order})


def test_an_order_for_an_absent_or_unusable_model_is_refused_or_in_a_spec_noted():
    orders = {2: [2, 1], 3: ORDER}
    _, dataset, result = fitted({"categories": [2, 2, 2, 2]}, class_order=orders)
    assert result.spec.class_order == {}
    absent, unusable = result.notes[-2:]
    assert "order 2, 1 was not applied. No 2-class model" in absent
    assert "order 2, 3, 1 was not applied. The 3-class model is not usable" in unusable
    with pytest.raises(InputError, match=r"not usable, so it keeps its order\. Not identified"):
        reorder(dataset, result, 3, ORDER)
