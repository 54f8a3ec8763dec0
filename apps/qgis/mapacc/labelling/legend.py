"""The classes that a sample's points can be given."""

from collections.abc import Callable
from functools import partial
from typing import Any, Optional

from qgis.core import QgsMapLayer

from ..classes import list_classes
from ..results import Json
from .sheet import Sheet


class Legend:
    """Those of the file's drop-down or else of the maps, which give the colours; then any other in use."""

    def __init__(self, changed: Callable[[list[Json]], None]) -> None:
        self._changed = changed
        self._offered: dict[str, str] = {}
        self._used: list[str] = []
        self._of_maps: list[Optional[list[Json]]] = []  # None until the program has answered.
        self._classes: dict[str, Json] = {}
        self.trouble = ""

    def read(self, sheet: Sheet, maps: list[Optional[QgsMapLayer]], parameters: dict[str, Any]) -> None:
        has_classes = not sheet.takes_numbers
        self._offered = sheet.drop_down()
        self._used = sorted(sheet.used_labels, key=lambda label: (len(label), label)) if has_classes else []
        layers = [layer for layer in maps if layer and has_classes]
        self._of_maps, self.trouble = [None] * len(layers), ""
        whole = {
            name: value for name, value in parameters.items() if name not in ("AOI", "ZONES", "ZONE_FIELD")
        }
        for date, layer in enumerate(layers):
            list_classes("areas", {**whole, "MAP": layer.id()}, partial(self._receive, self._of_maps, date))
        self._update()

    def is_complete(self) -> bool:
        return None not in self._of_maps

    def _receive(
        self, answers: list[Optional[list[Json]]], date: int, classes: list[Json], error: str
    ) -> None:
        answers[date] = classes
        if answers is self._of_maps:  # Or else another sample has been chosen since.
            self.trouble = self.trouble or error and f"The map's classes cannot be read. {error}"
            self._update()

    def _update(self) -> None:
        mapped: dict[str, Json] = {}
        for entry in (entry for classes in self._of_maps for entry in classes or []):
            mapped.setdefault(entry["label"], entry)
        self._classes = {}
        # A key must not change its class once it can be pressed.
        if self._offered or self.is_complete():
            for label in self._offered or mapped:
                entry = mapped.get(label, {"label": label, "name": None, "colour": None})
                title = self._offered.get(label, label)
                self._classes[label] = {**entry, "name": entry["name"] if title == label else title}
            for label in self._used:
                if self.label_of(label) is None:
                    self._classes[label] = {"label": label, "name": None, "colour": None}
        self._changed(list(self._classes.values()))

    def add(self, label: str) -> None:
        self._used.append(label)
        self._update()

    def label_of(self, text: str) -> Optional[str]:
        names = {(entry["name"] or "").casefold(): label for label, entry in self._classes.items()}
        return text if text in self._classes else names.get(text.casefold())

    def title(self, label: str) -> str:
        return str(self._classes.get(label, {}).get("name") or label)
