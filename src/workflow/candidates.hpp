#pragma once

#include <string>
#include <vector>

#include "mapacc/model/scores.hpp"
#include "workflow/readings.hpp"

// Which class each band or column scores.

namespace mapacc {

/// Opens the bands that hold scores. Its derived classes are theirs and, after a single one, the rest.
Raster open_scores(const std::string& path, const Options& options, const ScoreOptions& score_options);

/// Reads a table of scores. The evidence has the candidates for its map labels, as a raster's has.
Comparison read_score_table(const std::string& path, const Options& options,
                            const ScoreOptions& score_options, Readings& readings);

}  // namespace mapacc
