"""Arrays of every kind, against counts by numpy."""

import threading
import tracemalloc

import dask.array
import geopandas
import mapacc
import numpy as np
import pytest
import rasterio
import rioxarray
import xarray
from in_memory import UTM, cells, counted, pair

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning")
TYPES = "u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8 g >i2 >f8".split()


def laid_out(array, random):
    """The same values, somewhere else in memory."""
    how = random.integers(5)
    if how == 0:
        return np.asfortranarray(array)
    if how == 1:
        return array[::-1, ::-1].copy()[::-1, ::-1]
    if how == 2:
        return np.repeat(np.repeat(array, 2, 0), 3, 1)[::2, 1::3]
    if how == 3:  # Not aligned.
        return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    return array


@pytest.mark.parametrize("seed", range(42))
def test_any_type_layout_and_mask(seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(20, [90, 5000 if seed % 7 == 0 else 400]))
    sides, valid = pair(seed, shape), np.ones(shape, bool)
    held = []
    for side, dtype in zip(sides, (TYPES[seed % len(TYPES)], random.choice(TYPES))):
        array = laid_out(side.astype(dtype), random)
        if random.random() < 0.5:
            hidden = random.random(shape) < 0.004
            array, valid = np.ma.array(array, mask=laid_out(hidden, random)), valid & ~hidden
        held.append(
            dask.array.from_array(array, (40, 300), asarray=False) if random.random() < 0.25 else array
        )
    assert cells(mapacc.assess(*held)) == counted(*sides, valid)


def test_codes_that_fit_a_byte_only_in_places():
    prediction, truth = pair(1, (40, 3000))
    codes = np.array([0, 1, 257, 3, -255, 65537])
    prediction[:30], truth[:30] = prediction[:30] % 2 * 2 + 1, truth[:30] % 2 * 2 + 1
    prediction, truth = codes[prediction], codes[truth]
    found = mapacc.assess(prediction, truth, accept=list(mapacc._core.doubt_codes))
    assert cells(found) == counted(prediction, truth)
    for array in (prediction, prediction[::-1]):
        assert mapacc.areas(array).per_class.pixels.to_dict() == dict(
            zip(*np.unique(array, return_counts=True))
        )


def test_booleans_are_0_and_1_however_they_are_stored():
    prediction, truth = (side > 2 for side in pair(1, (30, 40)))
    as_pillow_has_them = (prediction * np.uint8(255)).view(bool)
    assert cells(mapacc.assess(as_pillow_has_them, truth)) == counted(prediction, truth)


def test_nodata_is_the_maps_and_nan_is_never_data():
    prediction, truth = pair(2, (30, 40))
    found = mapacc.assess(
        prediction,
        np.where(truth == 2, np.nan, truth),
        nodata=1,
        design="census",
        accept=list(mapacc._core.doubt_codes),
    )
    assert cells(found) == counted(prediction, truth, (prediction != 1) & (truth != 2))


def test_a_pixel_that_one_band_of_scores_masks_is_left_out():
    truth = np.tile([1, 2], (20, 10))
    scores = np.ma.array(np.stack([truth == 1, truth == 2]) * 0.8 + 0.1)
    scores[1, 0, 0] = 99
    scores[1, 0, 0] = np.ma.masked
    found = mapacc.scores(scores, truth, classes=[1, 2])
    assert found.reference.used == 399 and found.sample.macro_auc.value == 1


def test_arrays_are_not_copied():
    prediction, truth = (side.astype("i2") for side in pair(3, (1000, 2000)))
    inputs = np.ma.array(prediction, mask=prediction == 9).T, xarray.DataArray(truth).T
    tracemalloc.start()
    mapacc.assess(*inputs)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < prediction.nbytes / 10


def test_dask_computes_each_block_once_and_only_those_needed():
    calls, lock = [], threading.Lock()

    def ones(block, block_id=None):
        with lock:
            calls.append(block_id)
        return block

    lazy = dask.array.ones((4096, 3072), chunks=1024, dtype="u1").map_blocks(
        ones, meta=np.empty((0, 0), "u1")
    )
    assert mapacc.areas(lazy).per_class.pixels[1] == 4096 * 3072
    assert len(calls) == len(set(calls)) == 12
    calls.clear()
    mapacc.assess(lazy, {"x": [10.5, 20.5], "y": [2000.5, 2001.5], "class": [1, 1]}, reference_crs="map")
    assert calls == [(1, 0)]


def test_an_error_in_a_block_reaches_the_caller():
    def broken(block):
        raise ZeroDivisionError("in a block")

    lazy = dask.array.ones((3000, 3000), chunks=1024).map_blocks(broken, meta=np.empty((0, 0)))
    with pytest.raises(ZeroDivisionError, match="in a block"):
        mapacc.areas(lazy)


@pytest.mark.parametrize(
    "convert, message",
    [
        (lambda block: block + 0.5, "a block has float64"),
        (lambda block: np.ma.masked_equal(block, 1), "masked blocks"),
    ],
)
def test_blocks_that_are_not_what_their_array_says(convert, message):
    lazy = dask.array.ones((30, 30), dtype="u1").map_blocks(convert, meta=np.empty((0, 0), "u1"))
    with pytest.raises(mapacc.Error, match=message):
        mapacc.areas(lazy)


def points_on(array, seed=1):
    """Each at the centre of a pixel by the array's coordinates, with the class that xarray finds there."""
    random = np.random.default_rng(seed)
    picked = array.isel(
        {name: xarray.DataArray(random.integers(array.sizes[name], size=200)) for name in "xy"}
    )
    x, y = (picked[name if f"{name}c" not in array.coords else f"{name}c"] for name in "xy")
    points = geopandas.GeoDataFrame({"class": picked.values.ravel()}, geometry=geopandas.points_from_xy(x, y))
    return points.set_crs(array.rio.crs)


def noise_file(transform):
    pixels = pair(4, (60, 80))[0].astype("u1")
    with rasterio.open("noise.tif", "w", "GTiff", 80, 60, 1, "EPSG:32633", transform, "uint8") as file:
        file.write(pixels, 1)
    return rioxarray.open_rasterio("noise.tif")


@pytest.mark.parametrize("angle", [0, 30])
@pytest.mark.parametrize(
    "cut",
    [
        lambda array: array,
        lambda array: array[0, 7:, 11:],
        lambda array: array[:, 1::3, ::2],
        lambda array: array[:, ::-1],
        lambda array: array.load().transpose("x", "band", "y"),
        lambda array: array.coarsen(x=2, y=2).max(),
        lambda array: array[:, 5:6],
    ],
)
def test_a_data_array_lies_where_its_coordinates_say(cut, angle):
    array = cut(noise_file(rasterio.Affine.from_gdal(*UTM["transform"]) * rasterio.Affine.rotation(angle)))
    found = mapacc.assess(array, points_on(array), field="class", accept=list(mapacc._core.doubt_codes))
    assert found.sample.overall_accuracy.value == 1 and not found.reference.excluded.get("outside_map")


def test_axes_of_latitude_and_longitude_weigh_pixels_by_their_ground():
    array = xarray.DataArray([[1, 1], [2, 2]], {"lat": [60, 0], "lon": [0, 60]})
    share = mapacc.areas(array).per_class.area
    assert share[1] / share[2] == pytest.approx(
        (1 - np.sin(np.radians(30))) / (2 * np.sin(np.radians(30))), rel=0.02
    )


def test_a_data_array_without_a_regular_grid_is_refused():
    array = noise_file(rasterio.Affine.from_gdal(*UTM["transform"]))
    with pytest.raises(mapacc.Error, match="not evenly spaced"):
        mapacc.areas(array.isel(x=[0, 1, 2, 4, 5]))
    with pytest.raises(mapacc.Error, match="no coordinates"):
        mapacc.areas(array.drop_vars(["x", "y"])[:, 5:])


def test_a_dataset_that_differs_from_its_file_is_read_as_it_is():
    noise_file(rasterio.Affine.from_gdal(*UTM["transform"])).close()
    with rasterio.open("noise.tif", "r+") as file:
        file.build_overviews([2])
        file.write(np.full((60, 80), 7, "u1"), 1)
        file.write_mask(np.arange(80) * np.ones((60, 1)) >= 20)
        assert mapacc.areas(file).per_class.pixels.to_dict() == {7: 60 * 60}
    with rasterio.open("noise.tif", overview_level=0) as file:
        assert mapacc.areas(file).per_class.pixels.sum() == file.read(1, masked=True).count() <= 30 * 40


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: mapacc.assess([1, 2], [1, 2]), "use mapacc.labels"),
        (lambda: mapacc.assess([["a", "b"]], [[1, 2]]), "classes as text"),
        (lambda: mapacc.assess(np.ones((0, 3)), [[1, 2]]), "which no raster has"),
        (lambda: mapacc.assess(np.ones((4, 6)), np.ones((2, 3)), **UTM), "Give each its own"),
        (lambda: mapacc.assess(np.ones((4, 6)), np.ones((2, 3))), "4|6"),
        (lambda: mapacc.assess(np.ones((4, 6)), np.ones((6, 4))), "4|6"),
        (lambda: mapacc.assess(np.ones((4, 6)), geopandas.read_file("reference.gpkg")), "transform="),
        (lambda: mapacc.assess("map_a.tif", "points.csv", nodata=0), "map_nodata="),
        (lambda: mapacc.assess(np.full((4, 6), 0.5), np.ones((4, 6))), "mapacc.continuous"),
        (lambda: mapacc.areas(np.ones((4, 6)), transform=(1, 2, 3)), "six numbers"),
    ],
)
def test_what_cannot_be_meant_is_refused(call, message):
    with pytest.raises(mapacc.Error, match=message):
        call()


def test_attributes_that_arithmetic_has_kept_are_not_trusted():
    with xarray.set_options(keep_attrs=True):
        map, truth, heights = (
            rioxarray.open_rasterio(f"{name}.tif") for name in ("map_a", "truth", "height_map")
        )
        shifted, metres, tall = map - 1, heights * 0.1, heights > 100
        more = map + 1
    with pytest.raises(mapacc.Error, match='map_nodata="none"'):
        mapacc.areas(shifted)
    with pytest.raises(mapacc.Error, match="mask_and_scale"):
        mapacc.continuous(metres, metres)
    counts = dict(zip(*np.unique(shifted, return_counts=True)))
    assert mapacc.areas(shifted, map_nodata="none").per_class.pixels.to_dict() == counts
    assert mapacc.areas(more).per_class.pixels.sum() == truth.size
    assert mapacc.areas(tall).per_class.pixels[1] == tall.sum()


def test_every_mark_of_nodata_is_heard():
    array = xarray.DataArray([[1, 2, -1, -2]], attrs={"_FillValue": -1, "missing_value": -2})
    with pytest.raises(mapacc.Error, match="several nodata"):
        mapacc.areas(array)
    assert mapacc.areas(array, map_nodata=[-1, -2]).per_class.pixels.to_dict() == {1: 1, 2: 1}
    assert (
        "Forest" not in mapacc.areas(rioxarray.open_rasterio("map_a.tif").rio.set_nodata(1)).per_class.index
    )


def test_the_file_of_an_array_names_its_classes_and_is_never_replaced():
    with rasterio.open("map_a.tif", "r+") as file:
        for held in (rioxarray.open_rasterio("map_a.tif")[:, 5:], file):
            assert mapacc.areas(held).per_class.index[0] == "Forest"
            with pytest.raises(mapacc.Error, match="input"):
                mapacc.assess(held, "truth.tif", errors="map_a.tif", overwrite=True)


def test_real_arrays_with_clashing_legends_stop_as_their_files_do(real_data):
    names = "landcover_map_l2.tif", "landcover_polygon_30m.tif"
    with pytest.raises(mapacc.Error, match="recode"):
        mapacc.assess(
            *(rioxarray.open_rasterio(real_data / "berlin" / name) for name in names), reference_nodata=0
        )


def test_coarse_coordinates_do_not_hide_a_slice():
    array = noise_file(rasterio.Affine(1, 0, 500000, 0, -1, 5800000))
    coarse = array.assign_coords(x=array.x.astype("f4"), y=array.y.astype("f4"))
    assert mapacc.assess(coarse[:, 1:], array).sample.overall_accuracy.value == 1
    with pytest.raises(mapacc.Error, match="not evenly spaced"):
        mapacc.areas(coarse.drop_isel(y=[30]))


def test_arrays_without_a_place_must_be_in_one_order():
    array = xarray.DataArray(pair(5, (20, 20))[0], {"row": range(20), "col": range(20)})
    assert mapacc.assess(array, array, **UTM).sample.overall_accuracy.value == 1
    for other in (array.T, array[::-1]):
        with pytest.raises(mapacc.Error, match="another order"):
            mapacc.assess(array, other)
