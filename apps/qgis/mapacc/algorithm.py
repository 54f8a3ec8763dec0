"""What all algorithms do alike. Each subclass only declares its parameters and results."""

import json
from typing import Any, Optional

from qgis import core
from qgis.core import QgsProcessingContext, QgsProcessingException, QgsProcessingFeedback

from . import executable
from .job import Job, file_of, real_path, scratch
from .messages import Wording
from .options import rare
from .outputs import file_output, table_output
from .parameters import Parameter, advanced
from .results import Json, Number, figure
from .tables import Table, write_table

SCHEMA = 1
REPORTS = "HTML files (*.html);;Excel workbooks (*.xlsx);;Markdown files (*.md)"


class Algorithm(core.QgsProcessingAlgorithm):
    """The name of a subclass is its command, and its docstring the help."""

    title: str
    tables: list[Table]
    numbers: list[Number] = []

    def inputs(self) -> list[Parameter]:
        raise NotImplementedError

    def layers(self) -> list[Parameter]:
        return []

    def headline(self, result: Json) -> str:
        raise NotImplementedError

    def command(self) -> list[str]:
        return [self.name()]

    def name(self) -> str:
        return type(self).__name__.lower()

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        return "\n".join(" ".join(paragraph.split()) for paragraph in str(self.__doc__).split("\n\n"))

    def helpUrl(self) -> str:
        window = self._window()
        return f"{window.help_url()}#{self.name()}" if window else ""

    def tags(self) -> list[str]:
        return ["accuracy", "validation", "classification", self.name()]

    def icon(self) -> Any:
        return self.provider().icon() if self.provider() else super().icon()

    def createInstance(self) -> "Algorithm":
        return type(self)()

    def createCustomParametersWidget(self, _parent: object = None) -> Any:
        window = self._window()
        return window.dialog(self.name()) if window else None

    def _window(self) -> Any:
        return self.provider().window if self.provider() else None

    def validateInputCrs(self, *_: object) -> bool:
        return True  # mapacc transforms between them, so Processing need not warn.

    def checkParameterValues(self, parameters: dict[str, Any], context: QgsProcessingContext) -> Any:
        """To QGIS, a band of -1 or 0 is one that is not set."""
        unset = [name for name in ("BAND", "REFERENCE_BAND") if str(parameters.get(name)) in ("-1", "0")]
        return super().checkParameterValues({**parameters, **dict.fromkeys(unset)}, context)

    def initAlgorithm(self, _configuration: object = None) -> None:
        self._inputs = [*self.inputs(), *rare("ACCEPT ALL EXTRA OVERWRITE")]
        self._outputs = [
            *self.layers(),
            file_output("REPORT", "Report", REPORTS, f"_{self.name()}.html"),
            *advanced(*(table_output(table.name, table.title) for table in self.tables)),
            *advanced(file_output("JSON", "All results as JSON", "JSON files (*.json)", ".json", False)),
        ]
        self.parameters = self._inputs + self._outputs
        for parameter in self.parameters:
            self.addParameter(parameter.definition)
        for number in self.numbers:
            self.addOutput(core.QgsProcessingOutputNumber(number.name, number.title))
        self.addOutput(core.QgsProcessingOutputString("HEADLINE", "The result in words"))
        self.addOutput(core.QgsProcessingOutputString("WARNINGS", "Warnings, one to a line"))

    def prepareAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, _feedback: object
    ) -> bool:
        """Reads the layers, which is safe only here, in the thread that owns them."""
        self._job = Job(self, dict(parameters), context)
        self._refusal: Optional[str] = None
        self._job.in_project = {path: layer.name() for path, layer in _open_files(context)}
        try:
            for parameter in self._inputs:
                parameter.apply(self._job)
        except QgsProcessingException as refusal:
            self._refusal = str(refusal)  # Raised here, it would not reach a script.
        return True

    def processAlgorithm(
        self, _parameters: object, context: QgsProcessingContext, feedback: Optional[QgsProcessingFeedback]
    ) -> dict[str, Any]:
        job = self.__dict__.pop("_job")  # It refers back to us, and holds layers open.
        if self._refusal is not None:
            raise QgsProcessingException(self._refusal)
        feedback = feedback or QgsProcessingFeedback()
        job.context = context  # A background task has its own, and only that one's layers are loaded.
        for parameter in self._outputs:
            parameter.apply(job)
        job.check_outputs()
        self._written = set(map(real_path, job.outputs.values()))
        wording = Wording(job)
        printed = _run(job, wording, feedback)
        if printed is None:
            return {}
        with open(job.outputs["JSON"], encoding="utf-8") as file:
            result: Json = json.load(file)
        if result["schema"] != SCHEMA:
            raise QgsProcessingException(executable.OTHER_VERSION)
        for table in self.tables:
            if table.name in job.tables:
                job.outputs[table.name] = write_table(job, table, result)
        if feedback.metaObject().className().endswith("BatchFeedback"):
            # The batch dialog of QGIS 3.22 and 3.44 fails as it lists an HTML result. The file is written.
            job.outputs.pop("REPORT", None)

        # The log is HTML, where runs of plain spaces would close up the columns.
        feedback.pushConsoleInfo(wording.of(printed.report).replace("  ", "\u00a0\u00a0"))
        for note in printed.notes:
            feedback.pushInfo(wording.of(note))
        warnings = [" ".join(wording.of(warning).split()) for warning in printed.warnings]
        for warning in warnings:
            feedback.pushWarning(warning)
        headline = f"{job.subject}: {wording.of(self.headline(result))}"
        feedback.pushInfo(headline)
        numbers = {number.name: figure(result, *number.keys) for number in self.numbers}
        return {**job.outputs, **numbers, "HEADLINE": headline, "WARNINGS": "\n".join(warnings)}

    def postProcessAlgorithm(self, context: QgsProcessingContext, _feedback: object) -> dict[str, Any]:
        for path, layer in _open_files(context):
            if path in getattr(self, "_written", ()):  # It would go on with the file that was replaced.
                layer.setDataSource(layer.source(), layer.name(), layer.providerType())
        return {}


def _open_files(context: QgsProcessingContext) -> list[tuple[str, core.QgsMapLayer]]:
    layers = context.project().mapLayers().values() if context.project() else []
    return [(real_path(path), layer) for layer in layers if (path := file_of(layer))]


def _run(job: Job, wording: Wording, feedback: QgsProcessingFeedback) -> Optional[executable.Printed]:
    """None where it was cancelled."""
    if "JSON" not in job.outputs:
        job.outputs["JSON"] = scratch(job.subject, ".json")
        job.add("output", job.outputs["JSON"])
    job.add("output", "-")
    try:
        for copy in job.copies:
            copy(feedback)
        if not feedback.isCanceled():
            return executable.run(job.arguments(), job.outputs.values(), feedback)
    except QgsProcessingException as error:
        if not feedback.isCanceled():
            raise QgsProcessingException(wording.of_error(str(error))) from None
    return None
