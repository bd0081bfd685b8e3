import pytest

from tests.cluster.support import Dask


@pytest.fixture(scope="session")
def dask(tmp_path_factory):
    """A cluster that all tests share. They leave it with two workers, one with two threads."""
    with Dask(tmp_path_factory.mktemp("dask")).running() as running:
        running.add_workers("single")
        running.add_workers("double", threads=2)
        yield running


@pytest.fixture
def busy(dask):
    """The shared cluster's address, for a test that fails unless it sends tasks there."""
    before = sum(dask.executed().values())
    yield dask.address
    assert sum(dask.executed().values()) > before
