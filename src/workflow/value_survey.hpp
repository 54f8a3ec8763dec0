#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "workflow/survey.hpp"

// The pass over a map of scores or measurements. To the counting rules and the designs it is a map of
// classes: each pixel has that of its best score, or the one class of all that is measured.

namespace mapacc {

/// Pixels of one row that have a value and lie in the area of interest. Columns are longer than `size`.
struct Pixels {
  int row = 0, column = 0;  ///< Where the stretch that they are from starts.
  std::size_t region = 0;
  std::optional<Claimant> by;  ///< None for ground that is under no shape.
  std::size_t size = 0;
  std::vector<std::vector<double>> map;  ///< By band.
  std::vector<double> reference;         ///< Of a reference raster; NaN where it has none.
  std::vector<std::uint16_t> best;       ///< A position among the map's derived classes.
  std::vector<std::uint64_t> areas;      ///< As in PixelWeights; empty where not asked for, or all alike.

  /// Keeps those for which `wanted` is not 0.
  void keep(std::span<const std::uint8_t> wanted);
};

struct PixelVisitor {
  /// Whether to visit the ground outside the reference's shapes, or where its raster has no value.
  bool background = false;
  bool areas = false;
  /// Gets a worker's number, and may change the pixels. Not called for pixels in conflict. May be empty.
  std::function<void(int, Pixels&)> visit;
  bool without_reference = false;  ///< Whether to visit the map in a plan that has no reference.
};

/// Shows the rasters of a plan as classes, and visits their values on the way. A map of classes is shown as
/// it is. The plan and the weights outlive the lens.
Lens lens_for(const ScanPlan& plan, const PixelWeights& weights, const Execution& execution,
              PixelVisitor visitor = {});

/// As survey(), for a plan whose first raster has derived classes. It visits the pixels that have a
/// reference.
Survey survey_values(const ScanPlan& plan, const PixelWeights& weights, bool weigh_tallies,
                     const Execution& execution, const PixelVisitor& visitor);

/// Whether a plan has a reference, and is not just there to measure the map.
inline bool has_reference(const ScanPlan& plan) {
  return plan.reference || plan.rasters.size() > 1;
}

/// The one class of a continuous map and its reference.
inline constexpr std::string_view kMeasured = "measured";

/// The position of the highest score, the first of equals. A single score gives 0 above a half, and else 1.
void find_best(std::span<const std::vector<double>> scores, std::span<std::uint16_t> best,
               std::vector<double>& highest);

}  // namespace mapacc
