#pragma once

#include <string>
#include <vector>

#include "mapacc/model/error.hpp"
#include "mapacc/model/input.hpp"
#include "options/settings.hpp"

namespace mapacc {

/// A counted matrix without its totals, turned so that the map is in rows. The two lists of classes may
/// differ.
struct MatrixFile {
  std::vector<std::string> map_labels, reference_labels;
  std::vector<double> counts;  ///< Row by row; finite and not negative.
};

/// Uses `rows`, `layer` (the sheet) and `encoding` of the rules. `classes` name a bare array, and may pair
/// labels.
MatrixFile read_matrix_file(const Input& input, const ReadingRules& rules, const ClassRules& classes,
                            Warnings& warnings);

}  // namespace mapacc
