"""Which transformation is used, and when a missing datum shift is a doubt."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from gis import GRID, UTM, box, patchy, point, raster, srs, vector
from osgeo import gdal, osr
from support import PACKAGE, command, result, run

PIXELS = patchy(5, 24, 24, patch=1)
NO_DATUM = "+proj=utm +zone=33 +ellps=intl"
MODIS = "+proj=sinu +R=6371007.181"


def outcome(*args):
    """The overall accuracy, or "datum" where that is in doubt."""
    done = subprocess.run(command(*args, "--format", "json"), capture_output=True, text=True)
    if "no datum shift" in done.stderr:
        return "datum"
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["sample"]["overall_accuracy"]["value"]


def true_points(grid, crs, own_crs="EPSG:4326"):
    """A point on each pixel of the map, with its class, placed by GDAL."""
    onto = osr.CoordinateTransformation(srs(crs), srs(own_crs))
    rows = []
    for row, values in enumerate(PIXELS):
        for column, value in enumerate(values):
            x, y, _ = onto.TransformPoint(*gdal.ApplyGeoTransform(grid, column + 0.5, row + 0.5))
            rows.append(f"{x!r},{y!r},{value}\n")
    Path("p.csv").write_text("x,y,class\n" + "".join(rows))
    return "p.csv", "--field", "class", "--reference-crs", own_crs


@pytest.mark.parametrize(
    "crs, x, y, pixel, expected",
    [
        ("EPSG:27700", 450000, 200000, 10, 1),
        ("EPSG:27700+5701", 450000, 200000, 10, 1),
        ("EPSG:32633+3855", 500000, 5000000, 10, 1),
        ("EPSG:27572", 600000, 2200000, 10, 1),  # Grads, from Paris.
        ("EPSG:3857", 1000000, 6000000, 10, 1),
        ("+proj=utm +zone=33 +ellps=GRS80", 500000, 5000000, 10, 1),
        (NO_DATUM + " +towgs84=-87,-98,-121", 500000, 5000000, 10, 1),
        (MODIS, 1000000, 5000000, 231, 1),
        (NO_DATUM, 500000, 5000000, 1000, 1),
        (NO_DATUM, 500000, 5000000, 30, "datum"),
        (NO_DATUM + " +pm=paris", 500000, 5000000, 30, "datum"),
        ("EPSG:2436", 414600, 4430000, 30, "datum"),  # Its shifts are for other parts of China.
    ],
)
def test_points_in_degrees(crs, x, y, pixel, expected):
    grid = (x, pixel, 0, y, 0, -pixel)
    assert outcome("assess", raster("m.tif", PIXELS, grid, crs), *true_points(grid, crs)) == expected


def test_heights_on_both_sides():
    grid = (450000, 10, 0, 200000, 0, -10)
    points = true_points(grid, "EPSG:27700")[:-1]
    assert outcome("assess", raster("m.tif", PIXELS, grid, "EPSG:27700+5701"), *points, "EPSG:4979") == 1


@pytest.mark.parametrize(
    "words",
    [
        "assess m.tif other.tif",
        "assess m.tif p.gpkg --aoi other.gpkg",
        "assess m.tif p.gpkg --zones other.gpkg --zone-field class",
        "assess m.tif p.gpkg --strata other.tif",
        "compare m.tif other.tif --reference p.gpkg",
        "continuous m.tif other.tif",
        "areas m.tif --aoi other.gpkg",
        "sample m.tif --strata other.tif --size 40",
        "sample m.tif --aoi other.gpkg --size 40",
    ],
)
def test_every_kind_of_input_is_doubted(words):
    raster("m.tif", PIXELS, GRID, UTM)
    vector(Path("p.gpkg"), [(point(c, r), PIXELS[r, c]) for r in range(24) for c in range(24)])
    raster("other.tif", patchy(6, 80, 80), (499800, 10, 0, 5000300, 0, -10), NO_DATUM)
    vector(Path("other.gpkg"), [(box(-50, -50, 70, 70), 1)], NO_DATUM)
    assert outcome(*words.split()) == "datum"


@pytest.mark.skipif(bool(PACKAGE), reason="a package has its own, and test_packages.py tries that")
def test_a_database_that_proj_cannot_use():
    raster("m.tif", PIXELS)
    assert result("areas", "m.tif")["per_class"]
    Path("proj.db").touch()
    done = run("areas", "m.tif", expect=1, env={**os.environ, "PROJ_DATA": ".", "PROJ_LIB": "."})
    assert "proj.db" in done.stderr and "PROJ_DATA" in done.stderr
