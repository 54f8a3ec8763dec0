#include "command.hpp"
#include "mapacc/workflow/assess.hpp"

namespace mapacc::cli {

Command labels_command() {
  return {
      .name = "labels",
      .summary = "The same figures from a table with one row per sample unit",
      .description =
          "Reads each unit's map class and reference class from two columns, so no raster is needed. Add "
          "--priors or --design for the accuracy of the whole map.",
      .operands = {{"TABLE", "A CSV, TSV, XLSX or ODS table, or a vector layer. Several count as one.",
                    true}},
      .options = shared_options(
          "field map-field shares map-shares interpreter-field layer where encoding map-nodata "
          "reference-nodata legend recode-map recode-reference ignore priors design stratum-field "
          "weight-field cluster-field strata-sizes recode-strata alternate-field confidence interval beta "
          "average-without rows area-unit require by accept"),
      .common = shared_options("field map-field priors design strata-sizes"),
      .examples = {{"A simple random sample", "plots.csv --map-field mapped --field seen --design random"},
                   {"A sample stratified by map class, with the mapped areas",
                    "points.shp --map-field Classified --field GrndTruth --design stratified --strata-sizes "
                    "areas.csv"}},
      .run =
          [](const Request& request, const Execution& execution) {
            return report_of(assess_labels(request.files_from(0), request.options, execution));
          },
  };
}

}  // namespace mapacc::cli
