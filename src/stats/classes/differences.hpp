#pragma once

#include <functional>
#include <vector>

#include "mapacc/model/comparison.hpp"
#include "mapacc/model/sample.hpp"

namespace mapacc {

/// One sample of several maps. The strata have known sizes, and do not depend on any of the maps.
struct ComparedSample {
  Sample sample;  ///< Each cell in the population has a row, and those of one row have one reference class.
  std::size_t maps = 2;
  std::vector<ClassIndex> shown;  ///< By row, and then by map.
};

/// Calls `work(i)` for each i below `count`, in any order and on any threads.
using ForEach = std::function<void(std::size_t count, const std::function<void(std::size_t)>& work)>;

/// Each map with each later one: their differences and, with `find_p`, one minus the confidence at which the
/// limits of the criterion's reach 0.
std::vector<MapPair> differences_of_pairs(const ComparedSample& compared, const FigureOptions& options,
                                          Criterion criterion, bool find_p, const ForEach& for_each);

/// The same, with the best test of the criterion that the design allows.
std::vector<MapPair> compare_pairs(const ComparedSample& compared, const FigureOptions& options,
                                   Criterion criterion, const ForEach& for_each);

}  // namespace mapacc
