#include "mapacc/workflow/scores.hpp"

#include "command.hpp"
#include "mapacc/report/values.hpp"

namespace mapacc::cli {

Command scores_command() {
  return {
      .name = "scores",
      .summary = "ROC, thresholds and ranks for class probabilities or other scores",
      .description =
          "Tells how well scores separate the classes, where to cut them, and whether probabilities come "
          "true as often as they say. Add --priors or --design for the figures of the whole map.",
      .operands = {{"SCORES",
                    "A raster with a band per class, or a table with a column per class and the true class."},
                   {.name = "REFERENCE",
                    .help = "For a raster: points, polygons, a table of points, or a raster.",
                    .repeats = true,
                    .optional = true}},
      .options = shared_options(
          "field map-field interpreter-field layer where x-field y-field reference-crs encoding band "
          "reference-band map-nodata reference-nodata aoi legend recode-reference ignore background pixels "
          "unit priors design strata stratum-field weight-field cluster-field strata-sizes recode-strata "
          "confidence interval beta training training-distance training-crs accept"),
      .own_options = own_options<ScoreOptions>(),
      .common = shared_options("field positive priors design"),
      .examples = {{"A band per class, and points drawn within each best-scoring class",
                    "probabilities.tif points.gpkg --design stratified"},
                   {"One band, against a raster", "water.tif truth.tif --positive water"},
                   {"Any ranking, as a table", "scores.csv --field label --hits 1,3,10"}},
      .run =
          [](const Request& request, const Execution& execution) {
            return report_of(assess_scores(request.operands[0], request.files_from(1), request.options,
                                           options_from<ScoreOptions>(request), execution));
          },
  };
}

}  // namespace mapacc::cli
