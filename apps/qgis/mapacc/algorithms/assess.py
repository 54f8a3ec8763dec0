from qgis.core import QgsProcessingParameterRasterDestination, QgsProcessingParameterVectorDestination

from .. import inputs
from ..algorithm import Algorithm
from ..outputs import Json, Table, class_table, layer_output, sample_and_map, with_limits
from ..parameters import Parameter, advanced


class Assess(Algorithm):
    """Compares a classified map with reference data, and gives the error matrix, accuracies, kappa and
    class areas.

    What is counted describes only the reference data. Say <b>how the reference was chosen</b> to get the
    accuracy of the whole map too, with confidence limits. For polygons that you drew class by class, that
    takes the true share of each class.

    Class names come from the map's current style. Filters, unsaved edits and the layers' CRSs count as QGIS
    has them.

    The error layer shows each reference feature as correct, wrong or excluded. An error raster, which also
    works for a reference raster, is made in its place if you ask for one.
    """

    title = "Assess a classified map"
    table_title = "Figures by class"
    numbers = [*sample_and_map("overall_accuracy", "Overall accuracy"), *sample_and_map("kappa", "Kappa")]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.map_layer(),
            *inputs.reference(),
            *inputs.design(),
            *advanced(
                inputs.band(),
                *inputs.reference_details(),
                *inputs.map_classes(),
                *inputs.reference_classes(),
                inputs.area_unit()
            ),
        ]

    def layers(self) -> list[Parameter]:
        features = QgsProcessingParameterVectorDestination("ERRORS", "Error layer", optional=True)
        pixels = QgsProcessingParameterRasterDestination("ERROR_RASTER", "Error raster", None, True, False)
        return [
            layer_output(
                features, "errors", lambda job: job.given("REFERENCE") and not job.given("ERROR_RASTER")
            ),
            layer_output(pixels, "errors"),
        ]

    def table(self, result: Json) -> Table:
        table = class_table(
            result,
            {
                "sample_ua": ("sample", "users_accuracy", "value"),
                "sample_pa": ("sample", "producers_accuracy", "value"),
                "sample_f1": ("sample", "f1", "value"),
                **with_limits("map_ua", "map", "users_accuracy"),
                **with_limits("map_pa", "map", "producers_accuracy"),
                "map_f1": ("map", "f1", "value"),
                "mapped_area": ("map", "mapped_area"),
                **with_limits("area", "map", "area"),
            },
        )
        table.texts["area_unit"] = [result["map"] and result["map"]["area_unit"]] * len(result["classes"])
        return table
