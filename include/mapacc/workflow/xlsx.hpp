#pragma once

#include <string>

#include "mapacc/report/document.hpp"

namespace mapacc {

/// The bytes of a workbook with a sheet for each table. GDAL writes it, so it is not with the other
/// renderers.
std::string to_xlsx(const doc::Document& document);

}  // namespace mapacc
