from typing import Any

from qgis.core import QgsProcessingParameterVectorDestination, QgsVectorLayer

from .. import draw, inputs, options
from ..algorithm import Algorithm
from ..job import Job
from ..outputs import layer_output
from ..parameters import Parameter, advanced, choice, pairs, pairs_value, percent, text, whole
from ..results import Json, Number, figure, share
from ..tables import Column, Kind, Table, column, in_unit, unit_column

_DESIGNS = {
    "At random within classes or strata": None,
    "At random over the whole map": "random",
    "On a grid with a random start": "systematic",
}
_ALLOCATIONS = {
    "By their areas, in a first round": None,
    "Equally": "equal",
    "For the least error": "optimal",
}


def _strata(result: Json) -> list[Column]:
    strata = result["strata"]
    return [
        column("stratum", "Stratum", strata, "name", kind=Kind.TEXT),
        unit_column(result["area_unit"], strata),
        column("pixels", "Pixels", strata, "pixels"),
        column("area", in_unit("Area", result["area_unit"]), strata, "area"),
        column("units", "Points", strata, "units"),
    ]


def _points_of_each() -> Parameter:
    def apply(job: Job) -> None:
        if job.given("STRATUM_POINTS") and (value := pairs_value(job, "STRATUM_POINTS")):
            job.add("allocation", value)

    grid = pairs("STRATUM_POINTS", "Or the points of each stratum", ["Stratum", "Points"], of_classes=True)
    return Parameter(grid.definition, apply)


def _remember(job: Job) -> None:
    job.properties[draw.PROPERTY] = draw.record(job)
    job.lasting_path = draw.free_path(job.context.project(), job.layers("MAP", inputs.MAPS)[0])


class Sample(Algorithm):
    """Draws random points to label, from which the map's accuracy and class areas can be estimated. Give
    their number, or the precision to reach. With neither, the standard error of overall accuracy will be
    about 2%.

    Then choose <b>Label a sample</b> in the menu Raster &gt; mapacc. The file holds its own design, so the
    assessment needs no further setting.

    Labels take hours, so the points never go to a temporary file. Without a name, they are saved in the
    project's folder, or else beside the map.
    """

    title = "Draw a sample to label"
    tables = [Table("TABLE", "Points by stratum", _strata)]
    numbers = [Number("POINT_COUNT", "Number of points", ("size",)), Number("USED_SEED", "Seed", ("seed",))]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.classified_map("Map"),
            Parameter(inputs.later_map().definition, _remember),
            choice("DESIGN", "Where the points fall", _DESIGNS),
            whole("SIZE", "Number of points", 1),
            percent("TARGET_SE", "Or the standard error to reach").explained("That of overall accuracy."),
            *options.rare("AOI", options.ZONES),
            *advanced(
                inputs.features("EXTEND", "Sample to add a round to", inputs.Kind.TypeVector, "layer"),
                pairs(
                    "TARGET_AREA_SE", "Standard error of areas to reach", ["Class", "Error"], True
                ).explained("In the unit of areas, or such as 5% of the class's mapped area."),
                percent("EXPECTED_ACCURACY", "User's accuracy to expect"),
                choice("ALLOCATION", "Strata share the points", _ALLOCATIONS),
                _points_of_each(),
                whole("MIN_PER_STRATUM", "Fewest points in a stratum", 1),
                text("BUFFER", "Buffer around a rare class").explained(
                    "Loss=2 makes a stratum of the ground within 2 pixels of the class Loss."
                ),
                whole("SEED", "Seed, to get the same points again", 0),
            ),
            *options.rare("STRATA RECODE_STRATA", options.CLASSIFIED_MAP, "AREA_UNIT"),
        ]

    def layers(self) -> list[Parameter]:
        points = QgsProcessingParameterVectorDestination(
            "POINTS", "Sample points", inputs.Kind.TypeVectorPoint
        )
        return [layer_output(points, "output", "sample")]

    def processAlgorithm(self, *arguments: Any) -> dict[str, Any]:
        properties = self._job.properties
        outputs = super().processAlgorithm(*arguments)
        if "POINTS" in outputs:  # They may never be loaded.
            draw.Draw(QgsVectorLayer(outputs["POINTS"])).keep(properties[draw.PROPERTY])
        return outputs

    def headline(self, result: Json) -> str:
        error = figure(result, "overall_accuracy", "se")
        expected = f", for a standard error of about {share(error)} in overall accuracy" if error else ""
        return f"{result['size']:,} points were drawn{expected}."
