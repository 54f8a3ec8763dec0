#pragma once

#include <string>
#include <vector>

namespace mapacc {

/// The short names of the GDAL drivers with which this build can read, such as "GTiff", sorted.
std::vector<std::string> readable_formats();

/// For a program that carries GDAL and PROJ within it: has them read their data from `folder`'s gdal and
/// proj, whatever the environment says. Datum grids and certificates still come from the system. Call it
/// before any job. Throws where the data is missing.
void use_bundled_data(const std::string& folder);

}  // namespace mapacc
