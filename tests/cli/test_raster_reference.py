"""A raster as the reference, against GDAL's exact nearest neighbour."""

import numpy as np
import pytest
from counts import assessed, cells, crosstab, per_class, refusal, warning_codes, warp
from gis import GRID, UTM, patchy, raster
from osgeo import gdal
from pytest import approx

MAP = patchy(1, 600, 560, patch=7)
SMALL = patchy(2, 20, 10, patch=2)


def grid(east, south, size):
    return GRID[0] + east, size, 0, GRID[3] - south, 0, -size


@pytest.mark.parametrize(
    "reference_grid, crs, size, finer",
    [
        (GRID, UTM, 600, False),
        (grid(-70, 130, 10), UTM, 500, False),
        (grid(33, -47, 10), UTM, 500, False),
        (grid(-101, 52, 37), UTM, 120, False),
        (grid(5501.1, -102.3, 3), UTM, 700, True),
        ((500003.3, 10, 0, 4995000.7, 0, 10), UTM, 400, False),
        ((501003.3, 16, 12, 4997000.7, 12, -16), UTM, 300, False),
        ((14.99, 0.0003, 0, 45.16, 0, -0.0002), "EPSG:4326", 200, False),
        ((15.06, 0.00005, 0, 45.12, 0, -0.00004), "EPSG:4326", 600, True),
        ((4714000, 20, 0, 2462000, 0, -20), "EPSG:3035", 400, False),
    ],
    ids=[
        "same",
        "shifted",
        "shifted in part",
        "coarser",
        "finer",
        "south-up",
        "rotated",
        "degrees",
        "finer degrees",
        "northing first",
    ],
)
def test_any_grid_is_compared_on_the_finer_one(reference_grid, crs, size, finer):
    true = patchy(3, size, size, patch=3)
    paths = raster("map.tif", MAP, options=["TILED=YES"]), raster("true.tif", true, reference_grid, crs)
    expected = crosstab(warp(*paths), true) if finer else crosstab(MAP, warp(*paths[::-1]))
    found = assessed("assess", *paths)
    assert cells(found) == expected
    assert found["reference"]["features"] == sum(expected.values()) > 10000


@pytest.mark.parametrize("map_west, reference_west", [(0, -180), (-180, 0), (170, -180), (-190, 0)])
def test_longitudes_wrap(map_west, reference_west):
    world = patchy(4, 360, 20, patch=3)
    width = 360 if map_west in (0, -180) else 30
    mapped = raster(
        "map.tif", np.roll(world, -map_west, 1)[:, :width], (map_west, 1, 0, 10, 0, -1), "EPSG:4326"
    )
    true = np.roll(world, -reference_west, 1).repeat(2, 0).repeat(2, 1)
    found = assessed(
        "assess", mapped, raster("true.tif", true, (reference_west, 0.5, 0, 10, 0, -0.5), "EPSG:4326")
    )
    assert np.trace(found["sample"]["matrix"]) == np.sum(found["sample"]["matrix"]) == width * 20 * 4
    assert found["map"]["design"] == "census"


def test_a_projected_map_across_the_antimeridian():
    mapped = raster("map.tif", MAP[:100, :100].copy(), (2.5e5, 1000, 0, 6e6, 0, -1000), "EPSG:32601")
    true = raster("true.tif", patchy(5, 3600, 40, patch=2), (-180, 0.1, 0, 55, 0, -0.1), "EPSG:4326")
    assert cells(assessed("assess", mapped, true)) == crosstab(MAP[:100, :100], warp(true, mapped))


@pytest.mark.parametrize("crs", ["EPSG:32618", "EPSG:32733"])
def test_the_same_numbers_on_another_continent_are_refused(crs):
    message = refusal("assess", raster("map.tif", SMALL), raster("true.tif", SMALL, crs=crs))
    assert "true.tif: does not overlap the map" in message and "zone 33N" in message


@pytest.mark.parametrize("unlabelled, census", [(2, True), (3, False)])
def test_a_raster_that_labels_99_percent_is_a_census(unlabelled, census):
    true = SMALL.copy()
    true[0, :unlabelled] = 0
    found = assessed("assess", raster("map.tif", SMALL), raster("true.tif", true, nodata=0))
    assert (found["map"] is not None) == census


def test_pixels_of_a_partial_raster_get_no_interval():
    true = np.where(np.arange(20) < 10, SMALL[::-1], 0).astype(np.uint8)
    found = assessed(
        "assess", raster("map.tif", SMALL), raster("true.tif", true, nodata=0), "--priors", "equal"
    )
    recalls = [np.mean(SMALL[true == code] == code) for code in np.unique(true)[1:]]
    assert found["map"]["overall_accuracy"] == {"value": approx(np.mean(recalls))}


def test_mostly_an_untagged_0_must_be_explained():
    true = np.where(np.arange(20) < 5, SMALL, 0).astype(np.uint8)
    args = "assess", raster("map.tif", SMALL), raster("true.tif", true)
    message = refusal(*args)
    assert "75%" in message and "--reference-nodata 0" in message and "--reference-nodata none" in message
    assert cells(assessed(*args, "--reference-nodata", "0")) == crosstab(SMALL, true)
    assert cells(assessed(*args, "--reference-nodata", "none")) == crosstab(SMALL, true, SMALL > 0)
    assert cells(assessed(*args, "--recode-reference", "0=1")) == crosstab(SMALL, np.maximum(true, 1))
    assert cells(assessed(*args, "--ignore", "0")) == crosstab(SMALL, true)


def test_a_finer_reference_with_nodata_on_both_sides_and_a_background():
    mapped = raster("map.tif", [[1, 2], [0, 2]], nodata=0)
    true = np.zeros((4, 6), np.uint8)
    true[1:3] = 1
    args = "assess", mapped, raster("true.tif", true, grid(0, 0, 5), nodata=0)
    found = assessed(*args, "--background", "2")
    assert cells(found) == {(1, 1): 2, (2, 1): 4, (1, 2): 2, (2, 2): 4}
    assert (found["reference"]["features"], found["reference"]["excluded"]) == (8, {"map_nodata": 2})
    assert per_class(found["map"], "area") == approx([0.015, 0.015])
    assert "partial_census" not in warning_codes(found)
    assert per_class(assessed(*args, "--design", "stratified")["map"], "area") == approx([0.03, 0])


@pytest.mark.parametrize("masked", ["map.tif", "true.tif"])
def test_garbage_under_a_mask_is_no_class(masked):
    valid = np.arange(600) % 3 > 0
    garbage = np.random.default_rng(0).random(MAP.shape)
    for name in ("map.tif", "true.tif"):
        raster(name, np.where(valid | (name != masked), MAP, garbage).astype(np.float32))
    dataset = gdal.Open(masked, gdal.GA_Update)
    dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
    dataset.GetRasterBand(1).GetMaskBand().WriteArray(np.tile(valid * 255, (len(MAP), 1)))
    del dataset
    found = assessed("assess", "map.tif", "true.tif")
    assert cells(found) == crosstab(MAP, MAP * valid)
    assert found["reference"]["excluded"] == ({"map_nodata": MAP.size // 3} if masked == "map.tif" else {})


def test_images_without_georeferencing():
    bare = raster("map.tif", SMALL, None, None)
    gdal.Translate("mask.png", raster("mask.tif", SMALL[::-1].copy(), None, None))
    found = assessed("assess", bare, "mask.png")
    assert cells(found) == crosstab(SMALL, SMALL[::-1]) and found["map"]["area_unit"] == "pixel"
    assert "equal size" in refusal("assess", bare, raster("other.tif", SMALL[:5].copy(), None, None))
    placed = raster("placed.tif", SMALL)
    assert "--reference-crs map" in refusal("assess", placed, "mask.png")
    assert cells(assessed("assess", placed, "mask.png", "--reference-crs", "map")) == cells(found)


def test_options_for_features_are_refused():
    assert "--field" in refusal("assess", raster("map.tif", SMALL), "map.tif", "--field", "class", expect=2)


@pytest.mark.parametrize("fill", [-9999, 255])
def test_other_fill_values_must_be_explained_too(fill):
    true = raster("true.tif", np.where(np.arange(20) < 5, SMALL.astype(np.int16), fill))
    assert f"--reference-nodata {fill};" in refusal("assess", raster("map.tif", SMALL), true)


@pytest.mark.parametrize("rows, census", [(14, True), (13, False)])
def test_a_finer_census_is_known_although_its_pixels_do_not_fit_the_map(rows, census):
    true = raster("true.tif", np.ones((rows, 14), np.uint8), grid(0, 0, 7))
    assert (assessed("assess", raster("map.tif", SMALL[:, :10].copy()), true)["map"] is not None) == census
