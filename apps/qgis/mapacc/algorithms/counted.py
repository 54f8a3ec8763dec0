"""The algorithms that need no map."""

from .. import inputs, options
from ..parameters import Parameter, advanced, choice, text
from .assess import Accuracy

_CLASSES = "LEGEND RECODE_MAP RECODE_REFERENCE IGNORE"
_FIGURES = f"{options.FIGURES} AREA_UNIT REQUIRE"


class Labels(Accuracy):
    """Gives the error matrix, accuracies and areas from a table or layer that has both the map's class and
    the true class of each unit. The map itself is not needed.

    Say <b>how the reference was chosen</b> to get the accuracy of the whole map too. For a sample within the
    map's classes, give their mapped areas as the sizes of the strata.
    """

    title = "Assess a table of labels"

    def inputs(self) -> list[Parameter]:
        return [
            *inputs.table(),
            *inputs.design(),
            *options.rare(
                options.DESIGN, "BY WHERE MAP_NODATA REFERENCE_NODATA", _CLASSES, options.INTERPRETERS
            ),
            *options.rare("SHARES MAP_SHARES ALTERNATE_FIELD", _FIGURES),
        ]


class Matrix(Accuracy):
    """Gives accuracies and areas from an error matrix that is already counted, in a CSV file or a
    spreadsheet. It may have titles and totals.

    Say <b>how the reference was chosen</b> to get the accuracy of the whole map too. For a sample within the
    map's classes, give their mapped areas as the sizes of the strata.
    """

    title = "Assess an error matrix"

    def inputs(self) -> list[Parameter]:
        sides = {"As the file says, or else the map": None, "The map": "map", "The reference": "reference"}
        return [
            inputs.file("INPUT", "File with the matrix"),
            choice("ROWS", "Its rows are", sides),
            *inputs.design(),
            *advanced(text("LAYER", "Sheet"), text("ENCODING", "Text encoding")),
            *options.rare("STRATA_SIZES RECODE_STRATA", _CLASSES, _FIGURES),
        ]
