#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "count/count.hpp"

namespace mapacc {

/// The positions of some features, in order.
using Positions = std::vector<std::uint32_t>;

/// For each tile, the features that may lie on it or within a margin: so many pixels, and so many times its
/// size.
std::vector<Positions> features_by_tile(const Features& features, std::span<const Raster> tiles, int pixels,
                                        int sizes, int workers);

/// Deals the features of a reference, of outlines and of training data out to the tiles of a map, so that a
/// tile costs no more than what lies on it. All that it is made from outlives it, and any thread may use it.
class TileInputs {
 public:
  TileInputs(std::span<const Raster> tiles, const ReferenceData& data, const LoadedOptions& options,
             int workers);

  /// The first tile is counted against all, and tells what holds for the whole.
  [[nodiscard]] Tally count_tile(std::size_t tile, const Neighbours& neighbours,
                                 const Execution& execution) const;
  /// Where that tally's units are among all. Empty where it has none, or all.
  [[nodiscard]] std::span<const std::uint32_t> units_of(std::size_t tile) const {
    return tile == 0 || units_.empty() ? std::span<const std::uint32_t>() : units_[tile];
  }

 private:
  [[nodiscard]] ReferenceData reference_on(std::size_t tile) const;

  std::span<const Raster> tiles_;
  const ReferenceData& data_;
  const LoadedOptions& options_;
  Reference settled_;  ///< After any vote.
  std::vector<Positions> units_, training_, aoi_, zones_;
};

}  // namespace mapacc
