"""Paths off the main road, each at two sizes, and where it has one beside a job that does as much work."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Optional

import numpy as np
from inputs import DEFLATE, UTM, Array, Inputs
from workloads import STRATIFIED, TILE

# A command line, from the inputs and a size. MAPACC stands for the program, and SCRATCH for a folder.
Command = Callable[[Inputs, int], list[str]]
MAPACC = "{mapacc}"
SCRATCH = "{scratch}"

SCENE = 3660
RANDOM = ("--design", "random")
EQUAL = ("--priors", "equal")
NEW_SAMPLE = ("--seed", "1", "-o", f"{SCRATCH}/sample.gpkg", "--overwrite")


@dataclass
class CodePath:
    key: str
    title: str  # With {} for the size.
    sizes: tuple[int, int]
    command: Command
    beside: Optional[tuple[str, Command]] = None
    goal: str = ""

    def heading(self) -> str:
        return self.title.format(" and ".join(f"{size:,}" for size in self.sizes))


def mapacc(*arguments: str) -> list[str]:
    return [MAPACC, *arguments, *([] if "--format" in arguments else ["--format", "json"])]


def scenes(i: Inputs, count: int) -> list[str]:
    return [i.map(SCENE, number) for number in range(1, count + 1)]


def on_points(command: str) -> Command:
    return lambda i, n: mapacc(command, *scenes(i, n), "--reference", i.points(SCENE, 1000), *RANDOM)


def on_polygons(command: str) -> Command:
    return lambda i, n: mapacc(command, *scenes(i, n), "--reference", i.polygons(SCENE, 5000, 0.2), *EQUAL)


def on_pixels(command: str) -> Command:
    return lambda i, n: mapacc(command, *scenes(i, n), "--reference", i.map(SCENE, 0))


def in_strips(i: Inputs, width: int) -> str:
    return i.raster(f"wide-{width}", width, i.class_rows(width), options=["COMPRESS=DEFLATE"], height=2048)


def wide_in_another_crs(layout: str) -> Command:
    def command(i: Inputs, width: int) -> list[str]:
        place = (3857, (1371000.0, 5.0, 0.0, 6079000.0, 0.0, -5.0))
        options = DEFLATE if layout == "tiles" else ["COMPRESS=DEFLATE"]
        name = f"mercator-{layout}-{width}"
        reference = i.raster(name, width, i.class_rows(width), options=options, place=place, height=2048)
        return mapacc("assess", i.map(TILE), reference, "--accept", "codes_differ")

    return command


def south_up(suffix: str, options: str, swapped: bool) -> Command:
    def command(i: Inputs, size: int) -> list[str]:
        x, step, _, y, _, _ = UTM[1]
        place = (UTM[0], (x, step, 0.0, y - step * size, 0.0, step))
        rows = i.class_rows(size)
        flipped = i.raster(
            f"south-up-{size}", size, lambda top, count: rows(size - top - count, count)[::-1], place=place
        )
        pair = [flipped, i.copy(f"in-one-piece-{size}.{suffix}", i.map(size, 0), options.format(size))]
        return mapacc("assess", *(pair[::-1] if swapped else pair))

    return command


def labels(rng: np.random.Generator, rows: int, classes: int = 10) -> dict[str, Array]:
    """Four rows in five agree."""
    truth = rng.integers(classes, size=rows)
    return {"map": np.where(rng.random(rows) < 0.8, truth, rng.integers(classes, size=rows)), "class": truth}


def rows_of(i: Inputs, rows: int) -> str:
    return i.table(f"labels-{rows}", lambda rng: labels(rng, rows))


def crosstab(i: Inputs, rows: int) -> list[str]:
    script = "import pandas, sys; t = pandas.read_csv(sys.argv[1]); pandas.crosstab(t['map'], t['class'])"
    return [sys.executable, "-c", script, rows_of(i, rows)]


def by_zone(i: Inputs, zones: int) -> str:
    return i.table(
        f"zoned-{zones}", lambda rng: {**labels(rng, 20 * zones), "zone": np.arange(20 * zones) % zones}
    )


def strata_as_zones(i: Inputs, zones: int) -> list[str]:
    sizes = i.table(
        f"sizes-{zones}", lambda rng: {"stratum": np.arange(zones), "area": rng.integers(500, 999, zones)}
    )
    return mapacc(
        "labels", by_zone(i, zones), "--by", "zone", "--stratum-field", "zone", "--strata-sizes", sizes
    )


def zones_as_csv(i: Inputs, zones: int) -> list[str]:
    return mapacc("labels", by_zone(i, zones), "--by", "zone", *RANDOM, "--format", "csv")


def chips(pooled: bool) -> Command:
    def command(i: Inputs, count: int) -> list[str]:
        files = i.chips(TILE, round(count**0.5))
        points = i.points(TILE, 100_000)
        if pooled:
            return mapacc("batch", *files, "--pool", "--reference", points, *RANDOM)
        return mapacc("assess", i.joined(f"chips-{count}", files), points, *RANDOM)

    return command


def scores(i: Inputs, points: int) -> list[str]:
    bands = i.raster("scores-10", 2000, i.score_rows(2000, 10), np.float32, bands=10)
    return mapacc("scores", bands, i.points(2000, points), "--classes", "1,2,3,4,5,6,7,8,9,10", *RANDOM)


def errors(i: Inputs, polygons: int) -> list[str]:
    layer = ["--errors", f"{SCRATCH}/errors.gpkg", "--overwrite"]
    return mapacc("assess", i.map(TILE), i.polygons(TILE, polygons, polygons / 400_000), *layer)


def sample(i: Inputs, points: int) -> list[str]:
    return [MAPACC, "sample", i.map(TILE), "--size", str(points), *NEW_SAMPLE]


def estimated_priors(rows_in_class: int) -> Command:
    def command(i: Inputs, classes: int) -> list[str]:
        rows = rows_in_class * classes
        table = i.table(f"classes-{classes}-{rows}", lambda rng: labels(rng, rows, classes))
        areas = i.table(
            f"areas-{classes}",
            lambda rng: {"class": np.arange(classes), "area": rng.integers(500, 999, classes)},
        )
        return mapacc("labels", table, "--priors", "estimate", "--strata-sizes", areas)

    return command


def weighted(*options: str) -> Command:
    def command(i: Inputs, rows: int) -> list[str]:
        def columns(rng: np.random.Generator) -> dict[str, Array]:
            weights = rng.uniform(1, 9, rows).round(2)
            return {**labels(rng, rows), "weight": weights, "site": rng.integers(rows // 10, size=rows)}

        return mapacc("labels", i.table(f"weighted-{rows}", columns), *options)

    return command


def change(maps: list[str], i: Inputs, dates: int) -> list[str]:
    names = [f"date{number}" for number in range(1, dates + 1)]
    points = i.dated_points(SCENE, 1000, names)
    return mapacc("change", *maps, "--reference", points, "--fields", ",".join(names), *RANDOM)


def dates_as_bands(interleave: str) -> Command:
    def command(i: Inputs, dates: int) -> list[str]:
        options = "".join(
            f" -co {each}" for each in (*DEFLATE, f"INTERLEAVE={interleave}", "PHOTOMETRIC=MINISBLACK")
        )
        stack = i.joined(f"dates-{dates}", scenes(i, dates), as_bands=True)
        return change([i.copy(f"dates-{dates}-{interleave}.tif", stack, options)], i, dates)

    return command


def dates_on_other_grids(i: Inputs, dates: int) -> list[str]:
    """Every other date has pixels of twice the size."""
    maps = scenes(i, dates)
    options = "-outsize 50% 50%" + "".join(f" -co {each}" for each in DEFLATE)
    maps[1::2] = [i.copy(f"coarse-{2 * n + 2}.tif", each, options) for n, each in enumerate(maps[1::2])]
    return change(maps, i, dates)


def points_with(options: Callable[[Inputs, int], list[str]]) -> Command:
    return lambda i, n: mapacc("assess", i.map(TILE), i.points(TILE, n), *options(i, n))


def interpreters(i: Inputs, points: int) -> list[str]:
    def columns(rng: np.random.Generator) -> dict[str, Array]:
        mapped, truth = (np.repeat(each, 3) for each in labels(rng, points).values())
        seen = np.where(rng.random(3 * points) < 0.9, truth, rng.integers(10, size=3 * points))
        return {
            "id": np.arange(3 * points) // 3,
            "who": np.arange(3 * points) % 3,
            "map": mapped,
            "class": seen,
        }

    return mapacc("labels", i.table(f"votes-{points}", columns), "--interpreter-field", "who", *RANDOM)


def second_choices(i: Inputs, rows: int) -> list[str]:
    table = i.table(
        f"second-{rows}", lambda rng: {**labels(rng, rows), "second": rng.integers(10, size=rows)}
    )
    return mapacc("labels", table, "--alternate-field", "second", *RANDOM)


def shares(i: Inputs, rows: int) -> list[str]:
    def columns(rng: np.random.Generator) -> dict[str, Array]:
        mapped = rng.integers(3, size=rows)
        tenths = np.where((mapped == np.arange(3)[:, None]), 6, 0) + rng.multinomial(4, [1 / 3] * 3, rows).T
        return {"map": mapped, **{f"share{k}": own / 10 for k, own in enumerate(tenths)}}

    return mapacc(
        "labels", i.table(f"shares-{rows}", columns), "--shares", "0=share0,1=share1,2=share2", *RANDOM
    )


def heights(i: Inputs, points: int) -> list[str]:
    mapped = i.raster("heights-3", 6000, i.height_rows(6000, 3), np.float32)
    return mapacc("continuous", mapped, i.points(6000, points), "--field", "class", *RANDOM)


def rasters_with(*options: str) -> Command:
    return lambda i, n: mapacc("assess", i.map(n), i.map(n, 0), *options)


def vector_map(i: Inputs, polygons: int) -> list[str]:
    layer = i.polygons(TILE, polygons, polygons / 400_000)
    return mapacc("assess", layer, i.points(TILE, 100_000), "--pixel-size", "10", *RANDOM)


def zones(i: Inputs, count: int) -> list[str]:
    outlines = ["--zones", i.squares(TILE, count, count), "--zone-field", "class"]
    return mapacc("assess", i.map(TILE), i.points(TILE, 100_000), *STRATIFIED, *outlines)


ONE_STRIP = "-co COMPRESS=DEFLATE -co BLOCKYSIZE={}"
POINTS = (10_000, 100_000)
ROWS = (100_000, 1_000_000)

PATHS = [
    CodePath(
        "compare-points",
        "`compare`, {} maps, 1,000 points",
        (2, 20),
        on_points("compare"),
        ("`batch`", on_points("batch")),
        "2x",
    ),
    CodePath(
        "compare-polygons",
        "`compare`, {} maps, 5,000 polygons",
        (2, 20),
        on_polygons("compare"),
        ("`batch`", on_polygons("batch")),
        "3x",
    ),
    CodePath(
        "compare-rasters",
        "`compare`, {} maps, against a raster",
        (2, 20),
        on_pixels("compare"),
        ("`batch`", on_pixels("batch")),
        "3x",
    ),
    CodePath(
        "wide-warped",
        "Strips {} wide in another CRS",
        (14_400, 144_000),
        wide_in_another_crs("strips"),
        ("tiles", wide_in_another_crs("tiles")),
        "1.5x",
    ),
    CodePath(
        "wide-vrt",
        "`areas`, a VRT over strips {} wide",
        (14_400, 144_000),
        lambda i, n: mapacc("areas", i.joined(f"wide-{n}", [in_strips(i, n)])),
        ("the TIFF", lambda i, n: mapacc("areas", in_strips(i, n))),
        "1.5x",
    ),
    CodePath(
        "south-png",
        "A south-up map against a PNG, {}²",
        (SCENE, TILE),
        south_up("png", "-co ZLEVEL=1", False),
        ("swapped", south_up("png", "-co ZLEVEL=1", True)),
        "1.5x",
    ),
    CodePath(
        "south-strip",
        "The same against a TIFF of one strip, {}²",
        (SCENE, TILE),
        south_up("tif", ONE_STRIP, False),
        ("swapped", south_up("tif", ONE_STRIP, True)),
        "1.5x",
    ),
    CodePath("strata-zones", "{} strata that are also zones", (300, 3000), strata_as_zones, goal="linear"),
    CodePath(
        "pool",
        "`--pool` of {} chips, 100,000 points",
        (400, 3969),
        chips(True),
        ("a VRT", chips(False)),
        "1x",
    ),
    CodePath(
        "stack",
        "{} scene-wide polygons on top of each other",
        (25, 250),
        lambda i, n: mapacc("assess", i.map(TILE), i.stack(TILE, n)),
        goal="linear",
    ),
    CodePath("zones-csv", "{} zones as CSV", (400, 4000), zones_as_csv, goal="200 MB"),
    CodePath(
        "labels",
        "`labels`, {} rows",
        (500_000, 5_000_000),
        lambda i, n: mapacc("labels", rows_of(i, n), *RANDOM),
        ("pandas", crosstab),
        "0.5x, 200 MB",
    ),
    CodePath(
        "clusters",
        "{} rows with weights and scattered clusters",
        ROWS,
        weighted("--weight-field", "weight", "--cluster-field", "site"),
        ("without", weighted(*RANDOM)),
        "1.5x",
    ),
    CodePath("score-points", "`scores`, 10 bands, {} points", ROWS, scores, goal="300 MB"),
    CodePath("errors", "`--errors`, {} polygons", (20_000, 200_000), errors),
    CodePath("draw", "`sample`, {} points to a GeoPackage", ROWS, sample),
    CodePath(
        "priors",
        "`--priors estimate`, {} classes, 50 rows each",
        (100, 1000),
        estimated_priors(50),
        goal="10 s",
    ),
    CodePath(
        "dense-priors",
        "The same, {} classes, 1,500 rows each",
        (100, 1000),
        estimated_priors(1500),
        goal="10 s",
    ),
    CodePath(
        "bands",
        "`change`, {} bands interleaved by pixel",
        (3, 30),
        dates_as_bands("PIXEL"),
        ("by band", dates_as_bands("BAND")),
    ),
]

FEATURES = [
    CodePath("points", "`--design stratified`, {} points", POINTS, points_with(lambda *_: STRATIFIED)),
    CodePath(
        "polygons",
        "`--priors`, {} polygons",
        (20_000, 200_000),
        lambda i, n: mapacc("assess", i.map(TILE), i.polygons(TILE, n, n / 400_000), *EQUAL),
    ),
    CodePath("report", "Two rasters of {}² to a page", (SCENE, TILE), rasters_with("--format", "html")),
    CodePath(
        "error-raster",
        "`--errors` as a raster of {}²",
        (SCENE, TILE),
        rasters_with("--errors", f"{SCRATCH}/errors.tif", "--overwrite"),
    ),
    CodePath(
        "transitions",
        "`areas` of two dates, {}²",
        (SCENE, TILE),
        lambda i, n: mapacc("areas", i.map(n), i.map(n, 0)),
    ),
    CodePath(
        "buffer",
        "`sample --buffer`, {}²",
        (SCENE, TILE),
        lambda i, n: [MAPACC, "sample", i.map(n), "--buffer", "1=3", "--size", "1000", *NEW_SAMPLE],
    ),
    CodePath("heights", "`continuous`, {} points", POINTS, heights),
    CodePath("second", "`--alternate-field`, {} rows", ROWS, second_choices),
    CodePath("shares", "`--shares`, {} rows", ROWS, shares),
    CodePath(
        "strata", "`--strata`, {} points", POINTS, points_with(lambda i, _: ["--strata", i.map(TILE, 0)])
    ),
    CodePath(
        "post-strata",
        "`--design post-stratified`, {} points",
        POINTS,
        points_with(lambda *_: ["--design", "post-stratified"]),
    ),
    CodePath("window", "`--window 5`, {} points", POINTS, points_with(lambda *_: [*RANDOM, "--window", "5"])),
    CodePath(
        "training",
        "`--training`, {} points and a fifth as many polygons",
        POINTS,
        points_with(
            lambda i, n: [
                *RANDOM,
                "--training",
                i.polygons(TILE, n // 5, n / 2e6),
                "--training-distance",
                "100",
            ]
        ),
    ),
    CodePath("zones", "`--zones`, {} outlines, 100,000 points", (100, 1000), zones),
    CodePath("interpreters", "Three interpreters, {} points", (30_000, 300_000), interpreters),
    CodePath("vector-map", "A map of {} polygons, 100,000 points", (20_000, 200_000), vector_map),
    CodePath(
        "pairs",
        "{} pairs of masks",
        (500, 5000),
        lambda i, n: mapacc("batch", i.masks(n, 1), "--reference", i.masks(n, 0), "--pool", *RANDOM),
    ),
    CodePath(
        "compare-masks",
        "`compare`, 2 models, {} masks",
        (500, 5000),
        lambda i, n: mapacc("compare", i.masks(n, 1), i.masks(n, 2), "--reference", i.masks(n, 0), *RANDOM),
    ),
    CodePath(
        "many-dates",
        "`change`, {} dates",
        (3, 30),
        lambda i, n: change(scenes(i, n), i, n),
        ("`batch`", on_points("batch")),
        "1.5x",
    ),
    CodePath("grids", "The same on two grids, {} dates", (3, 30), dates_on_other_grids),
]

GROUPS = {"paths": PATHS, "features": FEATURES}
