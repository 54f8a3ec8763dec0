"""A self-contained package reads what it promises, with its own data, and has its licences."""

import os
import shutil
import sqlite3
import struct
import tomllib
from pathlib import Path

import pytest
from counts import assessed, cells, crosstab, layer, refusal
from gis import box, patchy, point, raster
from osgeo import gdal, ogr, osr
from support import MAPACC, PACKAGE, ROOT, SAMPLES, result, run

if not PACKAGE:
    pytest.skip("scripts/test windows and scripts/test portable run these", allow_module_level=True)

FOLDER = Path(MAPACC).parents[1]
PIXELS = patchy(1, 300, 300)
TRUTH = patchy(2, 300, 300)
TIFFS = "DEFLATE LZW ZSTD LERC LERC_DEFLATE LERC_ZSTD PACKBITS".split()


@pytest.mark.parametrize(
    "name, options",
    [("m.tif", f"-co COMPRESS={codec}") for codec in TIFFS]
    + [(f"m.{extension}", "") for extension in "png gif bmp img vrt gpkg asc sdat bil nc".split()]
    + [
        ("m.dat", "-of ENVI"),
        ("m.nc", "-co FORMAT=NC4 -co COMPRESS=DEFLATE"),
        ("m.jp2", "-of JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100"),
        ("m.zarr", "-of Zarr -co COMPRESS=ZSTD"),
    ],
)
def test_rasters(name, options):
    Path("données 地図").mkdir()
    name = f"données 地図/é{name}"
    gdal.Translate(name, os.path.abspath(raster("source.tif", PIXELS)), options=options)
    assert cells(assessed("assess", name, raster("truth.tif", TRUTH))) == crosstab(PIXELS, TRUTH)


@pytest.mark.parametrize("extension", "gpkg sqlite shp geojson fgb kml gdb tab gml".split())
def test_layers(extension):
    source = layer([(box(0, 0, 300, 100), 1), (box(0, 100, 300, 300), 2)], "source.gpkg")
    name = f"réf 地図.{extension}"
    driver = {"gdb": "OpenFileGDB", "kml": "KML"}.get(extension)
    gdal.VectorTranslate(name, str(source), format=driver, geometryType="POLYGON")
    truth = 1 + (TRUTH * 0 + [[row >= 100] for row in range(300)])
    found = assessed("assess", raster("map.tif", PIXELS), name, "--field", "class")
    assert cells(found) == crosstab(PIXELS, truth)


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_spreadsheets(extension):
    gdal.VectorTranslate(f"étiquettes.{extension}", str(SAMPLES / "labels.csv"))
    expected = result("labels", SAMPLES / "labels.csv")["sample"]
    assert result("labels", f"étiquettes.{extension}")["sample"] == expected


@pytest.mark.parametrize(
    "name, options, words",
    [("m.grb2", "-of GRIB", "reads no .grb2 files"), ("m.tif", "-co COMPRESS=LZMA", "missing codec")],
)
def test_what_is_left_out_says_so(name, options, words):
    gdal.Translate(name, str(raster("source.tif", PIXELS)), options=options)
    assert words in refusal("areas", name)


def host_database(folder):
    """One that this PROJ accepts, in which UTM zone 33 lies a kilometre further east."""
    folder.mkdir(parents=True)
    with sqlite3.connect(shutil.copy(FOLDER / "share/mapacc/proj/proj.db", folder)) as database:
        change = (
            "UPDATE conversion_table SET param4_value = 499000 WHERE code = 16033 AND param4_value = 500000"
        )
        assert database.execute(change).rowcount == 1


@pytest.mark.parametrize(
    "variable", "PROJ_DATA PROJ_LIB PROJ_USER_WRITABLE_DIRECTORY GDAL_CONFIG_FILE".split()
)
def test_the_hosts_database_is_not_used(variable):
    job = ["assess", SAMPLES / "map_a.tif", SAMPLES / "points.csv"]
    host_database(Path("host"))
    Path("gdalrc").write_text("[configoptions]\nPROJ_DATA=host\n")
    value = "gdalrc" if variable == "GDAL_CONFIG_FILE" else "host"
    assert result(*job, env={**os.environ, variable: value, "GDAL_DATA": "host"}) == result(*job)


def write_grid(path):
    """In the NTv2 format: a shift of 10 seconds to the north, around the test's map."""
    texts = {"GS_TYPE": "SECONDS", "SUB_NAME": "ALL", "PARENT": "NONE"}
    counts = {"NUM_OREC": 11, "NUM_SREC": 11, "NUM_FILE": 1, "GS_COUNT": 4}
    degrees = {"S_LAT": 44, "N_LAT": 46, "E_LONG": -16, "W_LONG": -14, "LAT_INC": 2, "LONG_INC": 2}
    names = """NUM_OREC NUM_SREC NUM_FILE GS_TYPE VERSION SYSTEM_F SYSTEM_T MAJOR_F MINOR_F MAJOR_T MINOR_T
               SUB_NAME PARENT CREATED UPDATED S_LAT N_LAT E_LONG W_LONG LAT_INC LONG_INC GS_COUNT"""
    values = {name: struct.pack("<q", count) for name, count in counts.items()}
    values |= {name: struct.pack("<d", 3600 * angle) for name, angle in degrees.items()}
    values |= {name: text.ljust(8).encode() for name, text in texts.items()}
    header = b"".join(name.ljust(8).encode() + values.get(name, bytes(8)) for name in names.split())
    path.write_bytes(header + struct.pack("<4f", 10, 0, 0, 0) * 4)


def test_the_hosts_grids_are_used():
    host_database(Path("hôte"))
    write_grid(Path("hôte/shift.gsb"))
    source, degrees = osr.SpatialReference(), osr.SpatialReference()
    source.ImportFromEPSG(32633)
    degrees.ImportFromEPSG(4326)
    rows = ["x,y,class"]
    for i in range(0, 300, 7):
        x, y = ogr.CreateGeometryFromWkt(point(i, i)).GetPoint_2D()
        latitude, longitude, _ = osr.CoordinateTransformation(source, degrees).TransformPoint(x, y)
        rows.append(f"{longitude},{latitude - 10 / 3600},{PIXELS[i, i]}")
    Path("points.csv").write_text("\n".join(rows))
    crs = "+proj=longlat +ellps=WGS84 +nadgrids=shift.gsb"
    job = ["assess", raster("map.tif", PIXELS), "points.csv", "--reference-crs", crs]
    found = result(*job, env={**os.environ, "PROJ_DATA": "hôte", "PROJ_NETWORK": "ON"})
    assert found["sample"]["overall_accuracy"]["value"] == 1


def test_a_program_without_its_data_is_refused(monkeypatch):
    shutil.copytree(FOLDER / "bin", "alone/bin")
    monkeypatch.setattr("support.MAPACC", "alone/bin/mapacc")
    assert "Unpack the whole package" in run("areas", SAMPLES / "map_a.tif", expect=1).stderr


def test_each_library_has_its_licence():
    notice = (FOLDER / "licences/README.md").read_text()
    for name, table in tomllib.loads((ROOT / "scripts/bundle/libraries.toml").read_text()).items():
        if table.get("only", PACKAGE) == PACKAGE:
            assert f"| {name} |" in notice
            assert (FOLDER / "licences" / name / "copyright").stat().st_size > 0
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in (FOLDER / "licences/common/LGPL-2.1").read_text()
