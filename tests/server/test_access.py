"""Who may do what."""

import re
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from latentia.server.accounts import issue_token
from latentia.server.app import openapi_schema
from latentia.server.folder import DataFolder
from latentia.server.tables import UserRow
from tests.conftest import Server
from tests.server.support import QUICK, refusal, start, upload

OPERATIONS = [
    (method, path)
    for path, methods in openapi_schema()["paths"].items()
    for method in methods
    if path != "/api/health"
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = ["--jobs=1", "--max-upload-mb=1", "--allowed-hosts=lab.example"]
    with Server(tmp_path_factory.mktemp("server"), *flags).running() as running:
        yield running


@pytest.fixture
def browser(server):
    with server.client() as client:
        client.get(server.new_link())
        yield client


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer latentia_api_0"}])
def test_every_route_but_health_needs_a_token(server, headers):
    with server.client(headers=headers) as stranger:
        assert stranger.get("/api/health").json()["status"] == "ok"
        for method, path in OPERATIONS:
            refusal(stranger.request(method, re.sub(r"{\w+}", "1", path)), 401)


def test_another_account_sees_nothing_of_the_owners(server):
    dataset_id = upload(server)
    analysis_id = start(server, dataset_id).rpartition("/")[2]
    with DataFolder(server.data_dir) as folder:
        with folder.transaction() as db:
            db.add(UserRow(id="other", name="other"))
        token = issue_token(folder, "other", "api")
    with server.client(headers={"Authorization": f"Bearer {token}"}) as other:
        assert other.get("/api/datasets").json() == other.get("/api/analyses").json() == []
        refusal(other.post("/api/analyses", json={"dataset_id": dataset_id, "spec": QUICK}), 404)
        refusal(other.post("/api/panels/preview", json={"dataset_id": dataset_id, "spec": {}}), 404)
        rerun = {"dataset_id": dataset_id, "archive": QUICK}
        refusal(other.post("/api/analyses/from-archive", json=rerun), 404)
        model = {"id": analysis_id, "n_classes": 1}
        refusal(other.post("/api/panels/nested", json={"first": model, "second": model}), 404)
        for method, path in OPERATIONS:
            if "{id}" in path:
                id = dataset_id if "datasets" in path else analysis_id
                address = path.format(
                    id=id,
                    k=1,
                    topic="fit",
                    other_id=id,
                    other_k=1,
                    earlier_id=id,
                    followup_id=id,
                    name="x",
                    format="csv",
                )
                assert "There is no" in refusal(other.request(method, address), 404)


def test_the_printed_link_signs_in_once(server):
    with server.client() as first, server.client() as second:
        response = first.get(server.link)
        assert response.headers["location"] == "/"
        assert "HttpOnly" in response.headers["set-cookie"]
        assert "SameSite" in response.headers["set-cookie"]
        assert first.get("/api/session").status_code == 200
        assert first.get(server.link).headers["location"] == "/"
        assert second.get(server.link).status_code == 401
        refusal(second.get("/api/session"), 401)


def test_one_kind_of_token_does_not_serve_as_another(server):
    link_token = server.new_link().partition("token=")[2]
    with server.client() as client:
        assert client.get(f"/signin?token={server.token}").status_code == 401
        refusal(client.get("/api/session", headers={"Authorization": f"Bearer {link_token}"}), 401)


def test_a_cookie_cannot_write_from_another_origin(server, browser):
    dataset = f"/api/datasets/{upload(server)}"
    for headers in (
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        refusal(browser.delete(dataset, headers=headers), 403)
    assert browser.delete(dataset, headers={"Origin": server.url}).status_code == 204


def test_a_local_server_answers_only_to_its_own_names(server):
    for host in ("elsewhere.example", "localhost.elsewhere.example", "localhost:x", "["):
        refusal(server.api.get("/api/health", headers={"Host": host}), 400)
    for host in ("localhost:1234", "[::1]:1234", "lab.example"):
        assert server.api.get("/api/health", headers={"Host": host}).status_code == 200


def test_bodies_are_limited_with_or_without_a_stated_length(server):
    too_much = b"1,2\n" * 2**20
    response = server.api.post("/api/datasets", files={"file": ("big.csv", too_much)})
    assert "1 MB" in refusal(response, 413)
    refusal(server.api.post("/api/analyses", content=iter([too_much])), 413)


def test_an_upload_that_is_too_large_is_refused_before_it_is_sent(server):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        headers = {
            "Authorization": f"Bearer {server.token}",
            "Content-Type": "multipart/form-data; boundary=x",
            "Content-Length": str(2**40),
        }
        connection.request("POST", "/api/datasets", headers=headers)
        assert connection.getresponse().status == 413


def test_no_secret_is_stored_or_logged(server, browser):
    link = server.new_link()
    secrets = [server.token, link.partition("token=")[2], *browser.cookies.values()]
    assert all(secret.startswith("latentia_") for secret in secrets)
    for file in [server.log, *server.data_dir.glob("latentia.sqlite*")]:
        assert not any(secret.encode() in file.read_bytes() for secret in secrets)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits.")
def test_the_data_folder_is_private(server):
    for path in [server.data_dir, *server.data_dir.iterdir()]:
        assert path.stat().st_mode & 0o077 == 0, path
