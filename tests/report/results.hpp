#pragma once

#include <string>
#include <vector>

#include "mapacc/model/assessment.hpp"

namespace mapacc {

/// A result whose cell (i, j) is 100 (i + 1) + j. Renderers calculate nothing, so its figures need not agree.
inline Assessment made_up_result(const std::vector<std::string>& names) {
  Assessment result;
  result.sample.matrix = ErrorMatrix(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    result.classes.push_back({std::to_string(i + 1), names[i]});
    for (std::size_t j = 0; j < names.size(); ++j)
      result.sample.matrix(i, j) = static_cast<double>(100 * (i + 1) + j);
  }
  result.sample.per_class.resize(names.size());
  result.sample.overall_accuracy = {0.83};
  result.sample.kappa = {0.75};
  return result;
}

inline MapAccuracy& add_made_up_map(Assessment& result, Design design) {
  const std::size_t size = result.classes.size();
  MapAccuracy& map = result.map.emplace();
  map.design = design;
  map.matrix = map.reference_given_map = ErrorMatrix(size);
  map.per_class.resize(size);
  map.overall_accuracy = {0.55, 0.01, 0.52, 0.57};
  map.kappa = {0.2};
  return map;
}

}  // namespace mapacc
