"""Runs the mapacc binary that the environment variable MAPACC names."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "sample_rasters"
MAPACC = os.path.abspath(os.environ.get("MAPACC", ROOT / "build" / "mapacc"))
# "windows" or "portable" where MAPACC is of a self-contained package. That for Windows runs under wine.
PACKAGE = os.environ.get("MAPACC_TEST_PACKAGE")


def windows_lacks(what):
    return pytest.mark.skipif(PACKAGE == "windows", reason=f"Windows has no {what}")


def needs(what, is_there, reason):
    """Skips the test where something is missing, but fails it if MAPACC_TEST_NEEDS has the word `what`."""
    if not is_there:
        (pytest.fail if what in os.environ.get("MAPACC_TEST_NEEDS", "").split() else pytest.skip)(reason)


def real_data_folder():
    """The folder of real maps, which are other people's and so not part of the project."""
    folder = os.environ.get("MAPACC_TEST_DATA")
    needs("data", folder, "MAPACC_TEST_DATA is not set")
    return Path(folder)


def command(*args):
    return [MAPACC, *map(str, args)]


def run(*args, expect=0, **options):
    """The finished process, with `stdout` and `stderr` as text. `options` go to subprocess.run."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    process = subprocess.run(command(*args), encoding="utf-8", **options)
    assert process.returncode == expect, f"exit {process.returncode}, not {expect}:\n{process.stderr}"
    return process


def result(*args, **options):
    """The parsed JSON of a run that succeeds."""
    return json.loads(run(*args, "--format", "json", **options).stdout)
