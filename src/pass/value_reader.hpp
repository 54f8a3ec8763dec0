#pragma once

// The pass over a map of scores or measurements. To the counting rules and the designs it is a map of
// classes: each pixel has that of its best score, or the one class of all that is measured.

#include "grid/raster/pixel_weights.hpp"
#include "pass/scan.hpp"

namespace mapacc {

/// Pixels of one row that have a value and lie in the area of interest. Columns are longer than `size`.
struct Pixels {
  int row = 0, column = 0;     ///< Where the stretch that they are from starts.
  std::size_t region = 0;      ///< In the order of the pass.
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
};

/// The class of a pixel without a value, in a plane that scan_classes() makes.
inline constexpr std::uint16_t kNoValue = 0xffff;

/// As scan(), but a raster of scores or measurements shows one plane of 16 bits in place of its own: the
/// position of its class. The `visitor` gets the values under the reference or, without one, all of them.
/// Throws where they seem to hold gaps without a tag.
Findings scan_classes(const ScanPlan& plan, const PixelWeights& weights, const PixelVisitor& visitor,
                      const Execution& execution, const std::function<void(int, const Patch&)>& visit);

/// The position of the highest score, the first of equals. A single score gives 0 above a half, and else 1.
void find_best(std::span<const std::vector<double>> scores, std::span<std::uint16_t> best,
               std::vector<double>& highest);

}  // namespace mapacc
