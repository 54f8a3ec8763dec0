"""Runs whose reports are hard to lay out: many classes, long names, large numbers, many maps."""

from pathlib import Path

import gis
import numpy as np
from examples import EXAMPLES, example, many_classes

WORLDCOVER = [
    "Tree cover",
    "Shrubland",
    "Grassland",
    "Cropland",
    "Built-up",
    "Bare / sparse vegetation",
    "Permanent water bodies",
    "Herbaceous wetland",
]
# They differ only in the middle.
CYRILLIC = [f"Широколиственные леса {chr(0x410 + i)} умеренного пояса с подлеском" for i in range(30)]
# The share of pixels that is wrong in each map. The best two are too close to tell apart.
ERROR_RATES = {"d": 0.3, "b": 0.1, "f": 0.6, "a": 0.095, "e": 0.45, "c": 0.2}


def worldcover():
    counts = 12345 + 100_000 * np.eye(8, dtype=int) + np.arange(64).reshape(8, 8)
    lines = [["map/reference", *WORLDCOVER], *([name, *row] for name, row in zip(WORLDCOVER, counts))]
    Path("matrix.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return ["matrix", "matrix.csv"]


def cyrillic():
    mapped, _, points = many_classes(".", 30, CYRILLIC)
    return ["assess", mapped, points, "--design", "stratified"]


def areas_by_zone():
    mapped, _, _ = many_classes(".", 18, [f"{name} {i}" for i in "ABC" for name in WORLDCOVER][:18])
    gis.vector(Path("zones.gpkg"), [(gis.box(200 * i, 0, 200 * i + 200, 400), i) for i in range(3)])
    return ["areas", mapped, "--zones", "zones.gpkg", "--zone-field", "class", "--area-unit", "m2"]


def six_maps():
    truth = gis.patchy(1, 50, 40)
    for seed, (name, rate) in enumerate(ERROR_RATES.items()):
        wrong = np.random.default_rng(seed).permutation(truth.size).reshape(truth.shape) < rate * truth.size
        gis.raster(f"{name}.tif", np.where(wrong, truth % 4 + 1, truth).astype(np.uint8))
    gis.vector(Path("points.gpkg"), [(gis.point(x, y), truth[y, x]) for y, x in np.ndindex(truth.shape)])
    maps = [f"{name}.tif" for name in ERROR_RATES]
    return ["compare", *maps, "--reference", "points.gpkg", "--design", "random"]


def masks():
    for folder in ("pred", "labels"):
        Path(folder).mkdir()
    for i in range(12):
        label = gis.patchy(i, 32, 24)
        gis.raster(f"labels/{i}.tif", label)
        gis.raster(f"pred/{i}.tif", np.where(gis.patchy(50 + i, 32, 24, 6, 3) == 1, label % 4 + 1, label))
    return ["batch", "pred", "--reference", "labels", "--pool"]


CROWDED = {
    "worldcover": worldcover,
    "cyrillic": cyrillic,
    "areas by zone": areas_by_zone,
    "six maps": six_maps,
    "masks": masks,
    "all": lambda: [*EXAMPLES["stratified"], "--all"],
    "change in full": lambda: [*EXAMPLES["change"], "--all"],
}
EVERY_KIND = [*EXAMPLES, *CROWDED]


def arguments(name):
    """Those of any kind of run, once its files are in the current folder."""
    return CROWDED[name]() if name in CROWDED else example(name)
