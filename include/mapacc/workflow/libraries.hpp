#pragma once

#include <string>
#include <vector>

namespace mapacc {

/// The short names of the GDAL drivers with which this build can read, such as "GTiff", sorted.
std::vector<std::string> readable_formats();

}  // namespace mapacc
