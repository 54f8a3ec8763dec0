"""Planning and drawing a sample."""

import collections
import csv
import importlib.util
import json
import os
import subprocess
import sys

import gis
import numpy as np
import pytest
from osgeo import gdal
from sampling import MAP_A, draw, pixels_of, rows_of
from support import needs, result, run

OLOFSSON = "1=0.7,2=0.6,3=0.9,4=0.95"


@pytest.fixture
def change_map():
    """With the class shares of Olofsson et al. (2014)."""
    return gis.raster(
        "map.tif", np.repeat([1, 2, 3, 4], [800, 600, 12800, 25800]).reshape(200, 200).astype("u1")
    )


def units(plan):
    return [stratum["units"] for stratum in plan["strata"]]


def test_the_size_is_that_of_olofsson(change_map):
    options = ("sample", change_map, "--expected-accuracy", OLOFSSON, "--target-se")
    plan = result(*options, "0.01", "--min-per-stratum", 2)
    assert (plan["size"], units(plan), plan["seed"]) == (641, [13, 10, 205, 413], None)
    assert plan["per_class"][0]["users_accuracy"]["se"] == pytest.approx((0.7 * 0.3 / 12) ** 0.5)
    assert units(result(*options, "1%")) == [50, 50, 179, 362]
    # 641 in proportion to W sqrt(U (1 - U)) is 23.2, 18.6, 243.1 and 356.0.
    assert units(result(*options, "1%", "--allocation", "optimal", "--min-per-stratum", 2)) == [
        23,
        19,
        243,
        356,
    ]
    assert os.listdir() == ["map.tif"]


def test_an_area_target_gets_the_least_size_that_meets_it(change_map):
    options = ("sample", change_map, "--min-per-stratum", 30)
    plan = result(*options, "--target-area-se", "3=5%")
    smaller = result(*options, "--size", plan["size"] - 1)
    assert plan["per_class"][2]["area"]["se"] <= 0.05 * 128 < smaller["per_class"][2]["area"]["se"]


@pytest.mark.parametrize(
    "options, status, words",
    [
        ("--size 100 --target-se 0.01", 2, "Give one"),
        ("--size 3", 2, "at least 4"),
        ("--design random --allocation equal", 2, "has no strata"),
        ("--allocation 1=5,2=5,3=5", 1, "nothing for 4"),
        ("--expected-accuracy 9=0.5", 1, '"9" is no class'),
        ("--target-se 0.00001", 1, "limit"),
        ("-o points.xyz", 2, ".gpkg"),
    ],
)
def test_bad_requests_are_refused(change_map, options, status, words):
    assert words in run("sample", change_map, *options.split(), expect=status).stderr


@pytest.mark.parametrize("design", ["stratified", "systematic"])
def test_a_seed_gives_the_same_points_whatever_the_threads_and_blocks(design):
    pixels = gis.patchy(1, 1300, 700)
    layouts = [[], ["TILED=YES"], ["TILED=YES", "BLOCKXSIZE=48", "BLOCKYSIZE=80"]]
    drawn = []
    for threads, layout in enumerate(layouts, 1):
        source = gis.raster(
            f"{threads}.tif", pixels, crs="EPSG:3857", grid=(0, 500, 0, 8e6, 0, -500), options=layout
        )
        draw(source, f"{threads}.csv", "--size", 200, "--design", design, "--threads", threads)
        drawn.append(rows_of(f"{threads}.csv"))
    assert drawn[0] == drawn[1] == drawn[2] and len(drawn[0]) > 150


def test_a_chosen_seed_is_recorded_and_repeats_the_sample(change_map):
    seed = result("sample", change_map, "-o", "first.csv")["seed"]
    run("sample", change_map, "-o", "again.csv", "--seed", seed)
    run("sample", change_map, "-o", "other.csv", "--seed", seed + 1)
    first, again, other = (
        [row["lon"] for row in rows_of(f"{name}.csv")] for name in ("first", "again", "other")
    )
    assert first == again != other
    assert rows_of("first.csv")[0]["smp_seed"] == str(seed)


def test_every_format_has_the_same_pixels_in_shuffled_order():
    names = [f"points.{extension}" for extension in ("gpkg", "shp", "geojson", "kml", "csv")]
    plan = draw(MAP_A, names[0], "--size", 120, *(word for name in names[1:] for word in ("-o", name)))
    places, classes = pixels_of(names[0], MAP_A)
    assert np.allclose(places % 1, 0.5) and len(np.unique(places, axis=0)) == 120
    assert np.bincount(classes)[1:].tolist() == units(plan)
    assert np.count_nonzero(np.diff(classes)) > 60
    for name in names[1:]:
        assert np.allclose(pixels_of(name, MAP_A)[0], places, rtol=0, atol=1e-3), name
    assert next(csv.reader(open("points.csv")))[:4] == ["plotid", "lon", "lat", "reference"]
    ids = {code: row["smp_strat"] for code, row in zip(classes, rows_of("points.csv"))}
    assert len(set(ids.values())) == 6 and any(str(code) != number for code, number in ids.items())
    assert "Forest" not in open("points.csv").read()


def test_a_small_stratum_is_taken_whole():
    pixels = np.ones((30, 30), np.uint8)
    pixels[4, 5:8] = 2
    plan = draw(gis.raster("map.tif", pixels), "points.gpkg", "--size", 60)
    assert [(stratum["units"], stratum["whole"]) for stratum in plan["strata"]] == [(57, False), (3, True)]
    assert collections.Counter(pixels_of("points.gpkg", "map.tif")[1]) == {1: 57, 2: 3}


def test_a_systematic_sample_is_a_lattice(change_map):
    draw(change_map, "points.gpkg", "--design", "systematic", "--size", 100)
    places = pixels_of("points.gpkg", change_map)[0]
    assert len(places) == 100
    assert [set(np.diff(np.unique(axis))) for axis in places.T] == [{20}, {20}]


def test_a_map_without_a_crs_has_no_longitudes():
    source = gis.raster("map.tif", gis.patchy(1, 40, 40), crs=None)
    assert "no CRS" in run("sample", source, "-o", "points.gpkg", "-o", "points.csv", expect=1).stderr
    assert os.listdir() == ["map.tif"]


def test_labels_are_not_overwritten(change_map):
    draw(change_map, "points.shp")
    assert "already exists" in run("sample", change_map, "-o", "points.shp", expect=1).stderr


IN_QGIS = """
import json, os
from qgis.core import QgsApplication, QgsValueMapFieldFormatter, QgsVectorLayer
application = QgsApplication([], False)
application.initQgis()
layer = QgsVectorLayer("points.gpkg|layername=sample", "points", "ogr")
widgets = {field.name(): layer.editorWidgetSetup(i) for i, field in enumerate(layer.fields())}
shown = QgsValueMapFieldFormatter().representValue(layer, 0, widgets["reference"].config(), None, "2")
print(json.dumps({
    "visible": {name: widget.type() for name, widget in widgets.items() if widget.type() != "Hidden"},
    "columns": [c.name for c in layer.attributeTableConfig().columns() if not c.hidden],
    "rules": [rule.label() for rule in layer.renderer().rootRule().children() if rule.symbol()],
    "shown": shown}), flush=True)
os._exit(0)
"""


@pytest.mark.slow
def test_qgis_shows_a_drop_down_and_hides_the_design():
    needs("qgis", importlib.util.find_spec("qgis"), "QGIS is not installed")
    name = 'Föhre & <"Tanne">'
    draw(gis.raster("map.tif", gis.patchy(1, 40, 40, 2), names={1: "Water", 2: name}), "points.gpkg")
    points = gdal.OpenEx("points.gpkg")
    assert points.GetFieldDomain("reference").GetEnumeration() == {"1": "Water", "2": name}
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "QGIS_CUSTOM_CONFIG_PATH": os.getcwd()}
    seen = json.loads(
        subprocess.run([sys.executable, "-c", IN_QGIS], env=environment, stdout=subprocess.PIPE).stdout
    )
    assert list(seen["visible"]) == seen["columns"] == ["plotid", "reference"]
    assert (seen["visible"]["reference"], seen["shown"]) == ("ValueMap", name)
    assert seen["rules"] == ["To label", "Labelled"]


@pytest.mark.parametrize(
    "options, noted",
    [
        ("-o plan.xlsx", True),
        ("-o plan.txt", True),
        ("--format csv", True),
        ("", False),
        ("-o plan.xlsx -o points.csv", False),
        ("-o plan.xlsx --quiet", False),
    ],
)
def test_a_plan_without_points_says_so(change_map, options, noted):
    stderr = run("sample", change_map, "--size", 100, *options.split()).stderr
    assert (
        stderr.startswith("mapacc: note: Only the plan was written, and no points") if noted else not stderr
    )
