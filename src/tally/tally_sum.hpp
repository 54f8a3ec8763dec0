#pragma once

#include "tally/tally.hpp"

namespace mapacc {

/// Adds up the tallies of a map's tiles against one reference, as if the map had been counted whole.
class TallySum {
 public:
  /// Whether a tile has the very features, labels and strata of those before it.
  [[nodiscard]] bool fits(const Tally& tile) const;
  /// After the first, a tile may have only some of the features. `units` then tells which, in order.
  void add(const Tally& tile, std::span<const std::uint32_t> units = {});
  /// Its map is still described as the first tile is.
  [[nodiscard]] Tally finish() &&;

 private:
  /// What a tile knows of a feature, from the least to the most telling.
  enum class Sighting : std::uint8_t { kNone, kExcluded, kPointOnNodata, kPixelsOfNodata, kPoint, kPixels };

  struct UnitCount {
    std::uint32_t unit, tile;
    bool of_pixels;
    Count count;
  };

  static Sighting sighting_of(const Tally& tile, std::size_t unit);
  std::vector<std::uint32_t> add_states(const Tally& tile);
  void add_features(const Tally& tile, std::span<const std::uint32_t> units,
                    const std::vector<std::uint32_t>& states);
  void gather_features();
  void sort_map_labels();

  Tally whole_;
  std::uint32_t tiles_ = 0;
  std::vector<Sighting> sightings_;     ///< By feature: the best so far,
  std::vector<std::uint32_t> seen_on_;  ///< and the first tile that had it.
  std::vector<UnitCount> counts_;
  /// Of a reference raster: by code, with none for the background, and then by state.
  std::map<std::optional<Code>, std::map<std::uint32_t, PixelArea>> raster_classes_;
};

}  // namespace mapacc
