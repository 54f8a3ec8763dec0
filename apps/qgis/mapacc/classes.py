"""Asks the program for the classes of a map or a table, in the background."""

import json
from collections.abc import Callable
from typing import Any

from qgis import core
from qgis.core import QgsApplication, QgsProject

from .results import Json

_running: set["_Listing"] = set()  # QGIS keeps none of the Python objects.


class _Listing(core.QgsProcessingFeedback):
    def __init__(self) -> None:
        super().__init__()
        self.error = ""
        self.context = core.QgsProcessingContext()
        self.context.setProject(QgsProject.instance())

    def reportError(self, error: str, _fatal: bool = False) -> None:
        self.error = self.error or error.rpartition("QgsProcessingException: ")[2].strip()


def list_classes(name: str, parameters: dict[str, Any], then: Callable[[list[Json], str], None]) -> None:
    """Runs that algorithm on those of the parameters that it has. `then` gets the classes, or the error."""
    algorithm = QgsApplication.processingRegistry().algorithmById(f"mapacc:{name}")
    given = {key: value for key, value in parameters.items() if algorithm.parameterDefinition(key)}
    given.update({output.name(): None for output in algorithm.destinationParameterDefinitions()})
    listing = _Listing()

    def finish(_successful: bool, outputs: dict[str, Any]) -> None:
        _running.discard(listing)
        if "JSON" not in outputs:
            return then([], listing.error)
        with open(outputs["JSON"], encoding="utf-8") as file:
            classes = json.load(file)["classes"]
        then(classes, "")

    _running.add(listing)
    task = core.QgsProcessingAlgRunnerTask(algorithm, given, listing.context, listing)
    task.executed.connect(finish)
    QgsApplication.taskManager().addTask(task)
