"""Reference layers and tables in the formats and states that they come in."""

import math
import zipfile
from pathlib import Path

import numpy as np
import pytest
from counts import assessed, burn, cells, crosstab, files, layer, pixel_centres, refusal, text_file
from gis import GRID, UTM, box, patchy, point, polygon, raster, srs, world
from osgeo import gdal, osr

PIXELS = patchy(1, 40, 30, patch=3)
SHAPES = [(polygon([(2.3, 3.1), (37.2, 1.7), (20.4, 14.3)]), 1), (box(3.2, 18.2, 30.7, 25.9), 2)]
EXPECTED = crosstab(PIXELS, burn(SHAPES, PIXELS.shape))


def zipped(name, *patterns):
    with zipfile.ZipFile(name, "w") as archive:
        for path in (path for pattern in patterns for path in Path().glob(pattern)):
            archive.write(path, f"export/{path}" if name.endswith(".zip") else "doc.kml")
    return name


def degrees(column, row):
    x, y = gdal.ApplyGeoTransform(GRID, column + 0.5, row + 0.5)
    return osr.CoordinateTransformation(srs(UTM), srs("EPSG:4326")).TransformPoint(x, y)[:2]


@pytest.mark.parametrize(
    "name, crs",
    [
        ("a.gpkg", "EPSG:3035"),
        ("a.shp", "EPSG:4326"),
        ("a.shp", UTM),
        ("a.geojson", "EPSG:4326"),
        ("a.fgb", "EPSG:3857"),
        ("a.kml", "EPSG:4326"),
    ],
)
def test_formats_and_crss(name, crs):
    driver = "KML" if name == "a.kml" else None  # GDAL 3.13 fails to translate to LIBKML.
    gdal.VectorTranslate(name, str(layer(SHAPES)), dstSRS=crs, format=driver)
    if (name, crs) == ("a.shp", UTM):
        name = zipped("a.zip", "a.*")
    assert cells(assessed("assess", raster("map.tif", PIXELS), name)) == EXPECTED


@pytest.mark.parametrize("packed", [False, True])
def test_kml_folders_are_classes(packed):
    folders = "".join(
        f"<Folder><name>{name}</name>"
        f"<Placemark><Point><coordinates>{x},{y},0</coordinates></Point></Placemark></Folder>"
        for name, (x, y) in (("Forest", degrees(0, 0)), ("Water", degrees(1, 0)))
    )
    path = text_file(
        "a.kml", f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{folders}</Document></kml>'
    )
    mapped = raster("map.tif", [[1, 1]], names={1: "forest", 2: "water"})
    found = assessed("assess", mapped, zipped("a.kmz", path) if packed else path, "--field", "folder")
    assert cells(found) == {(1, 1): 1, (1, 2): 1}


def test_layers_of_a_geopackage():
    args = files(PIXELS, SHAPES)
    styles = text_file("styles.csv", "a,b\n1,2\n")
    gdal.VectorTranslate("reference.gpkg", styles, accessMode="update", layerName="layer_styles")
    assert cells(assessed(*args)) == EXPECTED
    gdal.VectorTranslate(
        "reference.gpkg", str(layer(SHAPES[:1], "b.gpkg")), accessMode="update", layerName="old"
    )
    assert "Give --layer one of" in refusal(*args)
    assert cells(assessed(*args, "--layer", "reference")) == EXPECTED
    assert "a file of their own" in refusal("areas", "map.tif", "--aoi", "reference.gpkg")


def ring(*corners, tail=""):
    return "(" + ", ".join(world(*corner) + tail for corner in corners + corners[:1]) + ")"


SQUARE = (2.2, 2.2), (20.2, 2.2), (20.2, 20.2), (2.2, 20.2)
SECOND = (15.2, 15.2), (30.2, 15.2), (30.2, 28.2), (15.2, 28.2)


@pytest.mark.parametrize(
    "wkt, repaired",
    [
        (f"POLYGON ZM ({ring(*SQUARE, tail=' 7 8')})", 0),
        (f"POLYGON ({ring(*SQUARE)}, {ring((5.1, 5.1), (15.3, 6.1), (9.1, 15.2))})", 0),
        (f"GEOMETRYCOLLECTION (POLYGON ({ring(*SQUARE)}), LINESTRING {ring(*SECOND)})", 0),
        (f"POLYGON ({ring((2.2, 2.3), (20.1, 20.4), (20.1, 2.3), (2.2, 20.4))})", 1),
        (f"MULTIPOLYGON (({ring(*SQUARE)}), ({ring(*SECOND)}))", 1),
    ],
    ids=["Z and M", "hole", "collection", "bow tie", "overlapping parts"],
)
def test_geometry_kinds(wkt, repaired):
    found = assessed(*files(PIXELS, [(wkt, 1)]))
    area = f"POLYGON ({ring(*SQUARE)})" if "COLLECTION" in wkt else wkt
    assert cells(found) == crosstab(PIXELS, burn([(area, 1)], PIXELS.shape))
    assert found["reference"]["repaired_polygons"] == repaired


def test_a_curved_polygon():
    circle = f"MULTISURFACE (CURVEPOLYGON (CIRCULARSTRING {ring((8, 15), (32, 15))}))"
    x, y = pixel_centres(PIXELS.shape, (0, 1, 0, 0, 0, 1))
    assert cells(assessed(*files(PIXELS, [(circle, 1)]))) == crosstab(
        PIXELS, 1 * (np.hypot(x - 20, y - 15) < 12)
    )


def test_long_edges_stay_straight_in_their_own_crs():
    grid = (3e5, 1e4, 0, 5.2e6, 0, -1e4)
    halves = [
        (f"POLYGON ((-170 45.3, 170 45.3, 170 {y}, -170 {y}, -170 45.3))", c) for y, c in ((89, 1), (-60, 2))
    ]
    found = assessed("assess", raster("map.tif", PIXELS, grid), layer(halves, crs="EPSG:4326"))
    centres = np.reshape(pixel_centres(PIXELS.shape, grid), (2, -1)).T
    latitudes = np.array(osr.CoordinateTransformation(srs(UTM), srs("EPSG:4326")).TransformPoints(centres))[
        :, 1
    ]
    assert cells(found) == pytest.approx(crosstab(PIXELS.ravel(), np.where(latitudes > 45.3, 1, 2)), abs=1)
    assert sum(cells(found).values()) == PIXELS.size


@pytest.mark.parametrize(
    "field, blanks",
    [("class", [None]), ("class", ["", " ", "NA"]), ("GrndTruth", [-1]), ("class", [math.nan])],
)
def test_blanks_are_unlabelled_and_never_class_0(field, blanks):
    values = [0 if blanks[0] is None else type(blanks[0])(0), *blanks]
    found = assessed(*files([[0] * 4], [(point(i, 0), {field: value}) for i, value in enumerate(values)]))
    assert cells(found) == {(0, 0): 1} and found["reference"]["excluded"] == {"unlabelled": len(blanks)}


@pytest.mark.parametrize(
    "fields, words",
    [
        ({"cover": 4, "site": "A"}, ["cover (4)", "site (", "--field"]),
        ({"class": 1, "truth": 2}, ["several fields", "truth (2)"]),
    ],
)
def test_an_unclear_field_lists_the_fields(fields, words):
    message = refusal(*files(PIXELS, [(point(0, 0), fields)]))
    assert all(word in message for word in words)


@pytest.mark.parametrize(
    "name, wkt, crs, words",
    [
        ("a.gpkg", f"LINESTRING {ring(*SQUARE)}", UTM, "buffer them"),
        ("a.shp", point(0, 0), None, "a.shp: has no CRS"),
        ("a.gpkg", point(0, 0), None, "a.gpkg: has no CRS"),
        ("a.geojson", point(0, 0), None, "--reference-crs map"),
        ("a.gpkg", "POINT ({1} {0})".format(*degrees(5, 5)), "EPSG:4326", "swapped"),
    ],
)
def test_what_cannot_be_placed_is_explained(name, wkt, crs, words):
    args = "assess", raster("map.tif", PIXELS), layer([(wkt, PIXELS[0, 0])], name, crs)
    assert words in refusal(*args)
    assert "--" not in words or assessed(*args, *words.split())["reference"]["used"] == 1
