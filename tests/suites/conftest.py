from textwrap import dedent

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes files by relative path, and returns the folder that holds them."""

    def write_files(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return tmp_path

    return write_files
