"""A seeded landscape with references of every kind, whole and cut into tiles."""

import gis
import numpy as np
import pytest

WIDTH, HEIGHT = 90, 70
NAMES = {1: "Forest", 2: "Crops", 3: "Grass", 4: "Water"}
# Left, top, right and bottom. No feature lies on the last.
WINDOWS = [(0, 0, 37, 29), (37, 0, 80, 29), (0, 29, 37, 70), (37, 29, 80, 70), (80, 0, 90, 70)]


def grid_at(left, top):
    x, size, _, y, _, _ = gis.GRID
    return (x + left * size, size, 0.0, y - top * size, 0.0, -size)


def cut(folder, pixels, windows, stem="tile"):
    return [
        gis.raster(
            folder / f"{stem}{i}.tif",
            pixels[top:bottom, left:right],
            grid_at(left, top),
            nodata=0,
            names=NAMES,
        )
        for i, (left, top, right, bottom) in enumerate(windows)
    ]


def landscape(folder):
    """Writes whole.tif, truth.tif, fine.tif, strata.tif, points.gpkg and polygons.gpkg. Gives the map."""
    random = np.random.default_rng(5)
    truth = gis.patchy(1, WIDTH, HEIGHT)
    pixels = np.where(random.random(truth.shape) < 0.7, truth, gis.patchy(2, WIDTH, HEIGHT, patch=3))
    pixels[25:33, 30:40] = 0
    gis.raster(folder / "whole.tif", pixels, nodata=0, names=NAMES)
    gis.raster(folder / "truth.tif", truth, nodata=0)
    fine = (gis.GRID[0], 5.0, 0.0, gis.GRID[3], 0.0, -5.0)
    gis.raster(folder / "fine.tif", np.kron(truth, np.ones((2, 2), np.uint8))[:, :150], fine, nodata=0)
    gis.raster(folder / "strata.tif", gis.patchy(3, WIDTH, HEIGHT, classes=2, patch=20))

    def fields(column, row):
        return {"class": int(truth[int(row) % HEIGHT, int(column) % WIDTH]), "half": "NS"[int(row > 40)]}

    places = [(random.uniform(0, 79), random.uniform(0, 70)) for _ in range(150)]
    places += [(37, 10), (10, 29), (37, 29), (37, 50.5), (-5, 3)]  # On seams, and off the map.
    gis.vector(folder / "points.gpkg", [(f"POINT ({gis.world(*at)})", fields(*at)) for at in places])

    corners = [(random.uniform(-4, 70), random.uniform(-4, 66)) for _ in range(70)]
    boxes = [(x, y, x + random.uniform(2, 9), y + random.uniform(2, 9)) for x, y in corners]
    boxes += [(33, 22, 42, 36), (36.7, 5.6, 37.2, 5.9), (36.9, 60.2, 37.8, 60.8), (-30, 0, -20, 9)]
    gis.vector(folder / "polygons.gpkg", [(gis.box(*box), fields(*box[:2])) for box in boxes])
    gis.vector(folder / "aoi.gpkg", [(gis.box(2, 31, 75, 68), 1)])
    gis.vector(
        folder / "zones.gpkg",
        [(gis.box(0, 0, 50, 20), {"zone": "a"}), (gis.box(0, 20, 70, 70), {"zone": "b"})],
    )
    return pixels


def flatten(value, path=""):
    if not isinstance(value, (dict, list)):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, item in items for key, leaf in flatten(item, f"{path}/{name}").items()}


def assert_same_result(found, expected):
    """Everything but the provenance and the wording of warnings."""

    def figures(result):
        kept = {
            key: value
            for key, value in result.items()
            if key not in ("command", "inputs", "options", "versions")
        }
        return flatten(
            {**kept, "warnings": sorted({warning["code"] for warning in result.get("warnings", [])})}
        )

    assert figures(found) == pytest.approx(figures(expected), rel=1e-9, abs=1e-12)
