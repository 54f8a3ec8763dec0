"""Makes small rasters and vector files for the tests."""

import numpy as np
from osgeo import gdal, gdal_array, ogr, osr

gdal.UseExceptions()
ogr.UseExceptions()

UTM = "EPSG:32633"
GRID = (500000.0, 10.0, 0.0, 5000000.0, 0.0, -10.0)
DRIVERS = {
    ".gpkg": "GPKG",
    ".shp": "ESRI Shapefile",
    ".geojson": "GeoJSON",
    ".fgb": "FlatGeobuf",
    ".kml": "KML",
}


def srs(definition):
    crs = osr.SpatialReference()
    crs.SetFromUserInput(definition)
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return crs


def raster(path, pixels, grid=GRID, crs=UTM, nodata=None, names=None, options=()):
    """Writes a GeoTIFF from a 2-D array, or a 3-D one with bands first. Plain lists become bytes."""
    pixels = pixels if isinstance(pixels, np.ndarray) else np.array(pixels, np.uint8)
    bands = pixels.reshape((-1,) + pixels.shape[-2:])
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(bands.dtype)
    size = (bands.shape[2], bands.shape[1], len(bands))
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), *size, kind, list(options))
    if grid:
        dataset.SetGeoTransform(grid)
    if crs:
        dataset.SetSpatialRef(srs(crs))
    for number, values in enumerate(bands, 1):
        band = dataset.GetRasterBand(number)
        if nodata is not None:
            band.SetNoDataValue(nodata)
        if names:
            band.SetCategoryNames([names.get(code, "") for code in range(max(names) + 1)])
        band.WriteArray(values)
    dataset.FlushCache()
    return path


def vector(path, features, crs=UTM, layer="reference"):
    """Writes (WKT, class) or (WKT, {field: value}) pairs, in the format that the extension names."""
    rows = [(wkt, fields if isinstance(fields, dict) else {"class": fields}) for wkt, fields in features]
    dataset = ogr.GetDriverByName(DRIVERS[path.suffix]).CreateDataSource(str(path))
    table = dataset.CreateLayer(layer, srs(crs) if crs else None)
    for name in rows[0][1]:
        example = next((fields[name] for _, fields in rows if fields[name] is not None), 0)
        kind = ogr.OFTString if isinstance(example, str) else ogr.OFTInteger
        table.CreateField(ogr.FieldDefn(name, ogr.OFTReal if isinstance(example, float) else kind))
    table.StartTransaction()
    for wkt, fields in rows:
        feature = ogr.Feature(table.GetLayerDefn())
        if wkt:
            feature.SetGeometry(ogr.CreateGeometryFromWkt(wkt))
        for name, value in fields.items():
            if value is not None:
                feature.SetField(name, value.item() if isinstance(value, np.generic) else value)
        table.CreateFeature(feature)
    table.CommitTransaction()
    dataset.FlushCache()
    return path


def world(column, row, grid=GRID):
    x, y = gdal.ApplyGeoTransform(grid, float(column), float(row))
    return f"{x!r} {y!r}"


def point(column, row, grid=GRID):
    """The centre of a pixel."""
    return f"POINT ({world(column + 0.5, row + 0.5, grid)})"


def polygon(corners, grid=GRID):
    """From (column, row) pairs in pixel coordinates."""
    corners = list(corners)
    return "POLYGON ((" + ", ".join(world(*corner, grid) for corner in corners + corners[:1]) + "))"


def box(left, top, right, bottom, grid=GRID):
    return polygon([(left, top), (right, top), (right, bottom), (left, bottom)], grid)


def patchy(seed, width, height, classes=4, patch=8):
    """A seeded map of square patches, with classes from 1."""
    coarse = np.random.default_rng(seed).integers(1, classes + 1, (height // patch + 1, width // patch + 1))
    return np.kron(coarse, np.ones((patch, patch)))[:height, :width].astype(np.uint8)
