import pytest

from latentia.data.reader import read_dataset


@pytest.fixture
def read_text(tmp_path):
    """Read a file with the given content."""

    def read(content, encoding="utf-8", reading=None):
        path = tmp_path / "survey.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_dataset(path, reading=reading)

    return read
