"""--resume, and the guard against replacing an input, know every file behind an input."""

import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

import gis
from support import result, run, windows_lacks

TRUTH = np.array([[1, 1, 2, 2]] * 4, np.uint8)
POINTS = [(gis.point(column, row), TRUTH[row, column]) for row in range(4) for column in range(4)]


@pytest.fixture(autouse=True)
def reference(in_own_folder):
    os.mkdir("in")
    gis.vector(Path("points.gpkg"), POINTS)


def write(path, driver, pixels=TRUTH, **options):
    if not gdal.GetDriverByName(driver):
        pytest.skip(f"this GDAL has no {driver} driver")
    if os.path.isdir(path):
        gdal.RmdirRecursive(path)
    source = gis.raster("source.tif", pixels)
    if path.endswith(".zip"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.write(source, "x.tif")
    else:
        gdal.Translate(path, source, format=driver, **options)


def vrt(path, source, relative=0, more=""):
    Path(path).write_text(
        f"<VRTDataset rasterXSize='4' rasterYSize='4'><SRS>{gis.UTM}</SRS>"
        f"<GeoTransform>{str(gis.GRID)[1:-1]}</GeoTransform><VRTRasterBand dataType='Byte' band='1'>"
        f"<SimpleSource><SourceFilename relativeToVRT='{relative}'>{source}</SourceFilename></SimpleSource>"
        f"{more}</VRTRasterBand></VRTDataset>"
    )
    return path


def resume(mapped, reference="points.gpkg"):
    """Whether the stored result was taken, and the overall accuracy."""
    batch = result("batch", mapped, "--reference", reference, "--output-dir", "out", "--resume")
    return batch["resumed"], batch["results"][0]["sample"]["overall_accuracy"]["value"]


SOURCES = [
    ("in/x.nc", "netCDF", "NETCDF:in/x.nc:Band1"),
    ("in/x.nc", "netCDF", 'NETCDF:"in/x.nc":Band1'),
    ("in/a:b.nc", "netCDF", 'NETCDF:"in/a:b.nc":Band1'),
    ("in/x.gpkg", "GPKG", "GPKG:in/x.gpkg:x"),
    ("in/x.tif", "GTiff", "GTIFF_DIR:1:in/x.tif"),
    ("in/x.tif", "GTiff", "vrt://in/x.tif?bands=1"),
    ("in/x.nc", "netCDF", "vrt://NETCDF:in/x.nc:Band1?bands=1"),
    ("in/x.zarr", "Zarr", "in/x.zarr"),
    ("in/x.zarr", "Zarr", 'ZARR:"in/x.zarr":/x'),
    ("in/x.zip", "GTiff", "/vsizip/in/x.zip/x.tif"),
]


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("file, driver, name", SOURCES)
def test_a_change_behind_a_name_is_seen(file, driver, name, nested):
    write(file, driver)
    mapped = vrt("outer.vrt", vrt("inner.vrt", name)) if nested else name
    assert [resume(mapped), resume(mapped)] == [(0, 1), (1, 1)]
    if os.path.isfile(file):
        assert (
            "is the input" in run("areas", mapped, "--format=csv", "-o", file, "--overwrite", expect=1).stderr
        )
        os.remove(file)
    write(file, driver, np.ones_like(TRUTH))
    assert resume(mapped) == (0, 0.5)


@pytest.mark.parametrize("source", ['NETCDF:"x.nc":Band1', 'HDF5:"x.nc"://Band1'])
@windows_lacks("POSIX links")
def test_a_subdataset_beside_a_linked_vrt(source):
    write("in/x.nc", "netCDF", creationOptions=["FORMAT=NC4"])
    os.symlink(vrt("in/map.vrt", source, relative=1), "link.vrt")
    assert [resume("link.vrt"), resume("link.vrt")] == [(0, 1), (1, 1)]
    write("in/x.nc", "netCDF", np.ones_like(TRUTH), creationOptions=["FORMAT=NC4"])
    assert resume("link.vrt") == (0, 0.5)


@pytest.mark.parametrize(
    "file, driver, header, options",
    [
        ("x.dat", "ENVI", "x.hdr", []),
        ("x.bil", "EHdr", "x.hdr", []),
        ("x.png", "PNG", "x.wld", ["WORLDFILE=YES"]),
    ],
)
def test_the_header_of_a_source_counts(file, driver, header, options):
    write(file, driver, creationOptions=options)
    Path(f"{file}.aux.xml").unlink(missing_ok=True)
    mapped = vrt("map.vrt", file)
    assert [resume(mapped), resume(mapped)] == [(0, 1), (1, 1)]
    assert (
        "is the input" in run("areas", mapped, "--format=csv", "-o", header, "--overwrite", expect=1).stderr
    )
    Path(header).write_text(Path(header).read_text() + "\n")
    assert resume(mapped) == (0, 1)


@pytest.mark.parametrize("behind_vrt", [False, True])
@pytest.mark.parametrize(
    "file, driver, attributes",
    [
        ("r.shp", "ESRI Shapefile", "r.dbf"),
        ("r.tab", "MapInfo File", "r.dat"),
        ("r.mif", "MapInfo File", "r.mid"),
    ]
    + [("r.gdb", "OpenFileGDB", "r.gdb/a00000009.gdbtable")],
)
def test_the_attributes_of_a_reference_count(file, driver, attributes, behind_vrt):
    os.mkdir("other")
    gis.vector(Path("ones.gpkg"), [(point, 1) for point, _ in POINTS])
    for folder, source in [("in", "points.gpkg"), ("other", "ones.gpkg")]:
        gdal.VectorTranslate(f"{folder}/{file}", source, format=driver, layerName="r", geometryType="POINT")
    Path("in/r.vrt").write_text(
        f"<OGRVRTDataSource><OGRVRTLayer name='r'><SrcDataSource relativeToVRT='1'>{file}</SrcDataSource>"
        f"<LayerSRS>{gis.UTM}</LayerSRS></OGRVRTLayer></OGRVRTDataSource>"
    )
    job = gis.raster("map.tif", TRUTH), "in/r.vrt" if behind_vrt else f"in/{file}"
    assert [resume(*job), resume(*job)] == [(0, 1), (1, 1)]
    os.replace(f"other/{attributes}", f"in/{attributes}")
    assert resume(*job) == (0, 0.5)


@pytest.mark.parametrize("source", ["gone.tif", "/vsimem/x.tif", "NETCDF:gone.nc:Band1"])
def test_an_input_with_an_unknown_part_is_never_resumed(source):
    unread = (
        f"<SimpleSource><SourceFilename>{source}</SourceFilename>"
        "<SourceProperties RasterXSize='1' RasterYSize='1' DataType='Byte' BlockXSize='1' BlockYSize='1'/>"
        "<SrcRect xOff='0' yOff='0' xSize='1' ySize='1'/><DstRect xOff='9' yOff='9' xSize='1' ySize='1'/>"
        "</SimpleSource>"
    )
    mapped = vrt("map.vrt", gis.raster("x.tif", TRUTH), more=unread)
    assert [resume(mapped), resume(mapped)] == [(0, 1), (0, 1)]


def test_a_vrt_that_names_itself_ends():
    run(
        "batch",
        vrt("in/a.vrt", "../in/a.vrt", relative=1),
        "--reference",
        "points.gpkg",
        "--output-dir",
        "out",
        expect=1,
    )
