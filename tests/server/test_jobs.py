"""Jobs under cancellation and kills, with real processes."""

import signal
import socket
import subprocess

import pytest

from tests.conftest import LATENTIA, Server, wait_until
from tests.server.support import (
    ENDLESS,
    await_first_model,
    await_status,
    is_gone,
    start,
    upload,
    workers,
)


@pytest.fixture
def lone_worker(tmp_path):
    with Server(tmp_path, "--jobs=1", "--workers=1").running() as running:
        yield running


def test_a_quick_fit_overtakes_a_long_one(server):
    dataset_id = upload(server)
    long = start(server, dataset_id, ENDLESS)
    await_first_model(server, long)
    await_status(server, start(server, dataset_id))
    assert server.api.get(long).json()["status"] == "running"
    server.api.delete(long)


def test_cancelling_or_deleting_frees_the_worker_and_keeps_it_warm(lone_worker):
    server, dataset_id = lone_worker, upload(lone_worker)
    running = start(server, dataset_id, ENDLESS)
    assert await_first_model(server, running)["status"] == "running"
    warm = workers(server)

    waiting = start(server, dataset_id, ENDLESS)
    assert "Waiting" in server.api.get(waiting).json()["progress"]["message"]
    assert server.api.get(f"{waiting}/report").json()["table"] is None
    assert server.api.post(f"{waiting}/cancel").json()["status"] == "cancelled"
    cancelled = server.api.post(f"{running}/cancel").json()
    assert cancelled["result"]["models"][0]["n_classes"] == 1

    deleted = start(server, dataset_id, ENDLESS)
    await_first_model(server, deleted)
    server.api.delete(deleted)

    await_status(server, start(server, dataset_id))
    assert server.api.get(running).json() == cancelled
    assert server.api.get(waiting).json()["result"] is None
    assert workers(server) == warm


def test_everything_survives_a_killed_server(lone_worker):
    server, dataset_id = lone_worker, upload(lone_worker)
    finished = start(server, dataset_id)
    before = await_status(server, finished)
    [worker] = workers(server)
    worker.suspend()  # So that the next job is certain to be unfinished at the kill.
    interrupted = start(server, dataset_id)
    await_status(server, interrupted, "running")
    with server.client() as browser:
        browser.get(server.link)
        server.kill()
        worker.resume()
        wait_until(lambda: is_gone(worker))
        server.start()
        assert browser.get(finished).json() == before
    assert await_status(server, interrupted)["result"] == before["result"]
    assert len(server.api.get("/api/analyses").json()) == 2


def test_a_job_is_retried_after_its_worker_dies_but_not_for_ever(lone_worker):
    server, dataset_id = lone_worker, upload(lone_worker)
    doomed = start(server, dataset_id, ENDLESS)
    bystander = start(server, dataset_id)
    for _ in range(3):
        await_status(server, doomed, "running")
        [worker] = workers(server)
        worker.kill()
        wait_until(lambda: server.api.get(doomed).json()["status"] != "running")
    assert "died 3 times" in server.api.get(doomed).json()["error"]
    await_status(server, bystander)


def test_ctrl_c_stops_the_server_and_its_workers_quietly(lone_worker):
    server = lone_worker
    await_first_model(server, start(server, upload(server), ENDLESS))
    [worker] = workers(server)
    worker.send_signal(signal.SIGINT)
    server.process.send_signal(signal.SIGINT)
    server.process.wait()
    assert is_gone(worker)
    assert "Traceback" not in server.log.read_text()


def refused_start(*flags):
    command = [*LATENTIA, "serve", "--no-browser", *flags]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1
    [message] = ended.stderr.splitlines()
    return message


def test_a_second_server_on_one_folder_is_refused(server):
    assert "already using" in refused_start("--port=0", f"--data-dir={server.data_dir}")


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "already in use" in refused_start(f"--port={port}", f"--data-dir={tmp_path}")
