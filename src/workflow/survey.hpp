#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grid/counter.hpp"
#include "workflow/scan.hpp"

namespace mapacc {

/// What one raster shows at a pixel.
struct Reading {
  bool on_raster = true;
  std::optional<Code> code;
  auto operator<=>(const Reading&) const = default;
};

/// What a pass finds at a pixel.
struct Finding {
  std::vector<Reading> rasters;
  bool in_aoi = true;
  std::uint16_t zone = 0;  ///< The value of the overlay.
  auto operator<=>(const Finding&) const = default;
};

/// The classes that a pass counted. Nothing in it depends on threads or tiling, except how tallies are split.
struct Survey {
  std::vector<Finding> findings;  ///< In order.
  /// By finding: all of the area of interest, where the pass went everywhere. Ground beyond it is not
  /// complete.
  std::vector<Amount> totals;
  std::vector<std::vector<Tally>> tallies;  ///< In batches. Their combinations are findings.
  std::vector<Link> links;
  std::vector<std::string> map_labels;  ///< By code, where the map's codes only number its classes.
};

/// Shows a survey classes in place of rasters that hold none.
struct Lens {
  const ScanPlan* seen;  ///< The plan, with a raster of classes in place of each of those.
  std::function<Patch(int, const Patch&)> view;  ///< A worker's patch, with the planes of `seen`.
};

/// Counts the classes of a plan. Totals take `weights`, and so do tallies where `weigh_tallies` is set.
Survey survey(const ScanPlan& plan, const PixelWeights& weights, bool weigh_tallies,
              const Execution& execution, const Lens* lens = nullptr);

inline double square_metres(const Amount& amount, const PixelWeights& weights) {
  return weights.square_metres(weights.uniform() ? amount.pixels : amount.weight);
}

}  // namespace mapacc
