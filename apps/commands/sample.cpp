#include "mapacc/workflow/sample.hpp"

#include "command.hpp"
#include "mapacc/report/sample_plan.hpp"
#include "outputs.hpp"

namespace mapacc::cli {
namespace {

Report run_sample(const Request& request, const Execution& execution) {
  const auto sampling = options_from<SampleOptions>(request);
  if (!request.outputs->wants_layer()) {
    Report report = report_of(plan_sample_of(request.operands, sampling, request.options, execution));
    // A plan that is printed as text says so itself.
    if (!request.returns && !request.outputs->prints("text")) {
      report.warnings.push_back({"plan_only",
                                 "Only the plan was written, and no points were drawn. To draw them, add -o "
                                 "with a .gpkg, .shp, .geojson, .kml or .csv file."});
    }
    return report;
  }
  const DrawnSample sample = draw_sample_of(request.operands, sampling, request.options, execution);
  // A later round also reads the files that its sample names.
  std::vector<std::string> named;
  for (const auto& [option, value] : sample.plan.provenance.options) named.push_back(value);
  request.outputs->protect(named);
  request.outputs->write_layers([&](OutputFile& file) { write_sample(sample, file); });
  return report_of(sample.plan);
}

}  // namespace

Command sample_command() {
  return {
      .name = "sample",
      .summary = "Design and draw a probability sample of points to label",
      .description =
          "Prints how many points each stratum needs, and the precision to expect. With -o and a .gpkg, "
          ".shp, .geojson, .kml or .csv file, it also draws them. Fill in their field 'reference', and "
          "'mapacc assess' or 'mapacc continuous' needs no option: the file holds its design. From two maps, "
          "the strata are transitions, and the file has two fields for 'mapacc change'.",
      .operands = {{"MAP", "A classified or continuous raster, or polygons with --pixel-size."},
                   {.name = "LATER",
                    .help = "A map of a later date, for the transitions between the two.",
                    .optional = true}},
      .options = shared_options("field fields layer reference-crs band map-nodata aoi legend recode-map "
                                "recode-reference ignore encoding strata map-field map-layer pixel-size "
                                "recode-strata zones zone-field area-unit accept"),
      .own_options = own_options<SampleOptions>(),
      .common = shared_options("size target-se expected-accuracy zones seed"),
      .examples = {{"What would 500 points tell?", "map.tif --size 500"},
                   {"Enough points for a standard error of 1% in overall accuracy",
                    "map.tif --target-se 1% --expected-accuracy 0.85 -o points.gpkg"},
                   {"By province, with a stratum around a rare class",
                    "map.tif --size 900 --buffer Loss=2 --zones provinces.gpkg -o points.gpkg"},
                   {"A second round, once the first is labelled",
                    "map.tif --extend points.gpkg --size 1500 -o more.gpkg"},
                   {"For the change between two dates",
                    "2015.tif 2020.tif --recode-strata 'Forest>*=Loss,*>*=Other' --size 900 -o points.gpkg"},
                   {"A lattice over a district, for Collect Earth Online",
                    "map.tif --design systematic --size 800 --aoi district.gpkg -o plots.csv"}},
      .layer_extensions = {".gpkg", ".shp", ".geojson", ".kml", ".csv"},
      .run = run_sample,
  };
}

}  // namespace mapacc::cli
