"""One run of an algorithm, as its parameters build it up."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Optional

from qgis import core
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsMapLayer,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingUtils,
)
from qgis.PyQt.QtCore import QVariant

from . import executable


def is_blank(value: object) -> bool:
    if isinstance(value, list):
        return not value
    return value is None or (value.isNull() if isinstance(value, QVariant) else not str(value).strip())


def scratch(name: str, ending: str) -> str:
    """A new path that lasts until QGIS ends, so that a logged command can be run again."""
    return str(QgsProcessingUtils.generateTempFilename(file_name(name) + ending))


def file_name(name: str) -> str:
    return str(core.QgsFileUtils.stringToSafeFilename(name[:60]))


def file_of(layer: QgsMapLayer) -> str:
    """Empty where the layer has none."""
    parts = core.QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    return str(parts.get("path") or "")


def name_of(layer: QgsMapLayer) -> str:
    """One that a script opens may have none."""
    return str(layer.name() or os.path.splitext(os.path.basename(file_of(layer)))[0] or "layer")


def real_path(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


@dataclass
class Job:
    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext
    options: list[str] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)
    subject: str = ""  # The name of the map, after which the outputs are named.
    map_crs: QgsCoordinateReferenceSystem = field(default_factory=QgsCoordinateReferenceSystem)
    # Slow steps, which must not hold up the main thread.
    copies: list[Callable[[QgsProcessingFeedback], None]] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # The files behind the layers.
    names: dict[str, str] = field(default_factory=dict)  # What the user knows each path as.
    outputs: dict[str, str] = field(default_factory=dict)  # Paths, by parameter.
    tables: list[str] = field(default_factory=list)  # The parameters of those that are wanted.
    in_project: dict[str, str] = field(default_factory=dict)  # The names of open layers, by real path.
    # For the layer that the program writes: its custom properties, and its file if it must not be temporary.
    properties: dict[str, str] = field(default_factory=dict)
    lasting_path: str = ""

    def read(self, getter: Callable[..., Any], name: str) -> Any:
        """A parameter's value through one of QgsProcessingParameters.parameterAs..."""
        return getter(self.algorithm.parameterDefinition(name), self.parameters, self.context)

    def plain(self, name: str) -> Any:
        """A parameter's value without the wrappers that dialogs and models put around it."""
        return self._unwrapped(self.parameters.get(name))

    def _unwrapped(self, value: Any) -> Any:
        if isinstance(value, core.QgsProcessingOutputLayerDefinition):
            value = value.sink
        elif isinstance(value, core.QgsProcessingFeatureSourceDefinition):
            value = value.source
        return (
            value.value(self.context.expressionContext())[0] if isinstance(value, core.QgsProperty) else value
        )

    def given(self, name: str) -> bool:
        return not is_blank(self.plain(name))

    def layers(self, name: str, kinds: str) -> list[QgsMapLayer]:
        """Of the first of `kinds` that each can be opened as. QGIS' own list leaves out what fails."""
        return [self._layer(name, self._unwrapped(value), kinds) for value in self._values(self.plain(name))]

    def _values(self, value: Any) -> list[Any]:
        if isinstance(value, list):  # Models nest them.
            return [inner for outer in value for inner in self._values(outer)]
        return [] if is_blank(value) else [value]

    def _layer(self, name: str, value: Any, kinds: str) -> QgsMapLayer:
        for kind in kinds.split(" or "):
            getter = getattr(core.QgsProcessingParameters, f"parameterAs{kind.title()}Layer")
            layer: Optional[QgsMapLayer] = getter(
                self.algorithm.parameterDefinition(name), {name: value}, self.context
            )
            if layer is not None and layer.isValid():
                return layer
        shown = value.name() if isinstance(value, QgsMapLayer) else value
        raise QgsProcessingException(f"{self.title(name)}: {shown} cannot be opened as a {kinds} layer.")

    def title(self, name: str) -> str:
        return f"“{self.algorithm.parameterDefinition(name).description()}”"

    def add(self, option: str, value: object) -> None:
        # As one word, a value that starts with a dash is still a value.
        self.options.append(f"--{option}={value}")

    def stands_for(self, layer: QgsMapLayer, path: str) -> str:
        """Gives the path back."""
        self.inputs.append(file_of(layer))
        self.names[path] = f"“{name_of(layer)}”"
        return path

    def arguments(self) -> list[str]:
        return [*self.algorithm.command(), *self.options, "--progress", "--", *self.operands]

    def check_outputs(self) -> None:
        """mapacc checks too, but sees neither the tables nor the file behind a layer that was copied."""
        taken = {real_path(path): "an input" for path in self.inputs}
        for name, path in self.outputs.items():
            remedy = f"Choose another file for {self.title(name)}"
            if other := taken.get(real_path(path)):
                raise QgsProcessingException(f"{path} is {other}. {remedy}.")
            taken[real_path(path)] = f"also the file for {self.title(name)}"
            if not os.path.exists(path):
                continue
            if "--overwrite" not in self.options:
                raise QgsProcessingException(f"{path} exists. {remedy}, or tick {self.title('OVERWRITE')}.")
            if executable.WINDOWS and (layer := self.in_project.get(real_path(path))):
                raise QgsProcessingException(
                    f"{path} is open as the layer “{layer}”, which locks it. {remedy}, or remove that layer."
                )
