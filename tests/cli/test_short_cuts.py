"""Inputs for which mapacc takes a faster way give what the plain way, or numpy, gives."""

import sqlite3
from pathlib import Path

import gis
import numpy as np
import pytest
import tiled
from osgeo import gdal, ogr, osr
from support import result, run


def pair_counts(mapped, truth):
    return np.bincount(((mapped - 1) * 4 + truth - 1).ravel(), minlength=16).reshape(4, 4).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_compared_maps_are_measured_on_the_ground_that_all_share(tmp_path, seed):
    """Each map has gaps and an ignored class of its own. Alone, on that ground, it has the same figures."""
    random = np.random.default_rng(seed)
    maps = np.array([gis.patchy(10 * seed + n, 300, 280, patch=5 + n) for n in range(2 + seed % 3)])
    for pixels in maps[seed % 2 :]:
        pixels[:200][random.random((200, 300)) < 0.03] = 0
        pixels[100:][random.random((180, 300)) < 0.03] = 9
    grid, crs = ((12.0, 0.01, 0.0, 60.0, 0.0, -0.01), "EPSG:4326") if seed > 1 else (gis.GRID, gis.UTM)
    places = divmod(random.choice(300 * 280, 400, replace=False), 300)
    points = [(gis.point(x, y, grid), int(random.integers(1, 5))) for y, x in zip(*places)]
    gis.vector(tmp_path / "points.gpkg", points, crs)
    gis.vector(tmp_path / "aoi.gpkg", [(gis.box(7, 9, 290, 270, grid), 1)], crs)
    gis.raster("strata.tif", gis.patchy(seed, 300, 280, classes=3, patch=50), grid, crs)
    design = ["--strata", "strata.tif"] if seed % 2 else ["--design", "random"]
    options = [*design, "--aoi", "aoi.gpkg", "--ignore", "9", "--map-nodata", "0"]

    files = [gis.raster(f"map{n}.tif", pixels, grid, crs) for n, pixels in enumerate(maps)]
    compared = result("compare", *files, "--reference", "points.gpkg", *options)["results"]
    for pixels, found in zip(maps, compared, strict=True):
        shared = np.where((maps == 0).any(0), 0, np.where((maps == 9).any(0), 9, pixels))
        alone = result("assess", gis.raster("alone.tif", shared, grid, crs), "points.gpkg", *options)
        assert tiled.flatten(found["map"]) == pytest.approx(tiled.flatten(alone["map"]), rel=1e-9, abs=1e-12)


def test_twenty_maps_of_noise_are_compared(tmp_path):
    """Their classes combine in more ways than the limit for one table."""
    random = np.random.default_rng(1)
    maps = random.integers(1, 5, (20, 1030, 1030), np.uint8)
    points = [(gis.point(n, 7 * n), 1 + n % 4) for n in range(100)]
    files = [gis.raster(f"map{n}.tif", pixels) for n, pixels in enumerate(maps)]
    reference = gis.vector(tmp_path / "points.gpkg", points)
    found = result("compare", *files, "--reference", reference, "--design", "random")
    for pixels, own in zip(maps, found["results"], strict=True):
        areas = [each["mapped_area"] for each in own["map"]["per_class"]]
        assert areas == pytest.approx(np.bincount(pixels.ravel())[1:] / 100)


@pytest.mark.parametrize("options", ["-of PNG", "-of GTiff -co COMPRESS=DEFLATE -co BLOCKYSIZE=2100"])
def test_a_south_up_map_meets_a_file_that_decodes_only_forwards(options):
    mapped, truth = gis.patchy(1, 90, 2100), gis.patchy(2, 90, 2100, patch=5)
    x, step, _, y, _, _ = gis.GRID
    gis.raster("map.tif", mapped[::-1], (x, step, 0.0, y - step * 2100, 0.0, step))
    gdal.Translate("truth", gis.raster("plain.tif", truth), options=options)
    assert result("assess", "map.tif", "truth")["sample"]["matrix"] == pair_counts(mapped, truth)
    assert result("assess", "truth", "map.tif")["sample"]["matrix"] == pair_counts(truth, mapped)
    errors = [result("continuous", "map.tif", "truth", "--threads", n)["sample"] for n in (1, 2)]
    assert errors[0] == errors[1]
    assert errors[0]["mae"]["value"] == pytest.approx(np.abs(mapped.astype(int) - truth).mean())


def test_wide_strips_are_read_through_a_mosaic_and_on_another_grid():
    mapped, truth = gis.patchy(1, 20_000, 240), gis.patchy(2, 10_000, 120, patch=3)
    x, step, _, y, _, _ = gis.GRID
    halves = [
        gis.raster(f"{left}.tif", mapped[:, left:right], tiled.grid_at(left, 0))
        for left, right in ((0, 7001), (7001, 20_000))
    ]
    gdal.BuildVRT("map.vrt", halves)
    gis.raster("truth.tif", truth, (x, 2 * step, 0.0, y, 0.0, -2 * step))
    expected = pair_counts(mapped, np.kron(truth, np.ones((2, 2), np.uint8)))
    assert result("assess", "map.vrt", "truth.tif")["sample"]["matrix"] == expected


@pytest.mark.parametrize("layout", [["TILED=YES"], []])
def test_dates_may_be_interleaved_by_pixel(layout):
    maps, truths = (np.array([gis.patchy(first + n, 600, 300) for n in range(3)]) for first in (0, 5))
    found = []
    for interleave in "PIXEL", "BAND":
        options = [*layout, f"INTERLEAVE={interleave}", "COMPRESS=DEFLATE", "PHOTOMETRIC=MINISBLACK"]
        gis.raster("maps.tif", maps, options=options)
        gis.raster("truths.tif", truths, options=options)
        found.append(result("change", "maps.tif", "--reference", "truths.tif"))
    assert found[0] == found[1]


@pytest.mark.parametrize("crs", [gis.UTM, "EPSG:4326"])
@pytest.mark.parametrize("polygons", [False, True])
def test_chips_get_all_the_features_that_bear_on_them(tmp_path, crs, polygons):
    random = np.random.default_rng(4)
    pixels = gis.patchy(1, 96, 96, patch=3)
    chips = tiled.cut(
        tmp_path, pixels, [(12 * x, 12 * y, 12 * x + 12, 12 * y + 12) for x, y in np.ndindex(8, 8)]
    )
    gis.raster("whole.tif", pixels, nodata=0, names=tiled.NAMES)
    move = osr.CoordinateTransformation(gis.srs(gis.UTM), gis.srs(crs))

    def layer(name, shapes):
        moved = [ogr.CreateGeometryFromWkt(shape) for shape in shapes]
        assert all(each.Transform(move) == 0 for each in moved)
        return gis.vector(
            tmp_path / name, [(each.ExportToWkt(), 1 + n % 4) for n, each in enumerate(moved)], crs
        )

    def points(count):
        return [f"POINT ({gis.world(*at)})" for at in random.uniform(-3, 99, (count, 2))]

    boxes = [gis.box(*at, *(at + random.exponential(4, 2))) for at in random.uniform(-9, 96, (150, 2))]
    options = [
        layer("reference.gpkg", boxes if polygons else points(600)),
        *(["--priors", "equal"] if polygons else ["--design", "random", "--window", "7"]),
        *("--training", layer("training.gpkg", points(300 if not polygons else 20))),
        *("--aoi", layer("aoi.gpkg", [gis.box(2.2, 3.2, 40.2, 90.2), gis.box(50.2, 13.2, 93.2, 70.2)])),
        *(
            "--zones",
            layer("zones.gpkg", [gis.box(0.2, 30 * n + 0.2, 80.2, 30 * n + 25.2) for n in range(3)]),
        ),
        *("--zone-field", "class"),
    ]
    pooled = result("batch", *chips, "--pool", "--reference", *options)
    tiled.assert_same_result(pooled, result("assess", "whole.tif", *options))


@pytest.mark.parametrize(
    "design", ["", "--design random --by zone", "--stratum-field zone --strata-sizes a=3,b=5 --ignore 3"]
)
def test_rows_that_are_alike_count_as_rows_that_are_told_apart(design):
    """A plot id of its own keeps each row a unit by itself."""
    random = np.random.default_rng(2)
    truth = random.choice(["1", "2", "3", "NA"], 900)
    mapped = np.where(random.random(900) < 0.8, truth, random.choice(["1", "2", "3", ""], 900))
    rows = list(
        map(",".join, zip(mapped, truth, random.choice(["a", "b"], 900), random.choice(list("1112"), 900)))
    )
    found = []
    for name in "other", "plotid":
        lines = [f"map,class,zone,year,{name}", *(f"{row},{n}" for n, row in enumerate(rows))]
        Path("rows.csv").write_text("\n".join(lines))
        found.append(result("labels", "rows.csv", "--where", "year = 1", *design.split()))
    assert found[0]["reference"]["features"] == 900
    tiled.assert_same_result(*found)


@pytest.mark.parametrize("size", [5000, 51 * 51 * 2 + 1])
def test_a_large_geopackage_has_a_sound_index_that_follows_edits(size):
    run(
        "sample",
        gis.raster("map.tif", gis.patchy(1, 200, 200)),
        "--size",
        size,
        "--seed",
        1,
        "-o",
        "points.gpkg",
    )
    with sqlite3.connect("points.gpkg") as database:
        assert database.execute("SELECT rtreecheck('rtree_sample_geom')").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM rtree_sample_geom").fetchall() == [(size,)]
    database.close()

    package = ogr.Open("points.gpkg", 1)
    layer = package.GetLayer("sample")
    assert layer.TestCapability(ogr.OLCFastSpatialFilter)
    moved = layer.GetFeature(7)
    moved.SetGeometry(ogr.CreateGeometryFromWkt(gis.point(100, 100)))
    layer.SetFeature(moved)
    layer.DeleteFeature(8)
    places = {each.GetFID(): each.GetGeometryRef().GetPoint_2D() for each in layer}
    middle = np.array(places[7])
    for below, above in np.random.default_rng(3).uniform(0, 900, (8, 2, 2)):
        low, high = middle - below, middle + above
        layer.SetSpatialFilterRect(*low, *high)
        inside = {fid for fid, (x, y) in places.items() if low[0] <= x <= high[0] and low[1] <= y <= high[1]}
        assert {each.GetFID() for each in layer} == inside


def test_values_that_outgrow_a_float_keep_every_digit(tmp_path):
    """They are held as floats for as long as each is one, and here the first thousands are."""
    mapped = np.arange(3600.0).reshape(60, 60)
    mapped[50:] += 1e-6
    points = [(gis.point(x, y), float(60 * y + x)) for y, x in np.ndindex(mapped.shape)]
    reference = gis.vector(tmp_path / "points.gpkg", points)
    found = result("continuous", gis.raster("map.tif", mapped), reference, "--field", "class")
    assert found["sample"]["bias"]["value"] == pytest.approx(1e-6 / 6, rel=1e-5)


def test_tiles_in_a_folder_too_large_to_list_keep_their_sidecars(tmp_path):
    """Each has its nodata value only in a file beside it."""
    sidecar = '<PAMDataset><PAMRasterBand band="1"><NoDataValue>9</NoDataValue></PAMRasterBand></PAMDataset>'
    for n in range(1001):
        gis.raster(f"{n}.tif", [[1, 2, 9]], tiled.grid_at(0, n))
        (tmp_path / f"{n}.tif.aux.xml").write_text(sidecar)
    fields = [(gis.box(0, 0, 1, 1001), 1), (gis.box(1, 0, 3, 1001), 2)]
    tiles = (f"{n}.tif" for n in range(1001))
    found = result("batch", *tiles, "--pool", "--reference", gis.vector(tmp_path / "fields.gpkg", fields))
    assert found["sample"]["matrix"] == [[1001, 0], [0, 1001]]
