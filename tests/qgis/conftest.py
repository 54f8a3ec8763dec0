"""Starts QGIS once, without a screen and with a profile of its own, and loads the plugin from its zip."""

import atexit
import importlib.util
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from support import MAPACC, ROOT, needs  # noqa: E402

os.environ["QT_QPA_PLATFORM"] = "offscreen"


def pytest_collect_file():
    needs("qgis", importlib.util.find_spec("qgis"), "QGIS is not installed")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the runs under a sanitizer")
    config.addinivalue_line("filterwarnings", "ignore::DeprecationWarning")


@pytest.hookimpl(hookwrapper=True)
def pytest_sessionfinish(session):
    yield
    # Once dialogs have been open, QGIS 3.22 now and then crashes as Python takes it apart. Exit handlers run
    # last to first, so this one ends the process before that, with the status of the tests.
    atexit.register(os._exit, int(session.exitstatus))
    atexit.register(sys.stdout.flush)


@pytest.fixture(scope="session", autouse=True)
def plugin(tmp_path_factory):
    from qgis.core import QgsApplication
    from qgis.testing import start_app

    start_app()
    folder = tmp_path_factory.mktemp("plugins")
    subprocess.run([ROOT / "scripts/qgis-plugin", folder / "plugin.zip"], check=True)
    zipfile.ZipFile(folder / "plugin.zip").extractall(folder)
    sys.path[:0] = [str(folder), QgsApplication.pkgDataPath() + "/python/plugins"]
    os.environ["PATH"] = os.path.dirname(MAPACC) + os.pathsep + os.environ["PATH"]

    from processing.core.Processing import Processing

    Processing.initialize()
    loaded = importlib.import_module("mapacc").classFactory(None)
    loaded.initProcessing()
    yield loaded
    loaded.unload()


@pytest.fixture(autouse=True)
def in_own_folder_and_project(tmp_path, monkeypatch):
    from qgis.core import QgsProject

    folder = tmp_path / "données d'été"
    folder.mkdir()
    monkeypatch.chdir(folder)
    yield
    QgsProject.instance().clear()
