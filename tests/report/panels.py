"""A panel's result with chosen figures, so that its reports can be tested without fitting."""

import numpy as np

from latentia.analyses.evidence import Blrt, TableFit
from latentia.analyses.panel.results import Cell, Change, Matrix, PanelModel, PanelResult, Path
from latentia.analyses.panel.spec import PanelSpec
from tests.report import results

SMOKES = results.rating("smokes", ["No", "Yes"])
MOVES = np.array([[0.8, 0.2], [0.0, 1.0]])


def matrix(block, rows, columns, cells, **fields):
    scope = {"groups": [], "chains": [1], "waves": [], "label": "", "editable": True}
    return Matrix(block=block, rows=rows, columns=columns, cells=cells, **scope | fields)


def chance(value, count):
    return Cell(
        status="ok", value=value, se=0.02, lower=value - 0.04, upper=value + 0.04, count=count
    )


def panel_model(n_waves=3):
    shares = [np.array([0.75, 0.25]) @ np.linalg.matrix_power(MOVES, t) for t in range(n_waves)]
    fixed = [Cell(status="fixed", value=0, count=0), Cell(status="fixed", value=1, count=65)]
    moves = [[chance(0.8, 108), chance(0.2, 27)], fixed]
    answers = [[chance(0.9, 160), chance(0.1, 18)], [chance(0.05, 6.1), chance(0.95, 116)]]
    return PanelModel(
        **results.model([SMOKES], 2).model_dump()
        | {
            "parameter_counts": {"initial shares": 1, "transitions": 1, "responses": 2},
            "n_parameters": 4,
            "table_fit": TableFit(g2=2.5, x2=2.4, df=3, g2_p=0.475, x2_p=0.494, sparse=True),
        },
        matrices=[
            matrix("initial", [[]], ["1", "2"], [[chance(0.75, 75), chance(0.25, 25)]]),
            matrix("transitions", [[1], [2]], ["1", "2"], moves),
            matrix("responses", [[1], [2]], ["No", "Yes"], answers, item="smokes"),
        ],
        wave_shares=[[each.tolist() for each in shares]],
        flows=[[(each[:, None] * MOVES).tolist() for each in shares[:-1]]],
        changes=[Change(true=0.2 * each[0], observed=0.25, spurious=0.11) for each in shares[:-1]],
        paths=[
            Path(chain=1, states=[1] * n_waves, n=48),
            Path(chain=1, states=[1] + [2] * (n_waves - 1), n=15),
        ],
        rank=4,
        bootstrap=Blrt(
            statistic=2.5, draws=[1, 3, 4], n_exceeding=2, n_failed=0, stop="complete", message="."
        ),
        bootstrap_p=0.75,
    )


def panel_result(n_waves=3, **settings):
    return PanelResult(
        **results.result([SMOKES], []).model_dump(exclude={"spec", "models"}),
        spec=PanelSpec(classes=[2], **settings),
        models=[panel_model(n_waves)],
        waves=[str(wave + 1) for wave in range(n_waves)],
        groups=[],
        chains=["Movers"],
        state_names=None,
    )
