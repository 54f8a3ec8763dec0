from .. import inputs, options
from ..algorithm import Algorithm
from ..parameters import Parameter, advanced, percent, text
from ..results import Json, headline_of, sample_and_map
from ..tables import Column, Table, by_class, column, with_limits


def _by_class(result: Json) -> list[Column]:
    first, rows = by_class(result, "sample", "map")
    return [
        *first,
        column("sample_auc", "Sample: AUC", rows, "sample", "auc", "value"),
        column(
            "sample_threshold", "Sample: best threshold", rows, "sample", "thresholds", "optimal", "score"
        ),
        *with_limits("map_auc", "Map: AUC", rows, "map", "auc"),
        column("map_threshold", "Map: best threshold", rows, "map", "thresholds", "optimal", "score"),
    ]


class Scores(Algorithm):
    """Tells how well class probabilities or other scores separate the classes, where to cut them, and
    whether probabilities come true as often as they say.

    The raster has a band for each class. Where the bands have no names, or there is a single score, name the
    classes among the advanced parameters.

    Say <b>how the reference was chosen</b> to get the figures of the whole map too.
    """

    title = "Assess class probabilities"
    tables = [Table("TABLE", "Figures by class", _by_class)]
    numbers = [*sample_and_map("macro_auc", "Mean AUC"), *sample_and_map("mrr", "Mean reciprocal rank")]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.raster_of_values("SCORES", "Raster of scores"),
            *inputs.reference(),
            *inputs.design(),
            *advanced(
                text("CLASSES", "Class of each band").explained("With commas between."),
                text("POSITIVE", "Class of a single score"),
                percent("SPECIFICITY", "Specificity of the strict threshold", 95),
                percent("SENSITIVITY", "Sensitivity of the lenient threshold", 95),
                text("HITS", "Ranks for Hits@K"),
            ),
            *options.rare("AOI", options.TRAINING, options.MAP, "LEGEND IGNORE", options.REFERENCE_CLASSES),
            *options.rare(options.REFERENCE, options.INTERPRETERS, "STRATA", options.DESIGN),
            *options.rare(options.LIMITS, "BETA"),
        ]

    def headline(self, result: Json) -> str:
        return headline_of(result, "macro_auc", "mean AUC", unit="")
