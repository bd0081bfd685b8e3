"""A study that the user sends to a cluster."""

import latentia

DESIGN = {
    "responses": [{"copies": 5, "probabilities": [[0.8, 0.2], [0.2, 0.8]]}],
    "class_shares": [0.5, 0.5],
    "classes": [1, 2],
    "n": 100,
}


def test_simulate_takes_a_scheduler(busy):
    there = latentia.simulate(DESIGN, 4, scheduler=busy)
    here = latentia.simulate(DESIGN, 4, workers=1)
    assert (there.rates, there.recovery) == (here.rates, here.recovery)
