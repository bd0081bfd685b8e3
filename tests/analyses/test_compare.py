"""Comparisons of fits, against scikit-learn and against counting by brute force."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

import latentia
from latentia.analyses.compare import adjusted_rand_index
from latentia.analyses.labels import labels
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.spec import FitSpec
from latentia.analyses.variants import fingerprint, variants
from latentia.api.settings import make_spec
from latentia.data.reader import read_dataset
from latentia.data.selection import TREATMENTS, choose_items
from tests.server.support import ITEMS, survey

QUICK = {"classes": [1, 2, 3], "starts": 5}


@pytest.fixture(scope="module")
def frame():
    frame = survey().astype(dict.fromkeys(ITEMS, "Int64"))
    frame.loc[:4, ITEMS] = pd.NA
    rng = np.random.default_rng(1)
    return frame.assign(
        smokes=rng.choice(["yes", "no"], len(frame)),
        region=rng.choice(["north", "east", "coast"], len(frame)),
        height=rng.normal(170, 9, len(frame)).round(1),
        w=rng.uniform(0.5, 2, len(frame)),
    )


@pytest.fixture(scope="module")
def codebook(frame):
    return read_dataset(frame).codebook


@pytest.fixture(scope="module")
def treatments(frame):
    return latentia.compare(frame, by="treatment", items=ITEMS, **QUICK)


@pytest.mark.parametrize(
    ("n", "k", "m"), [(1, 1, 1), (50, 1, 1), (50, 1, 3), (4, 9, 9), (900, 3, 5)]
)
def test_the_adjusted_rand_index_is_that_of_scikit_learn(n, k, m):
    rng = np.random.default_rng(n + m)
    one = rng.integers(k, size=n)
    other = np.where(rng.random(n) < 0.6, one % m, rng.integers(m, size=n))
    found = adjusted_rand_index(contingency_matrix(one, other).astype(float))
    assert found == pytest.approx(adjusted_rand_score(one, other), abs=1e-12)


def test_the_adjusted_rand_index_cannot_overflow():
    assert adjusted_rand_index(np.array([[3e12, 1e12], [1e12, 3e12]])) == pytest.approx(0.25)


def test_agreement_is_that_of_the_saved_classes(treatments):
    assert sum(pair.selected for pair in treatments.agreements) == 3
    assert any(pair.n_classes == pair.other_n_classes == 3 for pair in treatments.agreements)
    for pair in treatments.agreements:
        one = treatments.results[pair.fit].classify(pair.n_classes)["class"].dropna()
        other = treatments.results[pair.other_fit].classify(pair.other_n_classes)["class"].dropna()
        assert pair.n == len(one) == 295
        assert pair.adjusted_rand_index == pytest.approx(adjusted_rand_score(one, other))
        for (k, m), count in pd.crosstab(one, other).stack().items():
            assert pair.cross_table[k - 1][m - 1] == count
        best = max(
            (one.map(lambda k, p=p: p[k - 1]) == other).mean() for p in permutations([1, 2, 3])
        )
        matched = (one.map(lambda k, pair=pair: pair.matches[k - 1] or 0) == other).mean()
        assert pair.share_agreeing == pytest.approx(best) == matched


def test_a_continuous_fit_is_never_ranked_against_the_others(treatments):
    assert [fit.label for fit in treatments.fits] == ["Categorical", "Ordinal", "Continuous"]
    assert [group.fits for group in treatments.groups] == [[0, 1], [2]]
    assert "density" in treatments.why_not_comparable
    # The answers are binomial, which the ordinal form describes with far fewer parameters.
    assert treatments.groups[0].best["bic"].model_dump() == {"fit": 1, "n_classes": 2}
    for fit, result in zip(treatments.fits, treatments.results, strict=True):
        assert fit.selected["bic"] == result.suggested.n_classes


def test_structures_compete_in_one_group():
    found = latentia.compare(
        latentia.example("work-scales"), by="structure", classes=[1, 4], starts=5
    )
    assert len({fit.label for fit in found.fits}) == 6
    assert found.why_not_comparable is None
    best = found.groups[0].best["bic"]
    assert (found.fits[best.fit].label, best.n_classes) == ("Equal variances, no covariances", 4)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"items": ITEMS[:4]}, "different items"),
        ({"merge": [4, 5]}, "merge"),
        ({"missing": 3}, "missing"),
        ({"recode": {"columns": "q2", "missing": 3}}, "missing"),
        ({"recode": {"columns": "q2", "merge": [4, 5]}}, "merge"),
        ({"recode": {"columns": "q2", "order": [2, 1, 3, 4, 5], "type": "ordinal"}}, None),
        ({"recode": {"columns": "region", "missing": "east"}}, None),
        ({"reverse": "q2"}, None),
        ({"weight": "w"}, "weight"),
        ({"items": ITEMS[::-1], "seed": 2, "cluster": "region"}, None),
        ({"dependent": ("q1", "q2")}, None),
    ],
)
def test_only_likelihoods_of_the_same_answers_are_comparable(frame, treatments, change, reason):
    other = latentia.fit(frame, **{"items": ITEMS, **QUICK, **change})
    found = latentia.compare(treatments.results[0], other)
    assert found.fits[0].label != found.fits[1].label
    assert len(found.groups) == (2 if reason else 1)
    assert reason in found.why_not_comparable if reason else found.why_not_comparable is None


def test_a_frequency_counts_as_that_many_people(frame):
    counted = frame[ITEMS].value_counts().reset_index(name="n")
    rows, patterns = (
        latentia.compare(data, by="merge", items=ITEMS, merge=[1, 2], classes=2, **more).agreements
        for data, more in [(frame, {}), (counted, {"frequency": "n"})]
    )
    assert rows == patterns


def test_a_fit_without_a_usable_model_selects_nothing(frame):
    fits = [latentia.fit(frame, ITEMS[:2], classes, starts=2) for classes in (1, 9)]
    found = latentia.compare(fits)
    assert (found.fits[1].selected, found.agreements) == ({}, [])
    assert [fit.label for fit in found.fits] == ["1 class", "9 classes"]
    assert "None of these models is usable" in str(found)


def test_only_rating_scales_change_their_treatment(codebook):
    spec = FitSpec(items=["q1", "smokes", "region", "height"])
    found = variants(codebook, spec, "treatment")
    assert found[0] is spec
    assert [[item.treat for item in choose_items(codebook, each)] for each in found] == [
        [treat, "categorical", "categorical", "continuous"]
        for treat in ("categorical", "ordinal", "continuous")
    ]


def test_labels_that_the_user_orders_are_a_rating_scale(codebook):
    spec = FitSpec(items=["smokes", "region"], order=[["north", "east", "coast"]])
    found = variants(codebook, spec, "treatment")
    assert [choose_items(codebook, each)[1].treat for each in found] == list(TREATMENTS)


@pytest.mark.parametrize(("treat", "n_groups"), [("categorical", 1), ("continuous", 2)])
def test_another_order_gives_a_continuous_item_other_numbers(frame, treat, n_groups):
    fits = [
        latentia.fit(frame, ["q1", "region"], 1, treat=treat, order=order)
        for order in (["north", "east", "coast"], ["east", "north", "coast"])
    ]
    assert len(latentia.compare(fits).groups) == n_groups


@pytest.mark.parametrize(
    ("edit", "n_groups", "names"),
    [
        ({"reverse": True}, 1, ["None reversed", "1 reversed"]),
        ({"order": [2, 1, 3, 4, 5]}, 2, ["None reordered", "1 reordered"]),
        ({"missing": 3}, 2, ["No further missing codes", "3 missing"]),
    ],
)
def test_only_a_reversal_leaves_a_continuous_item_comparable(frame, edit, n_groups, names):
    fits = [
        latentia.fit(frame, ITEMS, 2, treat="continuous", starts=5, recode=recode)
        for recode in ([], {"columns": "q1", **edit})
    ]
    found = latentia.compare(fits)
    assert (len(found.groups), [fit.label for fit in found.fits]) == (n_groups, names)
    plain, edited = (fit.models[0].loglik for fit in fits)
    assert (edited == pytest.approx(plain)) == (n_groups == 1)


def test_the_same_answers_are_comparable_however_they_were_asked_for(frame):
    edit = {"columns": ITEMS, "missing": 1, "reverse": True, "merge": [4, 5]}
    edited = latentia.fit(frame, ITEMS, 1, recode=edit)
    plain = latentia.fit(frame, ITEMS, 1, missing=1, merge=[4, 5])
    assert latentia.compare(edited, plain).why_not_comparable is None
    by_merge = latentia.compare(edited, by="merge")
    assert [fit.label for fit in by_merge.fits] == ["Not merged", "10 categories merged"]
    assert [fit.models[0].n_parameters for fit in by_merge.fits] == [15, 10]


def test_panels_with_other_edits_are_not_ranked(frame):
    fits = [
        latentia.panel(frame, ITEMS, 1, recode={"columns": ITEMS, "missing": code})
        for code in (1, 5)
    ]
    found = latentia.compare(fits)
    assert [fit.label for fit in found.fits] == ["1 missing", "5 missing"]
    assert "missing" in found.why_not_comparable


def test_a_mixed_treatment_is_compared_with_the_pure_ones(codebook):
    found = variants(codebook, FitSpec(items=ITEMS, ordinal=["q1"]), "treatment")
    assert labels(codebook, found)[3:] == ["4 categorical + 1 ordinal"]


def test_fits_that_differ_only_in_the_dependent_pair_are_named_by_it(codebook):
    specs = [FitSpec(items=ITEMS, dependent=[("q1", other)]) for other in ("q2", "q3")]
    assert labels(codebook, specs) == ["Dependent q1 with q2", "Dependent q1 with q3"]


@pytest.mark.parametrize(
    ("one", "other", "names"),
    [
        ({"stationary": True}, {}, ["Stationary", "Not stationary"]),
        ({"recipe": "manifest"}, {}, ["Manifest Markov", "Latent Markov"]),
        ({"recipe": "mover_stayer"}, {}, ["Mover-stayer", "Latent Markov"]),
        ({"chains": 2}, {}, ["2 chains", "1 chain"]),
        ({"markov_order": 2}, {}, ["Order 2", "Order 1"]),
        ({"classes": 2}, {"classes": 3}, ["2 states", "3 states"]),
        ({"fixed": "initial state 1 = 0.5"}, {}, ["1 fixed value", "Nothing fixed"]),
        (
            {"fixed": "transitions from 2 to 1 = 0"},
            {"fixed": "transitions from 1 to 2 = 0"},
            ["Transitions from 2 to 1 = 0", "Transitions from 1 to 2 = 0"],
        ),
    ],
)
def test_panels_are_named_by_what_differs(codebook, one, other, names):
    specs = [make_spec({"waves": ITEMS, **each}, PanelSpec) for each in (one, other)]
    assert labels(codebook, specs) == names


def test_one_measurement_has_no_covariances_to_vary(codebook):
    found = variants(codebook, FitSpec(items=["q1", "height"]), "structure")
    assert labels(codebook, found) == ["Equal variances", "Varying variances"]


def test_the_same_analysis_in_other_words_has_the_same_fingerprint(codebook):
    plain = fingerprint(codebook, FitSpec(items=ITEMS))
    wordy = FitSpec(items=ITEMS, treat="ordinal", categorical=ITEMS, variances="varying")
    assert fingerprint(codebook, wordy) == plain
    assert fingerprint(codebook, FitSpec(items=ITEMS, seed=2)) != plain


@pytest.mark.parametrize("by", ["treatment", "structure", "merge", "dependence"])
def test_a_spec_without_variants_says_what_it_lacks(codebook, by):
    with pytest.raises(latentia.InputError, match=f"nothing to compare by {by}, because"):
        variants(codebook, FitSpec(items=["smokes", "region"]), by)
