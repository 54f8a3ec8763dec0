#include "command.hpp"
#include "mapacc/workflow/locate_errors.hpp"
#include "mapacc/workflow/tiles.hpp"
#include "outputs.hpp"

namespace mapacc::cli {
namespace {

Report run_assess(const Request& request, const Execution& execution) {
  const Input& map = request.operands[0];
  const Input reference = request.files_from(1);
  if (request.has("partial")) {
    if (request.has("errors"))
      throw UsageError(
          "<<errors>> cannot go with <<partial>>, which only counts. Give each a run of its own.");
    PartialText partial = count_partial(map, reference, request.options, execution);
    return {.warnings = partial.warnings, .json = [json = std::move(partial.json)] { return json; }};
  }
  ErrorRequest errors{.picture = request.outputs->wants_picture()};
  if (const std::string path = request.value("errors"); !path.empty()) {
    const std::string style = error_style_path(path);
    errors.layer = &request.outputs->add(path);
    if (!style.empty()) errors.style = &request.outputs->add(style);
  }
  auto [assessment, picture] = assess_and_locate(map, reference, errors, request.options, execution);
  Report report = report_of(std::move(assessment));
  if (!picture) return report;
  report.document = [plain = report.document, shown = std::move(*picture)](ReportOptions options) {
    options.picture = &shown;
    return plain(options);
  };
  return report;
}

}  // namespace

Command assess_command() {
  return {
      .name = "assess",
      .summary = "Error matrix, accuracies, kappa and areas of a classified raster",
      .description =
          "Compares a map with reference data. What is counted describes the sample. Say how the reference "
          "was chosen, with --priors or --design, to get the accuracy of the whole map too.",
      .operands = {{"MAP",
                    "A classified raster in any format that GDAL reads, or polygons with --pixel-size."},
                   {"REFERENCE",
                    "Points or polygons in any CRS, a table of points, or a raster. Several layers or tables "
                    "count as one.",
                    true}},
      .options = shared_options(
          "field shares interpreter-field layer where x-field y-field reference-crs encoding band "
          "reference-band map-field map-layer pixel-size "
          "map-nodata reference-nodata aoi legend recode-map recode-reference ignore "
          "background pixels unit priors design strata stratum-field weight-field cluster-field strata-sizes "
          "recode-strata training training-distance training-crs alternate-field window "
          "by zones zone-field confidence interval beta average-without rows area-unit require accept"),
      .own_options =
          {{.name = "errors",
            .value_name = "FILE",
            .help = "Write a layer, styled for QGIS, that shows where the map is wrong: by "
                    "feature (.gpkg, .shp, .geojson) or by pixel (.tif).",
            .kind = ValueKind::kPath},
           {"partial", "FILE", OptionGroup::kOutput,
            "Take MAP as one tile of a larger map, and only write its counts, for 'mapacc merge'."}},
      .common = shared_options("field priors design errors"),
      .examples = {{"Polygons drawn class by class, with the true share of each class",
                    "map.tif fields.gpkg --priors forest=60,crops=30,water=10"},
                   {"Points drawn at random within each map class",
                    "map.tif points.gpkg --field truth --design stratified"},
                   {"A page for a reviewer, and the errors as a layer for QGIS",
                    "map.tif points.gpkg --design random -o report.html --errors errors.gpkg"},
                   {"A map of polygons, counted in pixels of 5 m",
                    "segments.gpkg points.gpkg --map-field class --pixel-size 5 --design random"},
                   {"Another raster as the reference, with the result as JSON",
                    "map.tif truth.tif -o result.json"}},
      .run = run_assess,
  };
}

}  // namespace mapacc::cli
