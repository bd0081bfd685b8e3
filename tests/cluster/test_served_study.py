"""A server's studies on a cluster."""

from tests.conftest import Server
from tests.server.support import await_status


def test_a_servers_study_runs_on_its_cluster(tmp_path, busy):
    body = {"built_in": "padgett-tipton", "overrides": {"replications": 1, "n": 100, "classes": 3}}
    with Server(tmp_path, "--jobs=1", f"--scheduler={busy}").running() as server:
        study = server.api.post("/api/studies", json=body).json()
        assert await_status(server, f"/api/studies/{study['id']}")["n_done"] == 9
