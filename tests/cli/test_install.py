"""What `cmake --install` gives works away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import MAPACC, PACKAGE, ROOT, SAMPLES, needs, result, run

pytestmark = pytest.mark.slow
if PACKAGE:
    pytest.skip("a package is not installed with CMake", allow_module_level=True)
BUILD = Path(MAPACC).parent


def output(*args, **options):
    process = subprocess.run(list(map(str, args)), capture_output=True, encoding="utf-8", **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def cached(name):
    return re.search(rf"^{name}:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


def commands():
    return re.findall(r"^  (\w+)  ", run("--help").stdout, re.M)


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place and moved to another, so that no absolute path can be relied on."""
    folder = tmp_path_factory.mktemp("installed")
    output(cached("CMAKE_COMMAND"), "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_the_program_runs_on_the_installed_samples(prefix):
    job = ["assess", "map_a.tif", "reference.gpkg", "--priors", "priors.csv"]
    printed = output(prefix / "bin/mapacc", *job, cwd=prefix / "share/doc/mapacc/sample_rasters")
    assert printed == run(*job, cwd=SAMPLES).stdout


def test_the_python_package_runs_from_the_prefix(prefix):
    needs("python", cached("MAPACC_PYTHON") == "ON", "the build has no Python package")
    (package,) = prefix.glob("lib*/python3*/*-packages/mapacc")
    script = "import mapacc; print(mapacc.__file__, mapacc.areas([[1, 2, 2]]).of_class(2).pixels)"
    printed = output(sys.executable, "-c", script, env={**os.environ, "PYTHONPATH": str(package.parent)})
    assert printed == f"{package / '__init__.py'} 2\n"


def test_man_pages_have_what_help_has(prefix):
    pages = prefix / "share/man/man1"
    for name in commands():
        assert f"mapacc\\-{name}(1)" in (pages / "mapacc.1").read_text()
        page = (pages / f"mapacc-{name}.1").read_text().replace("\\-", "-")
        assert options_in(page) == options_in(run("help", name).stdout)


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_man_pages_are_well_formed(prefix):
    pages = list((prefix / "share/man/man1").iterdir())
    assert len(pages) == len(commands()) + 1
    for page in pages:
        assert (
            subprocess.run(["groff", "-k", "-man", "-Tutf8", "-ww", "-z", page], capture_output=True).stderr
            == b""
        )


@pytest.mark.parametrize(
    "words, offers",
    [
        (["as"], ["assess"]),
        (["help", "ar"], ["areas"]),
        (["assess", "map.tif", "--pri"], ["--priors"]),
        (["areas", "map.tif", "--pri"], []),
        (["assess", "--design", "s"], ["stratified"]),
        (["sample", "--design", "s"], ["stratified", "systematic"]),
        (["assess", "--unit", "=", "f"], ["feature"]),
        (["assess", "--priors", "eq"], ["equal"]),
        (["assess", "--priors", ""], []),  # With no offer, bash lists files.
        (["assess", "ma"], []),
    ],
)
def test_completion(prefix, words, offers):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mapacc mapacc "${@: -1}" "${@: -2:1}"'
    printed = output(
        "bash",
        "-c",
        script + '; echo "${COMPREPLY[@]}"',
        prefix / "share/bash-completion/completions/mapacc",
        "mapacc",
        *words,
    )
    assert printed.split() == offers


def test_each_header_compiles_alone_with_the_standard_library(prefix):
    headers = sorted((prefix / "include").rglob("*.hpp"))
    assert len(headers) == len(list((ROOT / "include").rglob("*.hpp"))) > 0
    included = {name for header in headers for name in re.findall(r"#include <(.*)>", header.read_text())}
    assert [name for name in included if not re.fullmatch(r"[a-z_]+", name)] == []
    # The standard headers take most of the time, so they are compiled once. That hides a missing one.
    Path("standard.hpp").write_text("".join(f"#include <{name}>\n" for name in sorted(included)))
    compiler = [cached("CMAKE_CXX_COMPILER"), "-std=c++20"]
    output(*compiler, "-x", "c++-header", "standard.hpp", "-o", "standard.hpp.gch")
    output(*compiler, "-fsyntax-only", "-include", "standard.hpp", "-I", prefix / "include", *headers)


def test_the_example_builds_outside_the_tree(prefix):
    shutil.copytree(ROOT / "apps/example", "source")
    cmake = cached("CMAKE_COMMAND")
    output(
        cmake,
        "-S",
        "source",
        "-B",
        "build",
        "-G",
        cached("CMAKE_GENERATOR"),
        f"-DCMAKE_PREFIX_PATH={prefix}",
        env={**os.environ, "CXX": cached("CMAKE_CXX_COMPILER")},
    )
    output(cmake, "--build", "build")
    files = [SAMPLES / name for name in ["map_a.tif", "reference.gpkg", "priors.csv"]]
    expected = result("assess", *files[:2], "--priors", files[2])["map"]["overall_accuracy"]
    assert output("build/assess", *files) == "{value:.6g} ({low:.6g} to {high:.6g})\n".format(**expected)


@pytest.mark.parametrize("name", ["CMakeLists.txt", "main.cpp"])
def test_the_manual_shows_the_example(name):
    assert (ROOT / "apps/example" / name).read_text() in (ROOT / "docs/library.md").read_text()
