"""The tables, figures and prose of predictors and outcomes say what was estimated."""

import json
import math

import numpy as np
import pytest

import latentia
from latentia.analyses.followups.logits import predict
from latentia.report.followups import followup_prose, followup_sections, followup_title
from tests.report import followups as data
from tests.report.results import texts, validate

NAMES = ["Low", "Mixed", "High"]
STRESS = {"stress": ["stress1", "stress2", "stress3"]}


@pytest.fixture(scope="module")
def result():
    frame = data.survey()
    frame["income"] = frame.age * 1000
    frame["<b>%{x}"] = frame.sex.map({"Male": "<i>$a$", "Female": "=1+1"})
    frame["rare"] = np.where(frame[data.ITEMS].sum(axis=1) == 8, "yes", "no")
    return latentia.fit(frame, data.ITEMS, [1, 3], starts=8)


def shown(result, followup, names=NAMES, values=None):
    """By title, with a part's after its section's."""
    sections = {}
    for whole in followup_sections(result, followup, names, values):
        sections[whole.table.title] = whole
        sections |= {f"{whole.table.title}: {part.table.title}": part for part in whole.parts}
    for section in sections.values():
        assert all(len(row.cells) == len(section.table.columns) for row in section.table.rows)
        if section.figure:
            validate(section.figure)
    return sections


def test_notes_that_number_a_class_say_which_it_is(result):
    found = result.outcomes(3, ["rare"])
    key = "Classes by number: 1 is Low, 2 is Mixed and 3 is High."
    assert any("In class" in note for note in found.notes)
    assert followup_prose(result, found, NAMES).warnings == [*found.notes, key]
    assert key in followup_sections(result, found, NAMES)[0].table.note
    assert followup_prose(result, found, None).warnings == found.notes


def test_odds_ratios_are_those_of_the_coefficients_against_the_reference(result):
    found = result.predictors(3, ["age", "sex"], reference=3)
    section = shown(result, found)["Odds ratios of class membership, against High"]
    coefficients = np.array(found.equations[0].coefficients)
    ratios = np.exp(coefficients - coefficients[2])
    rows = {(row[0], row[1]): row for row in texts(section.table)}
    assert len(rows) == 6
    assert float(rows["Low", "sex: Male vs. Female"][4]) == pytest.approx(ratios[0, 2], abs=0.005)
    assert float(rows["Mixed", "age"][4]) == pytest.approx(ratios[1, 1], abs=0.0005)
    low, mixed = section.figure["data"]
    assert mixed["x"][0] == pytest.approx(ratios[1, 1] ** found.variables[0].sd)
    assert low["x"][1] == pytest.approx(ratios[0, 2])


def test_a_small_unit_does_not_round_an_effect_away(result):
    sections = shown(result, result.predictors(3, "income"))
    rows = texts(sections["Odds ratios of class membership, against Low"].table)
    [ratio] = (float(row[4]) for row in rows if row[:2] == ["Mixed", "income"])
    per_year = result.predictors(3, "age").odds_ratios().logit[1]
    assert 1000 * math.log(ratio) == pytest.approx(per_year, rel=0.02)


def test_curves_follow_one_predictor_with_the_others_held(result):
    found = result.predictors(3, ["age", "sex"])
    sections = shown(result, found, values={"sex": "Male"})
    section = sections["Class probabilities by predictor: age"]
    assert "With sex at Male." in section.table.note
    curves = [trace for trace in section.figure["data"] if "name" in trace]
    assert np.sum([curve["y"] for curve in curves], axis=0) == pytest.approx(1)
    [oldest] = predict(found, {"age": found.variables[0].high, "sex": "Male"})
    assert [curve["y"][-1] for curve in curves] == pytest.approx([m.value for m in oldest])
    assert "Class probabilities at sex = Male" in sections


def test_separation_is_put_in_words(result):
    found = result.predictors(3, "rare", method="uncorrected")
    sections = shown(result, found)
    assert "Separation" in sections["Predictors and people used"].table.note
    rows = texts(sections["Odds ratios of class membership, against Low"].table)
    assert ["High", "rare: yes vs. no", "no bound", *"––––"] in rows
    prose = followup_prose(result, found, NAMES)
    assert prose.results == ["The association of class membership with rare could not be tested."]
    assert any("Report a corrected method" in warning for warning in prose.warnings)


@pytest.mark.parametrize("method", ["ml", "bch", "two_step", "one_step"])
def test_prose_names_the_method_and_quotes_only_what_is_significant(result, method):
    starts = 4 if method == "one_step" else None
    found = result.predictors(3, ["age", "noise"], method=method, starts=starts)
    prose = followup_prose(result, found, NAMES)
    assert "595 people, after leaving out 5" in prose.methods[0]
    assert prose.references
    assert all(reference.split(",")[0] in prose.methods[0] for reference in prose.references)
    assert f"associated with age (Wald χ²(2) = {found.tests[0].statistic:.2f}" in prose.results[0]
    assert "no significant association of class membership with noise" in prose.results[0]
    assert "Mixed rather than Low were higher with each unit of age" in prose.results[0]
    assert "unit of noise" not in prose.results[0]
    if found.refit:  # Five people are missing, so the chosen model's criteria are not comparable.
        assert len(shown(result, found)["Fit with the predictors"].table.rows) == 1


def test_outcomes_show_means_shares_differences_and_slopes(result):
    found = result.outcomes(3, ["score", "plan", "noise"], adjust_for="age", joint=True)
    sections, score, plan = shown(result, found), *found.outcomes[:2]
    means = texts(sections["Adjusted mean of score, by class"].table)
    assert [row[:2] for row in means] == [
        [name, f"{mean.value:.2f}"] for name, mean in zip(NAMES, score.means, strict=True)
    ]
    stay = texts(sections["Adjusted shares of plan, by class"].table)[1]
    assert stay[0] == "stay"
    assert stay[3].startswith(f"{plan.shares[2][1].value:.3f}")
    first = texts(sections["Pairwise differences in score"].table)[0]
    assert first[:3] == ["Low", "Mixed", f"{score.means[0].value - score.means[1].value:.2f}"]
    assert texts(sections["Regression of score on the covariates"].table)[-1][:2] == ["All", "age"]
    assert "Residual covariances of the outcomes" in sections
    results = " ".join(followup_prose(result, found, NAMES).results)
    assert "score differed by class" in results
    assert "noise did not differ significantly" in results
    assert followup_title(found.spec) == "Outcomes: score, plan and noise, adjusted for age"


def test_users_text_is_inert_in_figures(result):
    for found in result.predictors(3, "<b>%{x}"), result.outcomes(3, "<b>%{x}"):
        sections = shown(result, found, ["<a href='x'>", "%{y}", "$z$"])
        figures = json.dumps([section.figure for section in sections.values()])
        assert "&lt;i&gt;&#36;a&#36;" in figures
        assert not any(text in figures for text in ("<b>%", "<i>", "<a ", "%{y}", "$"))


def test_a_panel_has_odds_of_moving_and_matrices_at_chosen_values():
    result = latentia.panel(data.panel(), data.WAVES, 2, starts=8, stationary=True)
    found = result.predictors(2, "sex", varying=STRESS)
    sections = shown(result, found, ["Well", "Low"], {"stress": 1, "sex": "Male"})
    moves = texts(sections["Odds ratios of moving, against staying"].table)
    assert [row[0] for row in moves] == ["Well → Low"] * 3 + ["Low → Well"] * 3
    chance = 1 / (1 + math.exp(-sum(effect.logit.value for effect in found.equations[1].effects)))
    matrix = texts(sections["Transitions at stress = 1, sex = Male"].table)
    assert matrix[0][2].startswith(f"{chance:.3f}")
    assert len(sections["Fit with the predictors"].table.rows) == 2


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"group": "sex"},
        {"markov_order": 2},
        {"recipe": "latent_mover_stayer", "stationary": True},
        {"fixed": "transitions from 2 to 1 = 0"},
    ],
    ids=str,
)
def test_every_kind_of_panel_can_be_shown(settings):
    result = latentia.panel(data.panel(), data.WAVES, 2, starts=8, **settings)
    by = "chain" if "recipe" in settings else "last_state"
    for found in [
        result.predictors(2, varying=STRESS),
        result.predictors(2, varying=STRESS, on="initial"),
        result.outcomes(2, "score", by=by),
    ]:
        titles = " ".join(shown(result, found, None))
        assert ("of moving" in titles) == ("transitions" in getattr(found.spec, "on", []))
        assert followup_prose(result, found, None).results
    assert f"by {by.replace('_', ' ')}" in titles


def test_prose_quotes_no_odds_ratio_of_a_predictor_that_fails_its_overall_test(result):
    found = result.predictors(3, "sex").model_copy()
    assert "OR =" in followup_prose(result, found, NAMES).results[0]
    found.tests = [found.tests[0].model_copy(update={"p": 0.2})]
    assert "OR =" not in followup_prose(result, found, NAMES).results[0]
