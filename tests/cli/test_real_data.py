"""Other people's maps and reference data, against the figures that were published or counted for them."""

import numpy as np
import pytest
from counts import assessed, cells, crosstab, labels, per_class, refusal
from osgeo import gdal
from pytest import approx


def diagonal(found):
    return np.diag(found["sample"]["matrix"]).tolist()


def tinigua(real_data, sample, *options):
    folder = real_data / "tinigua"
    points = folder / f"{sample}_labelled.csv"
    return assessed("assess", folder / "map.tif", points, "--reference-crs", "EPSG:32618", *options)


def test_tinigua_stratified(real_data):
    found = tinigua(real_data, "stratified", "--design", "stratified")
    whole = found["map"]
    assert found["sample"]["matrix"] == [[287, 1, 25], [3, 43, 4], [11, 1, 127]]
    assert whole["overall_accuracy"]["value"] == approx(0.91445, abs=5e-6)
    assert whole["overall_accuracy"]["se"] == approx(0.0128, abs=5e-5)
    assert per_class(whole, "producers_accuracy") == approx([0.96093, 0.84147, 0.82927], abs=5e-6)
    assert per_class(whole, "area") == approx([138436.63, 5829.38, 70545.99], abs=0.005)
    assert per_class(whole, "area", "se") == approx([2709.38, 712.02, 2711.11], abs=0.005)


def test_tinigua_recoding_keeps_the_strata(real_data):
    found = tinigua(real_data, "stratified", "--design", "stratified", "--recode-map", "2=5")
    assert per_class(found["map"], "area")[labels(found).index(2)] == approx(5829.38, abs=0.005)


@pytest.mark.parametrize(
    "sample, matrix, overall, se, post_stratified",
    [
        ("simple", [[325, 0, 15], [0, 17, 0], [7, 1, 135]], 0.954, 0.00938, 0.95353),
        ("systematic", [[349, 0, 27], [0, 7, 6], [12, 1, 176]], 0.92042, 0.01127, 0.91875),
    ],
)
def test_tinigua_equal_probability(real_data, sample, matrix, overall, se, post_stratified):
    found = tinigua(real_data, sample, "--design", "random")
    assert found["sample"]["matrix"] == matrix
    figure = found["map"]["overall_accuracy"]
    assert (figure["value"], figure["se"]) == approx((overall, se), abs=5e-6)
    if sample == "simple":
        assert per_class(found["map"], "area") == approx([142635.17, 7733.23, 64443.6], abs=0.005)
    found = tinigua(real_data, sample, "--design", "stratified")
    assert found["map"]["overall_accuracy"]["value"] == approx(post_stratified, abs=5e-6)


def test_zamora_from_its_fields(real_data):
    pixels = [24446, 35760, 249342, 350020, 81816]
    sizes = ",".join(f"{code}={n * 0.09:.2f}" for code, n in enumerate(pixels, 1))
    whole = assessed(
        "labels",
        real_data / "zamora/values.shp",
        "--map-field",
        "Classified",
        "--field",
        "Reference",
        "--ignore",
        "6,7,8",
        "--strata-sizes",
        sizes,
    )["map"]
    assert whole["overall_accuracy"]["value"] == approx(0.690869, abs=5e-7)
    assert per_class(whole, "area") == approx([3331.13, 2892.68, 22785.6, 34038.40, 3676.75], abs=0.05)
    assert per_class(whole, "area", "se") == approx([574.94, 331.36, 1393.52, 1512.68, 583.91], abs=0.005)


def test_zamora_raster_in_another_crs(real_data):
    folder = real_data / "zamora"
    found = assessed("assess", folder / "lulc_2016_30m.tif", folder / "values.shp", "--design", "stratified")
    assert [row[:5] for row in found["sample"]["matrix"]] == [
        [10, 0, 1, 2, 0],
        [0, 16, 2, 1, 0],
        [0, 1, 80, 41, 0],
        [7, 0, 45, 142, 1],
        [3, 0, 2, 18, 21],
        [0, 0, 0, 2, 0],
        [1, 0, 0, 0, 0],
        [0, 0, 0, 1, 0],
    ]
    figure = found["map"]["overall_accuracy"]
    assert figure["low"] < figure["value"] < figure["high"]


@pytest.mark.parametrize(
    "name, hits", dict(o_rf=1330, o_svm=1227, exp1_rf=802, exp1_svm=817, exp2_rf=1279, exp2_svm=1316).items()
)
def test_six_maps(real_data, name, hits):
    folder = real_data / "six-maps"
    found = assessed("assess", folder / f"{name}.tif", folder / "reference.shp", "--background", "2")
    assert (cells(found)[1, 1], cells(found)[2, 1]) == (hits, 1733 - hits)
    assert found["map"]["design"] == "census"


@pytest.mark.parametrize("field", ["id", "label"])
def test_north_carolina(real_data, field):
    folder = real_data / "north-carolina"
    names = "developed agriculture herbaceous shrubland forest water sediment".split()
    options = ["--field", field]
    if field == "label":
        options += ["--recode-reference", ",".join(f"{name}={i}" for i, name in enumerate(names, 1))]
    points = assessed("assess", folder / "strata.tif", folder / "landsat96_points.shp", *options)
    assert points["reference"]["features"] == 1000
    assert points["reference"]["excluded"] == {"outside_map": 115}
    assert diagonal(points) == [247, 2, 96, 42, 409, 17, 3]
    polygons = assessed("assess", folder / "strata.tif", folder / "landsat96_polygons.shp", *options)
    assert diagonal(polygons) == [343, 46, 476, 202, 788, 352, 57]


def test_north_carolina_raster_spells_its_crs_another_way(real_data):
    paths = [real_data / "north-carolina" / name for name in ("strata.tif", "landsat96_labelled_pixels.tif")]
    mapped, true = (gdal.Open(str(path)).ReadAsArray() for path in paths)
    found = assessed("assess", *paths)
    assert cells(found) == crosstab(mapped, true, (mapped > 0) & (true > 0))
    assert found["map"] is None


@pytest.mark.parametrize("field", ["level_2_id", "level_2"])
def test_berlin_points(real_data, field):
    folder = real_data / "berlin"
    found = assessed(
        "assess", folder / "landcover_map_l2.tif", folder / "landcover_berlin_point.gpkg", "--field", field
    )
    assert found["sample"]["matrix"] == np.diag([19, 11, 10, 9, 9]).tolist()


def test_berlin_multipoints_in_a_northing_first_crs(real_data):
    folder = real_data / "berlin"
    single, multiple = (
        assessed(
            "assess",
            folder / "landcover_map_l2.tif",
            folder / f"landcover_point_{parts}_3035.gpkg",
            "--field",
            "level_2_id",
        )
        for parts in ("singlepart", "multipart")
    )
    assert cells(single) == cells(multiple) and single["reference"]["used"] > 0


def test_berlin_rasters(real_data):
    folder = real_data / "berlin"
    reference = folder / "landcover_polygon_30m.tif"
    assert "--reference-nodata 0" in refusal("assess", folder / "landcover_map_l3.tif", reference)
    found = assessed("assess", folder / "landcover_map_l3.tif", reference, "--reference-nodata", "0")
    assert diagonal(found) == [495, 586, 320, 539, 51, 37]
    message = refusal("assess", folder / "landcover_map_l2.tif", reference, "--reference-nodata", "0")
    assert "legends" in message and "--recode-reference" in message
