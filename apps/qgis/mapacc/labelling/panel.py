import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any, Optional

from qgis import core, gui
from qgis.core import QgsProject, QgsVectorLayer
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QEvent, QLocale, QTimer
from qgis.PyQt.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from ..results import Json
from .keys import Keys
from .legend import Legend
from .pad import Pad
from .setup import Setup
from .sheet import LABEL, NOTE, SECOND, UNCLEAR, NotSaved, Sheet, keeps_labels, lasting_copy, text_of
from .view import Pixels, View


class Panel(gui.QgsDockWidget):
    """Goes to each point in the order of <i>plotid</i>, and outlines its pixel. Judge it from the imagery,
    as the map is switched off. The order is random, so the points so far are always a sound sample.

    Press a class's key or its button. The label is saved at once, and the next point comes up. With several
    dates, a point takes a label for each. <b>T</b> lets you type a class that has no key or that the map
    lacks. For a continuous map, type the value and press Enter.

    <b>X</b> says that you cannot tell, which leaves the point out. Use it sparingly, as leaving out hard
    points flatters the map. <b>S</b> and then a class records a second choice, for the lenient figures; give
    it before the label. <b>N</b> writes a note.

    <b>Backspace</b> goes back, <b>Right</b> forward, and <b>Enter</b> to the next unlabelled point.
    <b>Up</b> and <b>Down</b> choose the date, and <b>Home</b> returns to the point after a look around.
    <b>Ctrl+Z</b> undoes, <b>H</b> hides the map, and <b>Ctrl+Enter</b> assesses the labels so far.
    """

    TITLE = "Label a sample"

    def __init__(self, canvas: gui.QgsMapCanvas, open_dialog: Callable[..., None]) -> None:
        super().__init__(self.TITLE)
        self.setObjectName("mapacc_labelling")
        self._open_dialog = open_dialog
        self.view = View(canvas)
        self.sheet: Optional[Sheet] = None
        self.position = self.date = 0
        self._row: dict[str, str] = {}
        self._pixels: list[Pixels] = []
        self._trouble = ""  # With the last thing that was tried.
        self._new_class = ""  # One that was typed, and awaits a second Enter.
        self.legend = Legend(self._list_classes)
        self._build()
        self._keys = Keys(self.pad, canvas, self._action_of)
        canvas.installEventFilter(self)
        project = QgsProject.instance()
        self._links = [
            (canvas.layersChanged, self._show_notice),
            (canvas.destinationCrsChanged, self._look),
            (project.layerTreeRoot().visibilityChanged, self._show_notice),
            (project.layersAdded, self.setup.samples),
            (project.layersWillBeRemoved, self._forget),
            (project.layersRemoved, self._follow_maps),
        ]
        for signal, slot in self._links:
            signal.connect(slot)

    def _build(self) -> None:
        self.setup = Setup(partial(self._open_dialog, "sample", {}))
        self.setup.sample_chosen.connect(self._open)
        self.setup.maps_changed.connect(self._maps_chosen)
        self.setup.scale_changed.connect(self._look)
        pad = self.pad = Pad()
        self.setup.scale_changed.connect(pad.setFocus)
        pad.classes.chosen.connect(self._choose)
        pad.typed.entered.connect(self._take_typed)
        pad.note.editingFinished.connect(self._save_note)
        pad.unclear.clicked.connect(self._cannot_tell)
        pad.back.clicked.connect(lambda: self._step(-1))
        pad.undo.clicked.connect(self._undo)
        pad.next.clicked.connect(self._go_to_open)
        pad.assess.clicked.connect(self._assess)
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.addWidget(self.setup)
        layout.addWidget(self.pad, 1)
        # Or on a small screen it would push the main window beyond the edge.
        area = QScrollArea(widgetResizable=True, frameShape=QScrollArea.Shape.NoFrame)
        area.setMinimumWidth(pad.sizeHint().width() + 30)
        area.setWidget(page)
        area.setFocusProxy(pad)
        self.setWidget(area)

    def _action_of(self, key: str) -> Optional[Callable[[], None]]:
        if not self.sheet or not self.pad.work.isEnabled():
            return None
        if self.sheet.takes_numbers and re.fullmatch("[0-9.,-]", key):
            return partial(self._type, key)
        actions: dict[str, Callable[[], None]] = {
            "Right": partial(self._step, 1),
            "Up": partial(self._turn_date, -1),
            "Down": partial(self._turn_date, 1),
            "Home": self._look,
            "N": self.pad.note.setFocus,
            "T": partial(self._type, ""),
        }
        return actions.get(key)

    # Which sample.

    def start(self, sample: Optional[QgsVectorLayer] = None) -> None:
        samples = self.setup.samples()
        if sample or not self.sheet:
            self._open(sample if sample in samples else next(iter(samples), None))
        (self.pad if self.sheet else self.setup.new).setFocus()

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        if not event.spontaneous() and self.sheet is None:
            self._open(self.setup.sample.currentLayer())

    def eventFilter(self, _canvas: object, event: Any) -> bool:
        if event.type() == QEvent.Type.Resize:  # The canvas would keep its extent rather than its scale.
            QTimer.singleShot(0, self._look)
        return False

    def closeEvent(self, event: Any) -> None:
        self._close()
        super().closeEvent(event)

    def unload(self) -> None:
        self._close()
        self.view.canvas.removeEventFilter(self._keys)
        for signal, slot in self._links:
            signal.disconnect(slot)
        self.view.remove()

    def _signals(self, layer: QgsVectorLayer) -> list[tuple[Any, Callable[[], None]]]:
        changes = [layer.editingStopped, layer.subsetStringChanged, layer.dataSourceChanged, layer.crsChanged]
        return [(layer.editingStarted, self._show_notice), *((signal, self._reopen) for signal in changes)]

    def _close(self) -> None:
        if self.sheet is not None:
            self._save_note()
            for signal, slot in self._signals(self.sheet.layer):
                signal.disconnect(slot)
            self.sheet.layer.triggerRepaint()
        self.sheet = None
        self.view.clear()

    def _open(self, sample: Optional[QgsVectorLayer]) -> None:
        self._close()
        self.setup.open(sample)
        self.pad.work.setVisible(bool(self.setup.map_boxes))
        if sample is None or not self.setup.map_boxes:
            return self._show_notice()
        self.sheet = Sheet(sample)
        for signal, slot in self._signals(sample):
            signal.connect(slot)
        self.view.hide_points(sample)
        self.position, self.date, self._row, self._trouble = self.sheet.next_open(0) or 0, 0, {}, ""
        self._maps_chosen()

    def _reopen(self) -> None:
        self._open(self.sheet.layer if self.sheet is not None else None)

    def _forget(self, layers: list[Any]) -> None:
        if self.sheet is not None and self.sheet.layer.id() in layers:
            self._open(None)

    def _follow_maps(self) -> None:
        self.setup.show_rows()
        self._show_notice()

    def _maps_chosen(self) -> None:
        if self.sheet is None:
            return
        self.setup.show_rows()
        self._hide_map()
        size = self.setup.size_box.value()
        self._pixels = [Pixels(self.sheet.layer.crs(), layer, size) for layer in self.setup.maps()]
        self.legend.read(self.sheet, self.setup.maps(), self.setup.parameters())
        self._go(self.position)
        self.pad.setFocus()

    def _list_classes(self, classes: list[Json]) -> None:
        if not sip.isdeleted(self):
            self.pad.classes.list(classes)
            self._show()

    # Moving.

    def _go(self, position: int, date: Optional[int] = None) -> None:
        if self.sheet and self._save_note():
            self.position = position
            self._row, self._point = self.sheet.read(position)
            self.date = next(iter(self.sheet.open_dates(self._row)), 0) if date is None else date
            self.pad.note.setText(self._row[NOTE])
            self.pad.typed.clear()
            self.pad.second.setChecked(False)
            self._look()
        self._show()

    def _step(self, by: int) -> None:
        if self.sheet and 0 <= self.position + by < len(self.sheet):
            self._trouble = ""
            self._go(self.position + by)

    def _turn_date(self, by: int) -> None:
        self._go(self.position, (self.date + by) % len(self._pixels))

    def _go_to_open(self) -> None:
        position = self.sheet.next_open(self.position + 1) if self.sheet else None
        self._go(self.position if position is None else position)

    def _look(self) -> None:
        if not self.sheet:
            return
        try:
            self.setup.show_scale(self.view.show(self._pixels[self.date], self._point, self.setup.scale()))
        except (core.QgsCsException, ValueError):
            self.view.outline.reset()
            self._trouble = "This point has no place in the CRS of the map or of the project."

    # Labelling.

    def _write(self, values: dict[str, str]) -> bool:
        """The names are those for one date."""
        assert self.sheet is not None
        named = {name + self.sheet.dates[self.date] * (name != NOTE): value for name, value in values.items()}
        try:
            self.sheet.write(self.position, self.date, named)
            self._trouble = ""
        except NotSaved as error:
            self._trouble = str(error)
        self._row = self.sheet.read(self.position)[0]
        return not self._trouble

    def _settle(self, values: dict[str, str]) -> None:
        assert self.sheet is not None
        was_done = not self.sheet.open_dates(self._row)
        if not (self._save_note() and self._write(values)):
            self._show()
        elif self.sheet.open_dates(self._row):
            self._go(self.position)
        elif was_done and self.date + 1 < len(self.sheet.dates):
            self._go(self.position, self.date + 1)  # A correction takes a key for each date, as a label does.
        else:
            self._go_to_open()

    def _choose(self, label: str) -> None:
        if not self.pad.second.isChecked() or not self.sheet:
            return self._settle({LABEL: label, UNCLEAR: ""})
        self._write({SECOND: "" if label == self._row[SECOND + self.sheet.dates[self.date]] else label})
        self.pad.second.setChecked(False)
        self._show()

    def _cannot_tell(self) -> None:
        self._settle({LABEL: "", SECOND: "", UNCLEAR: "yes"})

    def _type(self, start: str) -> None:
        self.pad.typed.setFocus()
        self.pad.typed.setText(start)

    def _take_typed(self) -> None:
        text, label, self._trouble = self.pad.typed.text().strip(), None, ""
        if text and self.sheet and self.sheet.takes_numbers:
            locale = QLocale()
            locale.setNumberOptions(QLocale.NumberOption.RejectGroupSeparator)
            number, is_number = locale.toDouble(text.replace(".", locale.decimalPoint()))
            label = text_of(number) if is_number and math.isfinite(number) else None
            self._trouble = f"“{text}” is not a number."
        elif text:
            if text == self._new_class:
                self.legend.add(text)
            label, self._new_class = self.legend.label_of(text), text
            self._trouble = f"“{text}” is no class yet. To add it, press Enter again. A code is safest."
        if label:
            self._choose(label)
        self._show_notice()
        if label or not text:
            self.pad.setFocus()

    def _save_note(self) -> bool:
        """Where that fails, the panel must stay on the point."""
        note = self.pad.note.text().strip()
        if not self.sheet or not self._row or note == self._row[NOTE]:
            return True
        is_saved = self._write({NOTE: note})
        self._show()
        return is_saved

    def _undo(self) -> None:
        if not self.sheet or not self._save_note():
            return
        try:
            self._trouble = ""
            self._go(*self.sheet.undo())
        except NotSaved as error:
            self._trouble = str(error)
            self._show()

    def _assess(self) -> None:
        self._save_note()
        maps = [layer.id() for layer in self.setup.maps() if layer]
        if not self.sheet or len(maps) < len(self.sheet.dates):
            return
        parameters = {
            **self.setup.parameters(),
            **self.sheet.fields(),
            "REFERENCE": self.sheet.layer.id(),
            "MAP": maps[0],
            "MAPS": maps,
        }
        if self.sheet.next_open(0) is not None:
            parameters["ERRORS"] = None  # It has the map's class at the points that are still to come.
        name = "change" if len(maps) > 1 else "continuous" if self.sheet.takes_numbers else "assess"
        self._open_dialog(name, parameters, run=True)

    # Showing.

    def _show(self) -> None:
        self._show_notice()
        if self.sheet and self._row:
            self.pad.show_point(self.sheet, self._row, self.date, self.setup.maps(), self.legend)
            self.pad.back.setEnabled(self.position > 0)

    def _show_notice(self) -> None:
        """The first thing that stands in the way."""
        sheet, maps = self.sheet, self.setup.maps()
        self.pad.work.setEnabled(bool(sheet and keeps_labels(sheet.layer) and not sheet.layer.isEditable()))
        shown = self.view.revealing(self.setup.unseen())
        if sheet is None:
            self.pad.notice.say("Draw a sample, or add the file of one to the project and choose it above.")
        elif not sheet:
            self.pad.notice.say("This layer has no points. Check its filter.")
        elif not keeps_labels(sheet.layer):
            text = "Labels would not be safe in this layer, as it is temporary, read-only or a text file."
            self.pad.notice.say(text, ("Label a GeoPackage copy", "", self._copy))
        elif sheet.layer.isEditable():
            self.pad.notice.say("The sample is being edited. Toggle editing off to go on.")
        elif self._trouble:
            self.pad.notice.say(self._trouble)
        elif shown:
            text = f"“{shown[0].name()}” is visible. Seeing what the map says would bias your labels."
            self.pad.notice.say(text, ("Hide it (H)", "H", self._hide_map))
        elif not all(maps):
            self.pad.notice.say("Choose the map above, to see its pixels and colours and to assess it.")
        else:
            self.pad.notice.say(self.legend.trouble)

    def _hide_map(self) -> None:
        """It stays off when the panel closes, as the canvas is then on a point that is still to come."""
        for node in self.view.revealing(self.setup.unseen()):
            node.setItemVisibilityChecked(False)

    def _copy(self) -> None:
        sample = self.sheet.layer if self.sheet else None
        try:
            self.start(lasting_copy(sample))
        except NotSaved as error:
            self.pad.notice.say(str(error))
