from .. import inputs, options
from ..algorithm import Algorithm
from ..parameters import Parameter, advanced, text, whole
from ..results import Json, headline_of, sample_and_map
from ..tables import Column, Kind, Table, column, with_limits

FIGURES = {"rmse": "RMSE", "mae": "MAE", "bias": "Bias", "r2": "R²"}
_FURTHER = {
    "mse": "MSE",
    "mape": "MAPE (%)",
    "adjusted_r2": "Adjusted R²",
    "slope": "Slope",
    "intercept": "Intercept",
}


def _errors(result: Json) -> list[Column]:
    titles = {**FIGURES, **_FURTHER}
    rows = [{part: result[part] and result[part][key] for part in ("sample", "map")} for key in titles]
    return [
        Column("figure", "", list(titles), Kind.TEXT),
        Column("title", "Figure", list(titles.values()), Kind.TEXT),
        column("sample", "Sample", rows, "sample", "value"),
        *with_limits("map", "Whole map", rows, "map"),
    ]


class Continuous(Algorithm):
    """Compares a map of measurements, such as biomass, height or cover, with reference values. It gives
    RMSE, MAE, bias, R², the fitted line, and the errors by range.

    A polygon is a plot, and takes the mean of its pixels.

    Say <b>how the reference was chosen</b> to get the errors of the whole map too.
    """

    title = "Assess a continuous map"
    tables = [Table("TABLE", "Errors", _errors)]
    numbers = [number for key, title in FIGURES.items() for number in sample_and_map(key, title)]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.raster_of_values("MAP", "Map of measurements"),
            *inputs.reference("value"),
            *inputs.design(with_priors=False),
            *advanced(
                text("RANGES", "Values at which to break the errors").explained("With commas between."),
                whole("PREDICTORS", "Number of predictors, for the adjusted R²", 0),
            ),
            *options.rare("AOI", options.TRAINING, options.MAP, options.REFERENCE),
            *options.rare("STRATA", options.DESIGN, options.LIMITS),
        ]

    def headline(self, result: Json) -> str:
        return headline_of(result, "rmse", "RMSE", unit="")
