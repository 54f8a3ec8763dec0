"""What the benchmark runs, and the goals."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Optional

import numpy as np
from inputs import DEFLATE, DEGREES, TILED, UTM, Inputs

TILE = 10980
HUGE = 36000


@dataclass
class Job:
    maps: list[str]
    reference: Optional[str]
    command: str = "assess"
    options: list[str] = field(default_factory=list)
    numpy: Optional[str] = "matrix"  # The job for numpy_tool.py; None where it would run out of memory.
    decoded: Optional[list[str]] = None  # The files that the floor reads, where the map only refers to them.
    ties: int = (
        0  # Counts that may differ: mapacc takes a position within 1e-7 pixels of an edge to be on it.
    )


@dataclass
class Workload:
    key: str
    title: str
    make: Callable[[Inputs], Job]
    faster_than_numpy: Optional[float] = None
    of_the_floor: Optional[float] = 2
    rivals: tuple[str, ...] = ()


def small(i: Inputs) -> Job:
    return Job([i.raster("small", 1000, i.class_rows(1000), options=())], i.polygons(1000, 100, 0.05))


def fields(i: Inputs, suffix: str = "gpkg", epsg: int = UTM[0]) -> str:
    return i.polygons(TILE, 2000, 0.05, suffix=suffix, epsg=epsg)


def stored_as(name: str, dtype: type, *options: str) -> Callable[[Inputs], Job]:
    """The tile in another encoding, against a wall-to-wall reference."""
    return lambda i: Job([i.raster(name, TILE, i.class_rows(TILE), dtype, options)], i.map(TILE, 0))


def pair(
    name: str, classes: int = 10, speckle: float = 0.02, degrees: bool = False
) -> Callable[[Inputs], Job]:
    def make(i: Inputs) -> Job:
        first, second = (
            i.raster(
                f"{name}-{version}",
                TILE,
                i.class_rows(TILE, classes, version, speckle),
                place=DEGREES if degrees else UTM,
            )
            for version in (1, 0)
        )
        return Job([first], second)

    return make


def other_grid(name: str, size: int, epsg: int, x: float, y: float, step: float) -> Callable[[Inputs], Job]:
    def make(i: Inputs) -> Job:
        place = (epsg, (x, step, 0.0, y, 0.0, -step))
        reference = i.raster(name, size, i.class_rows(size, version=0), place=place)
        return Job([i.map(TILE)], reference, ties=0 if epsg == UTM[0] else 20)

    return make


def mosaic(size: int, across: int, down: int) -> Callable[[Inputs], Job]:
    def make(i: Inputs) -> Job:
        return Job(
            [i.mosaic(f"mosaic-{size}", i.map(size), across, down)],
            None,
            "areas",
            numpy=None,
            decoded=[i.map(size)] * (across * down),
        )

    return make


def batch(count: int) -> Callable[[Inputs], Job]:
    def make(i: Inputs) -> Job:
        maps = [i.map(3660, 1 + number % 40) for number in range(count)]
        return Job(maps, i.polygons(3660, 5000, 0.2), "batch", numpy="matrix" if count <= 40 else None)

    return make


def dates(command: str) -> Callable[[Inputs], Job]:
    def make(i: Inputs) -> Job:
        names = [f"date{number}" for number in range(1, 31)]
        options = ["--fields", ",".join(names)] if command == "change" else []
        maps = [i.map(3660, number) for number in range(1, 31)]
        return Job(maps, i.dated_points(3660, 1000, names), command, [*options, "--design", "random"], None)

    return make


def scores(i: Inputs) -> Job:
    truth = i.raster("truth-of-scores", 3000, i.class_rows(3000, 4, 0))
    return Job(
        [i.raster("scores", 3000, i.score_rows(3000, 4), np.float32, bands=4)],
        truth,
        "scores",
        ["--classes", "1,2,3,4"],
        "scores",
    )


def continuous(i: Inputs) -> Job:
    first, second = (
        i.raster(f"heights-{error}", 6000, i.height_rows(6000, error), np.float32) for error in (3, 1)
    )
    return Job([first], second, "continuous", numpy="continuous")


def masks(i: Inputs) -> Job:
    return Job([i.masks(5000, 1)], i.masks(5000, 0), "batch", ["--pool", "--design", "random"], "masks")


BOTH = ("otb", "grass")
STRATIFIED = ["--design", "stratified"]

MAIN = [
    Workload("small", "1,000², uncompressed, 100 polygons", small, 5, 1.2, BOTH),
    Workload("tile", "10,980², 2,000 polygons", lambda i: Job([i.map(TILE)], fields(i)), 8, 1.25, BOTH),
    Workload(
        "strips",
        "the same in LZW strips",
        lambda i: Job([i.raster("strips", TILE, i.class_rows(TILE), options=["COMPRESS=LZW"])], fields(i)),
        5,
        1.25,
        BOTH,
    ),
    Workload(
        "parcels",
        "10,980², 200,000 polygons over half of it",
        lambda i: Job([i.map(TILE)], i.polygons(TILE, 200_000, 0.5)),
        5,
        2,
        ("otb",),
    ),
    Workload("pair", "36,000² against 36,000²", lambda i: Job([i.map(HUGE)], i.map(HUGE, 0)), 8, 1.35, BOTH),
    Workload(
        "areas",
        "36,000², 1,000 points, class areas",
        lambda i: Job([i.map(HUGE)], i.points(HUGE, 1000), options=STRATIFIED, numpy="areas"),
        8,
        1.25,
    ),
    Workload("batch", "40 maps of 3,660², 5,000 polygons", batch(40), 5, 1.4),
    Workload("scores", "`scores`, 4 bands of 3,000² against a raster", scores, 3, None),
    Workload("continuous", "`continuous`, 6,000² against 6,000²", continuous, 3, None),
    Workload("masks", "5,000 pairs of 512² PNG masks", masks, 2, 1.3),
]

WIDE = [
    Workload("uint16", "16-bit map against a raster", stored_as("uint16", np.uint16, *DEFLATE)),
    Workload("int32", "32-bit", stored_as("int32", np.int32, *DEFLATE)),
    Workload("float", "float", stored_as("float", np.float32, *DEFLATE)),
    Workload("zstd", "ZSTD", stored_as("zstd", np.uint8, *TILED, "COMPRESS=ZSTD")),
    Workload("raw", "uncompressed strips", stored_as("raw", np.uint8)),
    Workload("classes", "250 classes", pair("classes", classes=250)),
    Workload("noise", "pure noise, 250 classes", pair("noise", classes=250, speckle=3)),
    Workload("degrees", "grids in degrees", pair("degrees", degrees=True)),
    Workload("coarse", "reference raster at 30 m", other_grid("coarse", 3661, 32633, 299993, 5300007, 30)),
    Workload(
        "warp", "reference raster in another CRS", other_grid("warp", TILE, 3035, 4470000, 2752000, 10.5)
    ),
    Workload(
        "reproject", "2,000 polygons in another CRS", lambda i: Job([i.map(TILE)], fields(i, epsg=4326))
    ),
    Workload(
        "shapefile",
        "200,000 polygons in a shapefile",
        lambda i: Job([i.map(TILE)], i.polygons(TILE, 200_000, 0.5, suffix="shp")),
    ),
    Workload("million", "a million points", lambda i: Job([i.map(TILE)], i.points(TILE, 1_000_000))),
    Workload(
        "giants",
        "4 polygons of 100,000 vertices",
        lambda i: Job([i.map(TILE)], i.polygons(TILE, 4, 0.5, vertices=100_000)),
    ),
    Workload("sparse", "36,000², 100 points", lambda i: Job([i.map(HUGE)], i.points(HUGE, 100))),
    Workload("vrt", "`areas`, VRT of 16 maps of 3,660²", mosaic(3660, 4, 4)),
    Workload("count", "`areas`, 36,000²", lambda i: Job([i.map(HUGE)], None, "areas", numpy=None)),
    # Its goal is twice the line above, which is near the floor.
    Workload(
        "sample",
        "`sample`, 1,000 points from 36,000²",
        lambda i: Job([i.map(HUGE)], None, "sample", ["--size", "1000", "--seed", "1"], None),
    ),
    Workload("dates", "`batch`, 30 maps of 3,660², 1,000 points, class areas", dates("batch")),
    # Its goal is 1.5 times the line above.
    Workload("change", "`change`, the same as 30 dates", dates("change"), of_the_floor=None),
]

MEMORY = [
    Workload("mosaic", "`areas`, VRT of 10 maps of 36,000²", mosaic(HUGE, 5, 2)),
    Workload("thousands", "4,000 maps of 3,660², 5,000 polygons", batch(4000), of_the_floor=1.4),
]

GROUPS = {"main": MAIN, "wide": WIDE, "memory": MEMORY}
