from qgis.core import (
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameters,
)

from .. import inputs
from ..algorithm import Algorithm
from ..job import Job
from ..outputs import Json, Number, Table, figure
from ..parameters import Parameter, advanced, whole


def _add_maps(job: Job) -> None:
    layers = job.read(QgsProcessingParameters.parameterAsLayerList, "MAPS")
    given = job.parameters["MAPS"]
    # QGIS leaves out what it cannot open.
    if len(layers) < max(2, len(given) if isinstance(given, list) else 0):
        raise QgsProcessingException(
            f"{job.title('MAPS')} takes two or more rasters, and all of them must open."
        )
    inputs.add_maps(job, layers, classified=True)


class Compare(Algorithm):
    """Tells whether one map is really more accurate than another, or whether the difference could be
    chance.

    All maps are assessed on the reference data that they all cover. They need the same class codes, and may
    be on any grids. Class names come from the first map's style.

    Say <b>how the reference was chosen</b> to compare the whole maps. If it was drawn within the classes of
    one map, choose that map as the strata.
    """

    title = "Compare classified maps"
    table_title = "Differences by pair"
    numbers = [
        Number(
            "DIFFERENCE",
            "Difference in overall accuracy of the first two maps",
            ("pairs", 0, "overall_accuracy_difference", "value"),
        ),
        Number("P_VALUE", "Its p-value, adjusted for the number of pairs", ("pairs", 0, "p_holm")),
    ]

    def inputs(self) -> list[Parameter]:
        maps = QgsProcessingParameterMultipleLayers("MAPS", "Classified maps", QgsProcessing.TypeRaster)
        return [
            Parameter(maps, _add_maps),
            *inputs.reference(as_option=True),
            *inputs.design(),
            *advanced(
                Parameter(whole("BAND", "Band of the maps", 1).definition),
                *inputs.reference_details(),
                *inputs.map_classes(),
                *inputs.reference_classes(),
            ),
        ]

    def table(self, result: Json) -> Table:
        pairs = result["pairs"]
        columns = {"difference": "value", "difference_low": "low", "difference_high": "high"}
        numbers = {
            name: [figure(pair, "overall_accuracy_difference", key) for pair in pairs]
            for name, key in columns.items()
        }
        return Table(
            {key: [pair[key] for pair in pairs] for key in ["first", "second", "verdict"]},
            {**numbers, "p_holm": [pair["p_holm"] for pair in pairs]},
        )
