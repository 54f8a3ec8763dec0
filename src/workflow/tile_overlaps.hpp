#pragma once

#include <functional>
#include <span>
#include <vector>

#include "workflow/evidence.hpp"
#include "workflow/survey.hpp"

namespace mapacc {

/// Calls `visit(i, j)`, with i < j, for each two rasters where one has a pixel centre on the other. It reads
/// only their grids and CRS.
void for_each_overlap(std::span<const Raster> tiles,
                      const std::function<void(std::size_t, std::size_t)>& visit);

/// The other tiles of a map that overlap one of them. Ground belongs to the first tile that has a class
/// there, or else to the first that reaches it.
struct Neighbours {
  std::vector<const Raster*> earlier, later;

  /// Makes them the last rasters of a plan.
  void join(ScanPlan& plan) const;

  /// Takes out of that plan's survey the ground that belongs to one of them. Points among the `subjects` keep
  /// their counts: on another grid a point may be off a tile that holds its pixel's centre.
  void cede_ground(Survey& survey, std::span<const Subject> subjects) const;
};

}  // namespace mapacc
