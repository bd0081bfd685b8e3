"""The layout of a panel, from the names of its columns."""

import numpy as np
import pandas as pd
import pytest

from latentia.analyses.examples import EXAMPLES, SMOKING
from latentia.data.guessing import guess_panel
from latentia.data.panel import collect_panel
from latentia.data.reader import read_dataset
from latentia.data.waves import PanelSelection


def dataset_with(names):
    answers = np.random.default_rng(0).integers(1, 4, (40, len(names.split())))
    return read_dataset(pd.DataFrame(answers, columns=names.split()))


@pytest.mark.parametrize(
    ("names", "waves", "items", "times"),
    [
        ("use10 use2 use1", "use1|use2|use10", "use", None),
        ("q1_w1 q2_w1 q1_w2 q2_w2 x1 x2 x3", "q1_w1 q2_w1|q1_w2 q2_w2", "q1 q2", None),
        ("q1w1 q2w1 q1w2 q2w2", "q1w1 q2w1|q1w2 q2w2", "q1 q2", None),
        ("T1_q1 T1_q2 T2_q1 T2_q2", "T1_q1 T1_q2|T2_q1 T2_q2", "q1 q2", None),
        ("trust_q1_w1 trust_q1_w2", "trust_q1_w1|trust_q1_w2", "trust_q1", None),
        ("BMI1 BMI2 quit1 quit2", "BMI1 quit1|BMI2 quit2", "BMI quit", None),
        ("smokeT1 smokeT2", "smokeT1|smokeT2", "smoke", None),
        ("smoke_2021 smoke_2019", "smoke_2019|smoke_2021", "smoke", [2019, 2021]),
        ("post_mood pre_mood", "pre_mood|post_mood", "mood", None),
        ("stress_6m stress_12m", "stress_6m|stress_12m", "stress", [6, 12]),
        ("y_w1 y_baseline", "y_baseline|y_w1", "y", None),
        ("grade6 grade8", "grade6|grade8", "grade", [6, 8]),
        ("age1 age2 age3 year1 year2 wt1 wt2 y1 y2", "y1|y2", "y", None),
        ("age_w1 age_w2 y1 y2", "y1|y2", "y", None),
        ("a_w1 a_w2 a_w3 b_w1 b_w3", "a_w1 b_w1|a_w2 -|a_w3 b_w3", "a b", None),
    ],
)
def test_wide(names, waves, items, times):
    dataset = dataset_with(names)
    guess = guess_panel(dataset)
    assert "|".join(" ".join(name or "-" for name in wave) for wave in guess.waves) == waves
    assert guess.times == times
    assert [item.name for item in collect_panel(dataset, guess).items] == items.split()


@pytest.mark.parametrize(
    "names",
    [
        *("q1 q2 q3 q10", "mood sleep", "y_week4 y_month3", "id year y"),
        *(
            "trust_q1 trust_q2 trust_q3",
            "TrustItem1 TrustItem2",
            "trust.q.1 trust.q.2",
            "b2q1 b2q2",
        ),
        *(
            "Q5_1 Q5_2 Q6_1 Q6_2",
            "Q5r1 Q5r2",
            "Q5_DO_1 Q5_DO_2",
            "use___1 use___2",
            "phq1 phq2",
            "GAD7_1 GAD7_2",
        ),
    ],
)
def test_no_panel(names):
    assert guess_panel(dataset_with(names)) is None


@pytest.mark.parametrize("items", [["b"], ["b1", "b2"]])
def test_the_users_items_narrow_the_guess(items):
    guess = guess_panel(dataset_with("a1 a2 b1 b2"), PanelSelection(items=items))
    assert guess.waves == [["b1"], ["b2"]]


def test_long_items_are_those_that_change():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"patient": np.repeat(range(30), 3), "visit": [1, 2, 3] * 30})
    frame = frame.assign(treated=frame.patient % 2, age=40 + frame.patient + frame.visit)
    frame = frame.assign(q1=rng.integers(0, 2, 90), q2=rng.integers(0, 2, 90))
    guess = guess_panel(read_dataset(frame))
    assert guess == PanelSelection(id="patient", wave="visit", items=["q1", "q2"])


def test_a_guess_is_used_and_reported(read_text):
    panel = collect_panel(read_text("y1,y2,freq\n1,1,9\n1,2,4\n2,2,7\n"), PanelSelection())
    assert panel.selection == PanelSelection(waves=[["y1"], ["y2"]], frequency="freq")
    assert "suggest 2 waves of 'y'" in panel.notes[0]
    assert "Column 'freq' was taken as the frequency." in panel.notes


def test_the_smoking_example_needs_no_options(read_text):
    dataset = read_text(EXAMPLES["smoking-panel"].frame().to_csv(index=False))
    panel = collect_panel(dataset, PanelSelection(group="sex"))
    assert [(item.name, item.categories) for item in panel.items] == [("smoking", SMOKING)]
    assert (panel.times, panel.groups) == ([6, 8, 10, 12], ["Female", "Male"])
