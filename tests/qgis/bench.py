"""Times the algorithms through QGIS against the commands that they log, and the panel on two sizes of sample.

Usage: MAPACC=build-release/mapacc python3 tests/qgis/bench.py

Times are the least of several runs, in seconds on the clock. The inputs go to a temporary folder.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import desktop  # noqa: E402
import gis  # noqa: E402
import numpy as np  # noqa: E402
import scene  # noqa: E402
from qgis.core import QgsProject, QgsRasterRange, QgsVectorLayer  # noqa: E402
from support import MAPACC, ROOT, run  # noqa: E402


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def compare(title, name, bare, **parameters):
    """`bare` is the command that a user of the terminal would type for the same outputs."""
    pairs = [
        (seconds(lambda: run(name, *bare, "--overwrite")), seconds(lambda: scene.process(name, **parameters)))
        for _ in range(3)
    ]
    command, qgis = map(min, zip(*pairs))
    print(f"{title:44}{command:9.2f}{qgis:9.2f}{qgis / command:7.2f}", flush=True)


def algorithms(side, count):
    pixels = gis.patchy(1, side, side, 6, 16)
    tiled = ["TILED=YES", "COMPRESS=DEFLATE"]
    layer = scene.raster_layer(pixels, f"map{side}.tif", options=tiled)
    corners = np.random.default_rng(1).integers(0, side - 4, (count, 2))
    shapes = [(gis.box(x, y, x + 4, y + 4), int(pixels[y, x])) for x, y in corners]
    reference = scene.vector_layer(shapes, f"polygons{count}.gpkg")
    size, report = f"{side:,}², {count:,} polygons", ["-o", "a.html"]
    bare = [layer.source(), reference.source(), *report]
    given = {"MAP": layer, "REFERENCE": reference}
    compare(f"areas, {side:,}²", "areas", [layer.source(), *report], MAP=layer)
    drawn = [layer.source(), "--size", 1000, "-o", "a.gpkg", *report]
    compare(f"sample, {side:,}²", "sample", drawn, MAP=layer, SIZE=1000, POINTS="TEMPORARY_OUTPUT")
    compare(f"assess, {size}", "assess", [*bare, "--errors", "a.gpkg"], **given)
    compare("  without the error layer", "assess", bare, **given, ERRORS=None)
    reference.setSubsetString("class > 1")
    compare("  and with a filter", "assess", [*bare, "--where", "class > 1"], **given, ERRORS=None)
    reference.setSubsetString("")
    reference.startEditing()
    reference.changeAttributeValue(1, 1, 2)
    compare("  or an unsaved edit", "assess", bare, **given, ERRORS=None)
    reference.rollBack()
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(9, 9)])
    compare("  or added nodata", "assess", [*bare, "--map-nodata", 9], **given, ERRORS=None)
    QgsProject.instance().clear()


def panel(window, size):
    layer = scene.raster_layer(gis.patchy(1, 1000, 1000), f"map_for_{size}.tif")
    path = Path(f"sample{size}.gpkg").absolute()
    run("sample", layer.source(), "--size", size, "-o", path)
    scene.in_project(QgsVectorLayer(str(path), "sample"))
    opening = seconds(lambda: window.label(str(path)))
    window.panel.setup.choose_map(0, layer)
    desktop.wait_until(window.panel.legend.is_complete)
    desktop.activate(window.panel.window())
    step = statistics.median(seconds(lambda: desktop.press("1")) for _ in range(90))
    assert window.panel.pad.progress.value() == 90
    print(
        f"panel, {size:,} points: opens in {opening:.2f}; saves a label and moves on in {step:.4f}",
        flush=True,
    )
    QgsProject.instance().clear()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        plugin = desktop.load_plugin(ROOT / "apps/qgis", MAPACC)
        for points in [100, 10_000, 100, 10_000]:
            panel(plugin.provider.window, points)
            for file in Path().iterdir():
                file.unlink()
        print(f"{'':44}  command     QGIS  ratio")
        algorithms(1000, 100)
        algorithms(10_980, 200_000)
    os._exit(0)  # QGIS 3.22 may crash as Python takes it apart.
