#include "mapacc/workflow/assess.hpp"

#include "command.hpp"
#include "mapacc/workflow/tiles.hpp"

namespace mapacc::cli {
namespace {

Report run_assess(const Request& request, const Execution& execution) {
  const std::string& map = request.operands[0];
  const std::string& reference = request.operands[1];
  if (!request.extra.contains("partial"))
    return report_of(assess(map, reference, request.options, execution));
  PartialText partial = count_partial(map, reference, request.options, execution);
  return {.warnings = partial.warnings, .json = [json = std::move(partial.json)] { return json; }};
}

}  // namespace

Command assess_command() {
  return {
      .name = "assess",
      .summary = "Error matrix, accuracies, kappa and areas of a classified raster",
      .description =
          "Compares a map with reference data. What is counted describes the sample. Say how the reference "
          "was chosen, with --priors or --design, to get the accuracy of the whole map too.",
      .operands = {{"MAP", "A classified raster, in any format that GDAL reads."},
                   {"REFERENCE", "Points or polygons in any CRS, a table of points, or a raster."}},
      .options = {"field",
                  "layer",
                  "where",
                  "x-field",
                  "y-field",
                  "reference-crs",
                  "encoding",
                  "band",
                  "reference-band",
                  "map-nodata",
                  "reference-nodata",
                  "aoi",
                  "legend",
                  "recode-map",
                  "recode-reference",
                  "ignore",
                  "background",
                  "pixels",
                  "unit",
                  "priors",
                  "design",
                  "strata",
                  "stratum-field",
                  "strata-sizes",
                  "recode-strata",
                  "confidence",
                  "interval",
                  "beta",
                  "rows",
                  "area-unit",
                  "require"},
      .own_options =
          {{"partial", "FILE", OptionGroup::kOutput,
            "Take MAP as one tile of a larger map, and only write its counts, for 'mapacc merge'."}},
      .examples = {{"Polygons drawn class by class, with the true share of each class",
                    "map.tif fields.gpkg --priors forest=60,crops=30,water=10"},
                   {"Points drawn at random within each map class",
                    "map.tif points.gpkg --field truth --design stratified"},
                   {"Another raster as the reference, with the result as JSON",
                    "map.tif truth.tif -o result.json"}},
      .run = run_assess,
  };
}

}  // namespace mapacc::cli
