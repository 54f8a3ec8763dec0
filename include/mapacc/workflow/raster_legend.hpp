#pragma once

#include <string>

#include "mapacc/model/legend.hpp"

namespace mapacc {

/// The names and colours that come with a raster file, for pixels that were read from it by other means.
/// Empty unless it opens as one band.
Legend legend_of_raster(const std::string& path);

}  // namespace mapacc
