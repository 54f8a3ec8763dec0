#include "mapacc/workflow/assess.hpp"

#include "io/gdal.hpp"
#include "workflow/conclude.hpp"
#include "workflow/design.hpp"
#include "workflow/reference.hpp"
#include "workflow/results.hpp"
#include "workflow/scan.hpp"

namespace mapacc {

Assessment assess(const std::string& map, const std::string& reference, const Options& options,
                  const Execution& execution) {
  check_options(options, Source::kRaster);
  const GdalScope scope;
  const Raster raster = open_map(map, options);
  const double reading = options.strata.empty() ? 0 : 0.5;
  const auto [evidence, design] = read_reference(reference, options, 1, step_of(execution, 0, reading))
                                      ->compare(raster, step_of(execution, reading, 1));
  Assessment result = conclude(evidence, options, design);
  result.provenance = provenance_of("assess", {{"map", map}, {"reference", reference}}, options);
  return result;
}

}  // namespace mapacc
