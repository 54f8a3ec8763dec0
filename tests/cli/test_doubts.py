"""Runs that stop on a doubt, what settles each, and the units that count once."""

import csv
import re
import subprocess
from pathlib import Path

import gis
import numpy as np
import pytest
from osgeo import gdal
from pytest import approx
from support import ROOT, result, run, windows_lacks

TRUTH = gis.patchy(1, 60, 60, patch=3)
MAPPED = np.where(np.random.default_rng(2).random(TRUTH.shape) < 0.25, gis.patchy(3, 60, 60, patch=1), TRUTH)
INSIDE = np.indices(TRUTH.shape)[1] >= 15
SPOTS = [(column, row) for column in range(0, 60, 4) for row in range(0, 60, 4)]


def stop(*words):
    """The codes that a run stops with, and its message."""
    message = run(*words, expect=1).stderr
    return re.findall(r"--accept (\w+)", message), message


def accuracy(found):
    return found["sample"]["overall_accuracy"]["value"]


def points(path, fields_at, spots=SPOTS):
    return gis.vector(Path(path), [(gis.point(c, r), fields_at(r, c)) for c, r in spots])


def collar(pixels, value=0):
    return np.where(INSIDE, pixels, value).astype("u1")


def test_the_option_in_the_message_gives_the_result_without_the_collar():
    mapped = collar(MAPPED)
    mapped[:5] = 255
    job = "assess", gis.raster("map.tif", mapped, nodata=255), gis.raster("truth.tif", TRUTH)
    codes, message = stop(*job)
    assert codes == ["map_fill"] and "--map-nodata 0,255" in message
    assert accuracy(result(*job, "--map-nodata", "0,255")) == approx((MAPPED == TRUTH)[5:, 15:].mean())


def test_every_format_records_what_was_accepted():
    job = "assess", gis.raster("map.tif", collar(MAPPED)), gis.raster("truth.tif", collar(TRUTH))
    assert stop(*job)[0] == ["shared_fill"]
    found = result(*job, "--accept", "shared_fill")
    assert [entry["code"] for entry in found["warnings"] if entry.get("accepted")] == ["shared_fill"]
    assert found["options"]["accept"] == "shared_fill"
    for name in "report.txt", "report.md", "report.html":
        run(*job, "--accept", "shared_fill", "-o", name)
        assert "Accepted doubt" in Path(name).read_text()


def test_a_pool_is_judged_on_the_whole():
    """Class 0 is real, but the west has it only on the map."""
    mapped, truth = MAPPED - 1, TRUTH - 1
    truth[:, :30][truth[:, :30] == 0] = 1
    gis.raster("truth.tif", truth)
    gis.raster("west.tif", mapped[:, :30])
    gis.raster("east.tif", mapped[:, 30:], (gis.GRID[0] + 300, *gis.GRID[1:]))
    assert stop("assess", "west.tif", "truth.tif")[0] == ["map_fill"]
    pooled = result("batch", "west.tif", "east.tif", "--reference", "truth.tif", "--pool")
    assert accuracy(pooled) == approx((mapped == truth).mean())
    for tile in "west", "east":
        run("assess", f"{tile}.tif", "truth.tif", "--partial", f"{tile}.json")
    assert accuracy(result("merge", "west.json", "east.json")) == accuracy(pooled)
    assert stop("merge", "west.json")[0] == ["map_fill"]
    assert result("merge", "west.json", "--accept", "map_fill")["options"]["accept"] == "map_fill"


def test_in_a_batch_a_doubt_fails_its_own_map():
    maps = gis.raster("good.tif", MAPPED), gis.raster("collar.tif", collar(MAPPED, 255))
    done = run("batch", *maps, "--reference", gis.raster("truth.tif", TRUTH), expect=1)
    assert "--accept map_fill" in done.stderr and "good.tif" not in done.stderr


def test_presence_alone_cannot_show_errors():
    gis.raster("map.tif", np.where(MAPPED == 1, 1, np.nan).astype("f4"))
    assert stop("assess", "map.tif", points("p.gpkg", lambda r, c: 1 + int(TRUTH[r, c] > 1)))[0] == [
        "one_class_left"
    ]


def test_a_field_that_copies_the_map_is_doubted_only_beside_a_rival():
    gis.raster("map.tif", MAPPED)
    points("copy.gpkg", lambda r, c: {"class": int(MAPPED[r, c]), "seen": "abcd"[TRUTH[r, c] - 1]})
    codes, message = stop("assess", "map.tif", "copy.gpkg")
    assert codes == ["field_is_map"] and "seen" in message
    assert accuracy(result("assess", "map.tif", "copy.gpkg", "--field", "class")) == 1
    points(
        "named.gpkg",
        lambda r, c: {
            "class": int(MAPPED[r, c]),
            "name": "abcd"[MAPPED[r, c] - 1],
            "id": 60 * r + c,
            "team": r % 8,
        },
    )
    assert accuracy(result("assess", "map.tif", "named.gpkg")) == 1


def test_a_field_that_numbers_the_features():
    points("p.gpkg", lambda r, c: {"class_id": 60 * r + c + 1, "cover": int(TRUTH[r, c])})
    assert stop("assess", gis.raster("map.tif", MAPPED), "p.gpkg")[0] == ["field_is_id"]


@pytest.mark.parametrize(
    "labels, codes", [("0;0,25;0,5", ["shares"]), ("10%;20%;90%", ["shares"]), ("1.1;1.2;2.1", [])]
)
def test_shares_are_told_from_codes_with_a_point(labels, codes):
    Path("t.csv").write_text("map;class\n" + "".join(f"{label};{label}\n" for label in labels.split(";") * 9))
    assert re.findall(r"--accept (\w+)", run("labels", "t.csv", expect=len(codes)).stderr) == codes


def test_only_plots_of_one_size_are_a_sample():
    gis.raster("map.tif", np.repeat(np.array([1, 2], "u1"), 1800).reshape(60, 60))
    for name, sides in ("plots.gpkg", [3] * 6), ("drawn.gpkg", [1, 2, 2, 4, 9, 9]):
        boxes = [
            (gis.box(10 * i, top, 10 * i + side, top + side), 1 + top // 30)
            for top in (0, 30)
            for i, side in enumerate(sides)
        ]
        gis.vector(Path(name), boxes)
    run("assess", "map.tif", "plots.gpkg", "--design", "stratified")
    assert stop("assess", "map.tif", "drawn.gpkg", "--design", "stratified")[0] == ["unequal_polygons"]
    run("assess", "map.tif", "drawn.gpkg", "--priors", "equal")


HEIGHTS = np.random.default_rng(4).gamma(4, 5, (30, 30))
ESTIMATES = 0.8 * HEIGHTS + 4 + np.random.default_rng(5).normal(0, 4, HEIGHTS.shape)


@pytest.mark.parametrize(
    "factor, offset", [(3.281, 0), (0.3048, 0), (100, 0), (0.1, 0), (1, 273.15), (1.8, 32)]
)
def test_measurements_in_another_unit(factor, offset):
    files = gis.raster("map.tif", ESTIMATES), gis.raster("truth.tif", HEIGHTS * factor + offset)
    assert stop("continuous", *files)[0] == ["units_differ"]


@pytest.mark.parametrize("mapped", [ESTIMATES, ESTIMATES * 0.45, ESTIMATES + 15, ESTIMATES[::-1] * 3.281])
def test_a_biased_or_a_bad_map_of_measurements_runs(mapped):
    found = result("continuous", gis.raster("map.tif", mapped), gis.raster("truth.tif", HEIGHTS))
    assert found["sample"]["bias"]["value"] == approx(np.mean(mapped - HEIGHTS))


@pytest.mark.parametrize("unit, status", [("ft", 1), ("Meters", 0), ("canopy height", 0)])
def test_the_units_that_bands_state(unit, status):
    for name, stated in ("map.tif", "m"), ("truth.tif", unit):
        dataset = gdal.Open(str(gis.raster(name, HEIGHTS)), gdal.GA_Update)
        dataset.GetRasterBand(1).SetUnitType(stated)
        del dataset
    assert ("units_differ" in run("continuous", "map.tif", "truth.tif", expect=status).stderr) == bool(status)


@pytest.mark.parametrize("mark", [255, 999, 9999, 65535, -3000, 1e20])
def test_a_mark_far_from_the_other_side_is_a_gap(mark):
    mapped = ESTIMATES.astype("f4")
    mapped[0, :2] = mark, -1
    job = "continuous", gis.raster("map.tif", mapped, nodata=-1), gis.raster("truth.tif", HEIGHTS)
    advice = re.search(r"--map-nodata ([^ ;]+)", stop(*job)[1])[1]
    assert result(*job, f"--map-nodata={advice}")["reference"]["used"] == HEIGHTS.size - 2


def test_bands_in_another_order_than_their_classes():
    scores = np.stack([np.where(MAPPED == code, 0.7, 0.1) for code in (1, 2, 3, 4)]).astype("f4")
    job = "scores", gis.raster("scores.tif", scores), gis.raster("truth.tif", TRUTH), "--classes"
    assert stop(*job, "2,3,4,1")[0] == ["codes_differ"]
    run(*job, "1,2,3,4")


def test_a_gap_is_known_after_its_scale_and_can_be_accepted():
    gis.raster("raw.tif", np.array([[10, 20, -9999]], "i2"))
    gdal.Translate("map.tif", "raw.tif", options="-a_scale 0.1")
    job = "continuous", "map.tif", gis.raster("truth.tif", [[1, 2, 3]])
    assert stop(*job)[0] == ["map_fill"]
    assert result(*job, "--map-nodata", -9999)["sample"]["rmse"]["value"] == approx(0)
    assert result(*job, "--accept", "map_fill")["reference"]["used"] == 3


def test_copies_of_some_points_change_no_figure():
    job = "assess", gis.raster("map.tif", MAPPED), "--design", "stratified"
    once = result(*job, points("once.gpkg", lambda r, c: int(TRUTH[r, c])))
    again = result(*job, points("again.gpkg", lambda r, c: int(TRUTH[r, c]), SPOTS + SPOTS[:50] * 3))
    assert again["map"] == once["map"] and again["reference"]["excluded"] == {"repeated": 150}


def test_two_labels_on_one_spot_are_one_unit():
    gis.raster("map.tif", [[1, 1, 2, 2]])
    labels = [(0, 1), (0, 2), (1, 1), (2, 2), (3, 1)]
    gis.vector(Path("p.gpkg"), [(gis.point(column, 0), label) for column, label in labels])
    figure = result("assess", "map.tif", "p.gpkg", "--design", "random")["map"]["overall_accuracy"]
    residuals = np.array([1 - 2 * 0.6, 0.4, 0.4, -0.6])
    assert (figure["value"], figure["se"]) == approx((0.6, np.sqrt(4 / 3 * np.sum(residuals**2)) / 5))


@pytest.mark.parametrize("command, key", [("labels", "overall_accuracy"), ("continuous", "bias")])
def test_the_rows_of_a_plot_are_one_unit(command, key):
    rows = [f"{i},{MAPPED[r, c]},{TRUTH[r, c]}\n" for i, (c, r) in enumerate(SPOTS)]
    errors = []
    for times in 1, 9:
        Path("t.csv").write_text("Plot ID,map,reference\n" + "".join(rows * times))
        errors.append(result(command, "t.csv", "--design", "random")["map"][key]["se"])
    assert errors[1] == approx(errors[0])


def test_a_partial_keeps_the_plots():
    points("p.gpkg", lambda r, c: {"class": int(TRUTH[r, c]), "plotid": r})
    job = "assess", gis.raster("map.tif", MAPPED), "p.gpkg", "--design", "random"
    run(*job, "--partial", "part.json")
    assert result("merge", "part.json")["map"] == result(*job)["map"]
    assert result(*job)["map"]["strata"][0]["units"] == 15


@pytest.mark.parametrize(
    "option, value", [("--ignore", "9"), ("--recode-map", "9=1"), ("--recode-reference", "9=1")]
)
def test_a_code_that_occurs_nowhere(option, value):
    job = "assess", gis.raster("map.tif", MAPPED), gis.raster("truth.tif", TRUTH)
    assert f"{option}: nothing that was read has the code 9" in run(*job, option, value).stderr
    assert "nothing that was read" not in run(*job, option, value.replace("9", "4")).stderr


def test_a_reference_of_one_class_leads_the_report():
    gis.vector(Path("water.gpkg"), [(gis.box(0, 0, 9, 9), 1)])
    text = " ".join(run("assess", gis.raster("map.tif", MAPPED - 1), "water.gpkg").stdout.split())
    assert text.index("false positives") < text.index("--background") < text.index("Overall accuracy")


def test_the_manual_lists_every_doubt_and_warning():
    page = (ROOT / "docs/doubts.md").read_text()
    listed = set(
        re.findall(
            r"`([a-z_]+)`", "".join(line.split("|")[1] for line in page.split("\n") if line.startswith("|"))
        )
    )
    refusal = run("areas", gis.raster("map.tif", MAPPED), "--accept", "what", expect=2).stderr
    doubts = set(re.search(r"\((.*?)\)", " ".join(refusal.split()))[1].split(", "))
    source = "".join(
        path.read_text() for folder in ("src", "apps") for path in (ROOT / folder).rglob("*.cpp")
    )
    warnings = set(re.findall(r'(?:warn\(\s*[\w.]+,\s*|warnings.push_back\(\s*\{)"([a-z_]+)"', source))
    assert len(warnings) > 20 and listed == doubts | warnings


@windows_lacks("POSIX shell")
def test_a_suggested_recoding_can_be_pasted_into_a_shell():
    names = {"oak": "$HOME & co", "pine": 'it\'s "a>b", too'}
    with open("units.csv", "w", newline="") as file:
        csv.writer(file).writerows([("map", "reference"), *list(names.items()) * 40])
    suggested = re.search(r"With (--recode-\w+ .*) 100%", run("labels", "units.csv", expect=1).stderr)[1]
    words = subprocess.run(["sh", "-c", f"printf '%s\\n' {suggested}"], capture_output=True, text=True).stdout
    assert result("labels", "units.csv", *words.splitlines())["sample"]["overall_accuracy"]["value"] == 1
