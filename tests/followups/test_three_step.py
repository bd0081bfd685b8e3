"""Predictors in three steps, against likelihoods written out row by row."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.coverage import estimates, simulate
from latentia.analyses.followups.logits import predict, with_reference
from latentia.errors import InputError
from latentia.inference.assignment import bch_weights
from tests.followups.stepwise import (
    ITEMS,
    Chosen,
    figures,
    logits,
    sandwich,
    slopes_of,
    survey,
)


@pytest.fixture(scope="module")
def chosen():
    return Chosen(survey())


@pytest.fixture(scope="module")
def clustered():
    return Chosen(survey(), weight="w", cluster="school")


def terms(frame):
    return np.c_[np.ones(len(frame)), frame.age, frame.region == "north", frame.region == "west"]


@pytest.mark.parametrize("assignment", ["modal", "proportional"])
@pytest.mark.parametrize("method", ["ml", "bch", "uncorrected"])
@pytest.mark.parametrize("design", ["chosen", "clustered"])
def test_estimates_errors_and_tests_match_the_likelihood(request, design, method, assignment):
    chosen = request.getfixturevalue(design)
    chosen = chosen.beside(age=chosen.frame.age.mask(chosen.frame.index % 17 == 0))
    result = chosen.predictors("age", "region", method=method, assignment=assignment)
    used = chosen.frame.age.notna().to_numpy()
    seen, errors = chosen.assignment(assignment)
    seen = (seen @ np.linalg.inv(errors) if method == "bch" else seen)[used]
    errors = errors if method == "ml" else np.eye(3)
    units = np.tile([1, 40, 1, 1], 2)
    x, (weight, cluster) = terms(chosen.frame[used]) / units[:4], chosen.design(used)

    def logliks(theta):
        chances = softmax(x @ np.r_[np.zeros(4), theta].reshape(3, 4).T, axis=1)
        return (seen * np.log(chances @ errors)).sum(axis=1)

    theta = minimize(lambda t: -weight @ logliks(t), np.zeros(8), jac="3-point", tol=1e-7).x
    covariance = sandwich(lambda t: slopes_of(logliks, t), theta, weight, cluster)
    assert (result.n, result.n_excluded) == (used.sum(), (~used).sum())
    np.testing.assert_allclose(logits(result).ravel(), theta / units, atol=1e-5)
    np.testing.assert_allclose(
        logits(result, "se").ravel(), np.sqrt(covariance.diagonal()) / units, rtol=1e-4
    )
    for test, own in zip(result.tests, ([1, 5], [2, 3, 6, 7]), strict=True):
        wald = theta[own] @ np.linalg.solve(covariance[np.ix_(own, own)], theta[own])
        assert (test.statistic, test.df) == pytest.approx((wald, len(own)), rel=1e-4)


def test_predictions_follow_the_delta_method(chosen):
    result = chosen.predictors("age", "region")
    [equation], [ours] = result.equations, predict(result, {"region": "West"})
    x, theta = [1, chosen.frame.age.mean(), 0, 1], np.ravel(equation.coefficients)

    def chances(theta):
        return softmax(theta.reshape(3, 4) @ x)

    slopes = slopes_of(chances, theta)
    np.testing.assert_allclose(figures(ours), chances(theta))
    errors = np.sqrt((slopes @ equation.covariance @ slopes.T).diagonal())
    np.testing.assert_allclose(figures(ours, "se"), errors, rtol=1e-4)
    assert all(0 < each.lower < each.value < each.upper < 1 for each in ours)
    for values, finding in [
        ({"age": "old"}, "needs a number"),
        ({"region": "south"}, "Nobody who was used has 'south'"),
        ({"height": 1}, "not among the predictors"),
    ]:
        with pytest.raises(InputError, match=finding):
            predict(result, values)


def test_another_reference_needs_no_refit(chosen):
    first, third = (chosen.predictors("age", "region", reference=k) for k in (1, 3))
    assert with_reference(first, 3) == third
    np.testing.assert_allclose(logits(third)[0], -logits(first)[1])
    np.testing.assert_allclose(logits(third, "se")[0], logits(first, "se")[1])
    effect = third.equations[0].effects[1]
    assert effect.odds_ratio.upper == pytest.approx(np.exp(effect.logit.upper))
    with pytest.raises(InputError, match="from 1 to 3"):
        with_reference(first, 4)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_change_only_their_own_effect(chosen, unit):
    plain = chosen.predictors("age", "region")
    other = chosen.beside(age=(chosen.frame.age + 2000.123) * unit).predictors("age", "region")
    np.testing.assert_allclose(logits(other)[:, 1:] * [unit, 1, 1], logits(plain)[:, 1:], 1e-5)
    np.testing.assert_allclose(*(figures(r.tests, "statistic") for r in (other, plain)), 1e-5)
    assert type(other).model_validate_json(other.model_dump_json()) == other


def test_a_frequency_is_so_many_rows_and_a_weight_is_not():
    frame = survey(300)
    frame["times"] = 1 + frame.index % 3
    repeated = frame.loc[frame.index.repeat(frame.times)].assign(person=lambda f: f.index)
    counted, rows, weighted, clustered = (
        Chosen(data, **settings).predictors("age", "region")
        for data, settings in [
            (frame, {"frequency": "times"}),
            (repeated, {"frequency": ""}),
            (frame, {"frequency": "", "weight": "times"}),
            (repeated, {"frequency": "", "cluster": "person"}),
        ]
    )
    for other in counted, weighted, clustered:
        np.testing.assert_allclose(logits(other), logits(rows), atol=1e-4)
    np.testing.assert_allclose(logits(counted, "se"), logits(rows, "se"), 1e-4)
    np.testing.assert_allclose(
        logits(weighted, "se") * np.sqrt(300 / 299), logits(clustered, "se"), 1e-4
    )


def test_the_order_of_the_rows_leaves_no_trace(clustered):
    frame = clustered.frame.assign(age=clustered.frame.age.mask(clustered.frame.index < 9))
    one, other = (
        Chosen(rows, result=clustered.result)
        for rows in (frame, frame.sample(frac=1, random_state=1))
    )
    assert one.predictors("age", "region") == other.predictors("age", "region")
    assert one.outcomes("age", "vote") == other.outcomes("age", "vote")


def separating(chosen):
    """Nobody who is assigned to class 3 is a member."""
    modal = chosen.assignment("modal")[0].argmax(axis=1)
    return chosen.beside(member=np.where((modal < 2) & (chosen.frame.index % 3 == 0), "yes", "no"))


@pytest.mark.parametrize("method", ["ml", "uncorrected"])
def test_separation_blanks_only_what_it_touches(chosen, method):
    result = separating(chosen).predictors("age", "member", method=method)
    assert np.isnan(logits(result)).tolist() == [[False] * 3, [False, False, True]]
    assert np.nanmax(logits(result, "se")) < 1
    assert [test.p is None for test in result.tests] == [False, True]
    assert [note[:38] for note in result.notes] == ["Separation: at some values of 'member'"]
    [members] = predict(result, {"member": "yes"})
    assert members[2].value == pytest.approx(0, abs=1e-6)
    assert members[2].se is None
    assert members[0].se > 0.01
    assert np.isnan(logits(with_reference(result, 3))[:, 2]).all()


def test_complete_separation_by_a_number(chosen):
    modal = chosen.assignment("modal")[0].argmax(axis=1)
    result = chosen.beside(z=modal + chosen.frame.w / 3).predictors("z", method="uncorrected")
    assert np.isnan(logits(result)).all()
    assert "Separation" in result.notes[0]


def test_bch_says_when_it_has_no_maximum(chosen):
    result = separating(chosen).predictors("age", "member", method="bch")
    assert np.isnan(logits(result)).all()
    assert np.isnan(figures(predict(result, {})[0])).all()
    assert [test.p for test in result.tests] == [None, None]
    assert "Use the method 'ml'" in result.notes[0]


def test_collinear_predictors_are_named(chosen):
    frame = chosen.frame
    with pytest.raises(InputError, match="'age' and 'born' are collinear"):
        chosen.beside(born=2020 - frame.age).predictors("age", "score", "born")
    with pytest.raises(InputError, match="'region' and 'coast' are collinear"):
        chosen.beside(coast=frame.region == "west").predictors("region", "age", "coast")
    year = 2020 - frame.age
    raw = chosen.beside(year=year, square=year**2).predictors("year", "square")
    centred = chosen.beside(square=(frame.age - 40) ** 2).predictors("age", "square")
    assert "'year' and 'square' are nearly collinear" in raw.notes[0]
    np.testing.assert_allclose(logits(raw, "se")[:, 2], logits(centred, "se")[:, 2], 1e-4)


def test_a_class_that_is_nobodys_likeliest(chosen):
    small = chosen.model.model_copy(update={"class_shares": [0.4999, 0.0002, 0.4999]})
    chosen = Chosen(chosen.frame, result=chosen.result.model_copy(update={"models": [small]}))
    for ask in chosen.predictors, chosen.outcomes:
        with pytest.raises(InputError, match=r"Class 2 is nobody's likeliest.*'proportional'"):
            ask("age")
    result = chosen.predictors("age", method="uncorrected")
    assert np.isnan(logits(result)).tolist() == [[True, True], [False, False]]
    assert result.tests[0].df == 1
    assert "Nobody is estimated to be in class 2" in result.notes[0]
    assert np.isnan(bch_weights(np.array([[0.9, 0.1], [0.6, 0.4]]), np.ones(2), "modal")).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("assignment", ["modal", "proportional"])
def test_bch_weights_keep_each_person_and_each_class_whole(seed, assignment):
    rng = np.random.default_rng(seed)
    posteriors, weights = rng.dirichlet([0.4] * (2 + seed), 200), rng.random(200)
    portions = bch_weights(posteriors, weights, assignment)
    np.testing.assert_allclose(portions.sum(axis=1), 1)
    np.testing.assert_allclose(weights @ portions, weights @ posteriors)


def test_low_entropy_is_noted(chosen):
    rng = np.random.default_rng(0)
    noisy = {item: chosen.frame[item] ^ (rng.random(600) < 0.2) for item in ITEMS}
    vague = Chosen(chosen.frame.assign(**noisy))
    for result in vague.predictors("age"), vague.outcomes("age"):
        assert f"(entropy {vague.model.entropy:.2f})" in result.notes[0]
    assert chosen.predictors("age").notes == []


def test_one_class_has_nothing_to_predict():
    with pytest.raises(InputError, match="one class"):
        Chosen(survey(60), 1).predictors("age")


def test_the_correction_removes_the_bias_of_assignment():
    found = list(estimates(simulate(np.random.default_rng(0), 5000, 0.82)))[1:]
    gaps = {(method, name): (each.value - true) / each.se for method, name, true, each in found}
    assert gaps["uncorrected, modal", "slope 3"] < -2
    assert max(abs(gap) for (method, _), gap in gaps.items() if "uncorrected" not in method) < 3
