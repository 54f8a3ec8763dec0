"""Processing's form of parameters, made shorter and with better defaults."""

from typing import Any, Optional

from processing.gui.ParametersPanel import ParametersPanel
from qgis.core import QgsProcessing, QgsProcessingParameters, QgsProject, QgsRasterLayer
from qgis.PyQt.QtCore import QMetaObject

from .. import draw
from ..outputs import REVEALS_MAP
from ..parameters import is_advanced
from ..styles import looks_like_a_map
from .pairs import PairsBox


class Form(ParametersPanel):
    def __init__(self, dialog: Any, algorithm: Any) -> None:
        super().__init__(dialog, algorithm)
        self._suggested: Optional[str] = None
        for definition in algorithm.parameterDefinitions():
            wrapper = self.wrappers[definition.name()]
            if is_advanced(definition) and (label := wrapper.wrappedLabel()):
                label.setWordWrap(True)  # A long one, in a large font, would push the buttons out of view.
                if definition.isDestination():  # Processing shows every output, even an advanced one.
                    self.addParameterLabel(definition, label)
                    self.addParameterWidget(definition, wrapper.wrappedWidget())
            if definition.type() == "matrix":
                self._replace_grid(definition)
        if "MAP" in self.wrappers:
            self._prefer_a_raster()
        if "POINTS" in self.wrappers:
            self.wrappers["MAP"].widgetValueHasChanged.connect(self.suggest_a_file)
            self.suggest_a_file()

    def _outputs(self) -> list[str]:
        return [output.name() for output in self.algorithm().destinationParameterDefinitions()]

    def setParameters(self, parameters: dict[str, Any]) -> None:
        super().setParameters(parameters)
        for name in self._outputs():
            if name in parameters and parameters[name] is None:  # QGIS 3.44 would make it temporary.
                QMetaObject.invokeMethod(self.wrappers[name].wrappedWidget(), "skipOutput")

    def createProcessingParameters(self, *flags: Any, **named: Any) -> dict[str, Any]:
        """Processing leaves out an output that is skipped, and we would take that for a temporary one."""
        skipped = [name for name in self._outputs() if not self.wrappers[name].parameterValue()]
        return {**super().createProcessingParameters(*flags, **named), **dict.fromkeys(skipped)}

    def _replace_grid(self, definition: Any) -> None:
        old = self.wrappers[definition.name()].wrappedWidget()
        new = self.wrappers[definition.name()] = PairsBox(definition, self.wrappers, old.parentWidget())
        old.parentWidget().layout().replaceWidget(old, new)
        old.setParent(self)  # Its group would show it again on opening.
        old.hide()

    def _map(self) -> Any:
        wrapper = self.wrappers["MAP"]
        return QgsProcessingParameters.parameterAsLayer(
            wrapper.parameterDefinition(), {"MAP": wrapper.parameterValue()}, self.processing_context
        )

    def _prefer_a_raster(self) -> None:
        """Polygons or imagery on top are more likely the reference than the map."""
        for layer in [self._map(), *QgsProject.instance().layerTreeRoot().layerOrder()]:
            if (
                isinstance(layer, QgsRasterLayer)
                and looks_like_a_map(layer)
                and not layer.customProperty(REVEALS_MAP)
            ):
                self.setParameters({"MAP": layer.id()})
                return

    def suggest_a_file(self) -> None:
        """Shows where the points will go, unless the user has chosen."""
        shown, layer = self.wrappers["POINTS"].parameterValue().sink.staticValue(), self._map()
        if layer is not None and shown in (self._suggested, QgsProcessing.TEMPORARY_OUTPUT):
            self._suggested = draw.free_path(QgsProject.instance(), layer)
            self.setParameters({"POINTS": self._suggested})
