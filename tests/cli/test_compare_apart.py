"""More than two maps are counted one by one. Expected values come from numpy, on all maps together."""

import itertools

import gis
import numpy as np
import pytest
from support import result, run

WIDTH, HEIGHT = 4300, 24  # Rows longer than the stretch that is searched at once.
GAP, IGNORED = 0, 9


def spoilt_maps(random, truth, count):
    maps = np.array([truth] * count)
    for pixels in maps:
        for value in (1, 2, 3, 4, 5):
            pixels[random.random(truth.shape) < 0.05] = value
        for value in (GAP, IGNORED):
            pixels[:, 2000:][random.random((HEIGHT, WIDTH - 2000)) < 0.02] = value
    return maps


def fields(random, path):
    """Boxes with a class each, of which some overlap. Gives the class of each pixel, or 0 in a conflict."""
    features, under = [], np.zeros((10, HEIGHT, WIDTH), bool)
    for left in [0, *random.integers(0, WIDTH - 60, 150)]:
        right, top = (WIDTH, 21) if left == 0 else (left + random.integers(2, 60), random.integers(0, 14))
        label = int(random.choice([1, 2, 3, 4, IGNORED]))
        features.append((gis.box(left, top, right, top + 3 + left % 5), label))
        under[label, top : top + 3 + left % 5, left:right] = True
    gis.vector(path, features)
    return np.where(under.sum(0) == 1, under.argmax(0), GAP)


@pytest.mark.parametrize("seed", range(6))
def test_pixels_are_judged_on_the_ground_that_all_maps_share(tmp_path, seed):
    random = np.random.default_rng(seed)
    truth = gis.patchy(seed, WIDTH, HEIGHT)
    if seed % 2:
        truth[:, :900] = GAP
        truth[:, 3000:3100] = IGNORED
        reference = gis.raster("truth.tif", truth, nodata=GAP)
    else:
        reference, truth = "fields.gpkg", fields(random, tmp_path / "fields.gpkg")
    maps = spoilt_maps(random, np.where(truth == GAP, 1, truth).astype(np.uint8), 2 + seed)
    files = [
        gis.raster(f"map{n}.tif", pixels.astype([np.uint8, np.int16, np.float32][n % 3]), nodata=GAP)
        for n, pixels in enumerate(maps)
    ]
    gis.vector(tmp_path / "aoi.gpkg", [(gis.box(10, 1, 4290, HEIGHT), 1)])
    options = ["--ignore", IGNORED, "--recode-map", "5=4", "--aoi", "aoi.gpkg", "--threads", 1 + seed // 3]
    found = result("compare", *files, "--reference", reference, *options)

    used = ~np.isin([truth, *maps], (GAP, IGNORED)).any(0)
    used[0] = used[:, :10] = used[:, 4290:] = False
    truth, maps = truth[used], np.minimum(maps[:, used], 4)
    for pixels, own in zip(maps, found["results"], strict=True):
        assert own["sample"]["matrix"] == np.histogram2d(pixels, truth, np.arange(5) + 0.5)[0].tolist()
    for pair, (first, second) in zip(found["pairs"], itertools.combinations(maps == truth, 2), strict=True):
        assert pair["only_first_right"] == (first & ~second).sum()
        assert pair["only_second_right"] == (second & ~first).sum()
        assert pair["overall_accuracy_difference"]["value"] == pytest.approx(first.mean() - second.mean())


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("unit", ["pixel", "feature"])
def test_units_that_are_left_out_set_no_maps_apart(tmp_path, count, unit):
    """What one map alone has right, less what the other alone has, is the difference of their diagonals."""
    random = np.random.default_rng(count)
    truth = gis.patchy(1, WIDTH, HEIGHT)
    features = []
    for left in range(0, WIDTH - 9, 9):
        shape = gis.box(left, 0, left + 7, 5) if left % 2 else gis.point(left, 2)
        label = [1 + left % 4, None, IGNORED][random.choice(3, p=[0.8, 0.1, 0.1]) if left else 0]
        stratum = "ab"[left % 2] if left % 7 or not left else None
        features.append((shape, {"class": label, "stratum": stratum, "year": int(left % 5)}))
    gis.vector(tmp_path / "fields.gpkg", features)
    gis.vector(tmp_path / "training.gpkg", [(gis.box(0, 0, 500, HEIGHT), 1)])
    maps = spoilt_maps(random, truth, count)
    files = [gis.raster(f"map{n}.tif", pixels, nodata=GAP) for n, pixels in enumerate(maps)]
    found = result(
        *("compare", *files, "--reference", "fields.gpkg", "--unit", unit, "--ignore", IGNORED),
        *("--training", "training.gpkg", "--where", "year > 0", "--accept", "units_outside_strata"),
        *("--stratum-field", "stratum", "--strata-sizes", "a=1,b=3"),
    )
    right = [np.trace(own["sample"]["matrix"]) for own in found["results"]]
    leads = [pair["only_first_right"] - pair["only_second_right"] for pair in found["pairs"]]
    assert leads == [first - second for first, second in itertools.combinations(right, 2)]
    assert any(leads)


def test_twenty_maps_of_noise_are_compared_on_every_pixel():
    """Their classes combine in more ways than the limit for one table."""
    truth, *maps = np.random.default_rng(1).integers(1, 5, (21, 1030, 1030), np.uint8)
    files = [gis.raster(f"map{n}.tif", pixels) for n, pixels in enumerate(maps)]
    found = result("compare", *files, "--reference", gis.raster("truth.tif", truth))
    leads = [pair["overall_accuracy_difference"]["value"] for pair in found["pairs"]]
    accuracies = [(pixels == truth).mean() for pixels in maps]
    assert leads == pytest.approx([first - second for first, second in itertools.combinations(accuracies, 2)])


@pytest.mark.parametrize("options", [[], ["--priors", "1=1,2=1"]])
def test_one_stop_names_the_doubts_of_all_maps(options):
    """Those come before the lack of a prior, which the map without a doubt runs into."""
    truth = gis.patchy(1, 60, 60)
    files = [gis.raster(f"map{shift}.tif", truth + shift) for shift in (10, 0, 20)]
    stopped = run("compare", *files, "--reference", gis.raster("truth.tif", truth), *options, expect=1).stderr
    assert [name in stopped for name in ("map10.tif", "map0.tif", "map20.tif")] == [True, False, True]
