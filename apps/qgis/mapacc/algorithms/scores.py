from .. import inputs
from ..algorithm import Algorithm
from ..outputs import Json, Table, class_table, sample_and_map, with_limits
from ..parameters import Parameter, advanced, percent, text


class Scores(Algorithm):
    """Tells how well class probabilities or other scores separate the classes, where to cut them, and
    whether probabilities come true as often as they say.

    The raster has a band for each class. For a single score, name the class that it stands for.

    Say <b>how the reference was chosen</b> to get the figures of the whole map too.
    """

    title = "Assess class probabilities"
    table_title = "Figures by class"
    numbers = [*sample_and_map("macro_auc", "Mean AUC"), *sample_and_map("mrr", "Mean reciprocal rank")]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.map_layer("Raster of scores", classified=False, name="SCORES"),
            text("CLASSES", "Class of each band, with commas between"),
            text("POSITIVE", "Or the one class to assess against the rest"),
            *inputs.reference(),
            *inputs.design(),
            *advanced(
                inputs.band("SCORES"),
                *inputs.reference_details(),
                inputs.legend(),
                inputs.ignore(),
                *inputs.reference_classes(),
                percent("SPECIFICITY", "Specificity of the strict threshold", 95),
                percent("SENSITIVITY", "Sensitivity of the lenient threshold", 95)
            ),
        ]

    def table(self, result: Json) -> Table:
        return class_table(
            result,
            {
                "sample_auc": ("sample", "auc", "value"),
                "sample_threshold": ("sample", "thresholds", "optimal", "score"),
                **with_limits("map_auc", "map", "auc"),
                "map_threshold": ("map", "thresholds", "optimal", "score"),
            },
        )
