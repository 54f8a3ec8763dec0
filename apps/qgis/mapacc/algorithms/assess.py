from qgis.core import QgsProcessingParameterRasterDestination, QgsProcessingParameterVectorDestination

from .. import inputs, options
from ..algorithm import Algorithm
from ..outputs import layer_output
from ..parameters import Parameter, advanced
from ..results import Json, headline_of, sample_and_map
from ..tables import ACCURACY_TABLES


class Accuracy(Algorithm):
    """What the algorithms with one error matrix give."""

    tables = ACCURACY_TABLES
    numbers = [*sample_and_map("overall_accuracy", "Overall accuracy"), *sample_and_map("kappa", "Kappa")]

    def headline(self, result: Json) -> str:
        if not result["sample"]["matrix"]:
            return "without the map's classes, only areas were estimated."
        return headline_of(result, "overall_accuracy", "overall accuracy")


class Assess(Accuracy):
    """Compares a classified map with reference data, and gives the error matrix, accuracies, kappa and
    class areas.

    What is counted describes only the reference data. Say <b>how the reference was chosen</b> to get the
    accuracy of the whole map too, with confidence limits. For polygons that you drew class by class, that
    takes the true share of each class. A sample from mapacc needs neither.

    Class names come from the map's current style. Filters, unsaved edits and the layers' CRSs count as QGIS
    has them.

    The error layer shows each reference feature as correct, wrong or excluded. An error raster, which also
    works for a reference raster, is made in its place if you ask for one.
    """

    title = "Assess a classified map"

    def inputs(self) -> list[Parameter]:
        return [
            inputs.classified_map(),
            *inputs.reference(),
            *inputs.design(),
            *options.rare(options.ZONES, "BY", options.ASSESSMENT, "SHARES ALTERNATE_FIELD REQUIRE"),
        ]

    def layers(self) -> list[Parameter]:
        features = QgsProcessingParameterVectorDestination("ERRORS", "Error layer", optional=True)
        pixels = QgsProcessingParameterRasterDestination("ERROR_RASTER", "Error raster", None, True, False)
        return advanced(
            layer_output(
                features,
                "errors",
                "errors",
                lambda job: job.given("REFERENCE") and not job.given("ERROR_RASTER"),
            ),
            layer_output(pixels, "errors", "errors"),
        )
