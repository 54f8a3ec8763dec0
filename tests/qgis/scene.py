"""A map and points whose figures can be counted by eye, and ways to run algorithms on them.

The map's columns are classes 1, 1, 2, 2. Of four points along its top row, the first three are right.
"""

import json
from pathlib import Path

import gis
from qgis.core import (
    QgsApplication,
    QgsPalettedRasterRenderer,
    QgsProcessingFeedback,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

TRUE_CLASSES = [1, 1, 2, 1]
MATRIX = [[2, 0], [1, 1]]


class Log(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.commands, self.warnings, self.shares = [], [], []
        self.progressChanged.connect(self.shares.append)

    def pushCommandInfo(self, text):
        self.commands.append(text)

    def pushWarning(self, text):
        self.warnings.append(text)


def in_project(layer):
    assert layer.isValid()
    QgsProject.instance().setCrs(
        QgsProject.instance().crs() if QgsProject.instance().count() else layer.crs()
    )
    return QgsProject.instance().addMapLayer(layer)


def raster_layer(pixels=((1, 1, 2, 2),) * 2, name="map.tif", **options):
    return in_project(
        QgsRasterLayer(str(gis.raster(Path(name).absolute(), pixels, **options)), Path(name).stem)
    )


def set_palette(layer, names, band=1):
    classes = [QgsPalettedRasterRenderer.Class(code, QColor("#102030"), name) for code, name in names.items()]
    layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), band, classes))


def points(fields=TRUE_CLASSES):
    return [(gis.point(column, 0), value) for column, value in enumerate(fields)]


def vector_layer(features=None, name="points.gpkg", **options):
    path = gis.vector(Path(name).absolute(), features or points(), **options)
    return in_project(QgsVectorLayer(str(path), path.stem))


def process(name, log=None, **parameters):
    import processing

    return processing.run(f"mapacc:{name}", parameters, feedback=log or Log())


def algorithm(name):
    return QgsApplication.processingRegistry().createAlgorithmById(f"mapacc:{name}")


def script(body, formats="GTiff GPKG"):
    """Stands in for the program."""
    Path("program").write_text(
        f'#!/bin/bash\n[ "$1" = --formats ] && exec printf "%s\\n" {formats}\n{body}\n'
    )
    Path("program").chmod(0o755)
    return Path("program").absolute()


def named(name):
    (layer,) = QgsProject.instance().mapLayersByName(name)
    return layer


def figures(name, log=None, **parameters):
    """The JSON of a run that makes nothing else."""
    unwanted = {"REPORT": None, "TABLE": None, "ERRORS": None}
    return json.loads(Path(process(name, log, **{**unwanted, **parameters})["JSON"]).read_text())


def matrix(map_layer, reference, **parameters):
    return figures("assess", MAP=map_layer, REFERENCE=reference, **parameters)["sample"]["matrix"]


def column(layer, name):
    return [feature[name] for feature in layer.getFeatures()]
