#pragma once

#include <functional>
#include <vector>

#include "base/discordance.hpp"
#include "mapacc/model/comparison.hpp"
#include "mapacc/model/sample.hpp"

namespace mapacc {

/// One sample of several maps. The strata have known sizes, and do not depend on any of the maps.
struct ComparedSample {
  /// They have the same classes, strata and clusters and, where there is a sampling error, the same units in
  /// each of their other cells.
  std::vector<Sample> by_map;
  Discordance discordance;
};

/// Those that any of the samples shows, on either side. The others have no differences.
std::vector<ClassIndex> classes_met(std::span<const Sample> samples);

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
