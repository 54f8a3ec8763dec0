from qgis.core import QgsProcessing, QgsProcessingParameterVectorDestination

from .. import inputs
from ..algorithm import Algorithm
from ..outputs import Json, Number, Table, layer_output
from ..parameters import Parameter, advanced, choice, percent, whole


class Sample(Algorithm):
    """Draws random points to label, from which the map's accuracy and class areas can be estimated. Give
    their number, or the precision to reach. With neither, the standard error of overall accuracy will be
    about 2%.

    <b>Save the points to a GeoPackage</b>, as a temporary file is lost when QGIS ends. Choose each point's
    true class in the field <i>reference</i>, with the map switched off. Then assess the map with this layer
    as the reference: it states its own design.
    """

    title = "Draw a sample to label"
    table_title = "Points by stratum"
    numbers = [Number("POINT_COUNT", "Number of points", ("size",)), Number("USED_SEED", "Seed", ("seed",))]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.map_layer(),
            choice(
                "DESIGN",
                "Where the points fall",
                {
                    "At random within each map class, or within other strata": None,
                    "At random over the whole map": "random",
                    "On a grid with a random start": "systematic",
                },
            ),
            whole("SIZE", "Number of points", 1),
            percent("TARGET_SE", "Or the standard error of overall accuracy to reach"),
            inputs.aoi(),
            *advanced(
                percent("EXPECTED_ACCURACY", "User's accuracy to expect"),
                choice(
                    "ALLOCATION",
                    "Strata share the points",
                    {
                        "In proportion to their areas": None,
                        "Equally": "equal",
                        "For the least error": "optimal",
                    },
                ),
                whole("MIN_PER_STRATUM", "Fewest points in a stratum", 1),
                whole("SEED", "Seed, to get the same points again", 0),
                inputs.band(),
                inputs.strata(),
                *inputs.map_classes(),
                inputs.area_unit()
            ),
        ]

    def layers(self) -> list[Parameter]:
        points = QgsProcessingParameterVectorDestination(
            "POINTS", "Sample points", QgsProcessing.TypeVectorPoint
        )
        return [layer_output(points, "output")]

    def table(self, result: Json) -> Table:
        strata = result["strata"]
        return Table(
            {
                "stratum": [stratum["name"] for stratum in strata],
                "area_unit": [result["area_unit"]] * len(strata),
            },
            {key: [stratum[key] for stratum in strata] for key in ["pixels", "area", "units"]},
        )
