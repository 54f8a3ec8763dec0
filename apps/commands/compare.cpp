#include "mapacc/workflow/compare.hpp"

#include <algorithm>

#include "command.hpp"
#include "mapacc/report/comparison.hpp"

namespace mapacc::cli {
namespace {

Report run_comparison(const Request& request, const Execution& execution) {
  if (request.has("reference"))
    return report_of(compare_maps(request.operands, request.files("reference"), request.options, execution));
  const Command matrix = matrix_command();
  for (const auto& [name, value] : options_set(request.options)) {
    if (std::ranges::count(matrix.options, name) == 0)
      throw UsageError("<<" + name + ">> needs maps and <<reference>>.");
  }
  return report_of(compare_matrices(request.operands, request.options));
}

}  // namespace

Command compare_command() {
  std::vector<std::string_view> options = assess_command().options;
  std::erase_if(options, [](std::string_view name) {
    return name == "require" || find_option(name)->group == OptionGroup::kZones;
  });
  return {
      .name = "compare",
      .summary = "Whether one map is really more accurate than another",
      .description =
          "Assesses two or more maps on the reference units that all of them cover, and tests each pair's "
          "difference. Without --reference, it takes error matrices from independent samples and tests their "
          "kappas.",
      .operands = {{.name = "MAP",
                    .help = "Two or more rasters or vector maps with the same classes, on any grids; folders "
                            "of masks; or matrix files.",
                    .repeats = true}},
      .options = std::move(options),
      .own_options =
          {{.name = "reference",
            .value_name = "FILE",
            .group = OptionGroup::kReading,
            .help =
                "Points or polygons in any CRS, a table of points, a raster, or a folder of labels. Several "
                "layers or tables count as one.",
            .kind = ValueKind::kPath,
            .repeats = true}},
      .common = shared_options("reference field priors design"),
      .examples = {{"Polygons drawn class by class",
                    "old.tif new.tif --reference fields.gpkg --priors priors.csv"},
                   {"Points that were drawn within the classes of the old map",
                    "old.tif new.tif --reference points.gpkg --strata old.tif"},
                   {"Two segmentation models, by mean IoU",
                    "unet segformer --reference labels --design random"},
                   {"Two error matrices from independent samples", "first.csv second.csv"}},
      .run = run_comparison,
  };
}

}  // namespace mapacc::cli
