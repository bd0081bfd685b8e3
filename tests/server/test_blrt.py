"""The bootstrap test as a job that follows the fit, with real processes."""

import re

import pytest

from latentia.analyses.spec import MAX_DRAWS
from tests.conftest import Server, wait_until
from tests.server.support import ENDLESS, QUICK, await_status, refusal, start, upload

# Its test takes far longer than any test here waits.
SLOW = {**QUICK, "starts": 2000}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--jobs=1", "--workers=1").running() as running:
        yield running


@pytest.fixture
def dataset_id(server):
    dataset_id = upload(server)
    yield dataset_id
    server.api.delete(f"/api/datasets/{dataset_id}")


def fitted(server, dataset_id, spec=QUICK):
    address = start(server, dataset_id, spec)
    await_status(server, address)
    return address


def status(server, address):
    return server.api.get(f"{address}/status").json()


def await_blrt(server, address):
    wait_until(lambda: status(server, address)["blrt_status"] not in ("queued", "running"))
    analysis = server.api.get(address).json()
    assert analysis["blrt_status"] == "done", analysis["blrt_error"]
    return analysis


def await_draws(server, address, more_than=()):
    def draws():
        analysis = server.api.get(address).json()
        assert analysis["blrt_status"] != "failed", analysis["blrt_error"]
        result = analysis["result"]
        test = result and result["models"] and result["models"][-1]["blrt"]
        return test and len(test["draws"]) > len(more_than) and test["draws"]

    return wait_until(draws)


def test_a_follow_on_test_gives_the_result_of_one_in_the_spec(server, dataset_id):
    at_once = await_status(server, start(server, dataset_id, {**QUICK, "blrt": 19}))
    assert at_once["result"]["models"][1]["blrt_p"] <= 0.05
    address = fitted(server, dataset_id)
    before = status(server, address)
    assert (before["blrt_status"], "result" in before) == (None, False)
    assert server.api.post(f"{address}/blrt", json={"draws": 19}).json()["status"] == "done"
    assert await_blrt(server, address)["result"] == at_once["result"]
    after = status(server, address)
    assert after["revision"] > before["revision"]
    assert server.api.post(f"{address}/blrt", json={"draws": 19}).json() == after
    assert server.api.post(f"{address}/blrt/cancel").json() == after


def test_more_draws_extend_those_so_far(server, dataset_id):
    address = fitted(server, dataset_id, {**QUICK, "blrt": 5})
    first = await_draws(server, address)
    assert server.api.post(f"{address}/blrt", json={"draws": 12}).json()["status"] == "done"
    draws = await_blrt(server, address)["result"]["models"][1]["blrt"]["draws"]
    assert (draws[:5], len(draws)) == (first, 12)


def test_without_a_body_the_test_stops_by_itself(server, dataset_id):
    address = fitted(server, dataset_id)
    assert server.api.post(f"{address}/blrt").json()["blrt_draws"] == "auto"
    assert await_blrt(server, address)["result"]["models"][1]["blrt_p"] <= 0.05


def test_draws_survive_a_waiting_fit_a_kill_and_a_cancellation(server, dataset_id):
    address = fitted(server, dataset_id, SLOW)
    server.api.post(f"{address}/blrt", json={"draws": MAX_DRAWS})
    draws = await_draws(server, address)

    def goes_on():
        nonlocal draws
        stored = await_draws(server, address)
        later = await_draws(server, address, more_than=stored)
        assert later[: len(draws)] == draws
        assert status(server, address)["status"] == "done"
        draws = later

    fitted(server, dataset_id)  # There is only one worker.
    goes_on()
    server.restart()
    goes_on()
    assert server.api.post(f"{address}/blrt/cancel").json()["blrt_status"] == "cancelled"
    server.api.post(f"{address}/blrt", json={"draws": MAX_DRAWS})
    goes_on()


def test_a_test_in_the_spec_is_part_of_the_analysis(server, dataset_id):
    address = start(server, dataset_id, {**SLOW, "blrt": MAX_DRAWS})
    await_draws(server, address)
    assert status(server, address)["status"] == "running"
    assert "still running" in refusal(server.api.post(f"{address}/blrt", json={"draws": 5}), 409)
    cancelled = server.api.post(f"{address}/cancel").json()
    assert (cancelled["status"], cancelled["blrt_status"]) == ("cancelled", "cancelled")
    assert cancelled["result"]["models"][-1]["blrt"]["draws"]


def test_a_test_needs_a_finished_fit_and_a_number_of_draws(server, dataset_id):
    address = start(server, dataset_id, ENDLESS)
    assert "finished fit" in refusal(server.api.post(f"{address}/blrt"), 409)
    for draws in (0, MAX_DRAWS + 1, "many", None):
        message = refusal(server.api.post(f"{address}/blrt", json={"draws": draws}), 422)
        assert re.fullmatch(r"'draws' [^.]+\. Give from 1 to 10,000 draws, or 'auto'\.", message)
