from .. import inputs, options
from ..algorithm import Algorithm
from ..parameters import Parameter
from ..results import Json, amount, unit_title
from ..tables import Column, Table, by_class, column, in_unit, unit_column


def _areas(result: Json) -> list[Column]:
    first, rows = by_class(result, "")
    return [
        *first,
        unit_column(result["area_unit"], rows),
        column("pixels", "Pixels", rows, "", "pixels"),
        column("area", in_unit("Mapped area", result["area_unit"]), rows, "", "area"),
    ]


class Areas(Algorithm):
    """Counts the pixels and the ground area of each class that a map shows. Areas are true also on a degree
    grid and in Web Mercator.

    They include the map's errors. To correct for those, draw a sample and assess the map.
    """

    title = "Mapped area of each class"
    tables = [Table("TABLE", "Areas by class", _areas)]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.classified_map(),
            inputs.later_map(),
            *options.rare("AREA_UNIT AOI", options.ZONES, options.CLASSIFIED_MAP, "RECODE_STRATA"),
        ]

    def headline(self, result: Json) -> str:
        total = amount(sum(entry["area"] for entry in result["per_class"]))
        return f"{total} {unit_title(result['area_unit'])} are mapped, in {len(result['classes'])} classes."
