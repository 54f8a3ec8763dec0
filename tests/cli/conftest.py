import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("counts", "support")

from support import needs  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the runs under a sanitizer")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, so it can use plain file names."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real maps, which are other people's and so not part of the project."""
    folder = os.environ.get("MAPACC_TEST_DATA")
    needs("data", folder, "MAPACC_TEST_DATA is not set")
    return Path(folder)
