"""What the canvas shows while a point is labelled."""

import math
from collections.abc import Sequence
from typing import Optional

from osgeo import gdal
from qgis import core
from qgis.core import QgsCoordinateReferenceSystem as Crs
from qgis.core import QgsGeometry, QgsMapLayer, QgsPointXY, QgsProject, QgsRasterLayer, QgsWkbTypes
from qgis.gui import QgsMapCanvas, QgsRubberBand
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor

from ..job import file_of, real_path
from ..outputs import REVEALS_MAP
from ..rasters import open_raster

_PIXELS_IN_VIEW = 20
_SCALE_WITHOUT_PIXELS = 2000


def _transformed(shape: QgsGeometry, source: Crs, target: Crs) -> QgsGeometry:
    shape = QgsGeometry(shape)
    shape.transform(core.QgsCoordinateTransform(source, target, QgsProject.instance()))
    return shape


def _grid_of(layer: QgsRasterLayer) -> Sequence[float]:
    """The file's own, as QGIS shows a rotated grid upright."""
    source = open_raster(layer)
    corner = layer.extent().xMinimum(), layer.extent().yMaximum()
    upright = (corner[0], layer.rasterUnitsPerPixelX(), 0, corner[1], 0, -layer.rasterUnitsPerPixelY())
    return source and source.GetGeoTransform(can_return_null=True) or upright


def _show_the_same(one: QgsMapLayer, other: QgsMapLayer) -> bool:
    """Whatever their filters and options, and however their paths are spelt."""
    if one.providerType() != other.providerType() or not (file_of(one) and file_of(other)):
        return bool(one.source() == other.source())
    decode = core.QgsProviderRegistry.instance().decodeUri
    tables = {decode(layer.providerType(), layer.source()).get("layerName") for layer in (one, other)}
    return real_path(file_of(one)) == real_path(file_of(other)) and len(set(filter(None, tables))) < 2


class Pixels:
    """Those of a raster, or else squares of a given size around the points."""

    def __init__(self, sample_crs: Crs, layer: Optional[QgsMapLayer], size: float) -> None:
        self._sample_crs, self._size = sample_crs, size
        self.crs = layer.crs() if layer else sample_crs
        self._grid = _grid_of(layer) if isinstance(layer, QgsRasterLayer) and layer.width() > 0 else None

    def around(self, point: QgsGeometry) -> QgsGeometry:
        """The point itself where nothing tells the size."""
        point = _transformed(point.centroid(), self._sample_crs, self.crs)
        x, y, size = point.asPoint().x(), point.asPoint().y(), self._size
        if not self._grid and not size:
            return point
        grid = self._grid or (x - size / 2, size, 0, y + size / 2, 0, -size)
        column, row = (math.floor(at) for at in gdal.ApplyGeoTransform(gdal.InvGeoTransform(grid), x, y))
        corners = [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)]
        return QgsGeometry.fromPolygonXY(
            [[QgsPointXY(*gdal.ApplyGeoTransform(grid, *one)) for one in corners]]
        )


class View:
    def __init__(self, canvas: QgsMapCanvas) -> None:
        self.canvas = canvas
        self.outline = QgsRubberBand(canvas, QgsWkbTypes.GeometryType.PolygonGeometry)
        self.outline.setBrushStyle(Qt.BrushStyle.NoBrush)
        self.outline.setStrokeColor(QColor("white"))
        self.outline.setSecondaryStrokeColor(QColor("black"))
        self.outline.setWidth(2)
        self.outline.setIcon(QgsRubberBand.IconType.ICON_CIRCLE)
        self.outline.setIconSize(30)
        self._unticked: Optional[str] = None

    def show(self, pixels: Pixels, point: QgsGeometry, scale: float) -> float:
        """Gives the scale, which for 0 is one that suits the pixel."""
        shape = _transformed(pixels.around(point), pixels.crs, self.canvas.mapSettings().destinationCrs())
        box = shape.boundingBox()
        # Where the canvas has no extent yet, a centre and a scale would not give it one.
        self.canvas.setExtent(box.buffered(box.width() * (_PIXELS_IN_VIEW - 1) / 2 or 1e-3))
        scale = scale or (float(f"{self.canvas.scale():.1g}") if box.width() else _SCALE_WITHOUT_PIXELS)
        self.canvas.zoomScale(scale)
        self.outline.setToGeometry(shape, None)
        return scale

    def hide_points(self, sample: QgsMapLayer) -> None:
        """Their symbols would lie on the pixel."""
        node = QgsProject.instance().layerTreeRoot().findLayer(sample)
        if node and node.itemVisibilityChecked():
            node.setItemVisibilityChecked(False)
            self._unticked = sample.id()

    def clear(self) -> None:
        self.outline.reset(QgsWkbTypes.GeometryType.PolygonGeometry)
        if node := self._unticked and QgsProject.instance().layerTreeRoot().findLayer(self._unticked):
            node.setItemVisibilityChecked(True)
        self._unticked = None

    def revealing(self, maps: list[QgsMapLayer]) -> list[core.QgsLayerTreeLayer]:
        """The visible layers that show what those do, or their errors."""
        nodes = QgsProject.instance().layerTreeRoot().findLayers()
        shown = [(node, node.layer()) for node in nodes if node.isVisible() and node.layer()]
        return [
            node
            for node, one in shown
            if one.customProperty(REVEALS_MAP) or any(_show_the_same(one, other) for other in maps)
        ]

    def remove(self) -> None:
        self.clear()
        self.canvas.scene().removeItem(self.outline)
