"""Markdown, XLSX and the words of the fuller reports. test_pages.py opens the HTML in a browser."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest
from crowded import EVERY_KIND, arguments
from examples import AWKWARD_NAMES, EXAMPLES, MAP, POINTS, POLYGONS, many_classes
from support import MAPACC, ROOT, SAMPLES, run, windows_lacks

TITLES = [f"{code} {name}" for code, name in enumerate(AWKWARD_NAMES, 1)]


def rows(sheet):
    return [list(row) for row in sheet.iter_rows(values_only=True)]


@pytest.mark.parametrize("name", EVERY_KIND)
def test_every_command_writes_every_format_at_once(name):
    run(*arguments(name), "-o", "r.md", "-o", "r.tex", "-o", "r.xlsx", "-o", "r.html", "-o", "r.txt")
    title = Path("r.txt").read_text().splitlines()[0]
    assert Path("r.md").read_text().replace("\\", "").startswith(f"# {title}\n")
    assert f"<h1>{title}</h1>" in Path("r.html").read_text()
    assert rows(openpyxl.load_workbook("r.xlsx")["Notes"])[1] == ["Report", title]
    page = Path("r.html").read_text()
    assert re.search(r'</h1><p class="finding">[^<]{30,}\.</p>', page)
    prose = re.sub(r"<(style|script|pre)>.*?</\1>|<[^>]*>", " ", page, flags=re.S)
    assert re.findall(r"--[a-z]+|\s-o |'mapacc ", prose) == []


def test_six_maps_are_ranked():
    text = run(*arguments("six maps")).stdout
    lines = re.findall(r"^(\w)\.tif +(\d) +([\d.]+)% .* to \d\.\d+ *(\w*) *(.*)", text, re.M)
    assert lines == [
        ("a", "1", "90.5", "unproven", "3 to 6"),
        ("b", "2", "90.0", "real", "3 to 6"),
        ("c", "3", "80.0", "real", "4 to 6"),
        ("d", "4", "70.0", "real", "5 to 6"),
        ("e", "5", "55.0", "real", "6"),
        ("f", "6", "40.0", "", ""),
    ]
    # d was given before a, so this difference is turned round.
    low, high = re.search(r"^a.tif - d.tif +20.5% +(\S+) to (\S+)% .* real$", text, re.M).groups()
    assert 0 < float(low) < 20.5 < float(high)
    assert "Its lead over c.tif, d.tif, e.tif, f.tif is real" in " ".join(text.split())


def test_a_page_says_why_given_priors_have_no_areas():
    page = run(*EXAMPLES["priors"], "--format", "html").stdout
    assert "There are no areas, because the priors already state" in page and "Landis" not in page


def test_margins_follow_the_rows():
    Path("two.csv").write_text(",A,B\nA,50,50\nB,0,100\n")
    text = run("matrix", "two.csv", "--rows", "reference", "--format", "markdown").stdout
    assert "| Total | Producer's accuracy: Sample |" in text and "| A | 50 | 50 | 100 | 50.0% |" in text
    assert "| User's accuracy: Sample | 100.0% | 66.7% |  | 75.0% |" in text


def test_sheets_hold_the_unrounded_figures():
    run(*EXAMPLES["stratified"], "-o", "r.xlsx", "-o", "r.json")
    found, book = json.loads(Path("r.json").read_text()), openpyxl.load_workbook("r.xlsx")
    overall = found["map"]["overall_accuracy"]
    assert rows(book["Summary"])[1] == pytest.approx(
        [
            "Overall accuracy",
            found["sample"]["overall_accuracy"]["value"],
            overall["value"],
            overall["low"],
            overall["high"],
        ],
        rel=1e-14,
    )
    assert [row[1:-1] for row in rows(book["Error matrix (points)"])[1:-1]] == found["sample"]["matrix"]
    assert [row[2] for row in rows(book["Area, in ha"])[1:]] == pytest.approx(
        [entry["area"]["value"] for entry in found["map"]["per_class"]], rel=1e-14
    )


def test_names_stay_text_in_a_workbook():
    Path("labels.csv").write_text(
        "map,reference\n" + "".join(f"{n},{n}\n" for n in ["=1+1", "@a", "<b>wet</b>"])
    )
    run("labels", "labels.csv", "--map-field", "map", "--field", "reference", "-o", "r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    assert [row[0] for row in rows(book["Accuracy by class"])[1:]] == ["=1+1", "@a", "<b>wet</b>"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_names_stay_text_in_markdown():
    if not shutil.which("cmark-gfm"):
        pytest.skip("cmark-gfm is not installed")
    mapped, _, points = many_classes(
        ".", len(TITLES), AWKWARD_NAMES[:-1] + ["www.a.example http://b.example"]
    )
    markdown = run("assess", mapped, points, "--design", "stratified", "--format", "markdown").stdout
    page = subprocess.run(
        ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"],
        input=markdown,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    assert set(TITLES[:-1]) <= {html.unescape(cell) for cell in re.findall(r"<td>([^<]*)</td>", page)}
    assert set(re.findall(r"<(\w+)", page)) == set(
        "h1 h2 p table thead tbody tr th td ul li pre code".split()
    )
    assert "{{" not in markdown


@windows_lacks("POSIX shell")
def test_the_command_shown_can_be_pasted():
    shutil.copy(MAP, "it's a $map.tif")
    report = run("assess", "it's a $map.tif", POLYGONS, "--where", "1 < 2", "--format", "markdown").stdout
    line = re.search(r"```sh\n(.*)\n```", report)[1]
    environment = {**os.environ, "PATH": os.path.dirname(MAPACC) + os.pathsep + os.environ["PATH"]}
    assert (
        subprocess.run(line, shell=True, env=environment, capture_output=True, encoding="utf-8").stdout
        == report
    )


def test_the_difference_is_explained():
    Path("two.csv").write_text("map\\reference,A,B\nA,50,0\nB,50,100\n")
    report = run("matrix", "two.csv", "--priors", "A=0.9,B=0.1", "--format", "markdown").stdout
    assert "accuracy is lower than the sample's" in report  # 55% against 75%
    assert (
        "class A, with a producer's accuracy of 50.0%, is 90.0% of the ground but 50.0% of the sample"
        in report
    )


@pytest.mark.parametrize(
    "options, cited",
    [
        ([], []),
        (["--priors", "equal"], ["Fay", "Richards"]),
        (["--design", "stratified"], ["Fay", "Olofsson"]),
        (
            [
                "--design",
                "stratified",
                "--interval",
                "wald",
                "--strata",
                ROOT / "sample_rasters" / "map_b.tif",
            ],
            ["Stehman"],
        ),
    ],
)
def test_methods_cite_what_was_used(options, cited):
    methods = run("assess", MAP, POINTS, *options, "--format", "markdown").stdout.split("## Methods")[1]
    assert re.findall(r"^- (\w+),", methods, re.MULTILINE) == sorted(cited + ["Pontius"])
    assert all(f"({name} " in methods for name in cited)
    assert ("Wald" in methods) == ("wald" in options)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@windows_lacks("/dev/pts")
def test_a_workbook_never_goes_to_a_terminal():
    master, terminal = os.openpty()
    for output in ("-", os.ttyname(terminal)):
        assert (
            "terminal"
            in run(*EXAMPLES["matrix"], "--format", "xlsx", "-o", output, stdout=terminal, expect=2).stderr
        )
    os.close(master)
    os.close(terminal)
    with open("r.xlsx", "wb") as file:
        run(*EXAMPLES["matrix"], "--format", "xlsx", stdout=file)
    assert "Summary" in openpyxl.load_workbook("r.xlsx")


def test_a_password_stays_out_of_a_report():
    shutil.copy(MAP, "password=hunter2")
    for args in (
        ["assess", "password=hunter2", POLYGONS],
        ["batch", "password=hunter2", "--reference", POLYGONS],
        ["compare", "password=hunter2", MAP, "--reference", POLYGONS],
    ):
        page = run(*args, "--format", "html").stdout
        assert "password=***" in page and "hunter2" not in page


@pytest.mark.parametrize(
    "args",
    [
        ("assess", MAP, POLYGONS),
        ("compare", MAP, SAMPLES / "map_b.tif", "--reference", POLYGONS),
        ("scores", SAMPLES / "scores.csv"),
    ],
)
def test_equal_priors_are_not_called_true_shares(args):
    run(*args, "--priors", "Equal", "--all", "-o", "r.md", "-o", "r.html", "-o", "r.txt", "-o", "r.xlsx")
    texts = [Path(name).read_text() for name in ("r.md", "r.html", "r.txt")]
    texts.append(str(rows(openpyxl.load_workbook("r.xlsx")["Notes"])))
    assert "if all classes were equally common" in texts[0]
    for text in texts:
        assert not re.search(
            "true (class )?share|% of the ground|real proportions|share of the whole map", text
        )


def test_equal_priors_explain_the_difference_by_weight():
    Path("matrix.csv").write_text("map/reference,a,b\na,90,5\nb,0,5\n")
    text = run("matrix", "matrix.csv", "--priors", "equal", "--format", "markdown").stdout
    assert (
        "class b, with a producer's accuracy of 50.0%, is 50.0% of the weight but 10.0% of the sample" in text
    )
