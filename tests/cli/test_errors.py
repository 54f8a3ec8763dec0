"""--errors: the layers agree with the result, and open styled in QGIS."""

import importlib.util
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import gis
import numpy as np
import pytest
from osgeo import gdal, ogr
from sampling import draw, labelled_rows, write_rows
from support import SAMPLES, needs, result, run

MAP = SAMPLES / "map_a.tif"
HALVES = [[1, 1, 2, 2], [1, 1, 2, 2], [1, 1, 2, 2], [9, 9, 3, 3]]


def features(path):
    dataset = ogr.Open(str(path))
    return [
        {**f.items(), "wkt": f.geometry().ExportToWkt() if f.geometry() else None}
        for f in dataset.GetLayer(0)
    ]


def title(entry):
    return f"{entry['label']} {entry['name']}" if entry["name"] else entry["label"]


def counted(path):
    """Pixels by the name of their category."""
    dataset = gdal.Open(str(path))
    dataset.GetGeoTransform()  # GDAL 3.6 has no category names until something loads the .aux.xml.
    band = dataset.GetRasterBand(1)
    values, counts = np.unique(band.ReadAsArray(), return_counts=True)
    return {band.GetCategoryNames()[value]: count for value, count in zip(values, counts) if value != 0}


def cells(found):
    """The error matrix of a result, by the same names."""
    names = [title(entry) for entry in found["classes"]]
    return {
        f"Correct: {names[i]}" if i == j else f"Mapped as {names[i]}, really {names[j]}": count
        for i, row in enumerate(found["sample"]["matrix"])
        for j, count in enumerate(row)
        if count
    }


def test_each_feature_has_its_verdict():
    gis.raster("map.tif", HALVES, nodata=9, names={1: "=1+1", 2: "<b>wet</b>"})
    given = [
        (gis.box(0, 0, 2, 1), 1),
        (gis.box(1, 1, 4, 2), 2),
        (gis.box(2, 2, 4, 3), 1),
        (gis.box(0, 3, 2, 4), 1),
        (gis.box(2, 3, 4, 4), 1),
        (gis.box(7, 7, 9, 9), 1),
        (gis.box(0, 2, 1, 3), None),
        (None, 1),
        (gis.box(2, 0, 4, 1), 5),
    ]
    gis.vector(Path("reference.gpkg"), given)
    found = result(
        "assess",
        "map.tif",
        "reference.gpkg",
        "--ignore",
        3,
        "--where",
        "class is null or class < 5",
        "--errors",
        "errors.gpkg",
    )
    rows = features("errors.gpkg")
    assert [(row["status"], row["reason"]) for row in rows] == [
        ("correct", None),
        ("partly_correct", None),
        ("wrong", None),
        ("excluded", "map_nodata"),
        ("excluded", "ignored"),
        ("excluded", "outside_map"),
        ("excluded", "unlabelled"),
        ("excluded", "no_geometry"),
        ("excluded", "filtered"),
    ]
    assert [(row["ref_class"], row["map_class"], row["pixels"], row["correct"]) for row in rows[:3]] == [
        ("1", "1", 2, 1),
        ("2", "2", 3, 2 / 3),
        ("1", "2", 2, 0),
    ]
    assert (rows[2]["ref_name"], rows[2]["map_name"]) == ("=1+1", "<b>wet</b>")
    assert [row["source_id"] for row in rows] == list(range(1, 10))
    assert [row["wkt"] for row in rows] == [row["wkt"] for row in features("reference.gpkg")]
    assert Counter(row["reason"] for row in rows if row["reason"]) == found["reference"]["excluded"]
    assert sorted(os.listdir()) == ["errors.gpkg", "map.tif", "map.tif.aux.xml", "reference.gpkg"]


def test_a_plot_is_right_or_wrong_as_a_whole():
    gis.raster("map.tif", HALVES, nodata=9)
    gis.vector(Path("plots.gpkg"), [(gis.box(1, 0, 4, 1), 2), (gis.box(1, 1, 4, 2), 1)])
    run("assess", "map.tif", "plots.gpkg", "--design", "random", "--errors", "errors.shp")
    assert [(row["status"], row["correct"]) for row in features("errors.shp")] == [
        ("correct", pytest.approx(2 / 3)),
        ("wrong", pytest.approx(1 / 3)),
    ]
    assert (
        "vector file"
        in run(
            "assess", "map.tif", "plots.gpkg", "--design", "random", "--errors", "plots.tif", expect=2
        ).stderr
    )
    assert not Path("plots.tif").exists()


def test_points_of_a_multipoint_keep_its_id_and_crs():
    gis.raster("map.tif", HALVES, nodata=9)
    both = f"MULTIPOINT ({gis.world(0.5, 0.5)}, {gis.world(2.5, 0.5)})"
    gis.vector(Path("utm.gpkg"), [(both, 1), (gis.point(3, 3), 3)])
    gdal.VectorTranslate("points.gpkg", "utm.gpkg", dstSRS="EPSG:4326")
    run("assess", "map.tif", "points.gpkg", "--errors", "errors.gpkg")
    rows = features("errors.gpkg")
    assert [(row["source_id"], row["status"]) for row in rows] == [
        (1, "correct"),
        (1, "wrong"),
        (2, "correct"),
    ]
    assert rows[2]["wkt"] == features("points.gpkg")[1]["wkt"]
    dataset = ogr.Open("errors.gpkg")
    assert dataset.GetLayer(0).GetSpatialRef().GetAuthorityCode(None) == "4326"


def test_points_of_a_table_give_the_matrix():
    found = result(
        "assess", MAP, SAMPLES / "points.csv", "--design", "stratified", "--errors", "errors.geojson"
    )
    pairs = Counter((row["map_class"], row["ref_class"]) for row in features("errors.geojson"))
    labels = [entry["label"] for entry in found["classes"]]
    assert [[pairs[i, j] for j in labels] for i in labels] == found["sample"]["matrix"]


def test_each_pixel_is_in_its_cell():
    mapped, truth = gis.patchy(1, 700, 600, 20), gis.patchy(2, 700, 600, 20, 5)
    gis.raster("map.tif", mapped, nodata=4, options=["TILED=YES"])
    gis.raster("truth.tif", truth, nodata=5)
    found = result(
        "assess",
        "map.tif",
        "truth.tif",
        "--errors",
        "errors.tif",
        "--threads",
        3,
        "--accept",
        "nodata_is_class",
    )
    dataset = gdal.Open("errors.tif")
    band = dataset.GetRasterBand(1)
    assert (dataset.GetGeoTransform(), band.GetNoDataValue(), band.DataType) == (gis.GRID, 0, gdal.GDT_UInt16)
    assert dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == "DEFLATE"
    names = [
        [
            "" if i == 4 or j == 5 else f"Correct: {i}" if i == j else f"Mapped as {i}, really {j}"
            for j in range(21)
        ]
        for i in range(21)
    ]
    assert (np.array(band.GetCategoryNames())[band.ReadAsArray()] == np.array(names)[mapped, truth]).all()
    assert counted("errors.tif") == cells(found)
    assert band.GetColorTable().GetColorEntry(1) != band.GetColorTable().GetColorEntry(19)


@pytest.mark.parametrize(
    "seed, options",
    enumerate(
        [
            [],
            ["--background", 4],
            ["--aoi", "aoi.gpkg", "--background", 1],
            ["--priors", "equal", "--ignore", 2],
            ["--recode-map", "3=1", "--recode-reference", "3=1", "--pixels", "touched"],
        ]
    ),
)
def test_overlapping_polygons_give_the_matrix(seed, options):
    random = np.random.default_rng(seed)
    gis.raster("map.tif", gis.patchy(seed, 600, 560, 5), nodata=5, options=["TILED=YES"] * (seed % 2))
    corners = random.uniform(-30, 580, (60, 1, 2)) + random.uniform(0, 120, (60, 3, 2))
    gis.vector(
        Path("reference.gpkg"),
        [(gis.polygon(each), i % 4 + 1 if i else None) for i, each in enumerate(corners)],
    )
    gis.vector(Path("aoi.gpkg"), [(gis.polygon([(10, 20), (500, 90), (200, 540)]), 1)])
    found = result("assess", "map.tif", "reference.gpkg", *options, "--errors", "errors.tif")
    assert found["reference"]["conflict_pixels"] > 0
    assert counted("errors.tif") == cells(found)
    run("assess", "map.tif", "reference.gpkg", *options, "--errors", "errors.gpkg")
    assert (
        Counter(row["reason"] for row in features("errors.gpkg") if row["reason"])
        == found["reference"]["excluded"]
    )


@pytest.mark.parametrize("pixel, options", [(4.0, []), (25.0, ["--background", 2])])
def test_two_rasters_are_shown_on_the_finer_grid(pixel, options):
    grid = (500130.0, pixel, 0.0, 4999900.0, 0.0, -pixel)
    gis.raster("map.tif", gis.patchy(3, 90, 80))
    gis.raster("truth.tif", gis.patchy(4, 150, 130), grid, nodata=1)
    found = result(
        "assess", "map.tif", "truth.tif", *options, "--reference-nodata", 1, "--errors", "errors.tif"
    )
    assert gdal.Open("errors.tif").GetGeoTransform() == (grid if pixel < 10 else gis.GRID)
    assert counted("errors.tif") == cells(found)


def test_blocks_without_reference_take_no_room():
    gis.raster("map.tif", np.ones((1024, 1024), np.uint8), options=["TILED=YES"])
    gis.vector(Path("points.gpkg"), [(gis.point(1, 1), 1), (gis.point(1, 1), 2), (gis.point(900, 900), 1)])
    found = result("assess", "map.tif", "points.gpkg", "--errors", "errors.tif")
    assert counted("errors.tif") == {"Correct: 1": 1, "Mapped as 1, really 2": 1}
    assert "errors_share_pixels" in [warning["code"] for warning in found["warnings"]]
    dataset = gdal.Open("errors.tif")
    offsets = [dataset.GetRasterBand(1).GetMetadataItem(f"BLOCK_OFFSET_{i}_{i}", "TIFF") for i in range(4)]
    assert [offset is not None for offset in offsets] == [True, False, False, True]


@pytest.mark.parametrize(
    "reference, more, status, words",
    [
        ("truth.tif", ["--errors", "errors.png"], 2, ".gpkg"),
        ("truth.tif", ["--errors", "errors.gpkg"], 2, "is a raster"),
        ("truth.tif", ["--errors", "truth.tif", "--overwrite"], 1, "never replaced"),
        ("points.gpkg", ["--errors", "points.tif", "--overwrite"], 1, "points.qml"),
        ("missing.tif", ["--errors", "mine.shp"], 1, "mine.qml: already exists"),
        ("truth.tif", ["--errors", "new.tif", "-o", "new.tif", "--format", "json"], 2, "twice"),
        ("points.gpkg", ["--errors", "new.tif", "-o", "new.html", "--field", "none"], 1, "none"),
    ],
)
def test_a_refusal_leaves_everything_as_it_was(reference, more, status, words):
    gis.raster("map.tif", HALVES)
    gis.raster("truth.tif", HALVES)
    gis.vector(Path("points.gpkg"), [(gis.point(0, 0), 1)])
    for style in ("mine.qml", "points.qml"):
        Path(style).write_text("<qgis/>")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert words in run("assess", "map.tif", reference, *more, expect=status).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


QGIS_LEGENDS = """
import json, os, sys
from qgis.core import QgsApplication, QgsRasterLayer, QgsVectorLayer
application = QgsApplication([], False)
application.initQgis()
legends = {}
for path in sys.argv[1:]:
    if path.endswith(".tif"):
        layer = QgsRasterLayer(path)
        legends[path] = {entry.label: entry.color.name() for entry in layer.renderer().classes()}
    else:
        layer = QgsVectorLayer(path)
        entries = layer.renderer().categories()
        legends[path] = {entry.value(): entry.symbol().color().name() for entry in entries}
print(json.dumps(legends), flush=True)
os._exit(0)
"""


@pytest.mark.slow
def test_qgis_opens_them_styled():
    needs("qgis", importlib.util.find_spec("qgis"), "QGIS is not installed")
    gis.raster("map.tif", HALVES, names={1: 'a "b" & <c>', 2: "{{x}}"})
    gis.vector(Path("boxes.gpkg"), [(gis.box(0, 0, 3, 3), 1), (gis.box(3, 0, 4, 3), 2)])
    found = result("assess", "map.tif", "boxes.gpkg", "--errors", "errors.tif")
    for name in ("errors.gpkg", "shapes.shp"):
        run("assess", "map.tif", "boxes.gpkg", "--errors", name)
    run("assess", MAP, SAMPLES / "points.csv", "--errors", "points.geojson")
    layers = ["errors.tif", "errors.gpkg", "shapes.shp", "points.geojson"]
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "QGIS_CUSTOM_CONFIG_PATH": os.getcwd()}
    printed = subprocess.run(
        [sys.executable, "-c", QGIS_LEGENDS, *layers], env=environment, check=True, stdout=subprocess.PIPE
    ).stdout
    legends = json.loads(printed.splitlines()[-1])
    assert legends["errors.tif"].keys() == cells(found).keys()
    colours = {"correct": "#0072b2", "wrong": "#d55e00", "excluded": "#999999"}
    assert legends["points.geojson"] == colours
    assert legends["errors.gpkg"] == legends["shapes.shp"] == {**colours, "partly_correct": "#f0e442"}


@pytest.mark.parametrize("layer", ["errors.gpkg", "errors.shp", "errors.geojson"])
def test_a_samples_plotid_joins_the_errors_to_its_rows(layer):
    draw(MAP, "points.csv", "--size", 60)
    rows = labelled_rows("points.csv")[::-1]
    run("assess", MAP, write_rows("labelled.csv", rows), "--errors", layer)
    assert [(row["plotid"], row["ref_class"]) for row in features(layer)] == [
        (int(row["plotid"]), row["reference"]) for row in rows
    ]


@pytest.mark.parametrize(
    "name, ids", [("ID", [7, None]), ("Point_ID", ["007", "8"]), ("site_id", ["A1", "2"])]
)
def test_a_usual_id_field_is_carried_unchanged(name, ids):
    gis.raster("map.tif", HALVES, nodata=9)
    gis.vector(Path("points.gpkg"), [(gis.point(i, 0), {"class": 1, name: own}) for i, own in enumerate(ids)])
    run("assess", "map.tif", "points.gpkg", "--errors", "errors.gpkg")
    assert [row[name] for row in features("errors.gpkg")] == ids


@pytest.mark.parametrize("design, right", [("stratified", 3), ("random", 4)])
def test_a_recoded_plot_has_the_verdict_that_the_matrix_gives_it(design, right):
    # Class 1 leads in the first plot until 2 and 3 are merged, and strata are the classes before that.
    gis.raster("map.tif", [[1] * 4 + [2] * 3 + [3] * 3, [1] * 10, [2] * 10, [3] * 10])
    gis.vector(
        Path("plots.gpkg"), [(gis.box(0, r, 10, r + 1), label) for r, label in enumerate([2, 1, 2, 2])]
    )
    options = ["--recode-map", "3=2", "--unit", "feature", "--design", design, "--errors", "e.gpkg"]
    found = result("assess", "map.tif", "plots.gpkg", *options)
    assert [plot["status"] for plot in features("e.gpkg")].count("correct") == right
    assert np.trace(found["sample"]["matrix"]) == right
