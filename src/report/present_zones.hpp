#pragma once

#include <vector>

#include "mapacc/report/present.hpp"

namespace mapacc {

/// Add nothing where the result has no zones.
void add_zone_sections(const Assessment& result, const ReportOptions& options, doc::Document& document);
void add_zone_sections(const MappedAreas& result, doc::Document& document);

}  // namespace mapacc
