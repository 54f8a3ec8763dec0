"""One run of an algorithm, as its parameters build it up."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from qgis import core
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingUtils,
)
from qgis.PyQt.QtCore import QVariant


def is_blank(value: object) -> bool:
    return value is None or (value.isNull() if isinstance(value, QVariant) else not str(value).strip())


def scratch(name: str) -> str:
    """A new path that lasts until QGIS ends, so that a logged command can be run again."""
    return str(QgsProcessingUtils.generateTempFilename(name))


@dataclass
class Job:
    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext
    options: list[str] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)
    map_crs: QgsCoordinateReferenceSystem = field(default_factory=QgsCoordinateReferenceSystem)
    # Slow steps, which must not hold up the main thread.
    copies: list[Callable[[QgsProcessingFeedback], None]] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # The files behind the layers.
    outputs: dict[str, str] = field(default_factory=dict)  # Paths, by parameter.

    def read(self, getter: Callable[..., Any], name: str) -> Any:
        """A parameter's value through one of QgsProcessingParameters.parameterAs..."""
        return getter(self.algorithm.parameterDefinition(name), self.parameters, self.context)

    def plain(self, name: str) -> Any:
        """A parameter's value without the wrappers that dialogs and models put around it."""
        value = self.parameters.get(name)
        if isinstance(value, core.QgsProcessingOutputLayerDefinition):
            value = value.sink
        elif isinstance(value, core.QgsProcessingFeatureSourceDefinition):
            value = value.source
        return (
            value.value(self.context.expressionContext())[0] if isinstance(value, core.QgsProperty) else value
        )

    def given(self, name: str) -> bool:
        return not is_blank(self.plain(name))

    def title(self, name: str) -> str:
        return f"“{self.algorithm.parameterDefinition(name).description()}”"

    def add(self, option: str, value: object) -> None:
        # As one word, a value that starts with a dash is still a value.
        self.options.append(f"--{option}={value}")

    def arguments(self) -> list[str]:
        return [self.algorithm.name(), *self.options, "--progress", "--", *self.operands]

    def check_outputs(self) -> None:
        """mapacc checks too, but sees neither the table nor the file behind a layer that was copied."""
        taken = {os.path.realpath(path): "an input" for path in self.inputs}
        for name, path in self.outputs.items():
            if other := taken.get(os.path.realpath(path)):
                raise QgsProcessingException(
                    f"{path} is {other}. Choose another file for {self.title(name)}."
                )
            taken[os.path.realpath(path)] = f"also the file for {self.title(name)}"
            if os.path.exists(path) and "--overwrite" not in self.options:
                raise QgsProcessingException(
                    f"{path} exists. Choose another file for {self.title(name)}, "
                    f"or tick {self.title('OVERWRITE')}."
                )
