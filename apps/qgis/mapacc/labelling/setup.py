"""The top of the panel: which sample is labelled, for which maps, and at what scale."""

from collections.abc import Callable
from typing import Any, Optional

from qgis import core, gui
from qgis.core import QgsMapLayer, QgsProject, QgsRasterLayer
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QToolButton, QWidget

from ..draw import Draw
from ..styles import looks_like_a_map
from .sheet import dates_of

Filter = core.QgsMapLayerProxyModel.Filter


def _map_key(date: int) -> str:
    return ["MAP", "LATER"][date] if date < 2 else f"MAP{date + 1}"


class _LayerBox(gui.QgsMapLayerComboBox):
    """Only its open list changes it: neither the wheel in passing, nor a key that was meant for a point."""

    def __init__(self, filters: Any) -> None:
        super().__init__()
        self.setFilters(filters)
        self.setAllowEmptyLayer(True)
        self.setLayer(None)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def wheelEvent(self, event: Any) -> None:
        event.ignore()

    def keyPressEvent(self, event: Any) -> None:
        self.showPopup() if event.key() == Qt.Key.Key_Space else event.ignore()


class Setup(QWidget):
    sample_chosen = pyqtSignal(object)
    maps_changed = pyqtSignal()
    scale_changed = pyqtSignal()

    def __init__(self, draw_sample: Callable[[], None]) -> None:
        super().__init__()
        self.draw: Optional[Draw] = None
        self.sample = _LayerBox(Filter.PointLayer)
        self.sample.activated.connect(lambda: self.sample_chosen.emit(self.sample.currentLayer()))
        self.new = QToolButton(text="Draw…", toolTip="Draw a new sample")
        self.new.clicked.connect(lambda: draw_sample())
        self.map_boxes: list[_LayerBox] = []
        self.size_box = gui.QgsDoubleSpinBox(decimals=6, maximum=1e6, toolTip="In the unit of the map's CRS")
        self.size_box.setClearValue(0, "Not known")
        self.size_box.setKeyboardTracking(False)
        self.size_box.valueChanged.connect(lambda size: self._set("PIXEL_SIZE", size, self.maps_changed))
        self.scale_box = gui.QgsScaleComboBox()
        self.scale_box.scaleChanged.connect(lambda scale: self._set("SCALE", scale, self.scale_changed))

        row = QHBoxLayout()
        row.addWidget(self.sample, 1)
        row.addWidget(self.new)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow("Sample", row)
        self._form.addRow("Pixel size", self.size_box)
        self._form.addRow("Scale", self.scale_box)

    def samples(self) -> list[QgsMapLayer]:
        """Leaves only those in the list, too."""
        layers = QgsProject.instance().layerTreeRoot().layerOrder()
        others = [layer for layer in QgsProject.instance().mapLayers().values() if not dates_of(layer)]
        self.sample.setExceptedLayerList(others)
        return [layer for layer in layers if layer not in others]

    def open(self, sample: Optional[QgsMapLayer]) -> None:
        self.draw = None  # Until the boxes have its values.
        draw, dates = (Draw(sample), dates_of(sample)) if sample else (None, [])
        self.sample.setLayer(sample)
        while self.map_boxes:
            self._form.removeRow(self.map_boxes.pop())
        for date, end in enumerate(dates):
            box = _LayerBox(Filter.RasterLayer | Filter.PolygonLayer)
            box.setLayer(draw and draw.layer(_map_key(date), may_open=True))
            box.activated.connect(
                lambda _, date=date: self.choose_map(date, self.map_boxes[date].currentLayer())
            )
            self._form.insertRow(1 + date, f"Map {end}", box)
            self.map_boxes.append(box)
        self.size_box.setValue(float(draw and draw.values.get("PIXEL_SIZE") or 0))
        self.draw = draw
        self.show_rows()

    def choose_map(self, date: int, layer: Optional[QgsMapLayer]) -> None:
        self.map_boxes[date].setLayer(layer)
        self._set(_map_key(date), layer, self.maps_changed)

    def maps(self) -> list[Optional[QgsMapLayer]]:
        """As recorded, as a box picks another layer by itself when its own is removed."""
        return [self.draw.layer(_map_key(date)) for date in range(len(self.map_boxes))] if self.draw else []

    def unseen(self) -> list[QgsMapLayer]:
        """What the interpreter must not see. Until the maps are chosen, that is whatever may be one."""
        layers = [*self.maps(), self.draw and self.draw.layer("STRATA")]
        if not all(self.maps()):
            layers += filter(looks_like_a_map, QgsProject.instance().mapLayers().values())
        return [layer for layer in layers if layer]

    def parameters(self) -> dict[str, Any]:
        """Those that the maps are read with."""
        found = self.draw.parameters() if self.draw else {}
        if all(isinstance(layer, QgsRasterLayer) for layer in self.maps()):
            found = {name: value for name, value in found.items() if name not in ("PIXEL_SIZE", "MAP_FIELD")}
        return found

    def scale(self) -> float:
        return float(self.draw and self.draw.values.get("SCALE") or 0)

    def show_scale(self, scale: float) -> None:
        if self.draw and (scale != self.scale() or scale != self.scale_box.scale()):
            self.draw.set("SCALE", scale)
            self.scale_box.setScale(scale)

    def show_rows(self) -> None:
        for box, layer in zip(self.map_boxes, self.maps()):
            box.setLayer(layer)
        needs_size = not all(isinstance(layer, QgsRasterLayer) for layer in self.maps())
        for box, is_shown in [(self.size_box, needs_size), (self.scale_box, self.draw is not None)]:
            box.setVisible(is_shown)
            self._form.labelForField(box).setVisible(is_shown)

    def _set(self, name: str, value: Any, changed: Any) -> None:
        if self.draw and value != self.draw.values.get(name):
            self.draw.set("SCALE", 0)  # Other pixels need another.
            self.draw.set(name, value)
            changed.emit()
