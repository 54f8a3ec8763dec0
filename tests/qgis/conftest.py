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
    from desktop import load_plugin

    folder = tmp_path_factory.mktemp("plugins")
    subprocess.run([ROOT / "scripts/qgis-plugin", folder / "plugin.zip"], check=True)
    zipfile.ZipFile(folder / "plugin.zip").extractall(folder)
    # The Python package of the same name may be installed too, and must never be needed or touched.
    library = tmp_path_factory.mktemp("site-packages") / "mapacc"
    library.mkdir()
    (library / "__init__.py").write_text("raise ImportError('the library, not the plugin')")
    sys.path.append(str(library.parent))
    loaded = load_plugin(folder, MAPACC)
    yield loaded
    loaded.unload()


@pytest.fixture
def window(plugin):
    return plugin.provider.window


@pytest.fixture
def program():
    """Sets the provider's setting."""
    from processing.core.ProcessingConfig import ProcessingConfig

    setting = ProcessingConfig.settings["MAPACC_PROGRAM"]
    yield lambda path: setattr(setting, "value", str(path))
    setting.value = MAPACC


@pytest.fixture(autouse=True)
def in_own_folder_and_project(tmp_path, monkeypatch, window):
    from desktop import settle, wait_until
    from qgis.core import QgsApplication, QgsProject, QgsSettings

    folder = tmp_path / "données d'été"
    folder.mkdir()
    monkeypatch.chdir(folder)
    raised = []  # In a slot, where no test would see it.
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: raised.append(error))
    yield
    wait_until(lambda: not QgsApplication.taskManager().countActiveTasks())
    for widget in filter(None, [*window.dialogs(), window.panel]):
        widget.close()
    QgsProject.instance().clear()
    QgsSettings().remove("mapacc/draw")
    settle()
    if raised:
        raise raised[0]
