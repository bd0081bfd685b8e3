"""The panel models that other programs fitted, read from the shared folder."""

import json
import re

from latentia.analyses.panel.spec import PanelSpec
from latentia.data.reader import read_dataset

PANELS = [
    "langeheine-vandepol-2002",
    "marijuana",
    "psid",
    "psid-missing-items",
    "toenail",
    "criminal-simulated",
    "self-rated-health",
]


def move(state, to, **rest):
    return {"block": "transitions", "state": state, "to": to, **rest}


def answer(state, category, **rest):
    return {"block": "responses", "state": state, "category": category, **rest}


TRIDIAGONAL = [move(1, 3, value=0), move(3, 1, value=0)]
# What each part of a model's name means. Later parts override earlier ones.
PARTS = {
    "(^|_)stationary$|first_wave|reliability|fixed_response|two_group|equal_cells": {
        "stationary": True
    },
    "manifest|mixed_markov": {"recipe": "manifest"},
    "mixed_": {"chains": 2},
    "second_order": {"markov_order": 2},
    "^mover_stayer": {"recipe": "mover_stayer"},
    "^partially": {"recipe": "partially_latent_mover_stayer"},
    "^latent_mover": {"recipe": "latent_mover_stayer"},
    "black_and_white": {"recipe": "black_and_white"},
    "random_response": {"recipe": "mover_random_response"},
    "independence": {"recipe": "independence_stayer"},
    "shared_response": {"equal_over_chains": ["responses"]},
    "first_wave": {"measurement": "first_wave_free"},
    "^latent_k2_all_free": {"measurement": "free"},
    "equal_reliability": {"tied": [[answer(1, "1"), answer(2, "2")]]},
    "fixed_response": {"fixed": [answer(1, "1", value=0.9)]},
    "two_group": {"group": "group", "equal_over_groups": []},
    "equal_response": {"equal_over_groups": ["responses"]},
    "and_transition": {"equal_over_groups": ["responses", "transitions"]},
    "all_equal": {"equal_over_groups": ["responses", "transitions", "initial"]},
    "tridiagonal": {"fixed": TRIDIAGONAL},
    "no_return": {"fixed": [move(2, 1, value=0), move(3, 1, value=0)]},
    "equal_cells": {"tied": [[move(1, 2), move(2, 3)], [move(2, 1), move(3, 2)]]},
    "one_cell_equal": {"tied": [[move(1, 2, wave=2), move(1, 2, wave=3)]]},
}


def load(shared, case):
    """The data set, and each model without covariates with the spec that asks for it."""
    folder = shared / "reference" / "longitudinal" / case
    stored = json.loads((folder / "expected.json").read_text())
    data = stored["data"]
    layout = {"frequency": data.get("frequency")}
    if "wave" in data:
        layout |= {"id": data["id"], "wave": data["wave"], "items": [*data["indicators"]]}
    else:
        layout["waves"] = [*zip(*data["indicators"].values(), strict=True)]
    models = []
    for model in stored["models"]:
        name, settings = model["id"], dict(layout)
        for pattern, meaning in PARTS.items():
            settings |= meaning if re.search(pattern, name) else {}
        states = re.search(r"_k(\d)|x(\d)", name)
        settings["classes"] = [int(states[1] or states[2]) if states else len(data["categories"])]
        if "covariates" not in name:
            models.append((model, PanelSpec(**settings)))
    return read_dataset(folder / "data.csv"), models
