"""Damaged files and input past the limits end in a clear error; extreme geometry in a right result."""

import os
import resource
from pathlib import Path

import numpy as np
import pytest
from counts import assessed, cells, crosstab, files, layer, refusal, text_file
from gis import GRID, box, patchy, point, polygon, raster
from osgeo import gdal, ogr

PIXELS = patchy(1, 600, 600, patch=2)
WHOLE = [(box(0, 0, 600, 600), 1)]


@pytest.mark.parametrize("damage", ["cut", "scrambled", "empty"])
@pytest.mark.parametrize("compression", ["DEFLATE", "ZSTD"])
def test_a_damaged_raster(damage, compression):
    args = files(PIXELS, WHOLE, options=["TILED=YES", f"COMPRESS={compression}"])
    data = Path("map.tif").read_bytes()
    half = len(data) // 2
    Path("map.tif").write_bytes(
        {"cut": data[:half], "scrambled": data[:half] + b"\xff" * half, "empty": b""}[damage]
    )
    assert "map.tif: cannot" in refusal(*args, "-o", "result.json")
    assert not list(Path().glob("*result*"))


def test_a_format_that_no_driver_reads():
    path = text_file("map.strange", "\x01\x02")
    for job in ["areas", path], ["assess", raster("map.tif", PIXELS), path]:
        message = refusal(*job)
        assert "reads no .strange files" in message and "Convert it" in message


def test_a_missing_source_of_a_mosaic():
    gdal.BuildVRT("map.vrt", [raster("part.tif", PIXELS)]).FlushCache()
    os.remove("part.tif")
    message = refusal("areas", "map.vrt")
    assert "map.vrt" in message and "part.tif" in message


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a.geojson", "a.fgb"])
def test_a_reference_that_is_cut_short(name):
    path = layer([(box(i, i, i + 1, i + 1), 1) for i in range(300)], name)
    os.truncate(path, path.stat().st_size * 2 // 3)
    assert name in refusal("assess", raster("map.tif", PIXELS), path)


def test_inputs_stay_as_they_are_and_get_no_sidecar():
    args = files(PIXELS, WHOLE)
    outline = layer(WHOLE, "aoi.shp")
    strata = raster("strata.tif", np.ones((600, 600), np.uint8))
    gdal.VectorTranslate("bare.gml", str(args[2]), format="GML", datasetCreationOptions=["XSISCHEMA=OFF"])
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in Path().iterdir()}
    assessed(*args, "--aoi", outline, "--strata", strata)
    assessed("assess", "map.tif", strata)
    assessed("assess", "map.tif", "bare.gml")
    assert {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in Path().iterdir()} == before


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def blank_vrt(width, height):
    band = '<VRTRasterBand dataType="Byte" band="1"/>'
    return text_file(
        "map.vrt", f'<VRTDataset rasterXSize="{width}" rasterYSize="{height}">{band}</VRTDataset>'
    )


def one_strip():
    options = ["BLOCKYSIZE=20000", "SPARSE_OK=YES", "COMPRESS=DEFLATE"]
    gdal.GetDriverByName("GTiff").Create("map.tif", 20000, 20000, 1, gdal.GDT_Int32, options).FlushCache()
    return "map.tif"


def numbered(side):
    return np.arange(side * side, dtype=np.int32).reshape(side, side)


@pytest.mark.slow  # A sanitizer needs more memory than the cap.
@pytest.mark.parametrize(
    "make, words",
    [
        (lambda: ("areas", raster("map.tif", numbered(2000))), "map.tif: holds more than 4096"),
        (
            lambda: files(PIXELS, [(point(0, 0), code) for code in range(4100)]),
            "field class: brings the classes",
        ),
        (
            lambda: ("labels", text_file("a.csv", "map,class\n" + "".join(f"{i},1\n" for i in range(9000)))),
            "4096",
        ),
        (lambda: ("areas", blank_vrt(2**31 - 1, 2**31 - 1)), "map.vrt: 2147483647 by 2147483647 pixels"),
        (lambda: ("areas", one_strip()), "map.tif: its blocks"),
        (
            lambda: files(PIXELS, WHOLE * 3000, options=["TILED=YES"]),
            "reference.gpkg: polygons lie more than 256",
        ),
    ],
    ids=["map classes", "reference classes", "labels", "raster size", "block size", "depth"],
)
def test_input_past_a_limit_is_refused_in_bounded_time_and_memory(make, words):
    assert words in refusal(*make(), "--threads", "2", preexec_fn=capped)


@pytest.mark.parametrize("far", [1e12, 1e300])
@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:25833"])
def test_wild_coordinates(far, crs):
    wild = [
        (box(-far, -far, far, 100), 1),
        (polygon([(far, far), (far, -far), (2 * far, 0)]), 2),
        (point(far, 0), 2),
    ]
    found = assessed("assess", raster("map.tif", PIXELS), layer(wild, crs=crs))
    assert cells(found) == crosstab(PIXELS[:100], np.ones((100, 600), int))
    assert found["reference"]["excluded"] == {"outside_map": 2}


@pytest.mark.slow
def test_a_million_vertices():
    # A square whose top edge is a saw too fine to reach a pixel centre.
    count = 1_000_000
    columns = np.r_[np.linspace(0, 600, count), 600, 0, 0]
    rows = np.r_[np.arange(count) % 2 * 0.4, 600, 600, 0]
    vertices = np.c_[GRID[0] + 10 * columns, GRID[3] - 10 * rows].astype("<f8")
    wkb = b"\x01" + np.array([3, 1, len(vertices)], "<u4").tobytes() + vertices.tobytes()
    args = files(PIXELS, WHOLE)
    dataset = ogr.Open("reference.gpkg", update=True)
    feature = dataset.GetLayer().GetNextFeature()
    feature.SetGeometry(ogr.CreateGeometryFromWkb(wkb))
    dataset.GetLayer().SetFeature(feature)
    del feature, dataset
    assert cells(assessed(*args)) == crosstab(PIXELS, np.ones_like(PIXELS))
