"""The program as a process: how it is found, logged and cancelled."""

import os
import sys
import threading
from pathlib import Path
from unittest.mock import Mock

import pytest
from qgis.core import QgsProcessingException
from qgis.PyQt.QtWidgets import QFileDialog, QPushButton
from scene import Log, process, raster_layer, script, vector_layer
from support import MAPACC, ROOT, run

pytestmark = pytest.mark.slow


def executable():
    return sys.modules["mapacc.executable"]


@pytest.mark.parametrize("trap", ["", "trap '' TERM"])
def test_cancelling_ends_the_process(program, trap):
    program(script(f"{trap}\necho $$ > pid\necho 'progress: 7%' >&2\nexec sleep 600"))
    log = Log()
    log.progressChanged.connect(lambda _: threading.Timer(0, log.cancel).start())
    assert process("areas", log, MAP=raster_layer()) == {}
    assert log.shares == [7]
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_a_program_that_had_to_be_killed_leaves_no_drafts(program):
    drafts = {".mapacc-0000000a": "a.html", ".mapacc-0000000b": "another.html", ".mapacc-0000000c": ".old-0"}
    program(script("".join(f"mkdir {at}; touch {at}/{file}; " for at, file in drafts.items()) + "kill -9 $$"))
    with pytest.raises(QgsProcessingException):
        process("areas", MAP=raster_layer(), REPORT="a.html")
    assert sorted(map(str, Path().glob(".mapacc*"))) == list(drafts)[1:]


def test_a_killed_program_is_an_error(program):
    program(script("kill -KILL $$"))
    with pytest.raises(QgsProcessingException, match="crashed or was stopped"):
        process("areas", MAP=raster_layer())


def test_the_program_is_that_of_the_setting_the_plugin_or_the_path(program, monkeypatch):
    monkeypatch.setattr(executable(), "BUNDLE", Path("bundle").absolute())
    monkeypatch.setenv("PATH", str(Path("path").absolute()))
    program("")
    with pytest.raises(QgsProcessingException, match="not found on the PATH. Install"):
        process("areas", MAP=raster_layer())
    for folder, mode in [("path", 0o755), ("bundle", 0o644)]:
        Path(folder).mkdir()
        Path(folder, "mapacc").touch(mode)
        assert executable().find() == str(Path(folder, "mapacc").absolute())
        assert os.access(executable().find(), os.X_OK)
    program(MAPACC)
    assert executable().find() == MAPACC


def test_a_missing_program_is_reported_on_loading_and_can_be_chosen(program, plugin, monkeypatch):
    program("absent")
    plugin.provider.window.unload()
    plugin.provider.window = type(plugin.provider.window)(plugin.interface, plugin.provider)
    message = plugin.interface.messageBar().currentItem()
    assert "not found at absent. Install" in message.widget().text()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (MAPACC, ""))
    message.findChild(QPushButton).click()
    assert executable().find() == MAPACC and not plugin.interface.messageBar().items()


def test_another_installations_program_is_not_given_the_data_of_qgis(program, monkeypatch):
    layer, own = raster_layer(), "/opt/qgis"
    monkeypatch.setattr(executable(), "QgsApplication", Mock(prefixPath=lambda: own, pkgDataPath=lambda: own))
    monkeypatch.setenv("PROJ_DATA", f"/my/grids:{own}/share/proj")
    monkeypatch.setenv("GDAL_DATA", f"{own}/share/gdal")
    program(script('echo "$PROJ_DATA ${GDAL_DATA-unset}" >&2; exit 1'))
    with pytest.raises(QgsProcessingException, match="^/my/grids unset"):
        process("areas", MAP=layer)


def test_an_older_program_is_told_apart(program):
    Path("old").write_text("#!/bin/bash\nexit 2\n")
    Path("old").chmod(0o755)
    program(Path("old").absolute())
    with pytest.raises(QgsProcessingException, match="differ in version"):
        process("areas", MAP=raster_layer())


@pytest.mark.parametrize(
    "word, written",
    [
        (r"--output=C:\maps\a.html", r"--output=C:\maps\a.html"),
        ("C:\\my maps\\", '"C:\\my maps\\\\"'),
        ("--recode-strata=Forest>*=Loss", '"--recode-strata=Forest>*=Loss"'),
        ("--confidence=95%", '^"--confidence=95^%^"'),
        ('--where="a">1', r'^"--where=\^"a\^"^>1^"'),
    ],
)
def test_words_for_the_command_prompt(monkeypatch, word, written):
    monkeypatch.setattr(executable(), "WINDOWS", True)
    assert executable().shell_word(word) == written


def test_on_windows_an_open_file_is_not_replaced(monkeypatch):
    monkeypatch.setattr(executable(), "WINDOWS", True)
    vector_layer(name="old errors.gpkg")
    with pytest.raises(QgsProcessingException, match="open as the layer “old errors”"):
        process(
            "assess", MAP=raster_layer(), REFERENCE=vector_layer(), ERRORS="old errors.gpkg", OVERWRITE=True
        )


def test_the_plugin_has_the_programs_version():
    assert (
        f"version={run('--version').stdout.split()[1]}\n"
        in (ROOT / "apps/qgis/mapacc/metadata.txt").read_text()
    )
