#!/usr/bin/env python3
"""Writes the files in this folder, or in the one given, from a fixed seed. Needs numpy and GDAL."""

import csv
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, ogr, osr

Field = NDArray[np.float64]
Cover = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Counts = NDArray[np.int64]

SEED = 1
SHAPE = ROWS, COLUMNS = 900, 1200
PIXEL, WEST, NORTH, EPSG = 10.0, 500_000.0, 5_800_000.0, 32633
POLYGONS_PER_CLASS, POINTS_PER_STRATUM = 240, 100

CODES = FOREST, CROPLAND, GRASSLAND, WETLAND, BUILT_UP, WATER = range(1, 7)
NAMES = ["Forest", "Cropland", "Grassland", "Wetland", "Built-up", "Water"]
COLOURS = [(38, 115, 60), (232, 200, 105), (163, 204, 105), (100, 180, 170), (200, 60, 55), (50, 110, 200)]

CHANGE_CODES = STABLE_FOREST, OPEN_LAND, LOSS = range(1, 4)
CHANGE_NAMES = ["Forest", "Open land", "Loss"]
CHANGE_COLOURS = [(38, 115, 60), (232, 222, 185), (215, 40, 40)]
# The corners of each, as columns and rows.
PROVINCES = {
    "East": [(640, 0), (COLUMNS, 0), (COLUMNS, ROWS), (520, ROWS), (660, 430)],
    "West": [(0, 0), (640, 0), (660, 430), (520, ROWS), (0, ROWS)],
}

# For each true class, the share of it that is mapped as each other one. Map A is good at the rare classes
# and poor at the common ones, which a reference with equal effort per class hides. Map B is the reverse.
CONFUSIONS = {
    "map_a": {
        FOREST: {GRASSLAND: 0.22, WETLAND: 0.12},
        CROPLAND: {GRASSLAND: 0.17, BUILT_UP: 0.07},
        GRASSLAND: {CROPLAND: 0.06, FOREST: 0.02},
        WETLAND: {WATER: 0.02, GRASSLAND: 0.02},
        BUILT_UP: {CROPLAND: 0.03},
        WATER: {WETLAND: 0.01},
    },
    "map_b": {
        FOREST: {GRASSLAND: 0.04},
        CROPLAND: {GRASSLAND: 0.07, BUILT_UP: 0.01},
        GRASSLAND: {CROPLAND: 0.20, FOREST: 0.10},
        WETLAND: {FOREST: 0.25, GRASSLAND: 0.20},
        BUILT_UP: {CROPLAND: 0.30},
        WATER: {WETLAND: 0.08},
    },
}
# The later map has these errors too. Each passes for change.
LATER_CONFUSIONS = {FOREST: {GRASSLAND: 0.03}, CROPLAND: {GRASSLAND: 0.04}, GRASSLAND: {WETLAND: 0.04}}
# The points in each stable class of the maps, in their loss of forest (7), and in all other change (8).
LATER_POINTS = {
    FOREST: 350,
    CROPLAND: 200,
    GRASSLAND: 150,
    WETLAND: 50,
    BUILT_UP: 50,
    WATER: 50,
    7: 200,
    8: 150,
}


def noise(rng: np.random.Generator, scale: float) -> Field:
    """A smooth random surface with unit variance, whose features are about `scale` pixels across."""
    frequency = np.hypot(np.fft.fftfreq(ROWS, 1)[:, None], np.fft.rfftfreq(COLUMNS, 1))
    spectrum = np.fft.rfft2(rng.standard_normal(SHAPE)) * np.exp(-((frequency * scale) ** 2))
    surface = np.fft.irfft2(spectrum, SHAPE)
    scaled: Field = surface / surface.std()
    return scaled


def lowest(surface: Field, share: float) -> Mask:
    return surface < float(np.quantile(surface, share))


def landscape(rng: np.random.Generator) -> Cover:
    """A river valley with lakes, marshes, fields and villages, between wooded hills."""
    row, column = np.indices(SHAPE)
    from_river = np.abs(row - 250 - column / 3 - 70 * np.sin(column / 90) + 14 * noise(rng, 120))
    height = np.sqrt(from_river) / 5 + 0.7 * noise(rng, 220) + 0.25 * noise(rng, 50) + 0.07 * noise(rng, 12)

    along, across = (row + column // 4) // 22, (column - row // 4 + ROWS) // 34
    parcel = rng.random((along.max() + 1, across.max() + 1))[along, across]
    cover = np.where(parcel < 0.7, CROPLAND, GRASSLAND).astype(np.uint8)
    cover[lowest(-height - parcel / 2, 0.55)] = FOREST
    cover[lowest(noise(rng, 80) + 0.3 * noise(rng, 12) + height / 2, 0.06)] = BUILT_UP
    cover[lowest(height, 0.07)] = WETLAND
    cover[lowest(height, 0.025) | (from_river < 4)] = WATER
    return cover


def classify(rng: np.random.Generator, truth: Cover, confusions: dict[int, dict[int, float]]) -> Cover:
    """Errors come in ragged patches, as shadow, clearings and bare fields do."""
    mapped = truth.copy()
    for true_class, errors in confusions.items():
        size = np.count_nonzero(truth == true_class)
        for wrong_class, share in errors.items():
            still_right = np.flatnonzero((truth == true_class) & (mapped == true_class))
            liability = (noise(rng, 16) + 0.5 * noise(rng, 4)).ravel()[still_right]
            mapped.ravel()[still_right[np.argsort(liability)[: round(share * size)]]] = wrong_class
    return mapped


def crs(code: int) -> osr.SpatialReference:
    system = osr.SpatialReference()
    system.ImportFromEPSG(code)
    system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return system


def new_raster(driver: str, path: str, options: Sequence[str] = ()) -> gdal.Dataset:
    raster = gdal.GetDriverByName(driver).Create(path, COLUMNS, ROWS, 1, gdal.GDT_Byte, list(options))
    raster.SetGeoTransform((WEST, PIXEL, 0, NORTH, 0, -PIXEL))
    raster.SetSpatialRef(crs(EPSG))
    return raster


def write_raster(
    path: Path, cover: Cover, names: Sequence[str] = NAMES, colours: Sequence[Sequence[int]] = COLOURS
) -> None:
    raster = new_raster("GTiff", str(path), ["COMPRESS=DEFLATE", "TILED=YES"])
    band = raster.GetRasterBand(1)
    palette = gdal.ColorTable()
    for code, colour in enumerate(colours, 1):
        palette.SetColorEntry(code, colour)
    band.SetColorTable(palette)
    band.SetCategoryNames(["", *names])
    band.SetNoDataValue(0)
    band.WriteArray(cover)


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def plot_outline(rng: np.random.Generator, row: int, column: int) -> ogr.Geometry:
    """An uneven hexagon within the 7 by 7 pixels around a pixel."""
    angles = (np.arange(6) + rng.uniform(0, 0.6, 6)) * np.pi / 3
    radii = rng.uniform(2.4, 3.4, 6)
    xs = WEST + PIXEL * (column + 0.5 + radii * np.cos(angles))
    ys = NORTH - PIXEL * (row + 0.5 + radii * np.sin(angles))
    corners = [f"{x:.2f} {y:.2f}" for x, y in zip(xs, ys)]
    return ogr.CreateGeometryFromWkt(f"POLYGON(({', '.join(corners + corners[:1])}))")


def write_polygons(rng: np.random.Generator, path: Path, truth: Cover) -> Cover:
    """Draws equally many separate polygons inside each true class, and returns them as a raster."""
    path.unlink(missing_ok=True)
    source = ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    layer = source.CreateLayer("reference", crs(EPSG), ogr.wkbPolygon)
    layer.CreateField(ogr.FieldDefn("class", ogr.OFTInteger))
    layer.StartTransaction()
    free = np.pad(truth, 3)
    for code in CODES:
        drawn = 0
        while drawn < POLYGONS_PER_CLASS:
            row, column = int(rng.integers(ROWS)), int(rng.integers(COLUMNS))
            window = free[row : row + 7, column : column + 7]
            if (window == code).all():
                window[:] = 0
                feature = ogr.Feature(layer.GetLayerDefn())
                feature.SetField("class", code)
                feature.SetGeometry(plot_outline(rng, row, column))
                layer.CreateFeature(feature)
                drawn += 1
    layer.CommitTransaction()
    burnt = new_raster("MEM", "")
    gdal.RasterizeLayer(burnt, [1], layer, options=["ATTRIBUTE=class"])
    return np.asarray(burnt.ReadAsArray(), np.uint8)


def write_points(rng: np.random.Generator, folder: Path, mapped: Cover, truth: Cover) -> None:
    """A random sample within each class of the map, labelled with the truth: as points, and as a table."""
    to_degrees = osr.CoordinateTransformation(crs(EPSG), crs(4326))
    points, labels = [["lon", "lat", "class"]], [["mapped", "class"]]
    for code in CODES:
        for index in rng.choice(np.flatnonzero(mapped == code), POINTS_PER_STRATUM, replace=False):
            row, column = divmod(int(index), COLUMNS)
            x, y = WEST + PIXEL * (column + 0.5), NORTH - PIXEL * (row + 0.5)
            lon, lat, _ = to_degrees.TransformPoint(x, y)
            seen = NAMES[truth[row, column] - 1]
            points.append([f"{lon:.6f}", f"{lat:.6f}", seen])
            labels.append([NAMES[code - 1], seen])
    write_table(folder / "points.csv", points)
    write_table(folder / "labels.csv", labels)
    sizes = [[name, f"{np.sum(mapped == code) * PIXEL**2 / 1e4:.2f}"] for code, name in zip(CODES, NAMES)]
    write_table(folder / "strata_sizes.csv", [["class", "hectares"], *sizes])


def coarsen(surface: Field) -> Field:
    """The mean of each 3 by 3 pixels."""
    means: Field = surface.reshape(ROWS // 3, 3, COLUMNS // 3, 3).mean(axis=(1, 3))
    return means


def write_values(path: Path, bands: Field, scale: float, names: Sequence[str] = ()) -> Field:
    """Writes coarse bands as whole multiples of `scale`, and returns what the file then holds."""
    stored = np.round(bands / scale).astype(np.uint16)
    options = ["COMPRESS=DEFLATE", "PREDICTOR=2", "TILED=YES"]
    size = (COLUMNS // 3, ROWS // 3, len(bands))
    raster = gdal.GetDriverByName("GTiff").Create(str(path), *size, gdal.GDT_UInt16, options)
    raster.SetGeoTransform((WEST, 3 * PIXEL, 0, NORTH, 0, -3 * PIXEL))
    raster.SetSpatialRef(crs(EPSG))
    for number, values in enumerate(stored):
        band = raster.GetRasterBand(number + 1)
        band.SetScale(scale)
        band.SetDescription(names[number] if names else "")
        band.WriteArray(values)
    return np.asarray(stored * scale, np.float64)


def write_scores(rng: np.random.Generator, folder: Path, truth: Cover) -> None:
    """An overconfident classifier's probabilities, and those at a simple random sample as a table."""
    evidence = np.exp([coarsen(np.where(truth == code, 5.0, 0.0) + 1.8 * noise(rng, 14)) for code in CODES])
    scores = write_values(folder / "probabilities.tif", evidence / evidence.sum(axis=0), 0.001, NAMES)
    rows: list[Sequence[object]] = [["id", *NAMES, "class"]]
    for number, (row, column) in enumerate(rng.integers(SHAPE, size=(400, 2)), 1):
        cells = [f"{score:.3f}" for score in scores[:, row // 3, column // 3]]
        rows.append([number, *cells, NAMES[truth[row, column] - 1]])
    write_table(folder / "scores.csv", rows)


def write_heights(rng: np.random.Generator, folder: Path, truth: Cover) -> None:
    """Canopy heights, a map of them that saturates in tall forest, and a simple random sample."""
    typical = np.array([0, 24, 1, 0.5, 3, 6, 0])[truth]
    measured = coarsen(np.multiply(typical, np.clip(1 + 0.3 * noise(rng, 40), 0.1, None)))
    mapped = np.clip(30 * np.tanh(measured / 26) + 0.8 + coarsen(2 * noise(rng, 10)), 0, None)
    measured = write_values(folder / "height_lidar.tif", measured[None], 0.1)[0]
    mapped = write_values(folder / "height_map.tif", mapped[None], 0.1)[0]
    to_degrees = osr.CoordinateTransformation(crs(EPSG), crs(4326))
    rows = [["lon", "lat", "mapped", "measured"]]
    for row, column in rng.integers(measured.shape, size=(300, 2)):
        x, y = WEST + 3 * PIXEL * (column + 0.5), NORTH - 3 * PIXEL * (row + 0.5)
        lon, lat, _ = to_degrees.TransformPoint(x, y)
        heights = [f"{surface[row, column]:.1f}" for surface in (mapped, measured)]
        rows.append([f"{lon:.6f}", f"{lat:.6f}", *heights])
    write_table(folder / "height_plots.csv", rows)


def write_change(rng: np.random.Generator, folder: Path, cover: Cover) -> tuple[Mask, Mask]:
    """Clearings in the forest, and a map of them that mostly errs along their edges. Returns both."""
    forest = cover == FOREST
    pressure = noise(rng, 40) + 0.4 * noise(rng, 300)
    truth = np.where(forest, STABLE_FOREST, OPEN_LAND).astype(np.uint8)
    mapped = classify(rng, truth, {STABLE_FOREST: {OPEN_LAND: 0.04}, OPEN_LAND: {STABLE_FOREST: 0.03}})
    truth[forest & lowest(pressure, 0.05)] = LOSS
    mapped[forest & lowest(pressure + 0.2 * noise(rng, 8), 0.04)] = LOSS
    for name, change in {"change_truth": truth, "change_map": mapped}.items():
        write_raster(folder / f"{name}.tif", change, CHANGE_NAMES, CHANGE_COLOURS)
    return truth == LOSS, mapped == LOSS


def later_date(cover: Cover, cleared: Mask, pressure: Field) -> Cover:
    """The clearings have become fields, and new houses stand on some of the old ones."""
    later = np.where(cleared, CROPLAND, cover).astype(np.uint8)
    later[(cover == CROPLAND) & lowest(pressure, 0.06)] = BUILT_UP
    return later


def write_later(
    rng: np.random.Generator, folder: Path, truth: Cover, mapped: Cover, clearings: tuple[Mask, Mask]
) -> None:
    """A second date, whose map has the errors of the first and more, and a sample of their transitions."""
    pressure = noise(rng, 50)
    later_truth = later_date(truth, clearings[0], pressure)
    later_map = later_date(mapped, clearings[1], pressure + 0.2 * noise(rng, 8))
    later_map = classify(rng, later_map, LATER_CONFUSIONS)
    write_raster(folder / "truth_later.tif", later_truth)
    write_raster(folder / "map_b_later.tif", later_map)

    strata = np.where(mapped == later_map, mapped, np.where(mapped == FOREST, 7, 8))
    to_degrees = osr.CoordinateTransformation(crs(EPSG), crs(4326))
    rows = [["lon", "lat", "before", "after"]]
    for stratum, points in LATER_POINTS.items():
        for index in rng.choice(np.flatnonzero(strata == stratum), points, replace=False):
            row, column = divmod(int(index), COLUMNS)
            lon, lat, _ = to_degrees.TransformPoint(
                WEST + PIXEL * (column + 0.5), NORTH - PIXEL * (row + 0.5)
            )
            rows.append(
                [
                    f"{lon:.6f}",
                    f"{lat:.6f}",
                    *(NAMES[cover[row, column] - 1] for cover in (truth, later_truth)),
                ]
            )
    write_table(folder / "change_points.csv", rows)


def write_provinces(path: Path) -> None:
    path.unlink(missing_ok=True)
    source = ogr.GetDriverByName("GeoJSON").CreateDataSource(str(path))
    layer = source.CreateLayer("provinces", crs(EPSG), ogr.wkbPolygon)
    layer.CreateField(ogr.FieldDefn("province", ogr.OFTString))
    for name, corners in PROVINCES.items():
        ring = [f"{WEST + PIXEL * column} {NORTH - PIXEL * row}" for column, row in corners + corners[:1]]
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetField("province", name)
        feature.SetGeometry(ogr.CreateGeometryFromWkt(f"POLYGON(({', '.join(ring)}))"))
        layer.CreateFeature(feature)


def error_matrix(mapped: Cover, reference: Cover) -> Counts:
    size = len(CODES) + 1
    pairs = mapped.astype(np.int64) * size + reference
    return np.bincount(pairs.ravel(), minlength=size * size).reshape(size, size)[1:, 1:].astype(np.int64)


def accuracy_and_kappa(matrix: Counts) -> list[str]:
    shares = matrix / matrix.sum()
    overall, chance = np.trace(shares), shares.sum(axis=0) @ shares.sum(axis=1)
    return [f"{overall:.6f}", f"{(overall - chance) / (1 - chance):.6f}"]


def write_masks(rng: np.random.Generator, folder: Path, covers: dict[str, Cover]) -> None:
    """The same random chips of each, as a segmentation data set has them. None overlap."""
    side, chips = 60, 40
    for number, place in enumerate(rng.permutation(ROWS * COLUMNS // side**2)[:chips], 1):
        top, left = (side * index for index in divmod(place, COLUMNS // side))
        for name, cover in covers.items():
            chip = gdal.GetDriverByName("MEM").Create("", side, side)
            chip.WriteArray(cover[top : top + side, left : left + side])
            (folder / name).mkdir(parents=True, exist_ok=True)
            gdal.GetDriverByName("PNG").CreateCopy(str(folder / name / f"{number:02}.png"), chip)
    legend = [[code, name, "#%02x%02x%02x" % colour] for code, name, colour in zip(CODES, NAMES, COLOURS)]
    write_table(folder / "legend.csv", [["code", "name", "colour"], *legend])


def main(folder: Path) -> None:
    gdal.UseExceptions()
    gdal.SetConfigOption("OGR_CURRENT_DATE", "2000-01-01T00:00:00.000Z")  # Keeps the GeoPackage's bytes.
    rng = np.random.default_rng(SEED)
    truth = landscape(rng)
    maps = {name: classify(rng, truth, confusions) for name, confusions in CONFUSIONS.items()}
    for name, cover in {"truth": truth, **maps}.items():
        write_raster(folder / f"{name}.tif", cover)

    reference = write_polygons(rng, folder / "reference.gpkg", truth)
    write_points(rng, folder, maps["map_a"], truth)
    priors = [[name, f"{np.mean(truth == code):.4f}"] for code, name in zip(CODES, NAMES)]
    write_table(folder / "priors.csv", [["class", "prior"], *priors])
    counts = [[name, *row] for name, row in zip(NAMES, error_matrix(maps["map_a"], reference))]
    write_table(folder / "matrix.csv", [["map", *NAMES], *counts])
    known = [[f"{name}.tif", *accuracy_and_kappa(error_matrix(cover, truth))] for name, cover in maps.items()]
    write_table(folder / "true_accuracy.csv", [["map", "overall_accuracy", "kappa"], *known])
    write_scores(rng, folder, truth)
    write_heights(rng, folder, truth)
    write_later(rng, folder, truth, maps["map_b"], write_change(rng, folder, truth))
    write_provinces(folder / "provinces.geojson")
    write_masks(rng, folder / "masks", {"labels": truth, "model_a": maps["map_a"], "model_b": maps["map_b"]})


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
