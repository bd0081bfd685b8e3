"""The data folder and the queue, on a real database."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text, update

from latentia.analyses.followups.spec import PredictorsSpec
from latentia.analyses.results import FitResult
from latentia.analyses.spec import FitSpec
from latentia.errors import InputError
from latentia.server.accounts import issue_token, owner_id, redeem_link
from latentia.server.app import openapi_schema
from latentia.server.folder import DataFolder
from latentia.server.followups import follow_order, request_followup
from latentia.server.jobs import request_test
from latentia.server.queue import MAX_ATTEMPTS, JobQueue
from latentia.server.settings import Settings
from latentia.server.tables import AnalysisRow, JobRow, Row, TokenRow, now
from latentia.server.uploads import store_simulated
from tests.server.support import survey


@pytest.fixture
def folder(tmp_path):
    with DataFolder(tmp_path / "data 100%?") as opened:
        yield opened


def filled_queue(folder, n_jobs=1):
    owner = owner_id(folder)
    dataset_id = store_simulated(folder, owner, "survey", survey())
    with folder.transaction() as db:
        for _ in range(n_jobs):
            db.add(AnalysisRow(dataset_id=dataset_id, owner_id=owner, spec=FitSpec(), job=JobRow()))
    return JobQueue(folder)


def test_the_migrations_build_exactly_the_declared_tables(folder):
    with folder.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


def test_a_folder_from_a_newer_version_is_refused(folder):
    with folder.transaction() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer version"):
        DataFolder(folder.path)


def test_a_file_is_not_a_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be used"):
        DataFolder(tmp_path / "file")


def test_a_start_removes_only_what_a_kill_left_behind(folder):
    kept = folder.dataset_path(store_simulated(folder, owner_id(folder), "survey", survey()))
    folder.dataset_path("orphan").touch()
    (kept.parent / "x.incoming").mkdir()
    (kept.parent / "notes.txt").touch()
    with folder.exclusive():
        assert set(kept.parent.iterdir()) == {kept, kept.parent / "notes.txt"}


def test_each_job_is_claimed_once(folder):
    queue = filled_queue(folder, 20)
    with ThreadPoolExecutor(8) as threads:
        leases = list(threads.map(lambda _: queue.claim(), range(30)))
    claimed = [lease.job_id for lease in leases if lease]
    assert len(claimed) == len(set(claimed)) == 20


def test_a_lapsed_lease_passes_on_and_its_holder_is_ignored(folder):
    queue = filled_queue(folder)
    first = queue.claim()
    assert queue.claim() is None
    with folder.transaction() as db:
        db.execute(update(JobRow).values(leased_until=now() - timedelta(seconds=1)))
    second = queue.claim()
    queue.fail(first, "Too late")
    assert not queue.renew(first)
    assert queue.renew(second)


def test_a_job_that_never_outlives_the_server_is_given_up(folder):
    queue = filled_queue(folder)
    for _ in range(MAX_ATTEMPTS):
        assert queue.claim()
        queue.recover()
    with folder.transaction() as db:
        assert db.scalar(select(JobRow.status)) == "failed"


def finished_fit(queue):
    lease = queue.claim()
    empty = {"n": 0, "n_rows": 0, "n_rows_excluded": 0, "notes": [], "items": [], "models": []}
    queue.finish(lease, FitResult(version="0", spec=FitSpec(), **empty))
    return lease.subject_id


def ask(folder, analysis_id, kind, draws):
    with folder.transaction() as db:
        request_test(db, analysis_id, kind, draws)


def asked(lease):
    return SimpleNamespace(result=lease.compute.args[1], draws=lease.compute.args[2])


def test_a_bootstrap_test_makes_way_for_any_number_of_fits(folder):
    queue = filled_queue(folder)
    ask(folder, finished_fit(queue), "blrt", "auto")
    for _ in range(MAX_ATTEMPTS + 1):
        test = queue.claim()
        assert asked(test).draws == "auto"
        assert not queue.make_way(test)
        filled_queue(folder)
        assert queue.make_way(test)
        finished_fit(queue)
    last = queue.claim()
    queue.record_crash(test)
    assert queue.renew(last)
    queue.recover()
    assert queue.claim().kind == "blrt"


def test_only_other_draws_restart_a_running_bootstrap_test(folder):
    queue = filled_queue(folder)
    analysis_id = finished_fit(queue)
    ask(folder, analysis_id, "blrt", 100)
    first = queue.claim()
    ask(folder, analysis_id, "blrt", 100)
    assert queue.renew(first)
    ask(folder, analysis_id, "blrt", 200)
    assert asked(queue.claim()).draws == 200
    assert not queue.renew(first)


def test_two_tests_of_one_analysis_take_turns_and_the_blrt_goes_last(folder):
    queue = filled_queue(folder)
    analysis_id = finished_fit(queue)
    ask(folder, analysis_id, "blrt", 100)
    overtaken = queue.claim()
    ask(folder, analysis_id, "bootstrap", 200)
    assert queue.claim() is None
    assert queue.make_way(overtaken)
    first = queue.claim()
    assert (first.kind, queue.claim(), queue.make_way(first)) == ("bootstrap", None, False)
    queue.finish(first, asked(first).result.model_copy(update={"notes": ["tested"]}))
    second = queue.claim()
    assert (second.kind, asked(second).result.notes) == ("blrt", ["tested"])


def ask_followup(folder):
    with folder.transaction() as db:
        spec = PredictorsSpec(n_classes=2, predictors=["id"])
        request_followup(db, db.scalars(select(AnalysisRow)).one(), spec)


def test_a_follow_up_is_not_run_before_its_fit_and_fails_with_it(folder):
    queue = filled_queue(folder)
    ask_followup(folder)
    fit = queue.claim()
    assert (fit.kind, queue.claim()) == ("fit", None)
    queue.fail(fit, "No")
    with folder.transaction() as db:
        assert db.scalars(select(JobRow.status)).all() == ["failed", "failed"]


def test_a_follow_up_runs_beside_the_blrt_and_reordering_voids_its_lease(folder):
    queue = filled_queue(folder)
    ask(folder, analysis_id := finished_fit(queue), "blrt", 100)
    blrt = queue.claim()
    ask_followup(folder)
    stale = queue.claim()
    assert not queue.make_way(blrt)
    with folder.transaction() as db:
        follow_order(db, analysis_id, [2, 1])
    fresh = queue.claim()
    assert (fresh.job_id, fresh.compute.args[2].reference) == (stale.job_id, 2)
    assert [queue.renew(lease) for lease in (stale, fresh, blrt)] == [False, True, True]


def test_an_expired_link_does_not_sign_in(folder):
    token = issue_token(folder, owner_id(folder), "link")
    with folder.transaction() as db:
        db.execute(update(TokenRow).values(expires_at=now() - timedelta(seconds=1)))
    assert redeem_link(folder, token) is None


def test_every_setting_and_route_is_documented():
    docs = Path(__file__).parents[2] / "docs"
    for name in [*Settings.model_fields, "cache_dir"]:
        assert f"`LATENTIA_{name.upper()}`" in (docs / "server.md").read_text("utf-8")
    for path, methods in openapi_schema()["paths"].items():
        for method in methods:
            assert f"`{method.upper()} {path}`" in (docs / "rest.md").read_text("utf-8")
