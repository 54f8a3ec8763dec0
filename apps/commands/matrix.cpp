#include "command.hpp"
#include "mapacc/workflow/assess.hpp"

namespace mapacc::cli {

Command matrix_command() {
  return {
      .name = "matrix",
      .summary = "The same figures from an error matrix that is already counted",
      .description =
          "Reads an error matrix, with or without totals. Its rows are the map's classes unless the file or "
          "--rows says otherwise; an array without labels needs --rows. Add --priors or --design for the "
          "accuracy of the whole map.",
      .operands = {{"FILE", "A CSV, TSV, XLSX or ODS table."}},
      .options = shared_options("layer encoding legend recode-map recode-reference ignore priors design "
                                "strata-sizes recode-strata confidence interval beta average-without rows "
                                "area-unit require accept"),
      .common = shared_options("rows priors design strata-sizes"),
      .examples = {{"Reweight by the true share of each class", "matrix.csv --priors priors.csv"},
                   {"A sample stratified by map class, with the mapped areas",
                    "matrix.csv --design stratified --strata-sizes 1=900,2=100"},
                   {"A matrix whose rows are the reference", "matrix.xlsx --rows reference"}},
      .run = [](const Request& request,
                const Execution&) { return report_of(assess_matrix(request.operands[0], request.options)); },
  };
}

}  // namespace mapacc::cli
