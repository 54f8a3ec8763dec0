"""What the program does for itself on Windows. These run under wine."""

import os
import pty
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from gis import patchy, raster
from support import PACKAGE, SAMPLES, command, result, run

if PACKAGE != "windows":
    pytest.skip("scripts/test windows runs these", allow_module_level=True)

MAP, POLYGONS = SAMPLES / "map_a.tif", SAMPLES / "reference.gpkg"


def on_drive(path):
    """Wine's drive Z is the root."""
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def copies(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(MAP, name)


def maps_of(*patterns):
    printed = run("batch", *patterns, "--reference", POLYGONS, "--format", "json").stdout
    return list(dict.fromkeys(re.findall(r'"([^" ]*\.tiff?)"', printed.replace("\\\\", "\\"), re.I)))


@pytest.mark.parametrize(
    "pattern, expected",
    [
        ("*.tif", ["a.tif", "b.TIF", "ü.tif"]),
        ("?.tiff", ["c.tiff"]),
        ("20*/m?.tif", ["2020/m1.tif", "2021/m2.tif"]),
        ("*\\m2.tif", ["2021\\m2.tif"]),
    ],
)
def test_wildcards_are_expanded(pattern, expected):
    copies("ü.tif", "b.TIF", "a.tif", "._a.tif", "c.tiff", "2021/m2.tif", "2020/m1.tif")
    assert maps_of(pattern) == expected


def test_a_wildcard_without_one_match_is_an_error():
    copies("a.tif", "b.tif")
    assert "x*.tif: no such file" in run("areas", "x*.tif", expect=1).stderr
    assert "--strata takes one file" in run("assess", MAP, POLYGONS, "--strata", "*.tif", expect=2).stderr


def test_a_wildcard_in_other_values_is_text():
    shutil.copy(POLYGONS, "class")
    assert "cl*" in run("assess", MAP, POLYGONS, "--field", "cl*", expect=1).stderr


def test_drives_and_backslashes():
    copies("карты/map.tif")
    Path("карты/jobs.csv").write_text(f"name,map,reference\na,map.tif,{on_drive(POLYGONS)}\n")
    job = ["assess", on_drive("карты/map.tif"), on_drive(POLYGONS)]
    run(*job, "-o", on_drive("карты/结果.html"), "--errors", on_drive("карты/ошибки.gpkg"))
    run("batch", "--manifest", on_drive("карты/jobs.csv"), "-o", "карты\\all.csv")
    assert sorted(os.listdir("карты")) == ["all.csv", "jobs.csv", "map.tif", "ошибки.gpkg", "结果.html"]
    assert result("assess", on_drive("карты/*.tif"), POLYGONS)["sample"] == result(*job)["sample"]


def test_an_input_is_not_replaced_under_another_spelling():
    copies("map.tif")
    job = ["assess", "map.tif", POLYGONS, "--overwrite", "--errors", on_drive("MAP.TIF")]
    assert "never replaced" in run(*job, expect=1).stderr


@pytest.mark.parametrize(
    "condition, quoted",
    [
        ("'a & b' <> ''", """ "'a & b' <> ''" """),
        ('"class" > 0', r""" ^"\^"class\^" ^> 0^" """),
        ("'%PATH%' <> ''", """ ^"'^%PATH^%' ^<^> ''^" """),
    ],
)
def test_the_command_shown_is_for_the_command_prompt(condition, quoted):
    copies("maps/a.tif")
    report = run("assess", "maps\\a.tif", POLYGONS, "--where", condition, "--format", "markdown").stdout
    assert f"mapacc assess maps\\a.tif {POLYGONS} --where{quoted}--format markdown\n" in report


def in_console(*args):
    """All that a terminal is sent."""
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(command(*args), stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True):
        os.close(theirs)
        with pytest.raises(OSError):  # How a terminal tells of the end.
            while True:
                shown += os.read(ours, 1 << 16)
    os.close(ours)
    return shown.decode()


def test_the_console_shows_any_script():
    Path("m.csv").write_text("map\\reference,forêt,вода\nforêt,20,1\nвода,3,20\n")
    shown = in_console("matrix", "m.csv")
    assert "forêt" in shown and "вода" in shown


def test_a_workbook_never_goes_to_the_console():
    assert "not text" in in_console("matrix", SAMPLES / "matrix.csv", "--format", "xlsx").replace(
        "\x1b[C", " "
    )


def test_the_console_shows_progress():
    raster("map.tif", patchy(1, 2000, 2000))
    assert re.search(
        r"\[#+.*\d%", in_console("batch", *["map.tif"] * 300, "--reference", "map.tif", "-o", "a.csv")
    )


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "TerminateProcess"])
def test_a_cancel_while_a_file_is_open_leaves_nothing(stop):
    raster("map.tif", patchy(1, 2000, 2000))
    job = command("sample", "map.tif", "--size", 500_000, "-o", "points.gpkg")
    with subprocess.Popen(
        job, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)
    ) as process:
        while not list(Path().glob(".mapacc-*/points.gpkg")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        process.communicate(timeout=60)
    assert process.returncode not in range(4)
    assert os.listdir() == ["map.tif"]
