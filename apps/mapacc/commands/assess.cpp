#include "mapacc/workflow/assess.hpp"

#include "command.hpp"

namespace mapacc::cli {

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
      .examples = {{"Polygons drawn class by class, with the true share of each class",
                    "map.tif fields.gpkg --priors forest=60,crops=30,water=10"},
                   {"Points drawn at random within each map class",
                    "map.tif points.gpkg --field truth --design stratified"},
                   {"Another raster as the reference, with the result as JSON",
                    "map.tif truth.tif -o result.json"}},
      .run =
          [](const Request& request, const Execution& execution) {
            return report_of(assess(request.operands[0], request.operands[1], request.options, execution));
          },
  };
}

}  // namespace mapacc::cli
