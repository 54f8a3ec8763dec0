"""Independent counts from numpy and GDAL, and the parts of a result to hold against them."""

from collections import Counter
from pathlib import Path

import numpy as np
from gis import GRID, UTM, raster, srs, vector
from osgeo import gdal, ogr
from support import result, run


def crosstab(mapped, true, where=None):
    """{(map, reference): pixels}, by default where neither is 0."""
    mapped, true = np.asarray(mapped), np.asarray(true)
    where = (mapped != 0) & (true != 0) if where is None else where
    return dict(Counter(zip(mapped[where].tolist(), true[where].tolist())))


def burn(features, shape, grid=GRID, crs=UTM, options=()):
    """GDAL's rasteriser on (WKT, class) pairs, with 0 elsewhere."""
    target = gdal.GetDriverByName("MEM").Create("", shape[1], shape[0], 1, gdal.GDT_Int32)
    target.SetGeoTransform(grid)
    target.SetSpatialRef(srs(crs))
    for wkt, value in features:
        source = ogr.GetDriverByName("Memory").CreateDataSource("")
        layer = source.CreateLayer("", srs(crs))
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(ogr.CreateGeometryFromWkt(wkt))
        layer.CreateFeature(feature)
        gdal.RasterizeLayer(target, [1], layer, burn_values=[value], options=list(options))
    return target.ReadAsArray()


def warp(source, onto):
    """GDAL's exact nearest neighbour from one file onto the grid of another, with 0 elsewhere."""
    target = gdal.GetDriverByName("MEM").CreateCopy("", gdal.Open(str(onto)))
    target.GetRasterBand(1).Fill(0)
    gdal.Warp(target, str(source), errorThreshold=0, resampleAlg="near")
    return target.ReadAsArray()


def pixel_centres(shape, grid):
    columns, rows = np.meshgrid(np.arange(shape[1]) + 0.5, np.arange(shape[0]) + 0.5)
    return grid[0] + columns * grid[1] + rows * grid[2], grid[3] + columns * grid[4] + rows * grid[5]


def files(pixels, features, crs=UTM, **options):
    """Writes map.tif and reference.gpkg, and gives the arguments that assess them."""
    return "assess", raster("map.tif", pixels, crs=crs, **options), layer(features, crs=crs)


def layer(features, name="reference.gpkg", crs=UTM):
    return vector(Path(name), features, crs)


def text_file(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def assessed(*args):
    """The result, after checking that it accounts for every feature."""
    found = result(*args)
    if account := found["reference"]:
        assert account["features"] == account["used"] + sum(account["excluded"].values())
    return found


def refusal(*args, expect=1, **options):
    """The message of a run that fails and gives no result."""
    process = run(*args, expect=expect, **options)
    assert process.stdout == ""
    return " ".join(process.stderr.split())


def labels(found):
    return [int(c["label"]) if c["label"].lstrip("-").isdigit() else c["label"] for c in found["classes"]]


def cells(found):
    """The counts of a result that are not 0, as {(map, reference): count}."""
    names = labels(found)
    return {(m, r): n for m, row in zip(names, found["sample"]["matrix"]) for r, n in zip(names, row) if n}


def per_class(part, figure, key="value"):
    return [each[figure][key] for each in part["per_class"]]


def warning_codes(found):
    return {warning["code"] for warning in found["warnings"]}
