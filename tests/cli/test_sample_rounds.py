"""Adding a round to a sample."""

import json
from collections import Counter
from pathlib import Path

import gis
import numpy as np
import pytest
from osgeo import gdal
from sampling import MAP_A, MAP_B, draw, label_layer, labelled_rows, pixels_of, rows_of, write_rows
from scipy import stats
from support import ROOT, SAMPLES, result, run

VERSION_1 = ROOT / "tests" / "fixtures" / "sample_v1.csv"


@pytest.fixture
def small():
    """A map of four classes, its truth, and two zones."""
    pixels = gis.patchy(1, 80, 60)
    wrong = (gis.patchy(2, 80, 60, 3, 3) == 1) & (pixels > 1)
    gis.raster("truth.tif", np.where(wrong, gis.patchy(3, 80, 60, 4, 2), pixels))
    boxes = {"West": gis.box(0, 0, 30, 60), "East": gis.box(30, 0, 80, 60)}
    gis.vector(Path("zones.gpkg"), [(box, {"side": name}) for name, box in boxes.items()])
    return gis.raster("map.tif", pixels, names={1: "Forest", 2: "Crops", 3: "Grass", 4: "Water"})


def first_round(source, *options, size=100, seed=1):
    plan = draw(source, "drawn.csv", "--size", size, *options, seed=seed)
    write_rows("first.csv", labelled_rows("drawn.csv", "truth.tif"))
    return plan


def extend(source, *options, old="first.csv", new="second.csv"):
    return result("sample", source, "--extend", old, "-o", new, "--overwrite", *options)


def column(plan, key):
    return np.array([stratum[key] for stratum in plan["strata"]])


def places(path, source):
    return [tuple(place) for place in pixels_of(path, source)[0].astype(int)]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--design random",
        "--ignore Water --recode-strata Grass=Crops",
        "--recode-map 2=1 --buffer 1=2",
        "--buffer Water=1 --zones zones.gpkg --zone-field side",
        "--strata truth.tif --recode-strata 3=2 --aoi zones.gpkg",
    ],
)
def test_a_round_keeps_the_design_and_the_points(small, options):
    first = first_round(small, *options.split())
    second = extend(small, "--size", 1500)
    for key in ("name", "pixels"):
        assert (column(second, key) == column(first, key)).all()
    assert (column(second, "earlier_units") == column(first, "units")).all()
    assert (column(second, "units") >= column(first, "units")).all()

    old, new = rows_of("first.csv"), rows_of("second.csv")
    assert [{**row, "smp_units": 0} for row in new[:100]] == [{**row, "smp_units": 0} for row in old]
    assert [(row["plotid"], row["reference"], row["smp_round"]) for row in new[100:]] == [
        (str(number), "", "2") for number in range(101, 1501)
    ]
    assert len(set(places("second.csv", small))) == 1500
    assert Counter(row["smp_strat"] for row in new) == {
        row["smp_strat"]: int(row["smp_units"]) for row in new
    }
    # A third round checks every point against the strata.
    assert extend(small, "--size", 1510, old="second.csv", new="third.csv")["earlier_size"] == 1500
    assert rows_of("third.csv")[-1]["smp_round"] == "3"


def neyman(scores, least, size):
    """In proportion to the scores, but for those that would get less than they have."""
    free = np.ones(len(scores), bool)
    while True:
        units = np.where(free, scores * (size - least[~free].sum()) / scores[free].sum(), least)
        if (units >= least).all():
            return units
        free &= units >= least


@pytest.mark.parametrize("seed", range(6))
def test_points_are_allocated_by_what_the_labels_show(small, seed):
    first = first_round(small, size=60 + 30 * seed, seed=seed)
    seen = np.array([int(row["reference"]) for row in rows_of("first.csv")])
    mapped = pixels_of("first.csv", small)[1]
    by_area = seed % 2 == 1
    plan = extend(small, *(["--target-area-se", "Grass=4%"] if by_area else ["--size", 300]))
    hits = np.bincount(mapped, seen == 3 if by_area else seen != mapped)[1:]
    shares = (hits + 1) / (column(first, "units") + 2)
    deviations = column(first, "area") * np.sqrt(shares * (1 - shares))
    assert column(plan, "units") == pytest.approx(
        neyman(deviations, column(first, "units"), plan["size"]), abs=1
    )
    if by_area:
        areas, units = column(first, "area"), column(plan, "units")
        assert 0.995 < np.sqrt(np.sum(deviations**2 / (units - 1))) / (0.04 * areas[2]) <= 1
        # In what to expect, the guess of 80% right with the errors spread by area counts as one more point.
        guess = np.where(np.arange(4) == 2, 0.8, 0.2 * areas[2] / (areas.sum() - areas))
        shares = (hits + guess) / (column(first, "units") + 1)
        se = np.sqrt(np.sum(areas**2 * shares * (1 - shares) / (units - 1)))
        assert plan["per_class"][2]["area"]["se"] == pytest.approx(se)


def test_every_pixel_that_is_left_is_equally_likely():
    source = gis.raster("map.tif", np.ones((4, 5), np.uint8))
    draw(source, "first.csv", "--size", 8)
    drawn = Counter()
    for seed in range(40):
        extend(source, "--size", 14, "--seed", seed)
        drawn.update(places("second.csv", source)[8:])
    assert len(drawn) == 12 and not set(drawn) & set(places("first.csv", source))
    # Half of what is left is drawn, which about halves the variance of the counts.
    statistic = stats.chisquare(list(drawn.values())).statistic * 11 / 6
    assert stats.chi2.sf(statistic, 11) > 0.001


def test_a_stratum_that_is_now_taken_whole_weighs_all_its_pixels():
    grid, pixels = (0, 10, 0, 80, 0, -10), np.ones((8, 2), np.uint8)
    source = gis.raster("map.tif", pixels, grid, "EPSG:4326")
    pixels[:3] = 2
    truth = gis.raster("truth.tif", pixels, grid, "EPSG:4326")
    first_round(source, size=5)
    extend(source, "--size", 16)
    found = result("assess", source, write_rows("all.csv", labelled_rows("second.csv", truth)))["map"]
    assert [entry["area"]["value"] for entry in found["per_class"]] == pytest.approx(
        [entry["area"] for entry in result("areas", truth)["per_class"]], 1e-5
    )


@pytest.mark.parametrize("kind", ["gpkg", "shp", "geojson", "kml", "csv"])
def test_labels_and_own_columns_pass_through_every_format(small, kind):
    first_round(small, "--buffer", "Water=1", "--zones", "zones.gpkg", "--zone-field", "side")
    rows = [{**row, "remark": f"Nube, ñ {row['plotid']}"} for row in rows_of("first.csv")]
    write_rows("first.csv", rows)
    extend(small, "--size", 120, new=f"second.{kind}")
    extend(small, "--size", 130, old=f"second.{kind}", new="third.csv")
    keys = ("plotid", "lon", "lat", "reference", "remark")
    third = rows_of("third.csv")
    assert [[row[key] for key in keys] for row in third[:100]] == [[row[key] for key in keys] for row in rows]
    assert {row["remark"] for row in third[100:]} == {""}


def test_an_export_of_collect_earth_online_can_be_extended(small):
    first_round(small)
    expected = extend(small, "--size", 200)["strata"], rows_of("second.csv")
    own = ("plotid", "lon", "lat")
    exported = [
        {
            **{key if key in own else f"pl_{key}": text for key, text in row.items()},
            "pl_reference": "",
            "Cover": ["Forest", "Crops", "Grass", "Water"][int(row["reference"]) - 1],
        }
        for row in rows_of("first.csv")
    ]
    write_rows("first.csv", exported)
    assert "no_labels_yet" in json.dumps(extend(small, "--size", 200, old="drawn.csv")["warnings"])
    assert extend(small, "--size", 200, "--field", "cover")["strata"] == expected[0]
    found = rows_of("second.csv")
    assert [row["lon"] for row in found] == [row["lon"] for row in expected[1]]
    assert [row["reference"] for row in found[:100]] == [row["Cover"] for row in exported]


def test_version_1_can_be_extended():
    plan = extend(MAP_A, "--size", 200, old=VERSION_1, new="second.gpkg")
    assert places("second.gpkg", MAP_A)[:60] == places(VERSION_1, MAP_A)
    before = result("assess", MAP_A, VERSION_1)["map"]
    assert result("assess", MAP_A, "second.gpkg")["map"] == before
    after = result("assess", MAP_A, label_layer("second.gpkg"))["map"]
    assert (column(after, "units") == column(plan, "units")).all()


def test_measurements_are_kept():
    heights = SAMPLES / "height_map.tif"
    draw(
        heights,
        "first.csv",
        "--zones",
        SAMPLES / "provinces.geojson",
        "--zone-field",
        "province",
        "--size",
        20,
    )
    write_rows("first.csv", [{**row, "reference": f"{row['plotid']},5"} for row in rows_of("first.csv")])
    assert list(column(extend(heights, "--size", 40, new="second.gpkg"), "name")) == [
        "East: all",
        "West: all",
    ]
    assert (
        result("continuous", heights, "second.gpkg")["map"]
        == result("continuous", heights, "first.csv")["map"]
    )


def test_the_old_file_is_never_replaced(small):
    first_round(small, "--zones", "zones.gpkg", "--zone-field", "side")
    for path in map(Path, ("first.csv", "zones.gpkg")):
        before = path.read_bytes()
        options = ["--extend", "first.csv", "--size", 200, "-o", path, "--overwrite"]
        assert "never replaced" in run("sample", small, *options, expect=1).stderr
        assert path.read_bytes() == before


def test_other_ground_is_refused(small):
    assert "was not drawn from" in run("sample", MAP_B, "--extend", VERSION_1, expect=1).stderr
    first_round(small, "--zones", "zones.gpkg", "--zone-field", "side")
    Path("zones.gpkg").rename("moved.gpkg")
    options = ["sample", small, "--extend", "first.csv", "--size", 200]
    assert "Give --zones with the place" in run(*options, expect=1).stderr
    run(*options, "--zones", "moved.gpkg")
    boxes = {"West": gis.box(0, 0, 31, 60), "East": gis.box(31, 0, 80, 60)}
    gis.vector(Path("zones.gpkg"), [(box, {"side": name}) for name, box in boxes.items()])
    assert "other strata" in run(*options, expect=1).stderr


@pytest.mark.parametrize(
    "damage, options, status, words",
    [
        (lambda rows: rows[1:], "--size 90", 1, "59 of the 60 points"),
        (
            lambda rows: [{**rows[0], "lon": rows[1]["lon"], "lat": rows[1]["lat"]}, *rows[1:]],
            "",
            1,
            "(plotid 1)",
        ),
        (lambda rows: [{**rows[0], "lon": 16}, *rows[1:]], "", 1, "plotid 1: lies outside"),
        (lambda rows: [{**rows[0], "reference": "Forst"}, *rows[1:]], "", 1, "Forst"),
        (lambda rows: [{**row, "smp_design": "systematic"} for row in rows], "", 1, "lattice"),
        (list, "--size 60", 2, "60 points already"),
        (list, "--target-se 20%", 1, "meet the target already"),
        (list, "--allocation 1=1,2=50,3=50,4=50,5=50,6=50", 2, "1 Forest has"),
        (list, "--buffer 1=2", 2, "takes the design from its file"),
        (list, "--design random", 2, "is a stratified sample"),
    ],
)
def test_mistakes(damage, options, status, words):
    old = write_rows("old.csv", damage(rows_of(VERSION_1)))
    assert words in run("sample", MAP_A, "--extend", old, *options.split(), expect=status).stderr


def test_two_rounds_end_with_limits_that_hold_the_truth():
    mapped, seen = SAMPLES / "change_map.tif", SAMPLES / "change_truth.tif"
    zones = ["--zones", SAMPLES / "provinces.geojson", "--zone-field", "province"]
    draw(mapped, "first.csv", "--buffer", "Loss=3", *zones, "--size", 600, "--min-per-stratum", 50)
    write_rows("first.csv", labelled_rows("first.csv", seen))
    run("sample", mapped, "--extend", "first.csv", "--target-area-se", "Loss=12%", "-o", "second.csv")
    write_rows("second.csv", labelled_rows("second.csv", seen))
    found = result("assess", mapped, "second.csv", *zones, "--confidence", 90)
    assert [zone["name"] for zone in found["zones"]] == ["East", "West"]
    for zone in found["zones"]:
        cut = gdal.Warp(
            "",
            str(SAMPLES / "change_truth.tif"),
            format="MEM",
            cutlineDSName=str(SAMPLES / "provinces.geojson"),
            cutlineWhere=f"province = '{zone['name']}'",
        )
        hectares = np.bincount(cut.ReadAsArray().ravel())[1:] / 100
        for entry, truth in zip(zone["map"]["per_class"], hectares, strict=True):
            assert entry["area"]["low"] < truth < entry["area"]["high"]
