#pragma once

#include <string>

#include "mapacc/workflow/output_file.hpp"
#include "workflow/hindsight.hpp"

namespace mapacc {

// Each writes a layer, and gives its style as QML.

/// The reference's features with their verdicts. It reads them again, for their geometry as the file has it.
std::string write_error_features(const Hindsight& hindsight, const Raster& map, const Options& options,
                                 OutputFile& file, const Execution& execution);

/// The cell of the error matrix that each pixel is in.
std::string write_error_raster(const Hindsight& hindsight, const ScanPlan& plan, OutputFile& file,
                               const Execution& execution, Warnings& warnings);

}  // namespace mapacc
