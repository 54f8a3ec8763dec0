"""Rasters that are cut short, and faults that are not a file's."""

import os
import resource
from pathlib import Path

import numpy as np
import pytest
from gis import patchy, raster
from osgeo import gdal
from support import PACKAGE, result, run, windows_lacks

PIXELS = patchy(3, 301, 700)
COUNTS = np.bincount(PIXELS.ravel())[1:].tolist()
# The name to open, the file that holds the pixels, and the options of gdal_translate.
FORMATS = [
    ("m.dat", "m.dat", "-of ENVI"),
    ("m.bil", "m.bil", "-of EHdr -ot Int16"),
    ("m.nc", "m.nc", "-of netCDF"),
    ("m.nc", "m.nc", "-of netCDF -co FORMAT=NC2 -ot Int16"),
    ("m.nc", "m.nc", "-of netCDF -co FORMAT=NC4"),
    ("m.asc", "m.asc", "-of AAIGrid"),
    ("m.png", "m.png", "-of PNG"),
    ("m.pix", "m.pix", "-of PCIDSK"),
    ("m.pix", "m.pix", "-of PCIDSK -co INTERLEAVING=TILED -co COMPRESSION=RLE"),
    ("m.map", "m.map", "-of PCRaster -ot Int32 -mo PCRASTER_VALUESCALE=VS_NOMINAL"),
    ("m.mpr", "m.mp#", "-of ILWIS"),
]


def counts(*args):
    return [entry["pixels"] for entry in result("areas", *args)["per_class"]]


def shorten(path, by):
    os.truncate(path, os.path.getsize(path) - by)


@pytest.mark.parametrize("name, data, options", FORMATS)
def test_a_raster_is_read_whole_or_not_at_all(name, data, options):
    gdal.Translate(name, raster("source.tif", PIXELS), options=options)
    if PACKAGE and options.split()[1] in ["PCIDSK", "PCRaster", "ILWIS"]:
        assert f"reads no {Path(name).suffix} files" in run("areas", name, expect=1).stderr
        return
    gdal.Translate("mosaic.vrt", name)
    assert counts(name, "--threads", 3) == counts("mosaic.vrt") == COUNTS
    shorten(data, os.path.getsize(data) * 3 // 4)
    for path in name, "mosaic.vrt":
        assert path in run("areas", path, "--threads", 3, expect=1, timeout=60).stderr


def test_a_jpeg_that_is_cut_short():
    gdal.Translate("m.jpg", raster("source.tif", PIXELS * 50))
    shorten("m.jpg", 500)
    assert "m.jpg" in run("areas", "m.jpg", expect=1).stderr


def test_a_point_beyond_the_cut_of_an_ascii_grid():
    gdal.Translate("m.asc", raster("source.tif", PIXELS))
    shorten("m.asc", 300_000)
    Path("p.csv").write_text("x,y,class\n500005,4993005,1\n")
    assert "m.asc" in run("assess", "m.asc", "p.csv", "--reference-crs", "map", expect=1, timeout=60).stderr


@pytest.mark.parametrize("variables", [["cover"], ["cover", "quality"]])
def test_the_last_record_of_a_netcdf_file(variables):
    file = gdal.GetDriverByName("netCDF").CreateMultiDimensional("m.nc", [], ["FORMAT=NC"])
    root = file.GetRootGroup()
    axes = [root.CreateDimension("time", None, None, 3, ["UNLIMITED=YES"])]
    axes += [root.CreateDimension(name, None, None, 5) for name in "yx"]
    for name in variables:
        root.CreateMDArray(name, axes, gdal.ExtendedDataType.Create(gdal.GDT_Int16)).Write(
            np.ones((3, 5, 5), "i2")
        )
    del axes, root, file
    band = [f'NETCDF:"m.nc":{variables[-1]}', "--band", 3]
    assert counts(*band) == [25]
    shorten("m.nc", 4)
    assert "cut short" in run("areas", *band, expect=1).stderr


def test_bare_bytes_under_a_vrt():
    PIXELS.tofile("m.bin")
    Path("m.vrt").write_text(
        '<VRTDataset rasterXSize="301" rasterYSize="700">'
        '<VRTRasterBand dataType="Byte" band="1" subClass="VRTRawRasterBand">'
        "<SourceFilename>m.bin</SourceFilename></VRTRasterBand></VRTDataset>"
    )
    assert counts("m.vrt") == COUNTS
    shorten("m.bin", 1)
    assert "m.bin: is cut short" in run("areas", "m.vrt", expect=1).stderr


@pytest.mark.slow
@windows_lacks("ulimit -n")
def test_too_few_file_handles_are_no_damage():
    tiles = [raster(f"{i}.tif", [[1, 2]], (500000 + 20 * i, 10, 0, 5000000, 0, -10)) for i in range(40)]
    gdal.BuildVRT("m.vrt", tiles).FlushCache()
    done = run(
        "areas", "m.vrt", expect=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))
    )
    assert "ulimit -n" in done.stderr and "damaged" not in done.stderr
