"""The files, layers, tables and numbers that algorithms give."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Optional

from qgis import core
from qgis.core import QgsProcessing, QgsProcessingException
from qgis.core import QgsProcessingParameters as Read

from .job import Job
from .parameters import Parameter
from .vectors import REAL, TEXT

Json = dict[str, Any]


def figure(result: Optional[Json], *keys: Any) -> Any:
    """What the keys lead to; None below a null, and for the limits of a figure that has none."""
    value: Any = result
    for key in keys:
        if value is None:
            break
        value = value.get(key) if key in ("se", "low", "high") else value[key]
    return value


@dataclass
class Number:
    name: str
    title: str
    keys: tuple[Any, ...]


def sample_and_map(key: str, title: str) -> list[Number]:
    name = key.upper()
    return [
        Number(f"SAMPLE_{name}", f"{title} of the sample", ("sample", key, "value")),
        Number(f"MAP_{name}", f"{title} of the whole map", ("map", key, "value")),
        Number(f"MAP_{name}_LOW", f"{title} of the whole map, lower limit", ("map", key, "low")),
        Number(f"MAP_{name}_HIGH", f"{title} of the whole map, upper limit", ("map", key, "high")),
    ]


@dataclass
class Table:
    """Columns by their names."""

    texts: dict[str, list[Optional[str]]]
    numbers: dict[str, list[Optional[float]]]


def class_table(result: Json, columns: dict[str, tuple[str, ...]]) -> Table:
    """A row per class. Each column names the part of the result, and then the keys within its per_class."""
    classes = result["classes"]
    return Table(
        {"class": [entry["label"] for entry in classes], "name": [entry["name"] for entry in classes]},
        {
            name: [
                figure(result[part] if part else result, "per_class", i, *keys) for i in range(len(classes))
            ]
            for name, (part, *keys) in columns.items()
        },
    )


def with_limits(name: str, *keys: str) -> dict[str, tuple[str, ...]]:
    return {name: (*keys, "value"), f"{name}_low": (*keys, "low"), f"{name}_high": (*keys, "high")}


def is_wanted(job: Job, name: str) -> bool:
    """An output that a script does not mention is temporary, and one that it sets to None is not made."""
    if name not in job.parameters and job.algorithm.parameterDefinition(name).createByDefault():
        job.parameters[name] = QgsProcessing.TEMPORARY_OUTPUT
    return job.given(name)


def file_output(name: str, title: str, file_filter: str, by_default: bool = True) -> Parameter:
    def apply(job: Job) -> None:
        if is_wanted(job, name):
            job.outputs[name] = job.read(Read.parameterAsFileOutput, name)
            job.add("output", job.outputs[name])

    return Parameter(
        core.QgsProcessingParameterFileDestination(name, title, file_filter, None, True, by_default), apply
    )


class _DefaultStyle(core.QgsProcessingLayerPostProcessorInterface):
    """Processing opens its outputs without the style that they carry."""

    alive: list["_DefaultStyle"] = []  # QGIS does not keep the Python object.

    def postProcessLayer(self, layer: core.QgsMapLayer, *_: object) -> None:
        layer.loadDefaultStyle()
        layer.triggerRepaint()


def layer_output(
    definition: core.QgsProcessingDestinationParameter,
    option: str,
    applies: Callable[[Job], bool] = lambda job: True,
) -> Parameter:
    name = definition.name()

    def apply(job: Job) -> None:
        if not applies(job) or not is_wanted(job, name):
            return
        path = job.outputs[name] = job.read(Read.parameterAsOutputLayer, name)
        job.add(option, path)
        if job.context.willLoadLayerOnCompletion(path):
            _DefaultStyle.alive.append(_DefaultStyle())
            job.context.layerToLoadOnCompletionDetails(path).setPostProcessor(_DefaultStyle.alive[-1])

    return Parameter(definition, apply)


def table_output(title: str) -> Parameter:
    def apply(job: Job) -> None:
        if not is_wanted(job, "TABLE"):
            return
        path = job.plain("TABLE")
        if not os.path.splitext(path)[1]:
            path += "." + job.algorithm.parameterDefinition("TABLE").defaultFileExtension()
        job.outputs["TABLE"] = path

    return Parameter(
        core.QgsProcessingParameterFeatureSink("TABLE", title, QgsProcessing.TypeVector, None, True), apply
    )


def write_table(job: Job, table: Table) -> str:
    """Gives the id of the layer."""
    fields = core.QgsFields()
    for name in [*table.texts, *table.numbers]:
        fields.append(core.QgsField(name, TEXT if name in table.texts else REAL))
    sink, layer = job.algorithm.parameterAsSink(
        job.parameters, "TABLE", job.context, fields, core.QgsWkbTypes.NoGeometry
    )
    # A spreadsheet would run a cell of a CSV file that looks like a formula.
    texts = [
        [_inert(cell) for cell in column] if layer.lower().endswith(".csv") else column
        for column in table.texts.values()
    ]
    for row in zip(*texts, *table.numbers.values()):
        feature = core.QgsFeature(fields)
        feature.setAttributes(list(row))
        if not sink.addFeature(feature):
            raise QgsProcessingException(f"{layer} cannot be written: {sink.lastError()}")
    return str(layer)


def _inert(cell: Optional[str]) -> Optional[str]:
    return f"'{cell}" if cell and cell[0] in "=+-@\t\r" and not cell[1:].isdigit() else cell
