"""The labels of a sample, each of which goes to its file at once."""

import itertools
import math
from typing import Optional

from qgis import core
from qgis.core import QgsFeature, QgsFeatureRequest, QgsMapLayer, QgsVectorLayer

from ..draw import free_path, is_temporary
from ..job import file_of, is_blank
from ..vectors import REAL, TEXT

ID, LABEL = "plotid", "reference"
# The panel adds these fields on first use. With a date's number, their names still fit a shapefile.
SECOND, UNCLEAR, NOTE = "second", "unclear", "note"
_OPEN, _LABELLED, _UNTOLD = range(3)
_UNWRITABLE = "Check that the file can be written, and try again."


class NotSaved(Exception):
    def __str__(self) -> str:
        return f"Not saved. {self.args[0]}"


def dates_of(layer: QgsMapLayer) -> list[str]:
    """What ends the names of each date's fields. There are none unless the layer is a sample."""
    points = core.QgsWkbTypes.GeometryType.PointGeometry
    if not isinstance(layer, QgsVectorLayer) or not layer.isValid() or layer.geometryType() != points:
        return []
    names = [name.lower() for name in layer.dataProvider().fields().names()]
    numbers = list(itertools.takewhile(lambda end: LABEL + end in names, map(str, itertools.count(1))))
    return [] if ID not in names else [""] if LABEL in names else numbers


def keeps_labels(layer: QgsVectorLayer) -> bool:
    """Text formats are written anew for each change, which is slow and which a crash may cut short."""
    data = layer.dataProvider()
    if not data.capabilities() & core.QgsVectorDataProvider.Capability.ChangeAttributeValues:
        return False
    if layer.providerType() != "ogr":
        return bool(layer.providerType() != "memory")  # A database.
    return data.storageType() in ("GPKG", "ESRI Shapefile", "SQLite") and not is_temporary(file_of(layer))


def lasting_copy(layer: QgsVectorLayer) -> QgsVectorLayer:
    """In a new GeoPackage, and in the project."""
    project, options = core.QgsProject.instance(), core.QgsVectorFileWriter.SaveVectorOptions()
    path = free_path(project, layer, "labelled")
    failed, reason, *_ = core.QgsVectorFileWriter.writeAsVectorFormatV3(
        layer, path, project.transformContext(), options
    )
    if failed:
        raise NotSaved(f"{_UNWRITABLE} {reason}")
    copy = QgsVectorLayer(path, f"{layer.name()} labelled")
    style = core.QgsMapLayerStyle()
    style.readFromLayer(layer)  # With the drop-down, and the record of the draw.
    style.writeToLayer(copy)
    project.layerTreeRoot().findLayer(layer).setItemVisibilityChecked(False)
    return project.addMapLayer(copy)


def text_of(value: object) -> str:
    return "" if is_blank(value) else f"{value:.15g}" if isinstance(value, float) else str(value).strip()


def _order(feature: QgsFeature, index: int) -> tuple[float, str]:
    text = text_of(feature[index])
    return (int(text) if text.isdecimal() else math.inf), text


class Sheet:
    """Points are known by their position in the order of plotid. Only opening takes longer with more."""

    def __init__(self, layer: QgsVectorLayer) -> None:
        self.layer = layer
        self.dates = dates_of(layer)
        self._steps: list[tuple[int, int, dict[str, str]]] = []  # Position, date and old values.
        self._names = [ID, NOTE, *(name + end for name in (LABEL, SECOND, UNCLEAR) for end in self.dates)]
        columns = self._columns()
        request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry)
        request.setSubsetOfAttributes([index for index in columns.values() if index >= 0])
        features = sorted(self._data.getFeatures(request), key=lambda feature: _order(feature, columns[ID]))
        self._ids = [feature.id() for feature in features]
        rows = [self._row(feature, columns) for feature in features]
        self._plots = [row[ID] for row in rows]
        self._states = bytearray(map(self._state, rows))
        self.used_labels = {row[LABEL + end] for row in rows for end in self.dates} - {""}
        self.takes_numbers = self._data.fields().at(columns[LABEL + self.dates[0]]).type() == REAL

    @property
    def _data(self) -> core.QgsVectorDataProvider:
        return self.layer.dataProvider()

    def __len__(self) -> int:
        return len(self._ids)

    def counts(self) -> tuple[int, int]:
        """Of the points that are done, and of those among them that could not be told."""
        return len(self) - self._states.count(_OPEN), self._states.count(_UNTOLD)

    def next_open(self, start: int) -> Optional[int]:
        """From there on, and then from the first."""
        found = (self._states.find(_OPEN, first) for first in (start, 0))
        return next((position for position in found if position >= 0), None)

    def open_dates(self, row: dict[str, str]) -> list[int]:
        return [i for i, end in enumerate(self.dates) if not row[LABEL + end] and not row[UNCLEAR + end]]

    def _state(self, row: dict[str, str]) -> int:
        if self.open_dates(row):
            return _OPEN
        return _LABELLED if all(row[LABEL + end] for end in self.dates) else _UNTOLD

    def _columns(self) -> dict[str, int]:
        fields = self._data.fields()
        return {name: fields.lookupField(name) for name in self._names}

    def _row(self, feature: QgsFeature, columns: dict[str, int]) -> dict[str, str]:
        values = feature.attributes()
        return {name: text_of(values[i]) if 0 <= i < len(values) else "" for name, i in columns.items()}

    def read(self, position: int) -> tuple[dict[str, str], core.QgsGeometry]:
        feature = next(self._data.getFeatures(QgsFeatureRequest(self._ids[position])), QgsFeature())
        return self._row(feature, self._columns()), feature.geometry()

    def _read_own(self, position: int) -> dict[str, str]:
        """Another point may have taken its place, as deleting from a shapefile renumbers the rows."""
        row = self.read(position)[0]
        if row[ID] != self._plots[position]:
            raise NotSaved("The file was changed elsewhere. Choose the sample again above.")
        return row

    def fields(self) -> dict[str, object]:
        """The parameters that name the fields with the labels."""
        fields = self._data.fields()
        names = {name: fields.at(index).name() for name, index in self._columns().items() if index >= 0}
        if self.dates != [""]:
            return {"FIELDS": [names[LABEL + end] for end in self.dates]}
        rows = (self._row(feature, self._columns()) for feature in self._data.getFeatures())
        has_seconds = SECOND in names and any(row[LABEL] and row[SECOND] for row in rows)
        return {"FIELD": names[LABEL], "ALTERNATE_FIELD": names[SECOND] if has_seconds else None}

    def drop_down(self) -> dict[str, str]:
        """The titles of the classes that the file offers, by their labels."""
        index = self.layer.fields().lookupField(LABEL + self.dates[0])
        entries = self.layer.editorWidgetSetup(index).config().get("map") or []
        pairs = [
            pair for entry in ([entries] if isinstance(entries, dict) else entries) for pair in entry.items()
        ]
        null = core.QgsValueMapFieldFormatter.NULL_VALUE
        return {text_of(label): title for title, label in pairs if label != null}

    def write(self, position: int, date: int, values: dict[str, str]) -> None:
        row = self._read_own(position)
        if changed := {name: value for name, value in values.items() if value != row[name]}:
            self._save(position, changed)
            self._steps.append((position, date, {name: row[name] for name in changed}))

    def can_undo(self) -> bool:
        return bool(self._steps)

    def undo(self) -> tuple[int, int]:
        """Gives the position and the date that changed."""
        position, date, values = self._steps[-1]
        self._save(position, values)
        self._steps.pop()
        return position, date

    def _save(self, position: int, values: dict[str, str]) -> None:
        """All of them, or none."""
        before = self._read_own(position)
        row = self._put(position, values)
        # QGIS may report success for a write that failed, or that cut a value short.
        if wrong := [name for name, value in values.items() if row[name] != value]:
            errors = " ".join(self._data.errors())
            if row[wrong[0]] == before[wrong[0]]:
                reason = f"{_UNWRITABLE} {errors}"
            else:
                reason = f"The field “{wrong[0]}” cannot hold that. Shorten or change it."
            self._put(position, {name: before[name] for name in values})
            raise NotSaved(reason)

    def _put(self, position: int, values: dict[str, str]) -> dict[str, str]:
        """Gives the row as the file then has it."""
        self._data.clearErrors()
        if lacking := [name for name in values if self._columns()[name] < 0]:
            self._data.addAttributes([core.QgsField(name, TEXT) for name in lacking])
            self.layer.updateFields()
        columns, identity = self._columns(), self._ids[position]
        cells = {columns[name]: value or None for name, value in values.items()}
        if min(cells) >= 0:
            self._data.changeAttributeValues({identity: cells})
            for index, value in cells.items():
                self.layer.attributeValueChanged.emit(identity, index, value)  # For an open attribute table.
        row = self.read(position)[0]
        self._states[position] = self._state(row)
        return row
