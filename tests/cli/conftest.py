import pytest

pytest.register_assert_rewrite("counts", "support")

from support import real_data_folder  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the runs under a sanitizer")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, so it can use plain file names."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def real_data():
    return real_data_folder()
