"""Kinds of parameter, each with the way that it becomes arguments."""

import csv
import dataclasses
import os
from collections.abc import Callable
from typing import Any, Optional

from qgis import core
from qgis.core import QgsProcessingException, QgsProcessingParameterDefinition
from qgis.core import QgsProcessingParameterNumber as Number
from qgis.core import QgsProcessingParameters as Read

from .job import Job, is_blank, scratch

_ADVANCED = QgsProcessingParameterDefinition.Flag.FlagAdvanced


@dataclasses.dataclass
class Parameter:
    definition: QgsProcessingParameterDefinition
    apply: Callable[[Job], None] = lambda job: None
    # The titles of its choices, by the option and value that each gives. That of a tick is empty.
    choices: dict[tuple[str, str], str] = dataclasses.field(default_factory=dict)

    def option(self) -> str:
        return option_of(self.definition.name())

    def explained(self, text: str) -> "Parameter":
        self.definition.setHelp(text)
        return self


def advanced(*parameters: Parameter) -> list[Parameter]:
    for parameter in parameters:
        parameter.definition.setFlags(parameter.definition.flags() | _ADVANCED)
    return list(parameters)


def is_advanced(definition: QgsProcessingParameterDefinition) -> bool:
    return bool(definition.flags() & _ADVANCED)


def option_of(name: str) -> str:
    """Parameters are named after their options: STRATUM_FIELD is --stratum-field."""
    return name.lower().replace("_", "-")


def option(definition: QgsProcessingParameterDefinition, value_of: Callable[[Job], object]) -> Parameter:
    """Gives the option of the same name, unless the parameter or its value is blank."""
    name, has_default = definition.name(), not is_blank(definition.defaultValue())

    def apply(job: Job) -> None:
        if (has_default or job.given(name)) and not is_blank(value := value_of(job)):
            job.add(option_of(name), value)

    return Parameter(definition, apply)


def _as_typed(definition: QgsProcessingParameterDefinition) -> Parameter:
    name = definition.name()
    return option(definition, lambda job: job.read(Read.parameterAsString, name))


def text(name: str, title: str) -> Parameter:
    return _as_typed(core.QgsProcessingParameterString(name, title, optional=True))


def field(name: str, title: str, layer: str = "REFERENCE") -> Parameter:
    return _as_typed(core.QgsProcessingParameterField(name, title, None, layer, optional=True))


def whole(name: str, title: str, least: int) -> Parameter:
    return option(
        Number(name, title, optional=True, minValue=least), lambda job: job.read(Read.parameterAsInt, name)
    )


def decimal(name: str, title: str) -> Parameter:
    definition = Number(name, title, Number.Type.Double, optional=True, minValue=0)
    definition.setMetadata({"widget_wrapper": {"decimals": 10}})  # A size may be in degrees.
    return option(definition, lambda job: job.read(Read.parameterAsDouble, name))


def percent(name: str, title: str, default: Optional[float] = None) -> Parameter:
    definition = Number(name, f"{title}, in %", Number.Type.Double, default, default is None, 0, 100)
    definition.setMetadata({"widget_wrapper": {"decimals": 2}})
    return option(
        definition, lambda job: f"{job.read(Read.parameterAsDouble, name):g}%" if job.given(name) else None
    )


def choice(name: str, title: str, values: dict[str, Optional[str]]) -> Parameter:
    """`values` are by their titles. The first is the default."""
    parameter = option(
        core.QgsProcessingParameterEnum(name, title, list(values), defaultValue=0),
        lambda job: list(values.values())[job.read(Read.parameterAsEnum, name)],
    )
    parameter.choices = {(option_of(name), value): shown for shown, value in values.items() if value}
    return parameter


def flag(name: str, title: str, gives: Optional[tuple[str, str]] = None) -> Parameter:
    """A tick for the option of that name, or for another with a value."""

    def apply(job: Job) -> None:
        if job.read(Read.parameterAsBoolean, name):
            job.options.append("--" + ("=".join(gives) if gives else option_of(name)))

    return Parameter(
        core.QgsProcessingParameterBoolean(name, title, False), apply, {gives: ""} if gives else {}
    )


def pairs(name: str, title: str, headers: list[str], of_classes: bool = False) -> Parameter:
    """Takes the cells of a grid, a file, or pairs as the command does. The grid can list the classes."""
    definition = core.QgsProcessingParameterMatrix(name, title, 1, headers=headers, optional=True)
    definition.setMetadata({"of_classes": of_classes})
    return option(definition, lambda job: pairs_value(job, name))


def pairs_value(job: Job, name: str) -> str:
    """Written out where that is possible, so that the log and the report show them."""
    value = job.plain(name)
    # Any other text is QGIS' own form of a grid: its cells with commas between.
    if isinstance(value, str) and (
        os.path.isfile(value)
        or "," not in value
        or any(all("=" in pair for pair in value.strip(mark).split(mark)) for mark in ",;" if mark in value)
    ):
        job.inputs.append(value)
        return value.strip()
    rows = _filled_rows(job, name)
    if (written := written_pairs(rows)) is not None:
        return written
    path = scratch(name.lower(), ".csv")
    job.names[path] = job.title(name)
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        headers = job.algorithm.parameterDefinition(name).headers()
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([headers, *rows])
    return path


def rows_of(values: list[Any]) -> list[tuple[str, str]]:
    cells = ["" if is_blank(value) else str(value).strip() for value in values] + [""] * (len(values) % 2)
    return list(zip(cells[::2], cells[1::2]))


def _filled_rows(job: Job, name: str) -> list[tuple[str, str]]:
    rows = rows_of(job.read(Read.parameterAsMatrix, name))
    for number, row in enumerate(rows, 1):
        if any(row) and not all(row):
            raise QgsProcessingException(
                f"{job.title(name)}: row {number} has only “{''.join(row)}”. Fill both its cells, or neither."
            )
    return [row for row in rows if all(row)]


def written_pairs(rows: list[tuple[str, str]]) -> Optional[str]:
    """None where a cell holds what would end it."""
    characters = set("".join(key + value for key, value in rows))
    if characters & {"=", ";"}:
        return None
    written = [f"{key}={value}" for key, value in rows]
    return ";".join(written) + ";" if "," in characters else ",".join(written)
