"""Kinds of parameter, each with the way that it becomes arguments."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Optional

from qgis import core
from qgis.core import QgsProcessingException, QgsProcessingParameterDefinition
from qgis.core import QgsProcessingParameters as Read

from .job import Job, is_blank, scratch


@dataclass
class Parameter:
    definition: QgsProcessingParameterDefinition
    apply: Callable[[Job], None] = lambda job: None

    def explained(self, text: str) -> "Parameter":
        self.definition.setHelp(text)
        return self


def advanced(*parameters: Parameter) -> list[Parameter]:
    for parameter in parameters:
        parameter.definition.setFlags(
            parameter.definition.flags() | QgsProcessingParameterDefinition.FlagAdvanced
        )
    return list(parameters)


def option_of(name: str) -> str:
    """Parameters are named after their options: STRATUM_FIELD is --stratum-field."""
    return name.lower().replace("_", "-")


def option(definition: QgsProcessingParameterDefinition, value_of: Callable[[Job], object]) -> Parameter:
    """Gives the option of the same name, unless the value is blank."""
    name = option_of(definition.name())

    def apply(job: Job) -> None:
        if not is_blank(value := value_of(job)):
            job.add(name, value)

    return Parameter(definition, apply)


def _as_typed(definition: QgsProcessingParameterDefinition) -> Parameter:
    name = definition.name()
    return option(definition, lambda job: job.read(Read.parameterAsString, name))


def text(name: str, title: str) -> Parameter:
    return _as_typed(core.QgsProcessingParameterString(name, title, optional=True))


def field(name: str, title: str, layer: str) -> Parameter:
    return _as_typed(core.QgsProcessingParameterField(name, title, None, layer, optional=True))


def whole(name: str, title: str, least: int) -> Parameter:
    return option(
        core.QgsProcessingParameterNumber(name, title, optional=True, minValue=least),
        lambda job: job.read(Read.parameterAsInt, name) if job.given(name) else None,
    )


def percent(name: str, title: str, default: Optional[float] = None) -> Parameter:
    number = core.QgsProcessingParameterNumber
    definition = number(name, f"{title}, in %", number.Double, default, default is None, 0, 100)
    definition.setMetadata({"widget_wrapper": {"decimals": 2}})
    return option(
        definition, lambda job: f"{job.read(Read.parameterAsDouble, name):g}%" if job.given(name) else None
    )


def choice(name: str, title: str, values: dict[str, Optional[str]]) -> Parameter:
    """`values` are by their titles. The first is the default."""
    return option(
        core.QgsProcessingParameterEnum(name, title, list(values), defaultValue=0),
        lambda job: list(values.values())[job.read(Read.parameterAsEnum, name)],
    )


def flag(name: str, title: str) -> Parameter:
    def apply(job: Job) -> None:
        if job.read(Read.parameterAsBoolean, name):
            job.options.append(f"--{option_of(name)}")

    return Parameter(core.QgsProcessingParameterBoolean(name, title, False), apply)


def pairs(name: str, title: str, headers: list[str]) -> Parameter:
    return option(
        core.QgsProcessingParameterMatrix(name, title, 1, headers=headers, optional=True),
        lambda job: _pairs_value(filled_rows(job, name), headers),
    )


def filled_rows(job: Job, name: str) -> list[tuple[str, str]]:
    values: list[Any] = job.read(Read.parameterAsMatrix, name)
    cells = ["" if is_blank(value) else str(value).strip() for value in values] + [""] * (len(values) % 2)
    rows = list(zip(cells[::2], cells[1::2]))
    for number, row in enumerate(rows, 1):
        if any(row) and not all(row):
            raise QgsProcessingException(
                f"{job.title(name)}: row {number} has only “{''.join(row)}”. Fill both its cells, or neither."
            )
    return [row for row in rows if all(row)]


def _pairs_value(rows: list[tuple[str, str]], headers: list[str]) -> str:
    """Written out where that is possible, so that the log and the report show them."""
    characters = set("".join(key + value for key, value in rows))
    if not characters & {"=", ";"}:
        written = [f"{key}={value}" for key, value in rows]
        return ";".join(written) + ";" if "," in characters else ",".join(written)
    path = scratch("pairs.csv")
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([headers, *rows])
    return path
