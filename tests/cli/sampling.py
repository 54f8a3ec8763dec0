"""Draws samples, and labels them from a raster."""

import csv

import gis
import numpy as np
from osgeo import gdal, osr
from support import SAMPLES, result

MAP_A, MAP_B, TRUTH = (SAMPLES / f"{name}.tif" for name in ("map_a", "map_b", "truth"))


def draw(source, path, *options, seed=1):
    return result("sample", source, "-o", path, "--seed", seed, *options)


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, **dialect):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def pixels_of(path, source):
    """The (column, row) of each point on a raster, and the raster's value there."""
    raster = gdal.Open(str(source))
    if str(path).endswith(".csv"):
        points, crs = [(float(row["lon"]), float(row["lat"])) for row in rows_of(path)], gis.srs("EPSG:4326")
    else:
        dataset = gdal.OpenEx(str(path), gdal.OF_VECTOR)
        layer = dataset.GetLayer(0)
        points, crs = [feature.GetGeometryRef().GetPoint_2D() for feature in layer], layer.GetSpatialRef()
    points = osr.CoordinateTransformation(crs, raster.GetSpatialRef()).TransformPoints(points)
    inverse = gdal.InvGeoTransform(raster.GetGeoTransform())
    places = np.array([gdal.ApplyGeoTransform(inverse, x, y) for x, y, _ in points])
    return places, raster.ReadAsArray()[places[:, 1].astype(int), places[:, 0].astype(int)]


def labelled_rows(path, truth=TRUTH):
    return [{**row, "reference": str(code)} for row, code in zip(rows_of(path), pixels_of(path, truth)[1])]


def label_layer(path, truth=TRUTH):
    codes = pixels_of(path, truth)[1]
    dataset = gdal.OpenEx(str(path), gdal.OF_VECTOR | gdal.OF_UPDATE)
    layer = dataset.GetLayer(0)
    layer.StartTransaction()
    for feature, code in zip(list(layer), codes):
        feature.SetField("reference", str(code))
        layer.SetFeature(feature)
    layer.CommitTransaction()
    return path
