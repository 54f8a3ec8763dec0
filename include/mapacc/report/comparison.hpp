#pragma once

#include <string>

#include "mapacc/model/comparison.hpp"
#include "mapacc/report/present.hpp"
#include "mapacc/report/rows.hpp"

namespace mapacc {

std::string to_json(const MapComparison& result);
doc::Document present(const MapComparison& result, const ReportOptions& options = {});
/// Those of each map, and then those of each pair, whose part is "difference".
std::vector<FigureRow> figure_rows(const MapComparison& result);

/// The verdict on a pair, in a sentence or two.
std::string verdict_text(const MapComparison& result, const MapPair& pair);

}  // namespace mapacc
