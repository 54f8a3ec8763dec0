"""Where a sample's file goes, and what its layer remembers of how it was drawn."""

import hashlib
import itertools
import json
import os
from typing import Any, Optional

from qgis.core import QgsMapLayer, QgsProcessingUtils, QgsProject, QgsRasterLayer, QgsSettings, QgsVectorLayer

from .job import Job, file_name, file_of, is_blank, name_of, real_path
from .vectors import is_narrowed

PROPERTY = "mapacc/draw"
DATES = ["MAP", "LATER"]
# What the program needs again to know the map, and to report on the same ground. The file has the rest.
_LAYERS = [*DATES, "AOI", "ZONES", "STRATA"]
_VALUES = ["BAND", "MAP_FIELD", "PIXEL_SIZE", "MAP_NODATA", "LEGEND", "RECODE_MAP", "IGNORE", "ZONE_FIELD"]
# The columns that tell one draw from another.
_DESIGN = ["smp_seed", "smp_map", "smp_total", "smp_given", "smp_recode", "smp_ignore"]


def is_temporary(path: str) -> bool:
    return not path or real_path(path).startswith(real_path(QgsProcessingUtils.tempFolder()) + os.sep)


def free_path(project: Optional[QgsProject], layer: QgsMapLayer, noun: str = "sample") -> str:
    """A new file named after the layer: in the project's folder, beside the layer, or else at home."""
    places = [project.fileName() if project else "", file_of(layer)]
    folders = [os.path.dirname(os.path.abspath(place)) for place in places if not is_temporary(place)]
    folder = next((one for one in folders if os.access(one, os.W_OK)), os.path.expanduser("~"))
    stem = os.path.join(folder, f"{file_name(name_of(layer))}_{noun}")
    paths = (f"{stem}{f'_{number}' if number > 1 else ''}.gpkg" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def address(layer: QgsMapLayer) -> dict[str, Any]:
    return {"id": layer.id(), "file": layer.source() if file_of(layer) else "", "name": name_of(layer)}


def record(job: Job) -> str:
    """For the layer's property. A selection will have changed by then, and is left out."""
    kept = Draw(job.layers("EXTEND", "vector")[0]).values if job.given("EXTEND") else {}
    kept.update({name: job.plain(name) for name in _VALUES if job.given(name)})
    for name in _LAYERS:
        if job.given(name) and not is_narrowed(job.parameters[name]):
            kept[name] = address(job.layers(name, "raster or vector")[0])
    if "ZONES" not in kept:
        kept.pop("ZONE_FIELD", None)
    return json.dumps(kept, default=lambda value: None if is_blank(value) else str(value))


def _setting_of(sample: QgsVectorLayer) -> str:
    """By the design, as the file may move and another may take its name. Empty where it states none."""
    columns = [sample.fields().lookupField(name) for name in _DESIGN]
    first = next(sample.getFeatures(), None)
    if first is None or min(columns) < 0:
        return ""
    return f"{PROPERTY}/{hashlib.sha256(' '.join(str(first[i]) for i in columns).encode()).hexdigest()[:16]}"


class Draw:
    """The record of a sample: in its layer and, as the project may never be saved, in QGIS' settings."""

    def __init__(self, sample: QgsVectorLayer) -> None:
        self._sample, self._setting = sample, _setting_of(sample)
        text = sample.customProperty(PROPERTY) or self._setting and QgsSettings().value(self._setting)
        self.values: dict[str, Any] = json.loads(text or "{}")

    def keep(self, text: str) -> None:
        self._sample.setCustomProperty(PROPERTY, text)
        if self._setting:
            QgsSettings().setValue(self._setting, text)

    def set(self, name: str, value: Any) -> None:
        self.values[name] = address(value) if isinstance(value, QgsMapLayer) else value
        self.keep(json.dumps(self.values))

    def layer(self, name: str, may_open: bool = False) -> Optional[QgsMapLayer]:
        """One that the project lacks is added unticked."""
        known, project = self.values.get(name), QgsProject.instance()
        if not known:
            return None
        same = [layer for layer in project.mapLayers().values() if layer.source() == known["file"]]
        layer = project.mapLayer(known["id"]) or next(iter(same), None)
        if layer is not None or not may_open or not known["file"]:
            return layer
        for kind in (QgsRasterLayer, QgsVectorLayer):
            if (layer := kind(known["file"], known["name"])).isValid():
                project.addMapLayer(layer, False)
                project.layerTreeRoot().addLayer(layer).setItemVisibilityChecked(False)
                return layer
        return None

    def parameters(self) -> dict[str, Any]:
        """Those to assess the sample with, but for the maps."""
        found = {name: self.values[name] for name in _VALUES if self.values.get(name)}
        for name in ("AOI", "ZONES"):
            if layer := self.layer(name, may_open=True):
                found[name] = layer.id()
        if "ZONES" not in found:
            found.pop("ZONE_FIELD", None)
        return found
