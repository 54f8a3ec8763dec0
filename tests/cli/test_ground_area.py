"""Areas are those on the ground, whatever the grid."""

import numpy as np
import pytest
from counts import assessed, layer, per_class, pixel_centres, refusal
from gis import GRID, UTM, patchy, raster, srs
from osgeo import osr
from pytest import approx
from support import result

PIXELS = patchy(5, 40, 30, patch=5)


def transformed(x, y, source, target):
    points = osr.CoordinateTransformation(srs(source), srs(target)).TransformPoints(
        np.c_[x.ravel(), y.ravel()]
    )
    return np.array(points)[:, :2].T.reshape(2, *x.shape)


def ground_hectares(grid, crs, equal_area):
    """Each pixel's, from the quadrilaterals that 8 by 8 parts of it make in an equal-area projection."""
    a, b, c, d, e, f = grid
    corners = (a - (b + c) / 16, b / 8, c / 8, d - (e + f) / 16, e / 8, f / 8)
    x, y = transformed(*pixel_centres((30 * 8 + 1, 40 * 8 + 1), corners), crs, equal_area)
    down, up = (np.s_[1:, 1:], np.s_[:-1, :-1]), (np.s_[:-1, 1:], np.s_[1:, :-1])
    parts = (x[down[0]] - x[down[1]]) * (y[up[0]] - y[up[1]]) - (y[down[0]] - y[down[1]]) * (
        x[up[0]] - x[up[1]]
    )
    return np.abs(parts).reshape(30, 8, 40, 8).sum(axis=(1, 3)) / 2e4


def areas(*args):
    return [each["area"] for each in result("areas", *args)["per_class"]]


@pytest.mark.parametrize(
    "crs, grid, equal_area",
    [
        ("EPSG:4326", (-20, 1, 0, 75, 0, -2), "EPSG:6933"),
        ("EPSG:4326", (10, 0.1, 0.03, 40, 0.03, 0.1), "EPSG:6933"),
        ("EPSG:3857", (1e6, 5e4, 0, 9e6, 0, -5e4), "EPSG:6933"),
        ("EPSG:3857", (1e6, 3e4, 4e4, 9e6, 4e4, -3e4), "EPSG:6933"),
        ("EPSG:3413", (-1e6, 5e4, 0, 7e5, 0, -5e4), "EPSG:6931"),
    ],
    ids=["degrees", "rotated degrees", "Web Mercator", "rotated Mercator", "around the pole"],
)
def test_distorted_grids_are_weighted_on_the_ellipsoid(crs, grid, equal_area):
    hectares = ground_hectares(grid, crs, equal_area)
    found = result("areas", raster("map.tif", PIXELS, grid, crs))
    assert found["on_ellipsoid"]
    assert [each["pixels"] for each in found["per_class"]] == np.bincount(PIXELS.ravel())[1:].tolist()
    expected = np.bincount(PIXELS.ravel(), hectares.ravel())[1:]
    assert [each["area"] for each in found["per_class"]] == approx(expected, rel=2e-5)


def test_a_census_is_weighted_by_ground_area():
    grid, true = (-20, 1, 0, 75, 0, -2), patchy(6, 40, 30, patch=5)
    hectares = ground_hectares(grid, "EPSG:4326", "EPSG:6933")
    whole = assessed(
        "assess", *(raster(*file, grid, "EPSG:4326") for file in (("a.tif", PIXELS), ("b.tif", true)))
    )
    assert whole["map"]["overall_accuracy"]["value"] == approx(
        hectares[PIXELS == true].sum() / hectares.sum()
    )
    assert per_class(whole["map"], "area") == approx(np.bincount(true.ravel(), hectares.ravel())[1:])


@pytest.mark.parametrize(
    "crs, grid, options, pixel",
    [
        (UTM, GRID, [], 0.01),
        (UTM, (500000, 6, 8, 5000000, 8, -6), ["--area-unit", "m2"], 100),
        (UTM, GRID, ["--area-unit", "km2"], 1e-4),
        (
            "EPSG:2264",
            (2e6, 100, 0, 7e5, 0, -100),
            ["--area-unit", "acre"],
            (100 * 1200 / 3937) ** 2 / 4046.8564224,
        ),
        (None, None, [], 1),
    ],
    ids=["hectares", "rotated", "square kilometres", "survey feet", "pixels"],
)
def test_other_grids_take_the_nominal_area(crs, grid, options, pixel):
    assert areas(raster("map.tif", PIXELS, grid, crs), *options) == approx(
        np.bincount(PIXELS.ravel())[1:] * pixel
    )


def test_areas_follow_recoding_and_ignoring():
    one, two, _, four = np.bincount(PIXELS.ravel())[1:] / 100
    assert areas(raster("map.tif", PIXELS), "--recode-map", "2=1", "--ignore", "3") == approx(
        [one + two, four]
    )


@pytest.mark.parametrize(
    "crs, grid, bounds",
    [
        (UTM, GRID, (-180, -90, 180, 90)),
        (UTM, (3e5, 1e4, 0, 5.2e6, 0, -1e4), (-100, 45.3, 120, 80)),
        ("EPSG:32601", (1e5, 1e4, 0, 6e6, 0, -1e4), (-180, 52.9, 180, 90)),
        ("EPSG:3413", (-1e6, 5e4, 0, 7e5, 0, -5e4), (-180, 85, 180, 90)),
        ("EPSG:3857", (-20037508.34, 1001875.417, 0, 1.5e7, 0, -1e6), (-180, -90, 180, 30)),
        ("EPSG:3832", (1e6, 1e5, 0, 2e6, 0, -1e5), (-180, -90, 180, 5)),
    ],
    ids=["world", "long edge", "antimeridian", "polar cap", "world map", "Pacific"],
)
def test_an_area_of_interest_in_degrees_may_be_vast(crs, grid, bounds):
    west, south, east, north = bounds
    outline = f"POLYGON (({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}))"
    _, latitudes = transformed(*pixel_centres(PIXELS.shape, grid), crs, "EPSG:4326")
    found = result(
        "areas", raster("map.tif", PIXELS, grid, crs), "--aoi", layer([(outline, 1)], crs="EPSG:4326")
    )
    expected = np.bincount(PIXELS[(latitudes > south) & (latitudes < north)])[1:]
    # An edge may bend by 1% of a pixel.
    assert [each["pixels"] for each in found["per_class"]] == approx(expected, abs=1)


def test_an_area_of_interest_elsewhere_is_an_error():
    outline = layer(
        [("POLYGON ((-170 -50, -160 -50, -160 -40, -170 -40, -170 -50))", 1)], "aoi.gpkg", "EPSG:4326"
    )
    assert "aoi.gpkg: no polygon lies on map.tif" in refusal(
        "areas", raster("map.tif", PIXELS), "--aoi", outline
    )


def test_metres_that_claim_to_be_degrees_are_an_error():
    assert "no latitudes" in refusal("areas", raster("map.tif", PIXELS, GRID, "EPSG:4326"))


@pytest.mark.parametrize("west", [-180, 0])
@pytest.mark.parametrize(
    "crs, boxes",
    [
        ("EPSG:3031", [(-2e6, -3e6, 3e6, 2e6), (-1e6, -1e6, 1e6, 1e6)]),
        ("EPSG:3832", [(2e6, 0.1e6, 6e6, 4e6), (3e6, 1e6, 5e6, 2e6)]),
    ],
    ids=["round the pole", "across the antimeridian"],
)
def test_a_projected_outline_with_a_hole_on_a_world_map(west, crs, boxes):
    grid = (west, 1, 0, 90, 0, -1)
    rings = ", ".join(f"({a} {b}, {c} {b}, {c} {d}, {a} {d}, {a} {b})" for a, b, c, d in boxes)
    x, y = transformed(*pixel_centres((180, 360), grid), "EPSG:4326", crs)
    outer, hole = (np.sum((a < x) & (x < c) & (b < y) & (y < d)) for a, b, c, d in boxes)
    world = raster("map.tif", np.ones((180, 360), np.uint8), grid, "EPSG:4326")
    found = result("areas", world, "--aoi", layer([(f"POLYGON ({rings})", 1)], crs=crs))
    assert found["per_class"][0]["pixels"] == approx(outer - hole, rel=0.005)


def test_a_hemisphere_on_a_world_map_that_is_centred_on_the_pacific():
    grid = (-18.1e6, 181e3, 0, 9.05e6, 0, -181e3)
    world = raster("map.tif", np.ones((100, 200), np.uint8), grid, "+proj=moll +lon_0=150 +R=6371000")
    north = layer([("POLYGON ((-180 0, 180 0, 180 90, -180 90, -180 0))", 1)], crs="EPSG:4326")
    assert areas(world, "--aoi", north) == approx([2 * np.pi * 6371000**2 / 1e4], rel=0.005)
