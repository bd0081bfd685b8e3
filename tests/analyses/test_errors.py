"""Standard errors, restricted families and identification, against models written out by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit, softmax
from scipy.stats import norm

from latentia import InputError
from tests import oracles
from tests.oracles import fit, survey


def slopes(function, x, h=1e-4):
    return np.array([(function(x + s) - function(x - s)) / (2 * h) for s in h * np.eye(len(x))])


def by_hand(logliks, start, weights, clusters=None):
    """The maximum, the parameters there, and their sandwich errors."""
    weights = weights / weights.mean()
    found = minimize(lambda x: -weights @ logliks(x), start, jac="3-point", tol=1e-7)
    scores = pd.DataFrame((slopes(logliks, found.x) * weights).T)
    if clusters is not None:
        scores = scores.groupby(clusters).sum()
        scores *= np.sqrt(len(scores) / (len(scores) - 1))
    bread = np.linalg.inv(slopes(lambda x: slopes(logliks, x) @ weights, found.x))
    return -found.fun, found.x, np.sqrt(np.diag(bread @ (scores.T @ scores).to_numpy() @ bread))


def pick(model, kind, item=None, **rest):
    wanted = {"kind": kind, "item": item} | rest
    return [e for e in model.estimates if all(getattr(e, k) == v for k, v in wanted.items())]


@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"weight": "w", "cluster": "g"}])
def test_errors_are_the_sandwich_of_the_sampling_design(design):
    rng = np.random.default_rng(0)
    frame = survey(400, [2, 2], 1, seed=3).round()  # rounded, so that rows share patterns
    frame = frame.assign(w=rng.gamma(2, size=400), g=frame.x0.rank(method="first") // 10)
    model = fit(frame, [2], **design).models[0]
    yes = frame[["c0", "c1"]].to_numpy()[..., None] == 1

    def logliks(x):
        answers = np.where(yes, x[1:5].reshape(2, 2), 1 - x[1:5].reshape(2, 2)).prod(axis=1)
        return np.log(answers * norm.pdf(frame[["x0"]], x[5:7], x[7] ** 0.5) @ [x[0], 1 - x[0]])

    ours = [
        *pick(model, "share", class_number=1),
        *(e for item in ("c0", "c1") for e in pick(model, "probability", item, category="1")),
        *pick(model, "mean", "x0"),
        *pick(model, "variance", "x0"),
    ]
    weights = frame.w.to_numpy() if design else np.ones(400)
    clusters = frame.g if "cluster" in design else None
    loglik, x, se = by_hand(logliks, np.array([e.value for e in ours]), weights, clusters)
    assert model.loglik == pytest.approx(loglik, abs=1e-5)
    assert [e.value for e in ours] == pytest.approx(x, abs=1e-3)
    assert [e.se for e in ours] == pytest.approx(se, rel=2e-3)
    reach = 1.959964 * se[0] / (x[0] * (1 - x[0])) * np.array([-1, 1])
    assert [ours[0].lower, ours[0].upper] == pytest.approx(expit(logit(x[0]) + reach), rel=1e-3)
    assert ours[-1].upper == pytest.approx(x[7] * np.exp(1.959964 * se[7] / x[7]), rel=1e-3)


def test_ordinal_and_dependent_items_reach_the_maximum_of_their_model():
    """c0 is ordinal with nobody in its third category, and depends on c1. c2 and c3 are free."""
    rng, n, steps = np.random.default_rng(1), 1500, np.array([0, 1, 3, 4])

    def tables(x):
        pair = (
            np.r_[0, x[1:4]][:, None, None]
            + np.multiply.outer(steps, [0, x[4]])[:, None]
            + np.multiply.outer([0, 1], x[5:7])
            + x[7] * np.outer(steps, [0, 1])[..., None]
        )
        free = expit(np.array([x[8:], -x[8:]])).reshape(2, 2, 2)
        joint = np.einsum("abk,ck,dk->abcdk", softmax(pair, axis=(0, 1)), free[:, 0], free[:, 1])
        return joint @ expit([x[0], -x[0]])

    truth = np.array([0.3, -0.2, -1, -1.5, 0.8, -1, 0, 0.3, 1.5, -1.5, 1, -1])
    codes = np.array(np.unravel_index(rng.choice(32, n, p=tables(truth).ravel()), (4, 2, 2, 2)))
    gap = rng.random(n) < 0.1
    frame = pd.DataFrame({f"c{j}": codes[j] + 1.0 for j in range(4)})
    frame["c0"] = np.where(gap, np.nan, steps[codes[0]] + 1)

    def logliks(x):
        table = tables(x)
        return np.log(np.where(gap, table.sum(axis=0)[tuple(codes[1:])], table[tuple(codes)]))

    result = fit(frame, [2], ordinal=["c0"], dependent=[("c1", "c0")])
    model, (loglik, x, se) = result.models[0], by_hand(logliks, truth, np.ones(n))
    assert (model.n_parameters, model.flags) == (12, [])
    assert model.loglik == pytest.approx(loglik, abs=1e-5)
    [location] = pick(model, "location", "c0")
    [association] = pick(model, "association", "c0", other_item="c1")
    assert [location.value, association.value] == pytest.approx(x[[4, 7]], abs=2e-3)
    assert [location.se, association.se] == pytest.approx(se[[4, 7]], rel=5e-3)
    assert result.classify(2).filter(like="posterior").mean().tolist() == pytest.approx(
        model.class_shares, abs=1e-4
    )


def test_a_dependent_pair_of_measurements_has_one_covariance():
    frame = survey(400, [], 3, missing=0.1)
    plain = fit(frame, [2]).models[0]
    result = fit(frame, [2], dependent=[("x0", "x2")])
    [model] = result.models
    assert model.n_parameters == plain.n_parameters + 1
    assert model.loglik == pytest.approx(oracles.loglik(frame, result, model), abs=1e-6)
    [covariance] = [e for e in model.estimates if e.kind == "covariance"]
    assert covariance.value == pytest.approx(model.covariances[1][0][2])
    assert model.covariances[0][0][1] == 0
    # The residual is a score test of that covariance, though a cautious one.
    [residual] = [r for r in plain.residuals if (r.item, r.other_item) == ("x0", "x2")]
    assert 0.5 < residual.chi_square / (2 * (model.loglik - plain.loglik)) < 1.1


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([("c0", "c9")], "not among the items"),
        ([("c0", "c0")], "two different"),
        ([("c0", "x0")], "Only one of them is continuous"),
        ([("c0", "c1"), ("c2", "c3"), ("c1", "c2")], "625 combinations"),
    ],
)
def test_impossible_dependences_are_refused(pairs, cause):
    with pytest.raises(InputError, match=cause):
        fit(survey(100, [5] * 4, 1), [1], dependent=pairs)


def test_boundary_estimates_are_marked_and_have_no_error():
    frame = survey(300, [3, 3], 1, seed=1)
    high = np.arange(300) % 2 == 1
    frame["x0"] += 100 * high
    frame["c0"] = np.where(high, 3, np.minimum(frame.c0, 2))
    [model] = fit(frame, [2]).models
    marked = [(e.category, e.class_number) for e in model.estimates if e.status != "ok"]
    assert marked == [("1", 2), ("2", 2), ("3", 1), ("3", 2), (None, 2)]
    assert all((e.status == "boundary") == (e.se is None) for e in model.estimates)
    assert model.flags == []


@pytest.mark.parametrize(
    ("categories", "n_classes", "identified"),
    [([2] * 3, 2, True), ([2] * 4, 3, False), ([2] * 5, 5, True), ([5, 5], 2, False)],
)
def test_the_known_identified_and_unidentified_tables(categories, n_classes, identified):
    """Goodman (1974) for four items. Two items never suffice, however many their categories."""
    frame = survey(20_000, categories, n_classes=n_classes, seed=4)
    [model] = fit(frame, [n_classes], starts=16).models
    messages = [flag.message for flag in model.flags if "no amount of such data" in flag.message]
    assert bool(messages) != identified
    if not identified:
        assert "the class shares and the response probabilities of 'c0'" in messages[0]
        assert {e.status for e in model.estimates} == {"unidentified"}
        assert (model.vlmr_p, model.correct_model_probability) == (None, None)


def test_a_covariance_that_nobody_informs_is_named():
    frame = survey(200, [], 3)
    frame.loc[:99, "x0"] = frame.loc[100:, "x1"] = np.nan
    [model] = fit(frame, [1], covariances="equal").models
    assert "determine the covariances of 'x0' and 'x1'." in model.flags[0].message
    assert sum(e.status == "unidentified" for e in model.estimates) == 1


def test_flat_directions_at_the_solution_are_found():
    """Two classes are identified in general, but not when only two items tell them apart."""
    cells = np.indices((2, 2, 2)).reshape(3, -1)
    counts = np.array([[40, 10], [20, 30]])[cells[0], cells[1]] * (1 + cells[2])
    frame = pd.DataFrame({f"c{j}": cells[j].repeat(counts) for j in range(3)})
    [model] = fit(frame, [2]).models
    assert "at this solution" in model.flags[0].message
    assert "'c0' and 'c1'" in model.flags[0].message
    assert "'c2'" not in model.flags[0].message
