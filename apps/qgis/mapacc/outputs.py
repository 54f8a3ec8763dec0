"""The files and layers that algorithms give."""

import os
from collections.abc import Callable

from qgis import core
from qgis.core import QgsMapLayer, QgsProcessing
from qgis.core import QgsProcessingParameters as Read

from .job import Job, scratch
from .parameters import Parameter

# A layer with this property gives away what the map shows.
REVEALS_MAP = "mapacc/reveals_map"


def is_wanted(job: Job, name: str) -> bool:
    """An output that a script does not mention is temporary, and one that it sets to None is not made."""
    if name not in job.parameters and job.algorithm.parameterDefinition(name).createByDefault():
        job.parameters[name] = QgsProcessing.TEMPORARY_OUTPUT
    return job.given(name)


def _name_if_temporary(job: Job, name: str, path: Callable[[], str]) -> None:
    if job.plain(name) != QgsProcessing.TEMPORARY_OUTPUT:
        return
    value = job.parameters[name]
    if isinstance(value, core.QgsProcessingOutputLayerDefinition):
        job.parameters[name] = core.QgsProcessingOutputLayerDefinition(value)
        job.parameters[name].sink = core.QgsProperty.fromValue(path())
    else:
        job.parameters[name] = path()


def file_output(name: str, title: str, file_filter: str, ending: str, by_default: bool = True) -> Parameter:
    def apply(job: Job) -> None:
        if is_wanted(job, name):
            _name_if_temporary(job, name, lambda: scratch(job.subject, ending))
            job.outputs[name] = job.read(Read.parameterAsFileOutput, name)
            job.add("output", job.outputs[name])

    return Parameter(
        core.QgsProcessingParameterFileDestination(name, title, file_filter, None, True, by_default), apply
    )


class _Finish(core.QgsProcessingLayerPostProcessorInterface):
    alive: list["_Finish"] = []  # QGIS does not keep the Python object.

    def __init__(self, finish: Callable[[QgsMapLayer], None]) -> None:
        super().__init__()
        self._finish = [finish]
        self.alive.append(self)

    def postProcessLayer(self, layer: QgsMapLayer, *_: object) -> None:
        while self._finish:  # Lets go of what it holds.
            self._finish.pop()(layer)
        layer.triggerRepaint()


def when_loaded(job: Job, name: str, layer: str, noun: str, finish: Callable[[QgsMapLayer], None]) -> None:
    """Names the layer after the map, unless a model names it."""
    if job.context.willLoadLayerOnCompletion(layer):
        details = job.context.layerToLoadOnCompletionDetails(layer)
        details.setPostProcessor(_Finish(finish))
        if not getattr(job.parameters[name], "destinationName", ""):
            details.name = f"{job.subject} {noun}"


def layer_output(
    definition: core.QgsProcessingDestinationParameter,
    option: str,
    noun: str,
    applies: Callable[[Job], bool] = lambda job: True,
) -> Parameter:
    name, ending = definition.name(), ".tif" if definition.type() == "rasterDestination" else ".gpkg"

    def apply(job: Job) -> None:
        if not applies(job) or not is_wanted(job, name):
            return
        _name_if_temporary(job, name, lambda: job.lasting_path or scratch(job.subject, f"_{noun}{ending}"))
        path = job.outputs[name] = job.read(Read.parameterAsOutputLayer, name)
        job.add(option, path)
        properties = job.properties or {REVEALS_MAP: "yes"}

        def finish(layer: QgsMapLayer) -> None:
            layer.loadDefaultStyle()  # Processing opens its outputs without the style that they carry.
            for key, value in properties.items():
                layer.setCustomProperty(key, value)

        when_loaded(job, name, path, noun, finish)

    return Parameter(definition, apply)


def table_output(name: str, title: str) -> Parameter:
    def apply(job: Job) -> None:
        if not is_wanted(job, name):
            return
        job.tables.append(name)
        path = job.plain(name)
        if path == QgsProcessing.TEMPORARY_OUTPUT or path.startswith("memory:"):
            return
        if not os.path.splitext(path)[1]:
            path += "." + job.algorithm.parameterDefinition(name).defaultFileExtension()
        job.outputs[name] = path

    kind = QgsProcessing.SourceType.TypeVector
    return Parameter(core.QgsProcessingParameterFeatureSink(name, title, kind, None, True), apply)
