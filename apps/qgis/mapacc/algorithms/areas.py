from .. import inputs
from ..algorithm import Algorithm
from ..outputs import Json, Table, class_table
from ..parameters import Parameter, advanced


class Areas(Algorithm):
    """Counts the pixels and the ground area of each class that a map shows. Areas are true also on a degree
    grid and in Web Mercator.

    They include the map's errors. To correct for those, draw a sample and assess the map.
    """

    title = "Mapped area of each class"
    table_title = "Areas by class"

    def inputs(self) -> list[Parameter]:
        return [
            inputs.map_layer(),
            inputs.aoi(),
            inputs.area_unit(),
            *advanced(inputs.band(), *inputs.map_classes()),
        ]

    def table(self, result: Json) -> Table:
        table = class_table(result, {"pixels": ("", "pixels"), "area": ("", "area")})
        table.texts["area_unit"] = [result["area_unit"]] * len(result["classes"])
        return table
