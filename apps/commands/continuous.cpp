#include "mapacc/workflow/continuous.hpp"

#include "command.hpp"
#include "mapacc/report/values.hpp"

namespace mapacc::cli {

Command continuous_command() {
  return {
      .name = "continuous",
      .summary = "Errors of a biomass, height or cover map",
      .description =
          "Compares a map of measurements with reference values: RMSE, MAE, bias, R2, the fitted line and "
          "the errors by range. A polygon is a plot, and takes the mean of its pixels. Add --design for the "
          "errors of the whole map.",
      .operands =
          {{"MAP",
            "A raster of measurements, or a table with the map's value and the reference's in each row."},
           {.name = "REFERENCE",
            .help = "For a raster: points, plots, a table of points, or a raster.",
            .repeats = true,
            .optional = true}},
      .options = shared_options(
          "field map-field layer where x-field y-field reference-crs encoding band "
          "reference-band map-nodata reference-nodata aoi pixels design strata "
          "stratum-field weight-field cluster-field strata-sizes recode-strata confidence interval "
          "training training-distance training-crs accept"),
      .own_options = own_options<ContinuousOptions>(),
      .common = shared_options("field map-field design ranges"),
      .examples = {{"Field plots chosen at random", "biomass.tif plots.gpkg --field agb --design random"},
                   {"Another raster as the reference", "height.tif lidar.tif --ranges 0,5,15,30"},
                   {"A table of pairs", "pairs.csv --map-field predicted --field measured --predictors 12"}},
      .run =
          [](const Request& request, const Execution& execution) {
            return report_of(assess_continuous(request.operands[0], request.files_from(1), request.options,
                                               options_from<ContinuousOptions>(request), execution));
          },
  };
}

}  // namespace mapacc::cli
