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


def test_twenty_maps_of_noise_are_compared_on_every_pixel():
    """Their classes combine in more ways than the limit for one table."""
    truth, *maps = np.random.default_rng(1).integers(1, 5, (21, 1030, 1030), np.uint8)
    files = [gis.raster(f"map{n}.tif", pixels) for n, pixels in enumerate(maps)]
    found = result("compare", *files, "--reference", gis.raster("truth.tif", truth))
    leads = [pair["overall_accuracy_difference"]["value"] for pair in found["pairs"]]
    accuracies = [(pixels == truth).mean() for pixels in maps]
    assert leads == pytest.approx([first - second for first, second in itertools.combinations(accuracies, 2)])


def test_one_stop_names_the_doubts_of_all_maps():
    truth = gis.patchy(1, 60, 60)
    files = [gis.raster(f"map{shift}.tif", truth + shift) for shift in (10, 0, 20)]
    stopped = run("compare", *files, "--reference", gis.raster("truth.tif", truth), expect=1).stderr
    assert [name in stopped for name in ("map10.tif", "map0.tif", "map20.tif")] == [True, False, True]
