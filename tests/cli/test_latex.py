"""The report as LaTeX."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from crowded import EVERY_KIND, arguments
from examples import AWKWARD_NAMES
from support import run

TEX_NAMES = [r"\input{x} 50% $a_b^c# ~", "[1] x", "* y", "(z)", "a--b ,,c'' !`", "Forêt ð ő", "x" * 40]

compiles = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="run scripts/setup latex"
)


def write_awkward_names():
    names = TEX_NAMES + AWKWARD_NAMES + ["Лес Ω 🌲 e\u0301"]
    with open("a_b%.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("map", "reference"), *zip(names, names)])
    run("labels", "a_b%.csv", "-o", "r.tex")


def compiled_text():
    process = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "r.tex"], capture_output=True
    )
    log = Path("r.log").read_text(errors="replace")
    assert process.returncode == 0, log[-1500:]
    assert all(float(points) < 8 for points in re.findall(r"Overfull \\[hv]box \((.*?)pt", log)), log
    return subprocess.check_output(["pdftotext", "-layout", "r.pdf", "-"], encoding="utf-8", errors="replace")


def test_the_matrix_has_its_accuracies_in_the_margins():
    Path("two.csv").write_text("map/reference,A,B\nA,50,0\nB,50,100\n")
    text = run("matrix", "two.csv", "--priors", "A=90,B=10", "--format", "latex").stdout
    # Half of A is mapped as B, so of the ground that is mapped as B, 10 parts in 55 are B.
    expected = r"""
\midrule
A & 50 & 0 & 50 & 100.0\% & 100.0\% \\
B & 50 & 100 & 150 & 66.7\% & 18.2\% \\
\midrule
Total & 100 & 100 & 200 &  &  \\
Producer's accuracy: Sample & 50.0\% & 100.0\% &  & 75.0\% &  \\
Producer's accuracy: Map & 50.0\% & 100.0\% &  &  & 55.0\% \\
\bottomrule
"""
    assert expected in text


def test_names_are_escaped():
    write_awkward_names()
    text = Path("r.tex").read_text("utf-8")
    assert r"\textbackslash{}input\{x\} 50\% \$a\_b\textasciicircum{}c\# \textasciitilde{} &" in text
    assert not re.search(r"\\input|^[\[*(]", text, re.M)


@compiles
@pytest.mark.slow
def test_awkward_names_compile_and_read_as_they_are():
    write_awkward_names()
    text = compiled_text()
    for name in [*TEX_NAMES[:4], "a--b", "<b>wet</b>", "a|b", "{{x}}"]:
        assert name in text


@compiles
@pytest.mark.slow
@pytest.mark.parametrize("name", EVERY_KIND)
def test_every_report_compiles_within_its_margins(name):
    run(*arguments(name), "-o", "r.tex")
    assert "How this was made" in compiled_text()
