import csv
import io
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import gis
import openpyxl
import pytest
from osgeo import gdal
from support import SAMPLES, command, result, run

MAPS = [SAMPLES / "map_a.tif", SAMPLES / "map_b.tif"]
POINTS = SAMPLES / "points.csv"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def small(tmp_path):
    """Four points, of which a.tif has all right and b.tif three."""
    gis.raster("a.tif", [[1, 1, 2, 2]])
    gis.raster("b.tif", [[1, 2, 2, 2]])
    gis.vector(tmp_path / "points.shp", [(gis.point(i, 0), code) for i, code in enumerate([1, 1, 2, 2])])


def accuracies(batch):
    return [entry["sample"]["overall_accuracy"]["value"] for entry in batch["results"]]


def test_each_result_is_that_of_assess():
    options = (SAMPLES / "reference.gpkg", "--priors", SAMPLES / "priors.csv")
    batch = result("batch", *MAPS, MAPS[0], "--reference", *options)
    alone = [{**result("assess", path, *options), "input": str(path), "name": str(path)} for path in MAPS]
    assert batch["results"] == [*alone, alone[0]]


@pytest.mark.parametrize("threads", [1, 0])
def test_many_maps_keep_their_order_and_a_failure_stops_no_other(small, threads):
    maps = ["a.tif", "b.tif", "gone.tif"] * 20
    process = run(
        "batch",
        *maps,
        "--reference",
        "points.shp",
        "--threads",
        threads,
        "-o",
        "r.json",
        "-o",
        "r.csv",
        "-o",
        "-",
        "--require",
        "sample.overall_accuracy>0.9",
        expect=1,
    )
    results = json.loads(Path("r.json").read_text())["results"]
    assert [entry["input"] for entry in results] == maps
    assert [entry.get("sample", {}).get("matrix") for entry in results] == [
        [[2, 0], [0, 2]],
        [[1, 0], [1, 2]],
        None,
    ] * 20
    assert "no such file" in results[2]["error"] and "no such file" in process.stderr
    rows = [row for row in rows_of(Path("r.csv").read_text()) if row["figure"] in ("overall_accuracy", "")]
    assert [(row["input"], row["value"], bool(row["error"])) for row in rows] == [
        ("a.tif", "1", False),
        ("b.tif", "0.75", False),
        ("gone.tif", "", True),
    ] * 20
    assert [process.stdout.count(status) for status in ("passed", "gate missed", "failed")] == [20] * 3


def test_six_real_maps(real_data):
    folder = real_data / "six-maps"
    hits = {"o_rf": 1330, "o_svm": 1227, "exp1_rf": 802, "exp1_svm": 817, "exp2_rf": 1279, "exp2_svm": 1316}
    maps = [next(folder.rglob(f"{name}.tif")) for name in hits]
    reference = next(path for path in folder.rglob("*") if path.suffix in (".shp", ".gpkg"))
    batch = result("batch", *maps, "--reference", reference, "--background", "2")
    assert [[row[0] for row in entry["sample"]["matrix"]] for entry in batch["results"]] == [
        [count, 1733 - count] for count in hits.values()
    ]


def test_several_maps_must_be_told_their_strata():
    words = ("batch", *MAPS, "--reference", POINTS, "--design", "stratified")
    assert "--strata" in run(*words, expect=2).stderr
    first, second = result(*words, "--strata", MAPS[0])["results"]
    assert first["map"]["strata"] == second["map"]["strata"]
    Path("m.csv").write_text(f"map,confidence\n{MAPS[0]},90\n{MAPS[1]},95\n")
    assert "--strata" in run("batch", "--manifest", "m.csv", *words[3:], expect=2).stderr


@pytest.mark.parametrize(
    "rows",
    [
        ("./points.csv,,", "points.csv,,"),
        ("points.csv,lat > 0,", "points.csv,,"),
        (f"points.csv,,{MAPS[0]}", "points.csv,,"),
    ],
)
def test_a_sample_is_the_same_however_a_manifest_spells_it(rows):
    Path("points.csv").write_bytes(Path(POINTS).read_bytes())
    Path("m.csv").write_text(f"map,reference,where,strata\n{MAPS[0]},{rows[0]}\n{MAPS[1]},{rows[1]}\n")
    assert (
        "keeps the strata" in run("batch", "--manifest", "m.csv", "--design", "stratified", expect=2).stderr
    )


def test_manifest_rows_override_the_command_line_with_paths_from_its_folder(small):
    Path("lists").mkdir()
    Path("lists/priors.csv").write_text("class,prior\n1,9\n2,1\n")
    Path("lists/m.csv").write_text(
        "Map;Reference;priors;Confidence;name\n../b.tif;;priors.csv;0,9;\n../b.tif;;;;\n"
        "../b.tif;../a.tif;1=1,2=4;;against a\n../a.tif;gone.shp;;;\n"
    )
    batch = result(
        "batch", "--manifest", "lists/m.csv", "--reference", "points.shp", "--priors", "equal", expect=1
    )
    *good, bad = batch["results"]
    assert [entry["map"]["overall_accuracy"]["value"] for entry in good] == pytest.approx([0.55, 0.75, 0.9])
    assert [entry["confidence"] for entry in good] == [0.9, 0.95, 0.95]
    assert [entry["name"] for entry in good] == [
        "lists/../b.tif (row 2)",
        "lists/../b.tif (row 3)",
        "against a",
    ]
    assert "gone.shp" in bad["error"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("map,priros\na.tif,equal\n", "Did you mean priors"),
        ("map,design\na.tif,lucky\n", "row 2, column 2"),
        ("map,design\n,random\n", "row 2: has no map"),
        ("field,design\nclass,random\n", "no column 'map'"),
        ("map,design\n", "lists no map"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_place(small, text, message):
    Path("m.csv").write_text(text)
    assert message in run("batch", "--manifest", "m.csv", "--reference", "points.shp", expect=1).stderr


def test_a_file_that_a_manifest_names_is_never_replaced(small):
    Path("priors.csv").write_text("1,9\n2,1\n")
    Path("m.csv").write_text("map,reference,priors\na.tif,points.shp,priors.csv\n")
    assert (
        "never replaced"
        in run("batch", "--manifest=m.csv", "-o", "priors.csv", "--overwrite", expect=1).stderr
    )
    assert Path("priors.csv").read_text() == "1,9\n2,1\n"


def test_maps_of_one_name_are_stored_apart_and_not_replaced_unasked(small):
    Path("other").mkdir()
    shutil.copy("b.tif", "other/a.tif")
    words = ("batch", "a.tif", "other/a.tif", "--reference", "points.shp", "--output-dir", "out")
    results = result(*words)["results"]
    stored = [json.loads(path.read_text()) for path in Path("out").glob("a-*.json")]
    assert sorted(stored, key=lambda entry: entry["input"]) == results
    assert "--resume" in run(*words, expect=1).stderr


def test_resume_notices_every_change(small):
    gdal.BuildVRT("b.vrt", ["b.tif"]).FlushCache()
    Path("priors.csv").write_text("1,9\n2,1\n")
    words = ["batch", "a.tif", "b.vrt", "--reference", "points.shp", "--priors", "priors.csv"]
    words += ["--output-dir", "out", "--resume"]

    def resumed(*more):
        return result(*words, *more)["resumed"]

    first = run(*words, "--format", "csv").stdout
    assert run(*words, "--format", "csv").stdout == first and resumed() == 2

    before = os.stat("b.tif")
    gis.raster("b.tif", [[2, 2, 2, 1]])
    os.utime("b.tif", ns=(before.st_atime_ns, before.st_mtime_ns))
    again = result(*words)
    assert (again["resumed"], accuracies(again)) == (1, [1, 0.25])

    Path("a.tif.aux.xml").write_text("<PAMDataset></PAMDataset>")
    assert resumed() == 1
    Path("points.cpg").write_text("UTF-8")
    assert resumed() == 0
    Path("priors.csv").write_text("1,8\n2,1\n")
    assert resumed() == 0
    for pattern in "a-*.json", ".b-*.receipt":
        path = next(Path("out").glob(pattern))
        path.write_text(path.read_text().replace("0.25", "0.35").replace("Forest", "")[:-1])
        assert resumed() == 1
    assert resumed() == 2 and resumed("--beta", "2") == 0


def test_resume_goes_on_after_a_kill(small):
    maps = [shutil.copy("ab"[i % 2] + ".tif", f"m{i}.tif") for i in range(80)]
    words = ("batch", *maps, "--reference", "points.shp", "--output-dir", "out", "--resume")
    # Nobody reads its output, so it cannot finish.
    with subprocess.Popen(command(*words, "--format", "json"), stdout=subprocess.PIPE) as process:
        while not any(Path("out").glob(".*.receipt")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    batch = result(*words)
    assert 0 < batch["resumed"] < 80 and accuracies(batch) == [1, 0.75] * 40


def test_csv_keeps_names_as_text_and_numbers_as_numbers():
    Path("m.csv").write_text('map/reference,=1+1,"a,""b"""\n=1+1,1,3\n"a,""b""",3,1\n')
    rows = rows_of(run("matrix", "m.csv", "--design", "random", "--format", "csv").stdout)
    assert {row["class"] for row in rows} == {"", "'=1+1", 'a,"b"'}
    kappa = next(row for row in rows if (row["part"], row["figure"]) == ("map", "kappa"))
    assert float(kappa["low"]) < float(kappa["value"]) == -0.5 < float(kappa["high"])
    assert [row["value"] for row in rows if (row["part"], row["figure"]) == ("sample", "matrix")] == list(
        "1331"
    )


def test_csv_of_areas(small):
    rows = rows_of(run("areas", "b.tif", "--format", "csv").stdout)
    assert [(row["class"], row["figure"], float(row["value"])) for row in rows] == [
        ("1", "pixels", 1),
        ("1", "mapped_area", 0.01),
        ("2", "pixels", 3),
        ("2", "mapped_area", 0.03),
    ]


@pytest.mark.parametrize("words", ["", "a.tif", "a.tif --manifest m.csv", "a.tif --reference p.shp --resume"])
def test_incomplete_requests(words):
    run("batch", *words.split(), expect=2)


def test_a_missed_gate_exits_with_3_and_still_writes(small):
    words = ("assess", "b.tif", "points.shp", "--design", "random", "-q", "--require")
    run(*words, "overall_accuracy>=75%")
    process = run(*words, "recall[*]>0.5", "-o", "r.json", expect=3)
    assert process.stderr == "mapacc: gate missed: recall[*]>0.5, for 1: it is 0.5.\n"
    assert json.loads(Path("r.json").read_text())["gates"] == [
        {"gate": "recall[*]>0.5", "class": "1", "value": 0.5, "met": False},
        {"gate": "recall[*]>0.5", "class": "2", "value": 1, "met": True},
    ]
    run("batch", "a.tif", "b.tif", "--reference", *words[2:], "overall_accuracy>0.8", expect=3)


def test_a_gate_on_the_map_needs_a_design(small):
    gate = ("--require", "kappa>0")
    for words in ("assess", "a.tif", "points.shp"), ("matrix", "unread.csv"):
        assert "'sample.'" in run(*words, *gate, expect=2).stderr
    run("labels", SAMPLES / "labels.csv", "--map-field", "mapped", *gate, expect=2)
    run("assess", "b.tif", "a.tif", *gate)


def test_reports_have_a_line_for_each_map_and_zone(small, tmp_path):
    gis.vector(
        tmp_path / "zones.gpkg",
        [(gis.box(0, 0, 2, 1), {"zone": "West"}), (gis.box(2, 0, 4, 1), {"zone": "East"})],
    )
    plain = ("batch", "a.tif", "b.tif", "--reference", "points.shp", "--design", "random")
    assert "zone" not in run(*plain).stdout
    zoned = (*plain, "--zones", "zones.gpkg", "--output-dir", "kept", "--resume")
    expected = [
        ("a.tif", "East", 2, 1),
        ("a.tif", "West", 2, 1),
        ("b.tif", "East", 2, 1),
        ("b.tif", "West", 2, 0.5),
    ]
    for resumed in (False, True):
        text = run(*zoned, "-o", "-", "-o", "r.xlsx", "-o", "r.html", "--overwrite").stdout
        assert ("earlier run: 2" in text) == resumed
        assert ["b.tif", "West", "2", "50.0%"] in [line.split()[:4] for line in text.splitlines()]
        rows = list(openpyxl.load_workbook("r.xlsx")["Accuracy by zone"].values)[1:]
        assert [row[:4] for row in rows] == expected
        assert [row[5] for row in rows] == [row[3] for row in expected]
        assert Path("r.html").read_text().count(">West<") == 2
