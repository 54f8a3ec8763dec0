"""The manual's commands run and print what it shows, and its links lead somewhere."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from support import MAPACC, ROOT, SAMPLES, run

GUIDES = ["polygons.md", "area-estimate.md", "change.md", "masks.md", "batch.md"]
PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# These build mapacc or install packages, which a test must not do. Each has the file that does the same in
# CI, and the words to find there; or None for a script too slow for CI, which only has to exist and parse.
NOT_RUN_HERE = {
    "scripts/test": (".ci/run", "\nscripts/test "),
    "scripts/demo": (".ci/run", "\nscripts/demo"),
    "scripts/package": (".ci/run", "\nscripts/package"),
    "scripts/bench": None,
    "scripts/coverage": None,
    "scripts/fuzz": None,
    "cmake -S . -B build -DBUILD_TESTING=OFF": ("scripts/demo", " -DBUILD_TESTING=OFF"),
    "cmake --build build": ("scripts/test", "\ncmake --build "),
    "cmake --install build --prefix": ("tests/cli/test_install.py", '"--install", BUILD, "--prefix"'),
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def examples(page):
    """The lines of each block of commands, and the output that is shown right below it, if any."""
    pattern = r"^ *```(?:sh|bash)\n(.*?)^ *```\n(?:\n```text\n(.*?)^```)?"
    blocks = re.findall(pattern, page.read_text("utf-8"), re.M | re.S)
    return [([line.strip() for line in commands.splitlines()], shown) for commands, shown in blocks]


def shell_lines(page):
    return [line for lines, _ in examples(page) for line in lines]


def excuse_for(line):
    return next((start for start in NOT_RUN_HERE if f"{line} ".startswith(f"{start} ")), None)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.slow
@each_page
def test_commands_run_in_their_order_and_print_what_is_shown(page):
    # A copy, so that no command can write into the checkout through a link.
    subprocess.run(["cp", "-R", SAMPLES, ROOT / "scripts", ROOT / "apps", ROOT / "LICENSE", "."], check=True)
    Path("build-release").mkdir()
    Path("build-release/mapacc").symlink_to(MAPACC)
    script = ""
    for lines, shown in examples(page):
        commands = "\n".join(line for line in lines if not excuse_for(line))
        script += commands + (" && false || [ $? = 3 ]" if "gate missed" in shown else "") + "\necho @@@\n"
    environment = {
        **os.environ,
        "PATH": f"{Path('build-release').absolute()}{os.pathsep}{os.environ['PATH']}",
    }
    process = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script],
        env=environment,
        capture_output=True,
        text=True,
        cwd="sample_rasters" if page.parent == SAMPLES else ".",
    )
    assert process.returncode == 0, process.stderr
    for (lines, shown), printed in zip(examples(page), process.stdout.split("@@@\n")):
        # A line of dots stands for lines that are left out.
        pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"^\.\.\.\n", shown, flags=re.M)))
        assert any(map(excuse_for, lines)) or re.search("^" + pattern, printed, re.M), printed


@pytest.mark.parametrize("name", GUIDES)
def test_guides_show_output(name):
    assert any(shown for _, shown in examples(ROOT / "docs" / name))


@pytest.mark.parametrize(
    "start", sorted({excuse_for(line) for page in PAGES for line in shell_lines(page)} - {None})
)
def test_commands_that_build_are_checked_elsewhere(start):
    if NOT_RUN_HERE[start]:
        file, words = NOT_RUN_HERE[start]
        assert words in (ROOT / file).read_text()
    if start.startswith("scripts/"):
        assert os.access(ROOT / start, os.X_OK)
        subprocess.run(["bash", "-n", ROOT / start], check=True)


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_resolve(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_start_page_leads_to_every_page():
    docs = ROOT / "docs"
    assert {link.partition("#")[0] for link in links(docs / "README.md")} | {"README.md"} >= {
        page.name for page in docs.glob("*.md")
    }


def test_every_command_is_listed():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs" / "commands.md").read_text("utf-8"), re.M)
    assert listed == re.findall(r"^  (\w+)  ", run("--help").stdout, re.M)
