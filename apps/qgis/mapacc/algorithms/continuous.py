from .. import inputs
from ..algorithm import Algorithm
from ..outputs import Json, Table, figure, sample_and_map
from ..parameters import Parameter, advanced, text, whole

FIGURES = {"rmse": "RMSE", "mae": "MAE", "bias": "Bias", "r2": "R²"}


class Continuous(Algorithm):
    """Compares a map of measurements, such as biomass, height or cover, with reference values. It gives
    RMSE, MAE, bias, R², the fitted line, and the errors by range.

    A polygon is a plot, and takes the mean of its pixels.

    Say <b>how the reference was chosen</b> to get the errors of the whole map too.
    """

    title = "Assess a continuous map"
    table_title = "Errors"
    numbers = [number for key, title in FIGURES.items() for number in sample_and_map(key, title)]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.map_layer("Map of measurements", classified=False),
            *inputs.reference("value"),
            *inputs.design(with_priors=False),
            *advanced(
                inputs.band(),
                *inputs.reference_details(),
                text("RANGES", "Reference values at which to break the errors, with commas between"),
                whole("PREDICTORS", "Number of predictors, for the adjusted R²", 0)
            ),
        ]

    def table(self, result: Json) -> Table:
        keys = [*FIGURES, "mse", "mape", "adjusted_r2", "slope", "intercept"]
        columns = {
            "sample": ("sample", "value"),
            "map": ("map", "value"),
            "map_low": ("map", "low"),
            "map_high": ("map", "high"),
        }
        return Table(
            {"figure": [*keys]},
            {name: [figure(result, part, key, end) for key in keys] for name, (part, end) in columns.items()},
        )
