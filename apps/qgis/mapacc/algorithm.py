"""What all algorithms do alike. Each subclass only declares its parameters and results."""

import json
import re
from typing import Any, Optional

from qgis import core
from qgis.core import QgsProcessingContext, QgsProcessingException, QgsProcessingFeedback

from . import program
from .job import Job, scratch
from .outputs import Json, Number, Table, figure, file_output, table_output, write_table
from .parameters import Parameter, advanced, flag, option_of

SCHEMA = 1


def _add_extra(job: Job) -> None:
    job.options += core.QgsRunProcess.splitCommand(
        job.read(core.QgsProcessingParameters.parameterAsString, "EXTRA")
    )


class Algorithm(core.QgsProcessingAlgorithm):
    """The name of a subclass is its command, and its docstring the help."""

    title: str
    table_title: str
    numbers: list[Number] = []

    def inputs(self) -> list[Parameter]:
        raise NotImplementedError

    def layers(self) -> list[Parameter]:
        return []

    def table(self, result: Json) -> Table:
        raise NotImplementedError

    def name(self) -> str:
        return type(self).__name__.lower()

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        return "\n".join(" ".join(paragraph.split()) for paragraph in str(self.__doc__).split("\n\n"))

    def tags(self) -> list[str]:
        return ["accuracy", "validation", "classification", self.name()]

    def icon(self) -> Any:
        return self.provider().icon() if self.provider() else super().icon()

    def createInstance(self) -> "Algorithm":
        return type(self)()

    def initAlgorithm(self, _configuration: object = None) -> None:
        extra = core.QgsProcessingParameterString(
            "EXTRA", "Further options of the mapacc command", optional=True
        )
        self._inputs = [
            *self.inputs(),
            *advanced(Parameter(extra, _add_extra)),
            flag("OVERWRITE", "Replace output files that exist"),
        ]
        self._outputs = [
            *self.layers(),
            file_output("REPORT", "Report", "HTML files (*.html)"),
            table_output(self.table_title),
            file_output("JSON", "All results as JSON", "JSON files (*.json)", by_default=False),
        ]
        for parameter in self._inputs + self._outputs:
            self.addParameter(parameter.definition)
        for number in self.numbers:
            self.addOutput(core.QgsProcessingOutputNumber(number.name, number.title))

    def prepareAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, _feedback: object
    ) -> bool:
        """Reads the layers, which is safe only here, in the thread that owns them."""
        self._job = Job(self, dict(parameters), context)
        self._refusal: Optional[QgsProcessingException] = None
        try:
            for parameter in self._inputs:
                parameter.apply(self._job)
        except QgsProcessingException as refusal:
            self._refusal = refusal  # Raised here, its message would not reach a script.
        return True

    def processAlgorithm(
        self, _parameters: object, context: QgsProcessingContext, feedback: Optional[QgsProcessingFeedback]
    ) -> dict[str, Any]:
        job = self.__dict__.pop("_job")  # It refers back to us, and holds layers open.
        if self._refusal is not None:
            raise self.__dict__.pop("_refusal")
        job.context = context  # A background task has its own, and only that one's layers are loaded.
        for parameter in self._outputs:
            parameter.apply(job)
        job.check_outputs()
        result = self._run(job, feedback or QgsProcessingFeedback())
        if result is None:
            return {}
        if "TABLE" in job.outputs:
            job.outputs["TABLE"] = write_table(job, self.table(result))
        if feedback and feedback.metaObject().className().endswith("BatchFeedback"):
            # The batch dialog of QGIS 3.22 and 3.44 fails as it lists an HTML result. The file is written.
            job.outputs.pop("REPORT", None)
        return {**job.outputs, **{number.name: figure(result, *number.keys) for number in self.numbers}}

    def _run(self, job: Job, feedback: QgsProcessingFeedback) -> Optional[Json]:
        """None where it was cancelled."""
        if "JSON" not in job.outputs:
            job.outputs["JSON"] = scratch("result.json")
            job.add("output", job.outputs["JSON"])
        job.add("output", "-")
        for copy in job.copies:
            copy(feedback)
        try:
            if not feedback.isCanceled():
                program.run(job.arguments(), feedback)
        except QgsProcessingException as error:
            raise QgsProcessingException(str(error) + self._glossary(job, str(error))) from None
        if feedback.isCanceled():
            return None
        with open(job.outputs["JSON"], encoding="utf-8") as file:
            result: Json = json.load(file)
        if result["schema"] != SCHEMA:
            raise QgsProcessingException(
                "The plugin and the mapacc program differ in version. Update the older."
            )
        return result

    def _glossary(self, job: Job, message: str) -> str:
        """Tells where the dialog has the options that a message speaks of."""
        names = {
            option_of(definition.name()): definition.name() for definition in self.parameterDefinitions()
        }
        return "".join(
            f"\nHere, give --{option} as {job.title(names.get(option, 'EXTRA'))}."
            for option in dict.fromkeys(re.findall(r"(?<= --)[a-z][a-z-]+", message))
        )
