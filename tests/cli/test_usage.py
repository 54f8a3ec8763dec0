"""Help, version and mistakes on the command line."""

import re

import pytest
from support import ROOT, run

COMMANDS = [
    "assess",
    "matrix",
    "labels",
    "areas",
    "sample",
    "batch",
    "merge",
    "compare",
    "change",
    "scores",
    "continuous",
]


def test_version():
    version = re.search(r"project\(mapacc VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert run("--version").stdout == f"mapacc {version}\n"


def test_formats_are_those_that_can_be_read():
    names = run("--formats").stdout.splitlines()
    assert {"GTiff", "GPKG", "ESRI Shapefile", "VRT"} <= set(names)
    assert "PGDUMP" not in names and "COG" not in names  # These only write.


def test_help_lists_the_commands():
    process = run("--help")
    assert re.findall(r"^  (\w+)  ", process.stdout, re.M) == COMMANDS
    assert process.stderr == ""


def test_no_arguments_is_a_usage_error_with_help():
    process = run(expect=2)
    assert (process.stdout, process.stderr) == ("", run("--help").stdout)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_is_brief_and_leads_to_the_rest(name):
    brief, full = run(name, "--help").stdout, run("help", name).stdout
    options = [set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.M)) for text in (brief, full)]
    assert {"--output"} < options[0] < options[1]
    assert f"'mapacc help {name}' shows all {len(options[1])} options" in brief
    assert len(brief.splitlines()) <= 40
    for text in (brief, full):
        assert f"\n  mapacc {name} " in text
        assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    "args, message",
    [
        (["asses"], "Did you mean 'assess'?\nSee 'mapacc --help'.\n"),
        (["assess", "m", "r", "--prior", "equal"], "Did you mean --priors?\nSee 'mapacc assess --help'.\n"),
        (["matrix", "m", "--confidence", "100"], "--confidence takes a level"),
        (["areas", "m", "-o", "a.txt", "-o", "./a.txt"], "twice"),
        (["areas", "m", "--area-unit", "\x1b[2J"], "not '\ufffd[2J'"),
    ],
)
def test_mistakes_exit_2(args, message):
    process = run(*args, expect=2)
    assert message in process.stderr
    assert process.stdout == ""


def test_a_missing_file_exits_1():
    process = run("areas", "absent.tif", expect=1)
    assert process.stderr.startswith("mapacc: error: absent.tif")
    assert process.stdout == ""
