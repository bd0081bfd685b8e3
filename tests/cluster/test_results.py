"""A cluster's results are exactly the local ones, whatever happens to its workers."""

import itertools
import pickle
import time
from functools import partial

import cloudpickle
import pytest

from latentia.analyses.blrt import run_analysis, run_blrt, run_bootstrap
from latentia.analyses.cluster import using_cluster
from latentia.analyses.followups.run import run_followup
from latentia.analyses.followups.spec import GroupsSpec, PredictorsSpec
from latentia.analyses.simulation.design import Design
from latentia.analyses.simulation.run import run_study
from latentia.analyses.simulation.study import Study
from latentia.analyses.spec import FitSpec
from latentia.data.reader import read_dataset
from latentia.engine import workers
from tests.conftest import wait_until
from tests.oracles import survey
from tests.panel.oracles import chain_survey, spec_of

FRAME = survey(600, [3, 4, 2, 5, 3], 2, missing=0.1, n_classes=3)
DATA = read_dataset(FRAME.assign(g=["a", "b"] * 300))
SPEC = FitSpec(items=[*FRAME], continuous=["x0", "x1"], classes=[2, 3])
WAVES = chain_survey(500, 4, (3, 2))
DESIGN = Design(
    responses=[{"copies": 5, "probabilities": [[0.8, 0.2], [0.2, 0.8]]}],
    class_shares=[0.5, 0.5],
    n=200,
    classes=[1, 2, 3],
    replications=24,
)


def assert_same_there(address, analysis):
    here = analysis()
    with using_cluster(address):
        assert analysis().model_dump_json() == here.model_dump_json()


@pytest.mark.parametrize(
    "settings", [{}, {"covariances": "varying", "ordinal": ["c1"], "dependent": [["c0", "c2"]]}]
)
def test_a_fit(busy, settings, monkeypatch):
    monkeypatch.setattr(workers, "TASK_COST", 1e6)  # so that climbs travel half done
    spec = FitSpec(**dict(SPEC) | settings)
    assert_same_there(busy, partial(run_analysis, DATA, spec))


def test_a_panel(busy):
    spec = spec_of(WAVES, classes=[3])
    assert_same_there(busy, partial(run_analysis, read_dataset(WAVES), spec))


@pytest.mark.parametrize(
    "followup",
    [
        PredictorsSpec(n_classes=3, predictors=["g"], method="one_step"),
        GroupsSpec(n_classes=3, group="g"),
    ],
)
def test_a_followup(busy, followup):
    assert_same_there(busy, partial(run_followup, DATA, run_analysis(DATA, SPEC), followup))


@pytest.mark.parametrize("draws", [25, "auto"])
def test_a_blrt(busy, draws):
    result = run_analysis(DATA, FitSpec(items=["c0", "c1", "c2", "c3"], classes=[2], starts=8))
    assert_same_there(busy, partial(run_blrt, DATA, result, draws))


def test_a_bootstrap_of_g2(busy):
    data = read_dataset(frame := chain_survey())
    result = run_analysis(data, spec_of(frame, classes=[2], stationary=True, starts=8))
    assert_same_there(busy, partial(run_bootstrap, data, result, 40))


def test_a_study_uses_every_worker_and_survives_the_death_of_all(dask, tmp_path, caplog):
    """So the study itself is lost with them, as well as the tasks that they were running."""
    study, before, killed = Study(DESIGN), dask.executed(), []

    def interfere(progress, _):
        if not killed and all(n > before[name] + 1 for name, n in dask.executed().items()):
            assert progress.n_done < progress.n_total
            killed.extend(dask.workers)
            for name in killed:
                dask.kill(name)
        if "Waiting for a worker" in caplog.text and not dask.workers:
            dask.add_workers("single")
            dask.add_workers("double", threads=2)

    with using_cluster(dask.address):
        there = run_study(study, tmp_path / "there", on_progress=interfere)
    here = run_study(study, tmp_path / "here", workers=1)
    assert killed
    assert there.model_dump(exclude={"seconds"}) == here.model_dump(exclude={"seconds"})


def test_a_fit_survives_the_death_of_a_worker_in_mid_task(dask, monkeypatch):
    monkeypatch.setattr(workers, "TASK_COST", 1e7)
    spec, killed = FitSpec(**dict(SPEC) | {"classes": [4], "starts": 600}), []

    def interfere(*_):
        if not killed and dask.executing()["single"]:
            killed.append(dask.kill("single"))

    with using_cluster(dask.address):
        there = run_analysis(DATA, spec, on_progress=interfere)
    assert killed
    dask.add_workers("single")
    assert there.model_dump_json() == run_analysis(DATA, spec).model_dump_json()


def test_cancelling_stops_a_job_that_would_never_end(dask):
    def endless(_, check):
        while True:
            check()
            time.sleep(0.01)

    def cancel():
        if all(dask.executing().values()):
            raise KeyboardInterrupt

    with using_cluster(dask.address), workers.local_workers(1) as pool:
        with pytest.raises(KeyboardInterrupt):
            next(pool.pure.jobs(ByValue(endless), itertools.count(), cancel))
        wait_until(lambda: not any(dask.executing().values()))


class ByValue:
    """Pickles a function of the tests, which the workers cannot import."""

    def __init__(self, function):
        self.function = function

    def __reduce__(self):
        return pickle.loads, (cloudpickle.dumps(self.function),)


def test_workers_compile_one_signature_use_one_blas_thread_and_keep_nothing(busy, dask):
    def inspect():
        from threadpoolctl import threadpool_info

        from latentia.engine.climb import ascend

        blas = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
        return len(ascend.signatures), blas

    with using_cluster(busy):
        run_analysis(DATA, SPEC.model_copy(update={"blrt": 6, "starts": 200, "classes": [2]}))
    assert [*dask.client.run(inspect).values()] == [(1, {1})] * 2
    wait_until(lambda: not any(dask.client.has_what().values()))
