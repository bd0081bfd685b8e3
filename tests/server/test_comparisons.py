"""Comparisons over REST, on a real server."""

import pytest

from tests.conftest import wait_until
from tests.server.support import ENDLESS, QUICK, await_status, refusal, start, upload

MERGED = {**QUICK, "merge": [{"categories": ["1", "2"]}]}


@pytest.fixture
def dataset_id(server):
    dataset_id = upload(server)
    yield dataset_id
    server.api.delete(f"/api/datasets/{dataset_id}")


def begin(server, dataset_id, spec=QUICK):
    return start(server, dataset_id, spec).rpartition("/")[2]


def post(server, **body):
    return server.api.post("/api/comparisons", json=body)


def outcome(server, **body):
    response = post(server, **body)
    assert response.status_code == 201, response.text

    def ended():
        found = server.api.get(f"/api/comparisons/{response.json()['id']}").json()
        return found["status"] != "running" and found

    return wait_until(ended)


def test_treatments_are_started_once_and_reused_from_any_of_them(server, dataset_id):
    original = begin(server, dataset_id)
    found = outcome(server, analysis_id=original, by="treatment")
    assert [each["label"] for each in found["analyses"]] == ["Categorical", "Ordinal", "Continuous"]
    assert found["compared_ids"][0] == original
    assert [group["fits"] for group in found["comparison"]["groups"]] == [[0, 1], [2]]
    assert all(pair["share_agreeing"] > 0.9 for pair in found["comparison"]["agreements"])
    for member in found["compared_ids"]:
        assert post(server, analysis_id=member, by="treatment").json() == found
    assert len(server.api.get(f"/api/analyses?dataset_id={dataset_id}").json()) == 3


def test_a_merge_is_compared_with_the_fit_before_it(server, dataset_id):
    before, after = begin(server, dataset_id), begin(server, dataset_id, MERGED)
    found = outcome(server, analysis_ids=[before, after])
    assert "merge" in found["comparison"]["why_not_comparable"]
    assert outcome(server, analysis_id=after, by="merge") == found


def test_a_comparison_waits_for_its_members_and_leaves_out_those_cancelled(server, dataset_id):
    ids = [begin(server, dataset_id, spec) for spec in (ENDLESS, QUICK, MERGED)]
    await_status(server, f"/api/analyses/{ids[2]}")
    waiting = post(server, analysis_ids=ids).json()
    assert (waiting["status"], waiting["comparison"]) == ("running", None)
    server.api.post(f"/api/analyses/{ids[0]}/cancel")
    found = outcome(server, analysis_ids=ids)
    assert (found["compared_ids"], len(found["comparison"]["fits"])) == (ids[1:], 2)
    assert outcome(server, analysis_ids=ids[:2])["status"] == "failed"
    server.api.delete(f"/api/analyses/{ids[1]}")
    assert ids[1] in refusal(server.api.get(f"/api/comparisons/{found['id']}"), 404)


def test_what_cannot_be_compared_is_refused(server, dataset_id):
    one, elsewhere = begin(server, dataset_id), begin(server, upload(server))
    for body, named in [
        ({}, "either"),
        ({"analysis_id": one}, "either"),
        ({"analysis_id": one, "by": "merge", "analysis_ids": [one]}, "either"),
        ({"analysis_id": one, "by": "colour"}, "colour"),
        ({"analysis_id": one, "by": "structure"}, "no item is continuous"),
        ({"analysis_ids": []}, "got 0"),
        ({"analysis_ids": [one] * 13}, "got 13"),
        ({"analysis_ids": [one, one]}, "twice"),
        ({"analysis_ids": [one, elsewhere]}, "different data sets"),
    ]:
        assert named in refusal(post(server, **body), 422)
    refusal(post(server, analysis_ids=[one, "nothing"]), 404)
