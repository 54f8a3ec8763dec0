"""The package is that of the build which MAPACC names."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from support import MAPACC, SAMPLES, needs, real_data_folder  # noqa: E402

PACKAGES = str(Path(MAPACC).parent / "python")
LIBRARIES = ["dask", "distributed", "geopandas", "mapacc", "pandas", "rasterio", "rioxarray"]
sys.path.insert(0, PACKAGES)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [PACKAGES, os.environ.get("PYTHONPATH")]))


def pytest_collect_file():
    missing = [name for name in LIBRARIES if importlib.util.find_spec(name) is None]
    needs("python", not missing, f"not installed: {', '.join(missing)}")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the runs under a sanitizer")


@pytest.fixture(autouse=True)
def among_the_samples(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with a copy of the sample data."""
    for path in SAMPLES.glob("*.*"):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def real_data():
    return real_data_folder()
