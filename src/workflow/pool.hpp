#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "workflow/reference.hpp"

namespace mapacc {

/// The names and colours of all the tiles. Throws where two of them disagree on a class.
Legend common_legend(std::span<const Raster> tiles);

/// Throws where a tile has no place among the others.
void require_placed_tiles(std::span<const Raster> tiles, const Options& options);

/// Joins what was counted on the tiles of a map against one reference, as if the map had been counted whole.
class Pool {
 public:
  /// Whether a tile has the very features, labels and strata of those before it.
  [[nodiscard]] bool fits(const Comparison& tile) const;
  void add(const Comparison& tile);

  /// Of the tiles it needs only the path, the legend and the nodata value.
  [[nodiscard]] Assessment conclude(std::span<const Raster> tiles, const Options& options,
                                    std::string command) &&;

 private:
  /// What a tile knows of a feature, from the least to the most telling.
  enum class Sighting : std::uint8_t { kNone, kExcluded, kPointOnNodata, kPixelsOfNodata, kPoint, kPixels };

  struct SubjectCount {
    std::uint32_t subject;
    std::uint32_t tile;
    bool of_pixels;
    Count count;
  };

  static Sighting sighting_of(const Evidence& tile, std::size_t subject);
  std::vector<std::uint32_t> add_grounds(const Evidence& tile);
  void add_features(const Evidence& tile, const std::vector<std::uint32_t>& grounds);
  void add_raster_classes(const Evidence& tile, const std::vector<std::uint32_t>& grounds);
  void gather_features();
  void gather_raster_classes();
  void sort_map_labels();

  Comparison whole_;
  std::uint32_t tiles_ = 0;
  std::map<Ground, std::uint32_t> ground_ids_;
  std::vector<Sighting> sightings_;     ///< By feature: the best so far,
  std::vector<std::uint32_t> seen_on_;  ///< and the first tile that had it.
  std::vector<SubjectCount> counts_;
  /// Of a raster reference: by code, with none for the background, and then by ground.
  std::map<std::optional<Code>, std::map<std::uint32_t, Extent>> raster_classes_;
};

}  // namespace mapacc
